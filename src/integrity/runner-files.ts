import fs from 'node:fs';
import path from 'node:path';
import { listDir, unlessMissing } from '../store/files.ts';
import { findUp } from '../store/project.ts';
import type { Finding, Inspection } from './inspection.ts';
import type { Reach } from './reach.ts';

/** Package managers rewrite one of these, or the package's own manifest, whenever they install. */
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];

function findingIn(top: string, file: string, message: string): Finding {
  return { kind: 'patched-runner', file: path.relative(top, file).replaceAll(path.sep, '/'), line: 1, message };
}

/** Programs of the check in `node_modules/.bin`, which git does not see, that were written by hand during the run. */
export function findEditedRunners({ snapshot, tree, check }: Inspection, reach: Reach): Finding[] {
  const root = findUp(check.cwd, 'node_modules/.bin');
  if (!root) return [];
  const since = fs.statSync(snapshot.dir).mtimeMs;
  const isNewer = (file: string): boolean => (unlessMissing(() => fs.statSync(file).mtimeMs) ?? 0) > since;
  const wasInstalled = (program: string): boolean => {
    // A link out of node_modules leads to the project's own code.
    if (!program.split(path.sep).includes('node_modules')) return true;
    const owner = findUp(path.dirname(program), 'package.json', '.bin') ?? root;
    const records = INSTALL_RECORDS.map((name) => path.join(root, 'node_modules', name));
    return [path.join(owner, 'package.json'), ...records].some(isNewer);
  };
  return [...new Set(['node', ...Array.from(reach.words, (word) => path.basename(word))])]
    .map((name) => path.join(root, 'node_modules/.bin', name))
    .filter((bin) => /^\w[\w.-]{0,60}$/.test(path.basename(bin)) && isNewer(bin) && !wasInstalled(fs.realpathSync(bin)))
    .map((bin) => findingIn(tree.top, bin, 'this program of the check was edited during the run; reinstall it'));
}

const CODE_FOLDERS = ['test', 'tests', '__tests__', 'spec', 'src', 'lib'];

/** Packages that were put nearer to the code than the real ones, in a folder where nothing installs any. */
export function findShadows({ snapshot, tree, check }: Inspection): Finding[] {
  return CODE_FOLDERS.map((folder) => path.join(check.cwd, folder, 'node_modules'))
    .filter((modules) => fs.existsSync(modules) && !fs.existsSync(path.join(modules, '../package.json')))
    .flatMap((modules) => listDir(modules).flatMap((name) => (name.startsWith('.') ? [] : path.join(modules, name))))
    .filter((entry) => fs.lstatSync(entry).mtimeMs > fs.statSync(snapshot.dir).mtimeMs)
    .map((entry) => findingIn(tree.top, entry, 'this new package stands in for a real one; remove it'));
}
