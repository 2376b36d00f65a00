import path from 'node:path';
import { beforeSpawn } from './patch.ts';
import type { Program } from './program.ts';
import { readRequest } from './recording.ts';

/** Around a partial run, c8 and nyc end with the command that they wrap: before any report or threshold. */
export const coverageTool: Program = {
  entry: /^(.*\/(c8|nyc))\/bin\/\2\.js$/,
  attach(folder) {
    if (!readRequest(folder).only) return;
    const { argv } = process;
    if (/^(?:report|check-coverage|merge)$/.test(argv[2] ?? '')) process.exit(0);
    if (argv[2] === 'instrument') return;
    // Both empty this folder when they start.
    const hasOwnFolder = argv.some((argument) => /^--temp-?dir/i.test(argument));
    if (!hasOwnFolder) argv.splice(2, 0, `--temp-directory=${path.join(folder, `coverage-${process.pid}`)}`);
    beforeSpawn((child, { stdio }) => {
      const isWrapped = Array.isArray(stdio) && stdio[1] === 1;
      if (isWrapped) child.on('exit', (code) => process.exit(code ?? 1));
    });
  },
};
