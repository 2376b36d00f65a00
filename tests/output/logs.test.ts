import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { repoRoot } from '../support/sandbox.ts';
import { collect } from './support.ts';

const folder = path.join(repoRoot, 'tests/fixtures/logs');
const index = JSON.parse(fs.readFileSync(path.join(folder, 'index.json'), 'utf8'));

test.each(Object.entries(index))('%s keeps its failure and its counts', async (name, { mustContain, counts }) => {
  const result = await collect(gunzipSync(fs.readFileSync(path.join(folder, `${name}.log.gz`))), { chunkSize: 1000 });
  expect(mustContain.filter((text) => !result.digest.includes(text))).toEqual([]);
  expect(result.digest.length).toBeLessThanOrEqual(4000);
  expect(result.log).not.toContain('[REDACTED]');
  if (counts !== undefined) expect(result.counts && Object.values(result.counts)).toEqual(counts);
});
