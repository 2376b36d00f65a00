import path from 'node:path';
import { fieldsOf } from '../../hosts/event.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { type Project, statePath } from '../../project/paths.ts';
import { readText } from '../../system/files.ts';

function versionIn(folder: string): string | null {
  const { version } = fieldsOf(parseJson(readText(path.join(folder, 'package.json')) ?? ''));
  return typeof version === 'string' && /^\d[\w.+-]{0,63}$/.test(version) ? version : null;
}

export function runtimeVersion(project: Project): string | null {
  return versionIn(statePath(project, 'runtime'));
}

/** One line when the project depends on a newer realcheck than its hooks run. */
export function outdatedNotice(project: Project): string | null {
  const available = versionIn(path.join(project.root, 'node_modules/realcheck'));
  const running = available && runtimeVersion(project);
  if (!available || !running || compareVersions(running, available) >= 0) return null;
  return `realcheck ${available} is in node_modules, but the hooks still run ${running}. Run "node_modules/.bin/realcheck migrate".`;
}

const byNumbers = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

function parts(version: string): [release: string, prerelease: string] {
  const [release = '', ...rest] = (version.split('+')[0] ?? '').split('-');
  return [release, rest.join('-')];
}

/** Negative when `a` is the older. A prerelease comes before its release. */
export function compareVersions(a: string, b: string): number {
  if (a === b) return 0;
  const [[releaseA, preA], [releaseB, preB]] = [parts(a), parts(b)];
  return byNumbers(releaseA, releaseB) || Number(preA === '') - Number(preB === '') || byNumbers(preA, preB);
}
