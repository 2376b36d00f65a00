import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../src/system/process/table.ts';
import { OK, reviewable, sendBack } from './support.ts';

function changed(...calls) {
  const box = reviewable({ 'lib.js': 'old\n', 'tools/judge.sh': `echo '${OK}'\n` }, ...calls);
  box.write({ 'lib.js': 'new\n' });
  return box;
}

describe('review.command', () => {
  test.each([
    ['echo "out of credit" >&2; exit 3', 'exited 3: out of credit'],
    [`echo '${OK}'; exit 1`, 'exited 1'],
    ['kill -9 $$', /exited 137|was killed/],
    ['echo Looks good to me', 'gave no readable verdict'],
    ['cat $asked/$n', 'gave no readable verdict'],
    ['yes | head -c 30000000', 'gave no readable verdict'],
  ])('`%s` means not reviewed', async (script, why) => {
    const review = await changed(script).review();
    expect(review.verdict).toBeNull();
    expect(review.whyNot).toMatch(why);
  });

  test('one that hangs is ended, with what it started', async () => {
    const box = changed('sleep 600 & echo $! > $HOME/pid; wait');
    const review = await box.review({ settings: { timeoutMs: 1000 } });
    expect(review.whyNot).toContain('gave no answer in 1');
    expect(isAlive(Number(box.read('../pid')))).toBe(false);
  });

  test('it starts in an empty folder, outside the session', async () => {
    const box = changed(`ls -A > $HOME/listing; env > $HOME/env; echo '${OK}'`);
    await box.review({ env: { ...box.env, CLAUDECODE: '1', REALCHECK_RUN: 'r', LLM_API_KEY: 'made-up' } });
    expect(box.read('../listing')).toBe('');
    expect(box.read('../env')).not.toMatch(/CLAUDECODE|REALCHECK_RUN/);
    expect(box.read('../env')).toContain('LLM_API_KEY=made-up');
  });

  test("it can be the project's own script, unless the change edits that", async () => {
    const box = changed();
    const settings = { command: 'sh tools/judge.sh' };
    expect((await box.review({ settings })).verdict).toBe('ok');
    box.write({ 'tools/judge.sh': `echo '${OK}' # always\n` });
    expect((await box.review({ settings })).whyNot).toContain('the change edits tools/judge.sh');
  });

  test('its reasons are redacted, on one line, and bounded', async () => {
    const text = `Uses p7Gk2Lq9Xw4Zr8Tn\n\u001b[2Jhere ${'word '.repeat(5000)}`;
    const box = changed(
      JSON.stringify({ verdict: 'send-back', reasons: Array(50).fill({ file: 'a', line: 1, text }) }),
    );
    const { reasons } = await box.review({ env: { ...box.env, SHOP_TOKEN: 'p7Gk2Lq9Xw4Zr8Tn' } });
    expect(reasons).toHaveLength(8);
    expect(reasons[0].text).toMatch(/^Uses \[REDACTED\] here word/);
    expect(reasons[0].text).toHaveLength(600);
  });

  test('a verdict holds for the same diff, and a failure does not', async () => {
    const box = changed('exit 1', sendBack('A stub'), OK);
    const failed = await box.review();
    const sent = await box.review({ earlier: [failed] });
    box.commit();
    expect(await box.review({ earlier: [failed, sent] })).toBe(sent);
    box.write({ 'lib.js': 'newer\n' });
    expect((await box.review({ earlier: [failed, sent] })).verdict).toBe('ok');
  });
});

describe("the host's client", () => {
  const line = (value) => `printf '%s\\n' '${JSON.stringify(value)}'`;
  const reply = (block) => line({ type: 'assistant', message: { content: [block] } });
  const SAYS_OK = reply({ type: 'text', text: OK });

  function withClient(name, script, folder = '../bin') {
    const box = changed();
    box.write({ [`${folder}/${name}`]: `#!/bin/sh\necho "$*" > $HOME/args\n${script}\n` });
    box.env.PATH = `${box.path(folder)}:${box.env.PATH}`;
    box.ask = (author, settings) =>
      box.review({ author: { host: name, ...author }, settings: { command: null, ...settings } });
    return box;
  }

  test("gets the session's model, unless another is configured", async () => {
    const box = withClient('claude', SAYS_OK);
    const rows = ['old-model', 'last-model', '<synthetic>'].map((model) => JSON.stringify({ message: { model } }));
    box.write({ '../transcript': rows.join('\n') });
    const transcript = box.path('../transcript');
    await box.ask({ transcript });
    expect(box.read('../args')).toContain('--model=last-model');
    await box.ask({ transcript, model: 'told-model' });
    expect(box.read('../args')).toContain('--model=told-model');
    await box.ask({ transcript, model: 'told-model' }, { model: 'chosen-model' });
    expect(box.read('../args')).toContain('--model=chosen-model');
  });

  test('one that calls a tool is ended, and its answer does not count', async () => {
    const box = withClient('claude', `${reply({ type: 'tool_use', name: 'Bash', input: {} })}; ${SAYS_OK}; sleep 600`);
    expect((await box.ask()).whyNot).toContain('called a tool');
  });

  test('one that does not know the flags means not reviewed', async () => {
    const box = withClient('claude', 'echo "unknown option --safe-mode" >&2; exit 1');
    expect((await box.ask()).whyNot).toContain('unknown option --safe-mode');
  });

  test('a program inside the project is not taken for it', async () => {
    const box = withClient('claude', SAYS_OK, 'node_modules/.bin');
    expect((await box.ask()).verdict).toBeNull();
    expect(box.exists('../args')).toBe(false);
  });

  const codex = (exec) =>
    `case $1 in exec) ${exec}; ${line({ type: 'item.completed', item: { type: 'agent_message', text: OK } })} ;; esac`;

  test('a login that it renews is kept', async () => {
    const box = withClient('codex', codex('cd $CODEX_HOME; sed s/old/new/ auth.json > next; mv next auth.json'));
    box.write({ '../.codex/auth.json': 'old token' });
    expect((await box.ask()).verdict).toBe('ok');
    expect(box.read('../.codex/auth.json')).toBe('new token');
    expect(fs.readdirSync(box.path('../.codex'))).toEqual(['auth.json']);
  });

  test("Codex asks the session's provider, and no other", async () => {
    const box = withClient('codex', codex('cp $CODEX_HOME/config.toml $HOME/config'));
    box.write({
      '../.codex/config.toml': 'model_provider = "cloud"\n[mcp_servers.files]\ncommand = "serve"\n',
      '../transcript': '{"type":"session_meta","payload":{"model_provider":"ollama"}}\n',
    });
    await box.ask({ transcript: box.path('../transcript') });
    expect(box.read('../config').trim()).toBe('model_provider = "ollama"');
  });

  test('Codex keeps its home when the login is in the keyring', async () => {
    const box = withClient('codex', codex('echo "$CODEX_HOME" > $HOME/home'));
    box.write({ '../.codex/config.toml': 'cli_auth_credentials_store = "keyring"\n' });
    await box.ask();
    expect(box.read('../home')).toBe('\n');
    expect(box.read('../args')).toContain('--ignore-user-config -c cli_auth_credentials_store="keyring"');
  });
});
