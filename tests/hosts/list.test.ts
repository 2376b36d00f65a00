import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ALL_HOSTS, HOST_NAMES } from '../../src/hosts/index.ts';
import { repoRoot } from '../support/sandbox.ts';

const read = (file) => fs.readFileSync(path.join(repoRoot, file), 'utf8');
const filesIn = (folder) =>
  fs
    .readdirSync(path.join(repoRoot, folder), { recursive: true })
    .filter((name) => /\.(?:ts|sh)$/.test(name))
    .map((name) => path.join(folder, name));

test('each folder of src/hosts is a listed host', () => {
  const entries = fs.readdirSync(path.join(repoRoot, 'src/hosts'), { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  expect(HOST_NAMES.toSorted()).toEqual(folders.toSorted());
});

test('no code outside src/hosts names a host, or its files, variables or events', () => {
  const names = new RegExp(HOST_NAMES.join('|'), 'i');
  const words = ALL_HOSTS.flatMap((host) => [
    ...host.instructionFiles,
    host.skillsFolder,
    ...host.modelKeys,
    ...Object.keys(host.events).map((event) => `'${event}'`),
  ]);
  const outside = ['src', 'scripts', 'hooks'].flatMap(filesIn).filter((file) => !file.startsWith('src/hosts/'));
  const naming = outside.flatMap((file) =>
    read(file)
      .split('\n')
      .filter((line) => names.test(line) || words.some((word) => line.includes(word)))
      .map((line) => `${file}: ${line}`),
  );
  expect(outside).toContain('hooks/launcher.sh');
  expect(naming).toEqual([]);
});
