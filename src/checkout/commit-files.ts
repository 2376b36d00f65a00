import fs from 'node:fs';
import path from 'node:path';
import { git, tryGit } from '../git/git.ts';
import { isInside } from '../store/files.ts';
import { link, type Move, moved } from './paths.ts';

/** The user's repository does the writing, for its filters and line endings, but must keep no trace of it. */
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
function createRepository({ top, dir }: Move, commit: string | null): void {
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

function repointLink(move: Move, file: string): void {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const text = fs.readlinkSync(file);
  if (!path.isAbsolute(text) && isInside(move.dir, path.resolve(path.dirname(file), text))) return;
  const target = path.resolve(move.top, path.relative(move.dir, path.dirname(file)), text);
  fs.unlinkSync(file);
  link(moved(move, target), file, target);
}

/** One that the user never fetched stays an empty folder, as it is in their tree. */
function checkOutSubmodule(move: Move, commit: string): void {
  const isFetched = fs.existsSync(path.join(move.top, '.git')) && tryGit(move.top, ['cat-file', '-e', commit]).ok;
  if (isFetched) checkOutCommit(move, commit);
}

export function checkOutCommit(move: Move, commit: string | null): void {
  const { top, dir } = move;
  createRepository(move, commit);
  if (!commit) return;
  git(top, [...SETTINGS, `--work-tree=${dir}`, 'read-tree', '--reset', '-u', commit], {
    env: { GIT_INDEX_FILE: path.join(dir, '.git', 'index') },
  });
  const entries = git(dir, [...SETTINGS, 'ls-files', '--stage', '-z']);
  for (const [, mode, id = '', file = ''] of entries.matchAll(/(?:^|\0)(120000|160000) (\w+) \d\t([^\0]+)/g)) {
    if (mode === '120000') repointLink(move, path.join(dir, file));
    else checkOutSubmodule({ top: path.join(top, file), dir: path.join(dir, file) }, id);
  }
}
