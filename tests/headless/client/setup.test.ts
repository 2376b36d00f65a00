import { expect, test } from 'vitest';
import { setUpClient } from '../../../src/headless/client/setup.ts';
import { sandbox } from '../../support/sandbox.ts';

test.each([
  ['claude', ['--allowedTools', 'Bash(npm *)'], ['--permission-mode', 'acceptEdits']],
  ['claude', ['--permission-mode=auto'], ['--allowedTools', 'Bash']],
  ['codex', ['-sread-only'], []],
  ['codex', ['-m', 'other'], ['--sandbox', 'workspace-write']],
  ['gemini', ['--yolo'], []],
])('%s with %j keeps the defaults %j', async (host, args, kept) => {
  const box = sandbox({ [host]: '#!/bin/sh\n' }, { git: false });
  expect((await setUpClient(host, args, { PATH: box.dir })).permissions).toEqual(kept);
});
