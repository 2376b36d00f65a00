import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createCollector } from '../../src/output/collector.ts';
import { KEY_LINES, leaks, PRIVATE_KEY, random, TOKENS } from '../secrets/samples.ts';
import { chatter, collect, FAILURE } from './support.ts';

test('short output is shown whole', async () => {
  expect(await collect('one\n\n  two')).toEqual({ digest: 'one\n\n  two', log: 'one\n\n  two\n', counts: null });
  expect(await collect('')).toEqual({ digest: '', log: '', counts: null });
});

test('invalid UTF-8 is replaced', async () => {
  expect((await collect(Buffer.from([0x61, 0xff, 0x62, 0xe2, 0x82]))).digest).toBe('a\ufffdb\ufffd');
});

test('the size of the chunks makes no difference', async () => {
  const text = `é🎉 \x1b[31m${TOKENS.github}\x1b[0m\r\n10%\r20%\n${PRIVATE_KEY}\n5 passed in 0.10s\n`;
  const whole = await collect(text);
  expect(whole.log).toMatch(/^é🎉 \[REDACTED\]\n20%\n-----BEGIN.*\[REDACTED\]-----END/);
  for (const chunkSize of [1, 2, 3, 7, 100]) expect(await collect(text, { chunkSize })).toEqual(whole);
});

test('one stream cannot split a token of the other', async () => {
  const collector = createCollector({ env: {}, maxChars: 4000 });
  collector.write(Buffer.from(TOKENS.github.slice(0, 9)), 'stdout');
  collector.write(Buffer.from('meanwhile\n'), 'stderr');
  collector.write(Buffer.from(TOKENS.github.slice(9)), 'stdout');
  expect(collector.finish().log).toBe('meanwhile\n[REDACTED]\n');
});

test('the log is whole up to its limit, and beyond it says what is missing', async () => {
  expect((await collect(chatter(500_000))).log === chatter(500_000)).toBe(true);
  const text = chatter(4e6);
  const { log } = await collect(text);
  const missing = [...log.matchAll(/^\[… (\d+) lines left out\]$/gm)].map(([, lines]) => Number(lines) - 1);
  expect(log.length).toBeLessThan(1.3e6);
  expect(missing.reduce((sum, lines) => sum + lines, log.split('\n').length)).toBe(text.split('\n').length);
});

const word = (index) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);

describe.each([400_000, 5e6])('one failure in the middle of %d bytes', (size) => {
  test.each([
    ['progress', undefined],
    ['logged errors', (index) => `[error] attempt ${index} failed, retrying`],
    ['errors that all differ', (index) => `Error: could not load ${word(index)}`],
    ['passing tests named after failures', (index) => `  ✓ reports FAILED when ${word(index)} is invalid`],
  ])('of %s is in the digest', async (_, line) => {
    const noise = chatter(size / 2, line);
    expect((await collect(`${noise}${FAILURE}\n${noise}`)).digest).toContain(FAILURE);
  });

  test('on a single line is in the digest', async () => {
    const noise = '.'.repeat(size / 2);
    const { digest } = await collect(`${noise} AssertionError: expected 1140 to be 1080 ${noise}`);
    expect(digest).toContain('AssertionError: expected 1140 to be 1080');
  });

  test('with no sign but its rarity is in the digest', async () => {
    const noise = chatter(size / 2);
    expect((await collect(`${noise}the total is 59.96\n${noise}`)).digest).toContain('the total is 59.96');
  });
});

describe('a secret across a cut', () => {
  const env = { DEPLOY_SECRET: `two ${random(20, 'b')} words` };

  test.each([
    ['token', TOKENS.jwt, TOKENS.jwt],
    ['coloured token', `${TOKENS.npm.slice(0, 20)}\x1b[0m${TOKENS.npm.slice(20)}`, TOKENS.npm],
    ['password', `password: ${random(30)}`, random(30)],
    ['variable', env.DEPLOY_SECRET, env.DEPLOY_SECRET],
  ])('in a very long line is masked: %s', async (_, printed, secret) => {
    for (const padding of [1, 2, 3, 5, 8, 13, 300]) {
      const { log } = await collect(`${printed}${' '.repeat(padding)}`.repeat(300_000 / (printed.length + padding)), {
        env,
      });
      expect(leaks(log, secret)).toBe(false);
    }
  });

  test('between the kept and the dropped part of the log is masked', async () => {
    const { log } = await collect(chatter(4e6, (index) => `${PRIVATE_KEY}\n${chatter(1500 + (index % 900))}`));
    expect(log).toContain('lines left out');
    expect(KEY_LINES.filter((line) => log.includes(line))).toEqual([]);
  });

  test('of the digest is masked', async () => {
    for (let maxChars = 200; maxChars < 260; maxChars += 3) {
      const { digest } = await collect(`error: ${`${TOKENS.anthropic},`.repeat(60)}`, { maxChars });
      expect(leaks(digest, TOKENS.anthropic)).toBe(false);
    }
  });
});

test('a digest fits its budget, says something, and holds only the output, in order', async () => {
  const line = fc.oneof(
    fc.string({ unit: fc.constantFrom('a', 'b', ' ', '1', '🎉', ':'), maxLength: 700, size: 'max' }),
    fc.constantFrom(...FAILURE.split('\n'), 'ok 1', 'warning: x', ''),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { size: 'medium' }),
      fc.integer({ min: 200, max: 2000 }),
      async (lines, maxChars) => {
        const { digest, log } = await collect(lines.join('\n'), { maxChars });
        expect(digest.length).toBeLessThanOrEqual(maxChars);
        expect(digest).not.toMatch(/\p{Cs}/u);
        expect(/[^…\s]/.test(digest)).toBe(/\S/.test(log));
        let position = 0;
        for (const part of digest.split(/[…\n]/)) {
          position = log.indexOf(part, position);
          expect(position).toBeGreaterThanOrEqual(0);
        }
      },
    ),
  );
});
