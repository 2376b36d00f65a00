import { describe, expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

const secret = ['tulip', 'harbour', '9912'].join('-');
const queue = (name) => ({ BROKER_URL: `amqp://app:${secret}@localhost/${name}` });
const inAgent = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 's1' };

test('the check gets a connection URL, which is masked in its output and never stored', () => {
  const box = installed({ 'show.sh': 'env | grep amqp; exit 1\n' });
  box.arm('sh show.sh', [], { env: queue('test') });
  expect(box.stop({}, { env: queue('test') }).reason).toContain('@localhost/test');
  expect(box.exec('grep', ['-rlF', secret, '.realcheck', '.git']).stdout).toBe('');
});

test.each([
  [{}, 'BROKER_URL is not set'],
  [queue('live'), 'BROKER_URL has another value'],
])('nothing runs at a stop whose hook has %j, and the block says why', (env, cause) => {
  const box = installed({ ...countedCheck, ...fix });
  box.arm(CHECK, ['--no-baseline'], { env: queue('test') });
  expect(box.stop({}, { env }).reason).toContain(cause);
  expect(box.checksRun()).toBe(0);
});

test('a withheld secret is named at arming, and afterwards only if the output mentions it', () => {
  const env = { DEPLOY_TOKEN: secret, RELEASE_TOKEN: secret };
  const box = installed({ '../tool.sh': 'echo "RELEASE_TOKEN is required"; exit 1\n' });
  expect(box.arm('sh ../tool.sh', [], { env }).stdout).toMatch(/^Secrets withheld.*DEPLOY_TOKEN, RELEASE_TOKEN/);
  const { reason } = box.stop({}, { env });
  expect(reason).toContain('withheld from the check: RELEASE_TOKEN.');
  expect(reason).not.toContain('DEPLOY_TOKEN');
});

test('always on names the withheld secrets at the first prompt of a session alone', () => {
  const box = installed(countedCheck, { config: `verification: { command: ${CHECK} }\ngate:\n  always: true\n` });
  const prompt = () => box.hook('prompt', { prompt: 'Hello' }, { env: { DEPLOY_TOKEN: secret } }).notice;
  expect(prompt()).toContain('DEPLOY_TOKEN');
  expect(prompt()).toBeUndefined();
});

describe('when an agent arms', () => {
  const SHOW = 'echo "flags=[$GOFLAGS]" && test -f missing';
  function started(hostEnv, files = {}) {
    const box = installed(files);
    box.hook('session-start', { source: 'startup' }, { env: hostEnv });
    return box;
  }

  test("the toolchain is steered as the host has it, not as the agent's shell does", () => {
    const box = started({ GOFLAGS: '-race' });
    expect(box.arm(SHOW, [], { env: { ...inAgent, GOFLAGS: '-run=None' } }).stdout).toContain('flags=[-race]');
    expect(box.stop({}, { env: { GOFLAGS: '-race' } }).reason).toContain('flags=[-race]');
  });

  test("in a session older than the install, a stop takes the host's from its hook", () => {
    const box = installed();
    box.arm(SHOW, [], { env: { ...inAgent, GOFLAGS: '-run=None' } });
    expect(box.stop({}, { env: { GOFLAGS: '-race' } }).reason).toContain('flags=[-race]');
  });

  test('a service that only its shell selects is refused at once', () => {
    const box = started(queue('live'), countedCheck);
    expect(() => box.arm(CHECK, [], { env: { ...inAgent, ...queue('test') } })).toThrow('BROKER_URL has another value');
    expect(box.checksRun()).toBe(0);
  });

  test("a shell that lacks the host's service takes no baseline, and the stop still checks", () => {
    const box = started(queue('test'), countedCheck);
    expect(box.arm(CHECK, [], { env: inAgent }).stdout).toContain('No baseline is taken');
    expect(box.checksRun()).toBe(0);
    expect(box.stop({}, { env: queue('test') }).reason).toContain('FAIL: expected right');
  });
});
