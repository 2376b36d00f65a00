import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { expect, test, vi } from 'vitest';
import { classifyEdit } from '../../src/guard/edits.ts';
import { guardedProject } from './project.ts';

test('an ordinary tool call starts no process, and git is asked each thing once however many paths need it', () => {
  const { box, context, ruleOf } = guardedProject();
  const spawned = vi.spyOn(childProcess, 'spawnSync');
  syncBuiltinESMExports();
  try {
    const ordinary = ['ls', 'npm test', 'git status', 'cat x > new.txt', 'rm -rf dist && tsc', 'echo x > src/index.ts'];
    for (const command of ordinary) expect(ruleOf(command, 'agent')).toBe('allowed');
    classifyEdit({ path: box.path('src/index.ts'), kind: 'write', content: '' }, context('agent'));
    expect(spawned.mock.calls.length).toBe(0);

    expect(ruleOf('rm -rf build *.tmp src')).toBe('delete-source');
    expect(spawned.mock.calls.map(([, [verb]]) => verb)).toEqual(['ls-files', 'status']);
  } finally {
    spawned.mockRestore();
    syncBuiltinESMExports();
  }
});
