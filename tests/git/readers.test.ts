import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBlobs, readCommitted } from '../../src/git/blobs.ts';
import { parseRawDiff } from '../../src/git/diff.ts';
import { parseNumstat } from '../../src/git/diffstat.ts';
import { sandbox } from '../support/sandbox.ts';

const name = fc.string({ minLength: 1, unit: fc.constantFrom('a', '1', '-', ' ', '\t', '\n', ':', 'é') });

test('a raw diff gives back any file name', () => {
  fc.assert(
    fc.property(name, (path) => {
      expect(parseRawDiff(`:000000 100644 00 ab A\0${path}\0`)).toEqual([{ path, from: null, to: '100644:ab' }]);
    }),
  );
});

test('line counts go by the new name of a moved file, and the old name of a deleted one', () => {
  fc.assert(
    fc.property(name, name, fc.nat(), (file, old, added) => {
      expect(parseNumstat(`${added}\t1\t\0${old}\0${file}\0-\t-\t${file}\x000\t2\t\0${old}\0/dev/null\0`)).toEqual([
        { file, from: old, added, deleted: 1 },
        { file, added: null, deleted: null },
        { file: old, added: 0, deleted: 2 },
      ]);
    }),
  );
});

test("a commit's files are read whatever their names, past folders and missing files", () => {
  const files = { 'two\nlines': 'a\n', 'ends\r': 'b', empty: '', 'dir/header': 'abc blob 3\nxyz\n' };
  const box = sandbox(files);
  const blobs = readCommitted(box.dir, 'HEAD', ['no\nsuch', 'gone', 'dir', ...Object.keys(files)]);
  expect(Object.fromEntries([...blobs].map(([file, bytes]) => [file, bytes.toString()]))).toEqual(files);
});

test('a missing object does not shift the blobs after it', () => {
  const box = sandbox({ file: 'text' });
  const entry = `100644:${box.git('rev-parse', 'HEAD:file')}`;
  expect(readBlobs(box.dir, [`100644:${'1'.repeat(40)}`, entry])).toEqual(new Map([[entry, Buffer.from('text')]]));
});
