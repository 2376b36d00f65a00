import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { OutOfTime, withDeadline } from '../../src/check/deadline.ts';
import { pinEnv } from '../../src/check/environment/pinned.ts';
import { recordToolchain } from '../../src/check/environment/toolchain.ts';
import { liveSite } from '../../src/check/site.ts';
import { superviseGroup } from '../../src/system/process/ladder.ts';
import { isAlive } from '../../src/system/process/table.ts';
import { backstop, wrapCommand } from '../../src/system/process/wrap-command.ts';
import { sandbox, until } from '../support/sandbox.ts';

function run(box, command, spec = {}, options = {}) {
  const toolchain = recordToolchain(box.dir, box.env);
  const defaults = { cwd: box.dir, timeoutMs: 60_000, maxChars: 4000, passEnv: [], toolchain, ...pinEnv({}) };
  return liveSite({ top: box.dir, env: { ...box.env, ...options.env } }).run(
    { command, ...defaults, ...spec },
    options,
  );
}
const bare = (files) => sandbox(files, { git: false });
const gone = (box, file = 'pid') => until(() => !isAlive(Number(box.read(file))), 10_000);
const signalWhen = (condition) => {
  const controller = new AbortController();
  void until(condition).then(() => controller.abort());
  return controller.signal;
};

