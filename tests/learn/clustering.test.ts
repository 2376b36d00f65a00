import fs from 'node:fs';
import zlib from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalize } from '../../src/learn/cluster/normalize.ts';
import { clean } from '../../src/output/clean.ts';
import { excerpt } from '../../src/output/excerpt.ts';
import { causeOf } from '../../src/output/ranking/cause.ts';
import { repoRoot } from '../support/sandbox.ts';
import { edited, failed, learnFrom, passed, thrice } from './support.ts';

const clustersOf = async (errors, command = 'node app.js') =>
  (await learnFrom(errors.map((error) => failed(command, error)))).clusters;

describe('one cause', () => {
  test.each([
    ["ENOENT: no such file, open '/tmp/build-a8Xk2/out.json'", "ENOENT: no such file, open '/var/cache/zz/data.json'"],
    ['Error: cannot open C:\\Users\\a\\x.db', 'Error: cannot open D:\\work\\y.db'],
    ['src/a.ts(2,3): error TS2322: bad type', 'lib/deep/b.ts(41,17): error TS2322: bad type'],
    ['connect ECONNREFUSED 127.0.0.1:5432', 'connect ECONNREFUSED 10.0.0.7:54311'],
    ['listen EADDRINUSE: address already in use :::3000', 'listen EADDRINUSE: address already in use :::8080'],
    ['Failed to reach localhost port 443 after 2 ms', 'Failed to reach localhost port 500 after 31 ms'],
    ['2027-01-02T07:18:31.574Z fatal: lock held', '2027-01-13T23:01:02.003Z fatal: lock held'],
    ['Sat Jan  2 09:38:39 UTC 2027 sync failed', 'Mon Feb 15 11:00:01 UTC 2027 sync failed'],
    ['Error: timed out after 900ms', 'Error: timed out after 1.5s'],
    ['Error: timed out after 900 ms', 'Error: timed out after 2 s'],
    ['job 3f2b8c1e-aaaa-4bbb-8ccc-0123456789ab failed', 'job abcdefab-1111-4222-9333-ffffffffffff failed'],
    ['Error: request req_8aKx92 failed (pid 411)', 'Error: request req_Zq01bb failed (pid 90211)'],
    ['Error: request req_abcXYZkq failed', 'Error: request req_9dkQ2mmA failed'],
    ['fatal: bad object 9fceb02d', 'fatal: bad object deadbeef'],
    ['Error: container a1b2c3 is gone', 'Error: container 0ff1ce is gone'],
    ['Error: no row with id=abc', 'Error: no row with id=77'],
    ['Error: worker-3 lost order 1041', 'Error: worker-12 lost order 7'],
    ['Error: tmp.aBxxQkLm is locked', 'Error: tmp.Zk9wYtRe is locked'],
    ['Error: pod web-7d9f8-xkqzp is gone', 'Error: pod web-55c4b-b2mwr is gone'],
    ['Error: job1 crashed', 'Error: job22 crashed'],
    ['Segmentation fault at 0x7ffd5a3c', 'Segmentation fault at 0x55aa'],
    ['GET http://localhost:3000/a/1 failed', 'GET http://localhost:4100/b/2?x=9 failed'],
    ['Error: boom\n    at run (/a/x.js:1:2)', '\u001b[31mError: boom\u001b[0m\r\n    at main (/b/y.js:30:4)'],
    ['loading alpha\nTypeError: x is not a function', 'loading beta\nloading gamma\nTypeError: x is not a function'],
  ])('%j and %j', async (...errors) => expect(await clustersOf(errors)).toBe(1));

  test('a command that differs only in paths, ports and decoration', async () => {
    const commands = ['node tools/a.js --port 1', 'cd /x && node /y/b.js --port 2 2>&1', 'CI=1 timeout 9 node ./c.js'];
    expect((await learnFrom(commands.map((command) => failed(command, 'Error: boom')))).signals).toHaveLength(1);
  });

  test('a missing program, whatever its arguments', async () => {
    const rows = ['python a.py', 'python -m pytest', 'python setup.py'].map((command) =>
      failed(command, 'bash: line 1: python: command not found', { exitCode: 127 }),
    );
    expect((await learnFrom(rows)).signals).toMatchObject([{ route: 'tool:python', count: 3 }]);
  });
});

