import path from 'node:path';
import { parseJson } from '../project/formats/stored.ts';
import { readMakefile } from '../shell/tasks/makefile.ts';
import { readPackage } from '../shell/tasks/package-scripts.ts';
import { readText } from '../system/files.ts';
import { entriesOf, statOf } from '../system/lenient-files.ts';
import type { Folder } from './runner.ts';
import { RUNNERS } from './runners.ts';

const LOCKFILES = { pnpm: ['pnpm-lock.yaml'], yarn: ['yarn.lock'], bun: ['bun.lock', 'bun.lockb'] };

function scriptCheck(root: string, { has, text }: Folder): string | null {
  const manifest = parseJson(text('package.json')) as { packageManager?: unknown } | undefined;
  const manager =
    /^(npm|pnpm|yarn|bun)@/.exec(String(manifest?.packageManager))?.[1] ??
    Object.entries(LOCKFILES).find(([, lockfiles]) => has(...lockfiles))?.[0] ??
    'npm';
  const script = readPackage(root).scripts.get('test')?.trim();
  const hasScript = script && !script.includes('no test specified');
  // "bun test" is Bun's own runner and ignores the script.
  if (manager === 'bun') return hasScript ? 'bun run test' : 'bun test';
  return hasScript ? `${manager} test` : null;
}

/** A generated Makefile can be larger than what the guard reads. */
const anySize = (file: string): string | undefined => (statOf(file)?.isFile() && readText(file)) || undefined;

function makeCheck(root: string): string | null {
  const { targets } = readMakefile(root, { read: anySize });
  const target = ['test', 'check'].find((name) => targets.has(name));
  return target ? `make ${target}` : null;
}

/** The test commands that the project's files suggest, likeliest first. */
export function detectChecks(root: string): string[] {
  const isFile = (name: string): boolean => statOf(path.join(root, name))?.isFile() ?? false;
  const folder: Folder = {
    has: (...names) => names.some(isFile),
    text: (name) => anySize(path.join(root, name)) ?? '',
    list: (name) => entriesOf(path.join(root, name)),
  };
  const checks = [scriptCheck(root, folder), ...RUNNERS.map((runner) => runner.detect?.(folder)), makeCheck(root)];
  return checks.flatMap((command) => command ?? []);
}
