import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../store/files.ts';
import { findUp } from '../store/project.ts';
import type { Finding, Inspection } from './inspection.ts';
import type { Reach } from './reach.ts';

/** Package managers rewrite one of these, or the package's own manifest, whenever they install. */
const INSTALL_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'];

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
    .map((bin) => ({
      kind: 'patched-runner',
      file: path.relative(tree.top, bin).replaceAll(path.sep, '/'),
      line: 1,
      message: 'this program of the check was edited during the run; reinstall it',
    }));
}