describe('different causes', () => {
  test.each([
    ["Cannot find module 'lodash'", "Cannot find module 'express'"],
    ["Cannot find module '@scope/a'", "Cannot find module '@scope/b'"],
    ["Cannot find module 'lodash/fp'", "Cannot find module 'rxjs/ajax'"],
    ["Cannot find module './cart'", "Cannot find module './price'"],
    ["No module named 'boto3'", "No module named 'urllib3'"],
    ['connect ECONNREFUSED 127.0.0.1:80', 'connect ETIMEDOUT 127.0.0.1:80'],
    ['The requested URL returned error: 404', 'The requested URL returned error: 500'],
    ['HTTP 401 from the API', 'HTTP 503 from the API'],
    ['a.ts(1,1): error TS2322: no', 'a.ts(1,1): error TS2345: no'],
    ['AssertionError: expected 3 to be 4', 'AssertionError: expected 5 to be 4'],
    [
      "TypeError: Cannot read properties of null (reading 'a')",
      "TypeError: Cannot read properties of null (reading 'b')",
    ],
    ['Error: build failed\nmissing semicolon', 'Error: build failed\nout of memory'],
    ['not ok 1 - adds\nAssertionError: no', 'not ok 1 - divides\nAssertionError: no'],
    ['the disk is sad', 'the network is sad'],
    ['fatal: branch origin/main is locked', 'fatal: branch origin/dev is locked'],
    ['getaddrinfo failed for https://a.example/x', 'getaddrinfo failed for https://b.example/x'],
    ['bash: python2: command not found', 'bash: python3: command not found'],
  ])('%j and %j', async (...errors) => expect(await clustersOf(errors)).toBe(2));

  test('different commands that say the same, or nothing', async () => {
    const rows = [
      failed('npm run a', 'failed'),
      failed('npm run b', 'failed'),
      failed('sh x/a.sh', ''),
      failed('sh x/b.sh', ''),
    ];
    expect((await learnFrom(rows)).clusters).toBe(4);
  });
});

describe('no lesson', () => {
  test.each([
    ['grep -rn TODO src', ''],
    ['cd src && rg "a|b" .', 'Exit code 1'],
    ['git grep -n needle', ''],
    ['git -C app diff --exit-code', '-error one\n+error two'],
    ['grep -c error app.log', '0'],
    ['ls | xargs grep needle', ''],
    ['npm ls | grep left-pad', ''],
    ['test -f .env && echo yes', ''],
    ['[ -d dist ]', ''],
    ['which cargo', 'cargo not found'],
    ['diff a b', '< Error: x\n> Error: y'],
  ])('from the answer of %s', async (command, output) => {
    expect((await learnFrom(thrice(failed(command, output)))).clusters).toBe(0);
  });

  test('from a search tool, an interrupted call, two failures, or looking for different files', async () => {
    const rows = [
      ...thrice(failed('needle', 'No matches found', { tool: 'Grep' })),
      ...thrice(failed('npm start', 'stopped', { interrupted: true })),
      ...thrice(failed('make', 'Error: no')).slice(1),
      ...['a', 'b', 'c'].map((name) => failed(`cat src/${name}.js`, `cat: src/${name}.js: No such file or directory`)),
    ];
    expect((await learnFrom(rows)).signals).toEqual([]);
  });

  const red = failed('npm test', 'not ok 1 - adds\nAssertionError: expected 3 to be 4');
  test.each([edited('/p/calc.js'), passed("sed -i 's/a/b/' calc.js"), passed("cat > calc.js <<'EOF'\nx; y\nEOF")])(
    'from a red test that is being worked on: $argsPreview',
    async (work) => expect((await learnFrom([red, work, red, red, work, red, work, red])).signals).toEqual([]),
  );

  const check = { type: 'gate.check', sessionId: 's1', command: 'npm test', passed: false, digest: red.error };
  test("from the gate's failures, until the run gives up on them", async () => {
    const ended = (state) => [...thrice(check), { type: 'run.state', sessionId: 's1', state }];
    expect((await learnFrom(ended('cancelled'))).signals).toEqual([]);
    expect((await learnFrom(ended('stuck'))).lessons).toMatchObject([{ command: 'npm test' }]);
  });

  test.each([
    ['a search that is itself broken', thrice(failed('grep -P x f', 'grep: invalid option -- P', { exitCode: 2 }))],
    ['a search tool that is missing', thrice(failed('rg x', 'rg: command not found', { exitCode: null }))],
    ['a build that fails before a search', thrice(failed('make && grep x out', 'a.c:1: error: no'))],
    ['a red test that is only run again', [red, passed('git status'), red, passed('cat a.js | head'), red]],
    [
      'a red test that greets each session',
      ['a', 'b', 'c'].flatMap((sessionId) => [{ ...red, sessionId }, edited('x.js', { sessionId })]),
    ],
    [
      'a broken set-up that edits do not cure',
      thrice([failed('npm test', 'sh: 1: jest: not found'), edited('a.js')]).flat(),
    ],
  ])('but one from %s', async (_name, rows) => expect((await learnFrom(rows)).lessons).toHaveLength(1));
});

