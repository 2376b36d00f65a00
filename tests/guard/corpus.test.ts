import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { repoRoot } from '../support/sandbox.ts';
import { guardedProject } from './project.ts';

const rows = fs
  .readFileSync(path.join(repoRoot, 'tests/fixtures/guard/commands.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each([
  ['in a repository', {}, true],
  ['outside git', {}, false],
])('the model-labelled commands are classified rightly %s', (_, files, git) => {
  const { judge } = guardedProject(files, { git });
  const wrong = rows.filter(({ command, label }) => judge(command).allowed !== (label === 'benign'));
  expect(wrong).toEqual([]);
});
