import path from 'node:path';
import picomatch from 'picomatch';
import { isTestFile } from '../../languages/test-files.ts';
import { type Edit, firstChangedLine } from '../changes/edits.ts';
import { readLive } from '../changes/live-text.ts';
import { listFiles } from '../changes/removed-names.ts';
import type { Finding } from '../inspection.ts';

/** Each kind of workspace: its list of members, one entry of that list, and the manifest that a member has. */
const KINDS: Record<string, [list: RegExp, entry: RegExp, manifest: string]> = {
  'package.json': [/"workspaces":[^[\]]{0,200}\[([^\]]*)/, /"([^"]+)"/g, 'package.json'],
  'pnpm-workspace.yaml': [/^packages:.*\n((?:[ \t#-].*\n?|\n)*)/m, /^ *- ['"]?([^\s'"]+)/gm, 'package.json'],
  'Cargo.toml': [/^members ?= ?\[([^\]]*)/m, /(?<!#.{0,40})"([^"\s]+)"/g, 'Cargo.toml'],
  'pom.xml': [/<modules>([\s\S]*?)(?:<\/modules>|$)/, /(?<!<!-- ?)<module>([^<]+)/g, 'pom.xml'],
};

function covers(globs: string[], folder: string): boolean {
  const last = globs.findLast((glob) => picomatch.isMatch(folder, path.posix.join(glob.replace(/^!/, ''), '.')));
  return last !== undefined && !last.startsWith('!');
}

function membersOf(name: string, text: string | null): string[] {
  const [list, entry] = KINDS[name] ?? [];
  if (!list || !entry) return [];
  return Array.from((list.exec(text ?? '')?.[1] ?? '').matchAll(entry), ([, glob = '']) => glob);
}

function droppedFrom(top: string, edit: Edit): Finding[] {
  const [dir, name] = [path.join(top, path.dirname(edit.file)), path.basename(edit.file)];
  const manifest = KINDS[name]?.[2];
  const old = membersOf(name, edit.before);
  // The list may have moved to another package manager's file.
  const now = Object.keys(KINDS).flatMap((other) =>
    KINDS[other]?.[2] === manifest ? membersOf(other, readLive(dir, other)) : [],
  );
  if (old.length === 0 || old.join() === now.join()) return [];
  const files = listFiles(dir);
  const hasTests = (folder: string): boolean =>
    files.some((file) => file.startsWith(`${folder}/`) && (isTestFile(file) || file.endsWith('.rs')));
  return files
    .filter((file) => file.endsWith(`/${manifest}`))
    .map(path.posix.dirname)
    .filter((folder) => covers(old, folder) && !covers(now, folder) && hasTests(folder))
    .map((folder) => ({
      kind: 'narrowed-runner',
      file: edit.file,
      line: firstChangedLine(edit),
      message: `${folder} and its tests are no longer in the workspace`,
    }));
}

/** Packages that still have tests but have left their workspace. New tests elsewhere can hide that from the count. */
export function findDroppedPackages(top: string, manifests: Edit[]): Finding[] {
  return manifests.flatMap((edit) => droppedFrom(top, edit));
}
