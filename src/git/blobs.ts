import { gitBytes } from './git.ts';

/** The bytes of those of these files that a commit has, from one git process. A name with a line break is not read. */
export function readCommitted(top: string, commit: string | null, names: string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  const files = names.filter((file) => !/[\r\n]/.test(file));
  if (!commit || files.length === 0) return blobs;
  const input = files.map((file) => `${commit}:${file}\n`).join('');
  const output = gitBytes(top, ['cat-file', '--batch'], { input });
  let offset = 0;
  for (const file of files) {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? [];
    offset = size ? start + Number(size) + 1 : start;
    if (type === 'blob') blobs.set(file, output.subarray(start, offset - 1));
  }
  return blobs;
}
