import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { findUp } from '../../project/paths.ts';
import { entriesOf, smallText } from '../../system/lenient-files.ts';

const MAX_WORKSPACES = 300;

export interface Package {
  dir: string;
  manifest: string;
  name: string;
  scripts: Map<string, string>;
  workspaces: string[];
}

function texts(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}

export function readPackage(dir: string, manifest = 'package.json', read = smallText): Package | null {
  const json = parseJson(read(path.join(dir, manifest)) ?? '');
  if (typeof json !== 'object' || json === null) return null;
  const { name, scripts, workspaces } = json as {
    name?: unknown;
    scripts?: object;
    workspaces?: { packages?: unknown };
  };
  return {
    dir,
    manifest,
    name: String(name),
    scripts: new Map(Object.entries(scripts ?? {}).map(([key, lines]) => [key, texts(lines).join('\n')])),
    workspaces: texts(workspaces?.packages ?? workspaces),
  };
}

export function nearestPackage(cwd: string): Package | null {
  const dir = path.isAbsolute(cwd) ? findUp(cwd, 'package.json') : null;
  return dir === null ? null : readPackage(dir);
}

function foldersMatching(root: string, glob: string): string[] {
  const expand = (dir: string, segment: string): string[] =>
    segment.includes('*') ? entriesOf(dir).map((name) => path.join(dir, name)) : [path.join(dir, segment)];
  return glob
    .split('/')
    .reduce((dirs, segment) => dirs.flatMap((dir) => expand(dir, segment)).slice(0, MAX_WORKSPACES), [root]);
}

export function workspacesOf(root: Package): Package[] {
  const pnpmList = smallText(path.join(root.dir, 'pnpm-workspace.yaml')) ?? '';
  const pnpmGlobs = [...pnpmList.matchAll(/^[ \t]*- ["']?([\w./*-]+)/gm)].map(([, glob]) => glob ?? '');
  return [...root.workspaces, ...pnpmGlobs]
    .flatMap((glob) => foldersMatching(root.dir, glob))
    .slice(0, MAX_WORKSPACES)
    .flatMap((dir) => readPackage(dir) ?? []);
}
