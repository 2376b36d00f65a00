import path from 'node:path';
import { expect, test } from 'vitest';
import { repoRoot, sandbox } from '../support/sandbox.ts';

test('the workflow template passes actionlint', () => {
  const template = path.join(repoRoot, 'templates/github-workflow.yml');
  const result = sandbox({}, { git: false }).exec('actionlint', [template], { env: { PATH: process.env.PATH } });
  expect(result.status, result.stdout ?? 'actionlint is not on PATH; conda-forge has it.').toBe(0);
});
