import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { statOf } from '../../system/lenient-files.ts';
import { parseToml, parseYaml, stringsOf, valueAt } from '../../system/parse-data.ts';
import { expandBraces } from '../braces.ts';
import { expandGlob, MAX_MATCHES } from '../glob.ts';
import { matchesGlob } from '../wildcard.ts';
import type { ReadFile } from './task.ts';

/** The file that makes a folder a package, in any kind of workspace. */
export const PACKAGE_MANIFEST =
  /(?:^|\/)(?:package\.json|Cargo\.toml|go\.mod|pyproject\.toml|setup\.py|pom\.xml|build\.gradle(?:\.kts)?)$/;

interface WorkspaceFile {
  /** The file that each member has. */
  manifest: string;
  /** Globs of the members' folders. One that starts with `!` takes members away. */
  globs(text: string): string[];
}

export const WORKSPACE_FILES: Record<string, WorkspaceFile> = {
  'package.json': {
    manifest: 'package.json',
    globs(text) {
      const workspaces = valueAt(parseJson(text), 'workspaces');
      return stringsOf(valueAt(workspaces, 'packages') ?? workspaces);
    },
  },
  'pnpm-workspace.yaml': { manifest: 'package.json', globs: (text) => stringsOf(valueAt(parseYaml(text), 'packages')) },
  'Cargo.toml': {
    manifest: 'Cargo.toml',
    globs: (text) => stringsOf(valueAt(parseToml(text), 'workspace', 'members')),
  },
  'pom.xml': {
    manifest: 'pom.xml',
    globs: (text) => text.replace(/<!--[\s\S]*?(?:-->|$)/g, '').match(/(?<=<module>)[^<]+/g) ?? [],
  },
};

/** The globs in all of a folder's workspace files whose members have this manifest. */
export function memberGlobs(dir: string, manifest: string, read: ReadFile): string[] {
  return Object.entries(WORKSPACE_FILES).flatMap(([name, kind]) => {
    const text = kind.manifest === manifest && read(path.join(dir, name));
    return text ? kind.globs(text) : [];
  });
}

export function isMember(globs: string[], folder: string): boolean {
  const matches = (glob: string): boolean =>
    matchesGlob(path.posix.join(glob, '.').replace(/\/$/, '').split('/'), folder.split('/'));
  const last = globs.findLast((glob) => expandBraces(glob.replace(/^!/, '')).some(matches));
  return last !== undefined && !last.startsWith('!');
}

/** The folders of the JavaScript workspace in `root` that hold a package. */
export function memberFolders(root: string, read: ReadFile): string[] {
  const globs = memberGlobs(root, 'package.json', read).slice(0, MAX_MATCHES);
  const candidates = globs.flatMap((glob) => (glob.startsWith('!') ? [] : expandBraces(glob)));
  return [...new Set(candidates.flatMap((glob) => expandGlob(root, glob)))]
    .filter(
      (dir) =>
        statOf(path.join(dir, 'package.json')) &&
        isMember(globs, path.relative(root, dir).replaceAll(path.sep, '/') || '.'),
    )
    .slice(0, MAX_MATCHES);
}
