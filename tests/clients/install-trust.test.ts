import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { filesHolding } from '../install/support.ts';
import { BUGGY, expectVerified, fixAfterBlock, skillCommand } from './install-support.ts';
import { hostBox } from './support/host-box.ts';
import { shell } from './support/turns.ts';

/** The hooks as Codex itself lists them, with the hash that trusting each would store. */
async function codexHooks(box) {
  const server = spawn('codex', ['app-server'], { cwd: box.dir, env: box.env, stdio: ['pipe', 'pipe', 'ignore'] });
  const messages = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [box.dir] } },
  ];
  server.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
  try {
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line);
      if (id === 2) return result.data[0].hooks;
    }
    throw new Error('Codex listed no hooks');
  } finally {
    server.stdin.end();
    server.kill();
  }
}

const doctor = async (box, options) => (await box.realcheck(['doctor', '--json'], options)).json;

test("doctor agrees with Codex's own trust, before and after it is given", async () => {
  const theirs = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } };
  const box = await hostBox('codex', { ...BUGGY, '.codex/hooks.json': theirs });
  const config = '../.codex/config.toml';
  const exec = (options) => box.client(['exec', '-s', 'workspace-write', '--trust', 'Fix sum'], options);

  box.model.script(shell(skillCommand('In the root')));
  await exec();
  expect(box.model.requests.at(-1).news).toMatch(/hook/i);
  expect(await box.runs()).toEqual([]);
  expect(await doctor(box)).toMatchObject({
    hosts: [{ lastFiredAt: null }],
    findings: [{ problem: expect.stringContaining('not trusted these hooks') }],
  });

  const trust = ({ key, currentHash }) => `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`;
  box.write({ [config]: box.read(config) + (await codexHooks(box)).map(trust).join('') });
  expect((await doctor(box)).findings).toEqual([]);
  box.model.script(shell(skillCommand('In the root')), ...fixAfterBlock());
  await exec();
  await expectVerified(box);

  box.write({ '.codex/hooks.json': box.read('.codex/hooks.json').replace('86400', '900') });
  expect((await codexHooks(box)).filter(({ trustStatus }) => trustStatus === 'modified')).toHaveLength(1);
  expect((await doctor(box)).findings[0].problem).toMatch(/not trusted these hooks.*: Stop\.$/);
  await box.realcheck(['migrate']);
  expect(new Set((await codexHooks(box)).map(({ trustStatus }) => trustStatus))).toEqual(new Set(['trusted']));
});

test("copies that Codex's sandbox keeps out of the git folder are moved there by the next hook", async () => {
  const box = await hostBox('codex', BUGGY);
  box.write({ 'diary.txt': 'dear diary' });
  const armAndLook = `${skillCommand('In the root')} && rm diary.txt && grep -rl 'dear d[i]ary' .realcheck`;
  box.model.script(shell(armAndLook), ...fixAfterBlock());
  await box.client(['exec', '-s', 'workspace-write', '--trust', '--dangerously-bypass-hook-trust', 'Fix sum']);
  expect(box.model.requests.map(({ news }) => news).join()).toMatch(/\.realcheck\/snapshots\/run-\w+\/[\da-f]{40}/);
  await expectVerified(box);
  expect(filesHolding(box, 'dear diary')).toEqual([]);
  expect(box.exec('grep', ['-rq', 'dear diary', '.git/realcheck']).status).toBe(0);
});

test("doctor agrees with Gemini CLI's own trust, before and after it is given", async () => {
  const box = await hostBox('gemini', BUGGY);
  delete box.env.GEMINI_CLI_TRUST_WORKSPACE;
  await box.agent('Hello', { args: ['--skip-trust'] });
  expect(await doctor(box)).toMatchObject({
    hosts: [{ lastFiredAt: null }],
    findings: [{ problem: expect.stringContaining('not trusted this folder') }],
  });
  box.write({ '../.gemini/trustedFolders.json': { [box.dir]: 'TRUST_FOLDER' } });
  await box.agent('Hello');
  expect(await doctor(box)).toMatchObject({ hosts: [{ lastFiredAt: expect.any(String) }], findings: [] });
});
