import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import {
  DamagedFile,
  defineFormat,
  migrationsOfField,
  readStored,
  readUnlessDamaged,
  writeStored,
} from '../../src/project/formats/stored.ts';
import { runFormat } from '../../src/run/schema.ts';
import { shipmentFormat } from '../../src/ship/shipment.ts';
import { tempDir } from '../support/sandbox.ts';

const waitFormat = defineFormat(z.object({ ms: z.number() }), [
  ({ minutes }) => ({ seconds: minutes * 60 }),
  ({ seconds }) => ({ ms: seconds * 1000 }),
]);

function fileWith(value, dir = tempDir()) {
  const file = path.join(dir, 'stored.json');
  fs.writeFileSync(file, JSON.stringify(value));
  return file;
}

test.each([{ minutes: 2 }, { version: 1, minutes: 2 }, { version: 2, seconds: 120 }, { version: 3, ms: 120_000 }])(
  '%j goes through just the steps after its version',
  (stored) => {
    expect(readStored(fileWith(stored), waitFormat)).toEqual({ ms: 120_000 });
  },
);

test("a file is written with its own format's version", () => {
  const file = fileWith({});
  writeStored(file, waitFormat, { ms: 1 });
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({ version: 3, ms: 1 });
});

test('a newer file is refused, and is not taken for a damaged one', () => {
  expect(() => readUnlessDamaged(fileWith({ version: 4, ms: 1 }), waitFormat)).toThrow('(format 4): update realcheck');
});

test('a format that holds another migrates it', () => {
  const holder = defineFormat(z.object({ wait: z.nullable(waitFormat.schema) }), migrationsOfField('wait', waitFormat));
  expect(readStored(fileWith({ version: 2, wait: { seconds: 1 } }), holder)).toEqual({ wait: { ms: 1000 } });
  expect(readStored(fileWith({ version: 1, wait: null }), holder)).toEqual({ wait: null });
});

test('nonsense in an old file is damage, and breaks no step', () => {
  const dir = tempDir();
  const fields = fc.record({ check: fc.jsonValue(), plan: fc.record({ shell: fc.jsonValue() }) });
  const nonsense = fc.oneof(fields, fc.jsonValue());
  fc.assert(
    fc.property(nonsense, fc.constantFrom(runFormat, shipmentFormat), (value, format) => {
      expect(() => readStored(fileWith(value, dir), format)).toThrow(DamagedFile);
    }),
  );
});