describe.concurrent('the timeout ladder', () => {
  test('a timeout outranks the exit 0 of a script that traps SIGTERM', async () => {
    const result = await run(bare(), 'trap "exit 0" TERM; sleep 600 & wait', { timeoutMs: 300 });
    expect(result).toMatchObject({ passed: false, ending: { kind: 'timeout', afterMs: 300 } });
  });

  test('SIGTERM comes first, and a grandchild that ignores it is killed', async () => {
    const box = bare({ 'stubborn.sh': 'trap "" TERM; echo $$ > pid; while :; do sleep 1; done' });
    const command = 'trap "sleep 0.3; echo cleaning up; exit 0" TERM; sh stubborn.sh & wait';
    const result = await run(box, command, {}, { signal: signalWhen(() => box.exists('pid')) });
    expect(result).toMatchObject({
      passed: false,
      ending: { kind: 'aborted' },
      digest: expect.stringContaining('cleaning up'),
    });
    await gone(box);
  });

  test.runIf(process.platform === 'linux')('a group that the check made for itself ends with it', async () => {
    const box = bare({ 'stubborn.sh': 'trap "" TERM; echo $$ > pid.new; mv pid.new pid; exec sleep 60' });
    await run(box, 'timeout 60 sh stubborn.sh', {}, { signal: signalWhen(() => box.exists('pid')) });
    await gone(box);
  });

  test('nothing in the group survives a pass', async () => {
    const box = bare();
    expect((await run(box, '(trap "" TERM; exec sleep 600) >/dev/null 2>&1 & echo $! > pid')).passed).toBe(true);
    await gone(box);
  });

  test('a daemon that left the group and holds stdout does not hold the verdict', async () => {
    const daemon =
      "const c = require('child_process').spawn('sleep', ['600'], {detached: true, stdio: 'inherit'}); c.unref(); console.log(c.pid)";
    const result = await run(bare({ 'daemon.js': daemon }), 'node daemon.js');
    process.kill(Number(result.log));
    expect(result.passed).toBe(true);
  });

  test.each([
    ['kill -KILL $$', { kind: 'exit', code: 137 }],
    ['false | cat', { kind: 'exit', code: 1 }],
    ['echo PASS; exit 3', { kind: 'exit', code: 3 }],
  ])('%s is not a pass', async (command, ending) => {
    expect(await run(bare(), command)).toMatchObject({ passed: false, ending });
  });

  test.each(['timeout', 'gtimeout', 'perl'])(
    '%s is a backstop that keeps exit codes and kills the group',
    async (tool) => {
      const box = bare();
      fs.symlinkSync(tool === 'perl' ? '/usr/bin/perl' : '/usr/bin/timeout', box.path(tool));
      const [program, ...args] = backstop(1, box.dir);
      expect(program).toBe(box.path(tool));
      const under = (script) => box.start(program, [...args, 'sh', '-c', script], { detached: true }).done;
      expect((await under('exit 7')).status).toBe(7);
      expect((await under('kill -KILL $$')).status).not.toBe(0);
      expect((await under('trap "" TERM; sleep 600 & echo $! > pid; wait')).signal).toBe('SIGKILL');
      await gone(box);
    },
  );

  test('the backstop ends a wrapped command that nobody supervises', async () => {
    const box = bare();
    const { shell, script } = wrapCommand('sleep 5', {
      backstopSeconds: 1,
      searchPath: box.env.PATH,
      separateStderr: false,
    });
    const child = spawn(shell, ['-c', script], { detached: true, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
    for (const pipe of child.stdio) pipe?.destroy();
  });

  test('a child with no time limit is waited for, and its quiet leftovers are killed', async () => {
    const box = bare();
    const child = spawn('sh', ['-c', 'sleep 20 >/dev/null 2>&1 & echo $! > pid; sleep 0.1'], {
      cwd: box.dir,
      detached: true,
    });
    for (const pipe of [child.stdout, child.stderr]) pipe.resume();
    expect(await superviseGroup(child, Number.POSITIVE_INFINITY)).toEqual({ kind: 'exit', code: 0 });
    await gone(box);
  });

  test('a check whose run was cancelled before it started is stopped', async () => {
    expect((await run(bare(), 'sleep 5', {}, { signal: AbortSignal.abort() })).ending.kind).toBe('aborted');
  });

  test("with no backstop on PATH, Node's timers end the check", async () => {
    expect(backstop(1, '/nowhere')).toEqual([]);
    const result = await run(bare(), 'sleep 600', { timeoutMs: 200 }, { env: { PATH: '/nowhere' } });
    expect(result.ending.kind).toBe('timeout');
  });
});

test("the check gets CI, no secret, no stdin, none of the caller's descriptors, and a stdout that it can reopen", async () => {
  const box = bare({ '../.bashrc': 'echo sourced' });
  const { log } = await run(
    box,
    'cat; echo "ci=$CI$(env | grep made-up)" > /dev/stdout; echo two > /dev/stderr; { true >&3; } 2>/dev/null || echo closed',
    {},
    { env: { DEPLOY_TOKEN: 'made-up-value' } },
  );
  expect(log.trim().split('\n')).toEqual(['ci=true', 'two', 'closed']);
});

test.each([undefined, () => {}])('a killed check keeps its output and adds none', async (onStdout) => {
  const { log } = await run(bare(), 'echo before >&2; kill -KILL $$', {}, { onStdout });
  expect(log.trim()).toBe('before');
});

// The macOS sandboxes refuse /dev/fd/N, which bash opens for `>(…)`.
test.each([true, false])('the wrapper uses no process substitution', (separateStderr) => {
  const { script } = wrapCommand('true', { backstopSeconds: 1, searchPath: '/usr/bin', separateStderr });
  expect(script).not.toMatch(/[<>]\(|\/dev\/fd/);
});

test('stdout can be had apart from stderr', async () => {
  let stdout = '';
  const onStdout = (chunk) => {
    stdout += chunk;
  };
  const { log } = await run(bare(), 'echo out; echo err >&2', {}, { onStdout });
  expect(stdout).toBe('out\n');
  expect(log.includes('err')).toBe(true);
});

test('a runner that is only in .venv/bin or node_modules/.bin is found, and so is node', async () => {
  const tool = '#!/bin/sh\necho "$0"\n';
  const box = bare({ '.venv/bin/py-runner': tool, 'node_modules/.bin/js-runner': tool });
  const toolchain = recordToolchain(box.dir, { PATH: '/nowhere' });
  const result = await run(box, 'py-runner && js-runner && command -v node', { toolchain }, { env: { PATH: '' } });
  expect(result.log).toContain(path.join(path.dirname(process.execPath), 'node'));
  expect(result.passed).toBe(true);
});

describe('under a deadline', () => {
  test('a command that is cut short gives no result, and is not tried again', async () => {
    let retries = 0;
    const options = { retries: 3, onRetry: () => retries++ };
    await expect(withDeadline(300, () => run(bare(), 'sleep 60', {}, options))).rejects.toThrow(OutOfTime);
    expect(retries).toBe(0);
  });

  test("a command's own timeout is still a failure", async () => {
    const result = await withDeadline(60_000, () => run(bare(), 'sleep 60', { timeoutMs: 100 }));
    expect(result.ending).toEqual({ kind: 'timeout', afterMs: 100 });
  });

  test('nothing starts once it has passed', async () => {
    const box = bare();
    await expect(withDeadline(0, () => run(box, 'touch ran'))).rejects.toThrow(OutOfTime);
    expect(box.exists('ran')).toBe(false);
  });
});
