import path from 'node:path';
import { expect, test } from 'vitest';
import { repoRoot, sandbox } from '../support/sandbox.ts';

test.each(['github-workflow.yml', 'github-pull-request.yml'])('%s passes actionlint', (name) => {
  const template = path.join(repoRoot, 'templates', name);
  const result = sandbox({}, { git: false }).exec('actionlint', [template], { env: { PATH: process.env.PATH } });
  expect(result.status, result.stdout ?? 'actionlint is not on PATH; conda-forge has it.').toBe(0);
});
