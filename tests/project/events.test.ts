import fs from 'node:fs';
import { build } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_ROW_BYTES, readBus } from '../../src/project/events/read.ts';
import { repoRoot, sandbox, tempDir } from '../support/sandbox.ts';

const row = (n, more) => JSON.stringify({ at: '2027-01-02T00:00:00Z', type: 'x', n, ...more });

function read(home, options) {
  const seen = [];
  return { seen, ...readBus(home, ({ n }) => seen.push(n), options) };
}

test('eight processes appending across a rotation lose and tear no row', async () => {
  const padding = `${' '.repeat(1023)}\n`.repeat(16 * 1024 - 200);
  const box = sandbox({ '.realcheck/events.jsonl': padding }, { git: false });
  const contents = `import { record } from './src/project/events/record.ts';
    import { projectAt } from './src/project/paths.ts';
    await new Promise((resolve) => setTimeout(resolve, process.argv[3] - Date.now()));
    for (let n = 0; n < 150; n++) await record(projectAt('.'), { type: 'x', n: process.argv[2] + '-' + n, text: 'é '.repeat(n * 15) });`;
  await build({
    stdin: { contents, resolveDir: repoRoot },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: box.path('writer.mjs'),
  });
  const start = String(Date.now() + 600);
  await Promise.all([...'abcdefgh'].map((name) => box.start(process.execPath, ['writer.mjs', name, start]).done));
  const { seen, skipped } = read(box.path('.realcheck'));
  expect(seen.length).toBe(1200);
  expect(new Set(seen).size).toBe(1200);
  expect(skipped).toBe(0);
  expect(fs.readdirSync(box.path('.realcheck/events'))).toEqual(['00000001.jsonl']);
  expect(box.events().length).toBeGreaterThan(0);
});

test('a BOM, CRLF, blank lines and a missing last newline are fine; the rest is skipped and counted', () => {
  const home = tempDir();
  const bad = [
    '{"at":"2027',
    'null',
    row(0, { deep: 0 }).replace('0}', `${'['.repeat(50_000)}${']'.repeat(50_000)}}`),
    '[]',
    '{"type":"x"}',
    row(0, { at: 'never' }),
    row(0, { version: 2 }),
    row(0, { text: 'x'.repeat(MAX_ROW_BYTES) }),
  ];
  fs.writeFileSync(
    `${home}/events.jsonl`,
    `\ufeff${row(1)}\r\n\r\n${bad.join('\n')}\n${row(2, { text: 'é'.repeat(100_000) })}\n\t${row(3)}`,
  );
  expect(read(home)).toMatchObject({ seen: [1, 2, 3], skipped: bad.length });
});

test('a cursor gives each row once, wherever the writes are cut and the file is rotated', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(60), fc.boolean()), { minLength: 1 }), (steps) => {
      const home = tempDir();
      fs.mkdirSync(`${home}/events`);
      const seen = [];
      let after = null;
      for (const [n, [cut, rotates]] of steps.entries()) {
        const line = `${row(n)}\n`;
        for (const part of [line.slice(0, cut), line.slice(cut)]) {
          fs.appendFileSync(`${home}/events.jsonl`, part);
          after = readBus(home, (each) => seen.push(each.n), { after }).cursor;
        }
        if (rotates) fs.renameSync(`${home}/events.jsonl`, `${home}/events/${1000 + n}.jsonl`);
      }
      expect(seen).toEqual([...steps.keys()]);
    }),
    { numRuns: 30 },
  );
});

test('a reader starts again on a rewritten bus, and can be held to the newest bytes', () => {
  const home = tempDir();
  fs.writeFileSync(`${home}/events.jsonl`, `${row(1)}\n`);
  const { cursor } = read(home);
  fs.writeFileSync(`${home}/events.jsonl`, [2, 3, 4].map((n) => `${row(n)}\n`).join(''));
  expect(read(home, { after: cursor }).seen).toEqual([2, 3, 4]);
  for (const spare of [0, 5])
    expect(read(home, { maxBytes: 2 * (row(1).length + 1) + spare })).toMatchObject({ seen: [3, 4], skipped: 0 });
});

test('a row has the time that it states, in any ISO form', () => {
  const home = tempDir();
  const dates = fc.sample(fc.integer({ min: 0, max: 200_000 }), 200).map((ms) => new Date(1.8e12 + ms).toISOString());
  const stated = [...dates, '2027-01-02T03:04:05Z', '2027-01-02T03:04:05.678+02:00'];
  fs.writeFileSync(`${home}/events.jsonl`, stated.map((at) => row(0, { at })).join('\n'));
  const times = [];
  readBus(home, (_row, time) => times.push(time));
  expect(times).toEqual(stated.map(Date.parse));
});
