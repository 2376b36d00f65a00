import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { repoRoot } from './support/sandbox.ts';

const ROWS = [
  'system',
  'secrets',
  'project',
  'git',
  'shell languages hosts',
  'runners',
  'output',
  'checkout client guard modules',
  'check',
  'review',
  'run integrity',
  'gate ship learn',
  'install web headless',
];
const src = path.join(repoRoot, 'src');
const rowOf = (folder) => ROWS.findIndex((row) => row.split(' ').includes(folder));
const folderOf = (file) => path.relative(src, file).split(path.sep)[0];

const files = fs
  .readdirSync(src, { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => path.join(src, name));
const importsOf = new Map(
  files.map((file) => {
    const found = [...fs.readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)];
    return [file, found.map(([, target]) => path.resolve(path.dirname(file), target))];
  }),
);

test('each folder has a row', () => {
  expect(fs.readdirSync(src).sort()).toEqual(ROWS.join(' ').split(' ').sort());
});

test('an import points within its folder or to a lower row', () => {
  const upward = [...importsOf].flatMap(([file, targets]) =>
    targets
      .map(folderOf)
      .filter((to) => to !== folderOf(file) && rowOf(to) >= rowOf(folderOf(file)))
      .map((to) => `${path.relative(src, file)} imports ${to}`),
  );
  expect(upward).toEqual([]);
});

test('no files import each other in a circle', () => {
  const inCircle = files.filter((file) => {
    const reached = new Set(importsOf.get(file));
    for (const next of reached) for (const target of importsOf.get(next) ?? []) reached.add(target);
    return reached.has(file);
  });
  expect(inCircle.map((file) => path.relative(src, file))).toEqual([]);
});
