import fc from 'fast-check';
import { createCollector } from '../../src/output/collector.ts';
import { KEY_HEADER } from '../secrets/samples.ts';

/** Writes `output` to a collector in chunks of `chunkSize` bytes. */
export function collect(output, { chunkSize = 65_536, maxChars = 4000, env = {} } = {}) {
  const collector = createCollector({ env, maxChars });
  const bytes = Buffer.from(output);
  for (let start = 0; start < bytes.length; start += chunkSize) {
    collector.write(bytes.subarray(start, start + chunkSize), 'stdout');
  }
  return collector.finish();
}

/** About `bytes` of numbered lines. */
export function chatter(bytes, line = (index) => `handled request ${index} in ${index % 90} ms`) {
  let text = '';
  for (let index = 0; text.length < bytes; index++) text += `${line(index)}\n`;
  return text;
}

export const FAILURE = [
  'FAIL test/cart.test.js > applies the discount',
  'AssertionError: expected 1140 to be 1080',
  '    at test/cart.test.js:55:20',
].join('\n');

export const PIECES = [
  ...[
    '\x1b',
    '\x1b[',
    '\x1b]',
    '\x1b[1A',
    '\x1b[2K',
    '\r',
    '\n',
    '\b',
    '\x9b',
    '\u202e',
    '\ud83c',
    '🎉',
    ' ',
    '\t',
    '"',
    "'",
  ],
  ...['a', 'A', '1', '.', ':', '=', '-', '_', '/', '@', '(', ',', '://', 'eyJ', 'sk-', 'ghp_', 'password', 'token='],
  ...['Bearer ', 'curl ', 'mysql ', '--', `${KEY_HEADER}\n`, 'error', 'expected ', 'assert ', 'FAIL', 'node_modules/'],
  ...['ok 1 ', '# ', ' > ', 'PASSED', '1 passed, ', 'Tests: ', '1 test, 1 failure', 'a.js:1', '(Skipped)', ' in '],
];
export const pieces = (maxLength) =>
  fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength, size: 'max' }).map((parts) => parts.join(''));