describe('what worked afterwards', () => {
  test.each([
    ['python app.py', 'python: command not found', ['ls', 'which python3', 'python3 --version', 'python3 app.py']],
    ['pytest -q', 'pytest: command not found', ['pip install x', 'python3 -m pytest -q']],
    ['npm test', 'npm error Missing script: "test"', ['git add -A', 'npx vitest run']],
    ['npm run biuld', 'npm error Missing script: "biuld"', ['npm run build']],
    ['npm test', 'npm error Missing script: "test"', ['cd web && npm test']],
    ['node sync.js', 'Error: DB_URL is not set', ['node other.js', 'DB_URL=local node sync.js']],
  ])('for %s (%s)', async (command, error, later) => {
    const { lessons } = await learnFrom([...thrice(failed(command, error)), ...later.map((each) => passed(each))]);
    expect(lessons).toMatchObject([{ workedAfterwards: later.at(-1), status: 'active' }]);
    expect(lessons[0].text).toContain(later.at(-1));
  });

  test("is not an unrelated command, another session's, or one whose result a pipe hides", async () => {
    const later = [
      passed('git commit -m x'),
      passed('python3 app.py', { sessionId: 's2' }),
      passed('python3 app.py | tail'),
    ];
    const { lessons } = await learnFrom([...thrice(failed('python app.py', 'python: command not found')), ...later]);
    expect(lessons).toMatchObject([{ workedAfterwards: null }]);
  });

  test('a step that is needed first in every session stays a lesson, though the command then passes', async () => {
    const session = (sessionId) =>
      [failed('npm test', 'connect ECONNREFUSED ::1:5432'), passed('docker compose up -d db'), passed('npm test')].map(
        (row) => ({ ...row, sessionId }),
      );
    const { lessons } = await learnFrom(['a', 'b', 'c'].flatMap(session));
    expect(lessons).toMatchObject([{ workedAfterwards: 'docker compose up -d db', status: 'active' }]);
  });
});

test.each([
  ['cargo-build-pty-warnings', 'borrow of moved value'],
  ['eslint-error-among-warnings', "'shipingFee' is not defined"],
  ['gcc-make-keepgoing', 'has no member named'],
  ['go-v', 'TestTotals'],
  ['minitest-verbose', 'Expected: :expired Actual: :active'],
  ['nodetest-tap-middle', '412 !== 413'],
  ['pytest-warnings-tail', 'assert 4100 == 4550'],
  ['unittest-verbose', 'test_merges_guest_cart'],
  ['vitest4-assert', 'expected 1140 to be 1080'],
])('quotes the telling line of %s', (name, expected) => {
  const log = zlib.gunzipSync(fs.readFileSync(`${repoRoot}/tests/fixtures/logs/${name}.log.gz`)).toString();
  expect(causeOf(excerpt(clean(log), 800)).headline).toContain(expected);
});

test('no port, number or temporary path changes a cause', () => {
  const error = fc
    .tuple(
      fc.integer({ min: 1, max: 65_535 }),
      fc.uuid(),
      fc.stringMatching(/^[a-zA-Z0-9]{6}$/),
      fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }),
    )
    .map(([port, id, dir, date]) => `${date.toISOString()} job ${id} on port ${port} lost /tmp/${dir}/lock`);
  fc.assert(fc.property(error, error, (one, other) => normalize(one) === normalize(other)));
});
