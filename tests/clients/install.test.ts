import { describe, expect, test } from 'vitest';
import { BUGGY, expectVerified, fixAfterBlock, skillCommand } from './install-support.ts';
import { HOSTS, hostBox, packedRoot } from './support/host-box.ts';
import { say, shell } from './support/turns.ts';

const stopChecks = (box) => box.events().filter(({ type, trigger }) => type === 'gate.check' && trigger === 'stop');

test.each(HOSTS)('%s arms as the skill says, is blocked on red, and ends verified on green', async (host) => {
  const box = await hostBox(host, BUGGY, { name: "it's é" });
  box.model.script(shell(skillCommand('In the root')), ...fixAfterBlock());
  await box.agent('Fix sum, autonomously');
  const [first] = box.model.requests;
  expect(first.text).toContain('Verified runs (realcheck)');
  expect(first.text).toMatch(/autonomous: |<name>autonomous</);
  await expectVerified(box);
  expect(box.events().some(({ type, argsPreview }) => type === 'agent.tool_call' && argsPreview.includes('sed'))).toBe(
    true,
  );
});

describe('Claude Code', () => {
  test('started in a subfolder', async () => {
    const box = await hostBox('claude', { ...BUGGY, 'docs/a.md': '' });
    box.model.script(shell(skillCommand('In a subfolder')), ...fixAfterBlock('..'));
    await box.agent('Fix sum', { cwd: 'docs', args: ['--add-dir', '..'] });
    await expectVerified(box);
  });

  test.each([
    ['made by git', { cwd: '../linked' }],
    ['made by --worktree', { args: ['--worktree', 'fix'] }],
  ])('in a linked worktree %s', async (_name, options) => {
    const box = await hostBox('claude', BUGGY);
    box.commit();
    box.git('worktree', 'add', '-q', '../linked');
    box.model.script(shell(skillCommand('In a linked worktree')), ...fixAfterBlock());
    await box.agent('Fix sum', options);
    await expectVerified(box);
    expect(box.read('sum.js')).toBe(BUGGY['sum.js']);
  });

  test('after --resume', async () => {
    const box = await hostBox('claude', BUGGY);
    box.model.script(shell(skillCommand('In the root')));
    await box.agent('Fix sum', { args: ['--max-turns', '1'] });
    const [{ session, state }] = await box.runs();
    expect(state).not.toBe('verified');
    box.model.script(...fixAfterBlock());
    await box.agent('Go on', { args: ['--resume', session] });
    await expectVerified(box);
  });

  test('after compaction', async () => {
    const box = await hostBox('claude', BUGGY);
    box.model.script(shell(skillCommand('In the root')));
    await box.agent('Fix sum', { args: ['--max-turns', '1'] });
    box.model.script(say('<summary>All that happened, in brief.</summary>'));
    await box.agent('/compact', { args: ['--continue'] });
    const compacted = box.model.requests.length;
    box.model.script(...fixAfterBlock());
    await box.agent('Go on', { args: ['--continue'] });
    expect(box.model.requests[compacted].text).toContain('All that happened, in brief.');
    expect(box.model.requests[compacted].text).toContain('Make sum add');
    await expectVerified(box);
  });

  test.each(['.claude-plugin/plugin.json', '.claude-plugin/marketplace.json'])('%s is valid', async (file) => {
    const box = await hostBox('claude', {}, { init: false });
    const { status, stdout } = await box.client(['plugin', 'validate', `${packedRoot}/${file}`]);
    expect(stdout).toContain('Validation passed');
    expect(status).toBe(0);
  });

  test("the package's folder is a marketplace, whose plugin gates a run with nothing fetched", async () => {
    const box = await hostBox('claude', BUGGY, { init: false });
    expect((await box.client(['plugin', 'marketplace', 'add', packedRoot])).status).toBe(0);
    expect((await box.client(['plugin', 'install', 'realcheck@realcheck'])).status).toBe(0);
    box.model.script(shell(skillCommand('Using this skill from the realcheck plugin')), ...fixAfterBlock());
    await box.agent('Fix sum');
    await expectVerified(box);
  });

  test.each([
    ['the plugin alone gates a project where init never ran', false],
    ['the plugin and the settings together run one check at each stop', true],
  ])('%s', async (_name, init) => {
    const box = await hostBox('claude', BUGGY, { init });
    box.model.script(shell(skillCommand('Using this skill from the realcheck plugin')), ...fixAfterBlock());
    await box.agent('Fix sum', { args: ['--plugin-dir', packedRoot] });
    await expectVerified(box);
    expect(stopChecks(box).map(({ passed }) => passed)).toEqual([false, true]);
    expect(box.events().filter(({ type }) => type === 'agent.tool_call')).toHaveLength(1);
    expect(box.exists('.claude')).toBe(init);
    expect(box.exists('CLAUDE.md')).toBe(init);
  });
});
