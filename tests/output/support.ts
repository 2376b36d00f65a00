import { createCollector } from '../../src/output/collector.ts';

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
