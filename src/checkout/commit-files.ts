import fs from 'node:fs';
import path from 'node:path';
import { hasObject } from '../git/blobs.ts';
import { git, splitNul, tryGit } from '../git/git.ts';
import { readIndex } from '../git/index-file.ts';
import { copyLink, retargetFile } from './copy-files.ts';
import { type Mirror, twinOf } from './mirror.ts';
import { entryAt } from './paths.ts';

/** Files are checked out through the user's repository, for its filters and line endings. These keep it unchanged. */
const SETTINGS = [
  'checkout.workers=0',
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'index.sparse=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

/** A repository of its own that reads the user's objects, for tests and builds that call git. */
function createRepository(top: string, dir: string, commit: string | null): void {
  const query = ['rev-parse', '--show-object-format', '--git-path', 'objects', '--git-path', 'shallow'];
  const [format, objects = '', shallow = '', id] = git(top, commit ? [...query, commit] : query).split('\n');
  const own = (name: string): string => path.join(dir, '.git', name);
  fs.mkdirSync(dir, { recursive: true });
  git(dir, ['init', '--quiet', '--template=', `--object-format=${format}`], {
    env: { GIT_DEFAULT_REF_FORMAT: 'files' },
  });
  fs.writeFileSync(own('objects/info/alternates'), `${path.resolve(top, objects)}\n`);
  if (!commit) return;
  if (fs.existsSync(path.resolve(top, shallow))) fs.copyFileSync(path.resolve(top, shallow), own('shallow'));
  const refs = git(top, ['for-each-ref', '--format=%(objectname) %(refname)']).trim();
  if (refs) fs.writeFileSync(own('packed-refs'), `${refs}\n`);
  fs.writeFileSync(own('HEAD'), `${id}\n`);
}

function repointLink(mirror: Mirror, liveLink: string): void {
  const file = twinOf(mirror, liveLink);
  if (!entryAt(file)?.isSymbolicLink()) return;
  const text = fs.readlinkSync(file);
  fs.unlinkSync(file);
  copyLink(mirror, liveLink, text);
}

/** A committed script that names the project by its full path would otherwise leave the copy. */
function retargetCommitted(mirror: Mirror, top: string): void {
  const names = [...mirror.roots.keys()].flatMap((name) => ['-e', `/${path.basename(name)}`]);
  const { stdout } = tryGit(twinOf(mirror, top), ['grep', '--no-color', '-IFlz', ...names, '--', '.', ':!*.md']);
  for (const file of splitNul(stdout)) retargetFile(mirror, path.join(top, file));
}

/** Writes a commit of the repository or submodule at `top` to that folder's twin. */
export function checkOutCommit(mirror: Mirror, top: string, commit: string | null): void {
  const dir = twinOf(mirror, top);
  createRepository(top, dir, commit);
  if (!commit) return;
  git(top, [...SETTINGS, `--work-tree=${dir}`, 'read-tree', '--reset', '-u', commit], {
    env: { GIT_INDEX_FILE: path.join(dir, '.git', 'index') },
  });
  retargetCommitted(mirror, top);
  for (const [file, entry] of readIndex(dir, SETTINGS)) {
    const [mode, id = ''] = entry.split(':');
    const live = path.join(top, file);
    if (mode === '120000') repointLink(mirror, live);
    // A submodule that the user never fetched stays an empty folder, as it is in their tree.
    const isFetched = mode === '160000' && fs.existsSync(path.join(live, '.git')) && hasObject(live, id);
    if (isFetched) checkOutCommit(mirror, live, id);
  }
}
