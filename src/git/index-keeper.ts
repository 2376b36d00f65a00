import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { removeFile } from '../system/files.ts';
import { gitEnv, nulList } from './git.ts';
import type { Repository } from './repository.ts';

// Git cannot move a branch and the index in one step. If realcheck died in between, the index would hold the opposite
// of the commit, and the user's next commit would undo it. So a shell stands by, and its stdin closes when we die.

const KEEPER = `
read -r _
from=$1 input=$2; shift 2
if [ "$(git rev-parse HEAD)" != "$from" ]; then
  for _ in 1 2 3; do git "$@" < "$input" && break; sleep 1; done
fi
rm -f "$input"`;

/**
 * Until the returned function is called, `git ARGS` runs with `rows` on stdin if this process dies after HEAD has
 * left the commit `from`.
 */
export function keepIndex({ top, gitDir }: Repository, from: string, args: string[], rows: string[]): () => void {
  if (rows.length === 0) return () => {};
  const input = path.join(gitDir, `realcheck-index-${process.pid}-${from}`);
  fs.writeFileSync(input, nulList(rows));
  const keeper = spawn('sh', ['-c', KEEPER, 'sh', from, input, ...args], {
    cwd: top,
    env: gitEnv(),
    // In a session of its own, Ctrl-C does not reach it.
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  // Without a shell, the next call of ship still puts the index right.
  keeper.on('error', () => {});
  return () => {
    keeper.kill('SIGKILL');
    removeFile(input);
  };
}
