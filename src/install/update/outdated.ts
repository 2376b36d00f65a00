import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { type Project, statePath } from '../../project/paths.ts';
import { readText } from '../../system/files.ts';
import { compareVersions } from './versions.ts';

function versionIn(folder: string): string | null {
  const manifest = parseJson(readText(path.join(folder, 'package.json')) ?? '') as { version?: unknown } | undefined;
  const version = manifest?.version;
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
