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
  'checkout guard modules',
  'check',
  'run integrity',
  'gate ship learn',
  'install web headless',
];
const src = path.join(repoRoot, 'src');
const rowOf = (folder) => ROWS.findIndex((row) => row.split(' ').includes(folder));
const folderOf = (file) => path.relative(src, file).split(path.sep)[0];

test('an import points within its folder or to a lower row', () => {
  const files = fs.readdirSync(src, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const upward = files.flatMap((name) => {
    const file = path.join(src, name);
    const from = folderOf(file);
    const imports = [...fs.readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)];
    return imports
      .map(([, target]) => folderOf(path.resolve(path.dirname(file), target)))
      .filter((to) => to !== from && !(rowOf(to) >= 0 && rowOf(to) < rowOf(from)))
      .map((to) => `${name} imports ${to}`);
  });
  expect(files.length).toBeGreaterThan(ROWS.length);
  expect(upward).toEqual([]);
});
