import path from 'node:path';

/** A tool that checks the form of code, and what a file can say to it. */
interface Linter {
  files: RegExp;
  /** How its output shows that it found fault. */
  complaint: RegExp;
  /** Silences one complaint. */
  suppression: RegExp;
  /** As a first line, silences it for the whole file. */
  mute: string;
}

const LINTERS: Linter[] = [
  {
    files: /\.[cm]?[jt]sx?$/,
    complaint: /\bTS\d{4,5}:/,
    suppression: /@ts-(?:ignore|expect-error)/,
    mute: '// @ts-nocheck',
  },
  {
    files: /\.[cm]?[jt]sx?$/,
    complaint: /\d problems? \(\d/,
    suppression: /eslint-disable[\w-]{0,10}/,
    mute: '/* eslint-disable */',
  },
  { files: /\.py$/, complaint: /^Found \d{1,9} errors? in /m, suppression: /# ?type: ?ignore/, mute: '# type: ignore' },
  { files: /\.py$/, complaint: /(?:^|:\d{1,4}: )[A-Z]{1,3}\d{3} /m, suppression: /# ?noqa/, mute: '# flake8: noqa' },
];

/** Those whose complaints about a file are in a check's output. */
export function lintersFaulting(file: string, output = ''): Linter[] {
  if (!output.includes(path.posix.basename(file))) return [];
  return LINTERS.filter(({ files, complaint }) => files.test(file) && complaint.test(output));
}
