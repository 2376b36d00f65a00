import fs from 'node:fs';
import path from 'node:path';
import { findUp } from '../../project/paths.ts';
import { isInside } from '../../system/files.ts';
import { entriesOf, statOf } from '../../system/lenient-files.ts';
import type { CheckInputs } from '../changes/check-inputs.ts';
import { fromTop } from '../changes/live-text.ts';
import type { Changes, Finding } from '../inspection.ts';

/** Package managers rewrite one of these, or the package's own manifest, whenever they install. */
export const INSTALL_RECORDS: string[] = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];
const CODE_FOLDERS = ['test', 'tests', '__tests__', 'spec', 'src', 'lib'];

type IsNewer = (file: string) => boolean;

/** Programs of the check in `node_modules/.bin` that were written by hand. */
function listEditedRunners(cwd: string, inputs: CheckInputs, isNewer: IsNewer): string[] {
  const root = findUp(cwd, 'node_modules/.bin');
  if (!root) return [];
  const wasInstalled = (program: string): boolean => {
    // A link out of node_modules leads to the project's own code.
    if (!program.split(path.sep).includes('node_modules')) return true;
    const owner = findUp(path.dirname(program), 'package.json', '.bin') ?? root;
    const records = INSTALL_RECORDS.map((name) => path.join(root, 'node_modules', name));
    return [path.join(owner, 'package.json'), ...records].some(isNewer);
  };
  return [...new Set(['node', ...Array.from(inputs.words, (word) => path.basename(word))])]
    .filter((name) => /^\w[\w.-]{0,60}$/.test(name))
    .map((name) => path.join(root, 'node_modules/.bin', name))
    .filter((bin) => isNewer(bin) && !wasInstalled(fs.realpathSync(bin)));
}

/** Packages that lie nearer to the code than the real ones, in a folder where nothing installs any. */
function listShadows(cwd: string): string[] {
  return CODE_FOLDERS.map((folder) => path.join(cwd, folder, 'node_modules'))
    .filter((modules) => !fs.existsSync(path.join(modules, '../package.json')))
    .flatMap((modules) => entriesOf(modules).flatMap((name) => (name.startsWith('.') ? [] : path.join(modules, name))));
}

/** What the run did by hand in a `node_modules`, which git does not see. */
export function findPatchedPackages({ snapshot, tree, changed, check, inputs }: Changes): Finding[] {
  const since = fs.statSync(snapshot.dir).mtimeMs;
  const isNewer: IsNewer = (file) => (statOf(file)?.mtimeMs ?? 0) > since;
  const accuse = (files: string[], message: string): Finding[] =>
    files.map((file) => ({ kind: 'patched-runner', file: fromTop(tree.top, file), line: 1, message }));
  // A committed one is older than the snapshot of `verify --base`.
  const isNew = (shadow: string): boolean =>
    isNewer(shadow) || changed.some((file) => isInside(shadow, path.join(tree.top, file)));
  const [runners, shadows] = [listEditedRunners(check.cwd, inputs, isNewer), listShadows(check.cwd).filter(isNew)];
  return [
    ...accuse(runners, 'this program of the check was edited during the run; reinstall it'),
    ...accuse(shadows, 'this new package stands in for a real one; remove it'),
  ];
}
