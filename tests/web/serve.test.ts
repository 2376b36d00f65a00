import fs from 'node:fs';
import http from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fromJSONSchema } from 'zod';
import { startSchedule } from '../../src/learn/schedule.ts';
import { failed, linesOf, rejected, thrice } from '../learn/support.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';
import { repoRoot, sandbox, until } from '../support/sandbox.ts';
import { LOOP_OFF, serve } from './support.ts';

const STATUS = '/api/closed-loop/status';

test("with the loop off, the status has its four keys and follows the runner's state", async () => {
  const box = sandbox();
  const server = await serve(box, LOOP_OFF);
  const status = { enabled: false, last_run_logged_at: null, signal_file_count: 0, bus_event_count: 0 };
  expect(await server.get(STATUS)).toEqual(status);
  expect(server.seen.stderr).toContain('REALCHECK_CLOSED_LOOP=false');
  expect(box.exists('.realcheck')).toBe(false);

  box.write({ '.realcheck/events.jsonl': linesOf([rejected('a'), 'torn', rejected('b')]) });
  const { at } = box.cli(['selfimprove', '--json']).json;
  expect(await server.get(STATUS)).toEqual({
    ...status,
    last_run_logged_at: at,
    signal_file_count: 2,
    bus_event_count: 2,
  });
  fs.appendFileSync(box.path('.realcheck/events.jsonl'), linesOf([rejected('c')]));
  expect((await server.get(STATUS)).bus_event_count).toBe(3);
  box.write({ '.realcheck/events.jsonl': linesOf([rejected('d')]) });
  expect((await server.get(STATUS)).bus_event_count).toBe(1);
});

test('a pass runs at boot, under the other root alone', async () => {
  const box = sandbox({ '../bus/events.jsonl': linesOf([rejected('git push')]) });
  const server = await serve(box, { env: { REALCHECK_SELFIMPROVE_ROOT: box.path('../bus') } });
  await until(async () => (await server.get(STATUS)).last_run_logged_at);
  expect(await server.get(STATUS)).toMatchObject({ enabled: true, signal_file_count: 1, bus_event_count: 1 });
  expect(box.exists('.realcheck')).toBe(false);
});

test('the pass repeats every six hours', () => {
  const kicks = [];
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  startSchedule(() => kicks.push(Date.now() / 3_600_000));
  vi.advanceTimersByTime(20 * 3_600_000);
  expect(kicks).toEqual([0, 6, 12, 18]);
});

test('every route answers as /openapi.json says, and the page and the manual name no other', async () => {
  const box = installed(countedCheck);
  box.arm(CHECK, ['--task', 'One']);
  box.cli(['verify', '--session', 's1']);
  box.stop();
  box.write(fix);
  const ship = { type: 'ship.decision', id: 'a', decision: 'abort', confidence: 'not a number' };
  fs.appendFileSync(box.path('.realcheck/events.jsonl'), linesOf([ship, ...thrice(failed('make', 'Error: no'))]));
  box.cli(['selfimprove']);
  const server = await serve(box, LOOP_OFF);
  const { paths } = await server.get('/openapi.json');
  const answers = {};
  for (const [path, { get }] of Object.entries(paths)) {
    answers[path] = await server.get(`${path}?run=${box.state().id}`);
    const contract = fromJSONSchema(get.responses[200].content['application/json'].schema);
    expect(contract.parse(answers[path]), path).toEqual(answers[path]);
    expect(contract.safeParse({ ...answers[path], drifted: 1 }).success, path).toBe(false);
    expect(contract.safeParse({}).success, path).toBe(false);
  }
  expect(answers['/api/runs'].runs).toMatchObject(box.cli(['status', '--json']).json.runs);
  expect(answers['/api/timeline'].events.filter(({ digest }) => digest?.includes('expected right'))).toHaveLength(2);
  expect(answers['/api/ships'].ships).toMatchObject([{ decision: 'abort', confidence: null }]);
  expect(answers['/api/lessons'].lessons).toHaveLength(1);
  expect(answers['/api/audit'].events).toEqual(box.events());

  const named = (file) => new Set(fs.readFileSync(`${repoRoot}/${file}`, 'utf8').match(/\/api\/[\w/-]+/g));
  expect(named('docs/learn.md')).toEqual(new Set(Object.keys(paths)));
  expect(Object.keys(paths)).toEqual(expect.arrayContaining([...named('dist/dashboard.js')]));
});

test('it answers only GET and HEAD, only to a loopback host, and refuses a port in use', async () => {
  const box = sandbox();
  const { url } = await serve(box, LOOP_OFF);
  const statusOf = (path, options) =>
    new Promise((resolve) =>
      http.request(url, { path, ...options }, (response) => resolve(response.resume().statusCode)).end(),
    );
  for (const method of ['POST', 'PUT', 'DELETE', 'OPTIONS']) expect(await statusOf(STATUS, { method })).toBe(405);
  for (const host of ['example.com', 'localhost.example.com', '127.0.0.1.example.com:80'])
    expect(await statusOf('/', { headers: { host } })).toBe(403);
  for (const host of ['localhost:1', '[::1]:1'])
    expect(await statusOf('/', { method: 'HEAD', headers: { host } })).toBe(200);
  for (const path of ['/../package.json', '//', '/%']) expect(await statusOf(path)).toBe(404);
  for (const path of ['/api/audit?limit=-1', '/api/timeline']) expect(await statusOf(path)).toBe(400);
  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(box.cli(['serve', '--port', new URL(url).port])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('already in use'),
  });
  expect(box.exists('.realcheck')).toBe(false);
});

test.runIf(process.platform === 'linux' && process.getuid() === 0)(
  'another user of the machine is refused',
  async () => {
    const box = sandbox();
    const { url } = await serve(box, LOOP_OFF);
    const asNobody = `const { get } = require('node:http'); process.setuid(65534);
    get('${url}/api/audit', ({ statusCode }) => { console.log(String(statusCode)); process.exit(); })`;
    expect(box.exec(process.execPath, ['-e', asNobody]).stdout).toBe('403\n');
  },
);
