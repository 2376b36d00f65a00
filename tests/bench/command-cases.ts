import fs from 'node:fs';
import { installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';
import { gateJob } from './hook-cases.ts';
import { ALL_HOSTS, CHECK, checkpoint, cli, launcher, repository, writeBus } from './projects.ts';

const OK = /^exit 0/;
const TESTED_FILE = 'src/m0/f0.js';
const READ_AND_PARSE = `for (const line of require('fs').readFileSync('.realcheck/events.jsonl', 'utf8').split('\\n')) line && JSON.parse(line)`;

/** `job` on ten times the input, beside itself. */
function scaling(name, size, job, rounds = 3) {
  const target = { 'a tenth of it': 11 };
  return { name, target, rounds, job: () => ({ ...job(size), beside: { 'a tenth of it': job(size / 10) } }) };
}

function withPastRuns(count) {
  const box = installed({ 'answer.txt': 'right\n' });
  box.arm(CHECK, ['--no-baseline']);
  box.stop();
  const run = box.state();
  for (let index = 1; index < count; index++) {
    const key = `past-${index}`;
    box.write({ [`.realcheck/runs/${key}.state.json`]: { ...run, id: key, key, session: key } });
  }
  return box;
}

function busJob(args) {
  return (count) => {
    const box = installed({ 'src/m1/a.js': '' });
    writeBus(box, count);
    const learned = fs.readdirSync(box.path('.realcheck'));
    const forget = () => {
      for (const name of fs.readdirSync(box.path('.realcheck'))) {
        if (!learned.includes(name) && name !== 'cache') box.write({ [`.realcheck/${name}`]: null });
      }
    };
    return { box, before: forget, call: launcher(box, args), expect: OK };
  };
}

function digestJob(bytes) {
  const box = sandbox({}, { git: false });
  const lines = Array.from(
    { length: bytes / 50 },
    (_, index) => `\x1b[32m✓\x1b[0m handles the case number ${index} (3 ms)\n`,
  );
  lines[lines.length >> 1] = 'AssertionError: expected 3 to be 4\n    at cart.test.js:55:3\n';
  return { box, call: cli(['digest'], { input: lines.join('') }), expect: /expected 3 to be 4/ };
}

function guardJob(bytes) {
  const command = Array.from({ length: bytes / 40 }, (_, index) => `node scripts/step-${index}.js > /dev/null`).join(
    ' && ',
  );
  return { box: sandbox(), call: cli(['guard', '--', command]), expect: OK };
}

function shipJob(files) {
  const box = repository(files, "verification: { command: 'test -f answer.txt' }\n");
  let edits = 0;
  const before = () => box.write({ [TESTED_FILE]: `exports.value = ${edits++};\n` });
  return { box, before, call: launcher(box, ['ship', '-m', 'Change a value', TESTED_FILE]), expect: OK };
}

function gitCheckout(box) {
  const target = `${box.env.TMPDIR}/checkout`;
  return { box, call: ['/bin/sh', ['-c', `git checkout-index -a --prefix="$0/" && rm -rf "$0"`, target]], expect: OK };
}

function armJob(files) {
  const box = repository(files);
  const before = () => box.write({ '.realcheck/runs': null, '.realcheck/live': null });
  return {
    box,
    before,
    call: launcher(box, ['setup-autonomous', '--session', 's1', '--verification-command', CHECK]),
    expect: OK,
  };
}

const inRepository =
  (args, expect = OK) =>
  (files = 1000) => {
    const box = repository(
      files,
      "verification: { command: 'test -f answer.txt' }\nship: { boot: { command: 'test -f answer.txt' } }\n",
    );
    return { box, call: launcher(box, args), expect };
  };

const onActiveRun =
  (...args) =>
  () => {
    const box = repository(1000);
    box.arm(CHECK, ['--no-baseline']);
    return { box, before: checkpoint(box), call: launcher(box, args), expect: OK };
  };

export const commandCases = [
  {
    name: 'init',
    target: { floor: 10 },
    rounds: 11,
    job() {
      const box = sandbox({ 'package.json': { scripts: { test: 'node --test' } } });
      return { box, before: () => box.git('clean', '-qfdx'), call: cli(['init', '--host', ALL_HOSTS]), expect: OK };
    },
  },
  {
    name: 'migrate, nothing to do',
    target: { floor: 4 },
    job: () => ({ box: repository(1000), call: cli(['migrate']), expect: OK }),
  },
  { name: 'status', target: { floor: 4 }, job: () => ({ ...onActiveRun()(), call: cli(['status']) }) },
  scaling(
    'status, 500 past runs',
    500,
    (count) => ({ box: withPastRuns(count), call: cli(['status']), expect: OK }),
    11,
  ),
  { name: 'pause', rounds: 11, job: onActiveRun('pause') },
  { name: 'cancel', rounds: 11, job: onActiveRun('cancel') },
  { name: 'verify', rounds: 11, job: inRepository(['verify']) },
  { name: 'doctor', rounds: 3, job: inRepository(['doctor'], /^exit [01]/) },
  { name: 'setup-autonomous', rounds: 11, job: () => armJob(1000) },
  scaling('setup-autonomous, 50,000 files', 50_000, armJob),
  scaling('whole gate, 50,000 files, by size', 50_000, (files) => gateJob(files, 'green')),
  { name: 'guard', rounds: 11, job: () => guardJob(40) },
  scaling('guard, 64 KB', 64_000, guardJob, 5),
  { name: 'digest', rounds: 11, job: () => digestJob(10_000) },
  scaling('digest, 50 MB', 50_000_000, digestJob),
  { name: 'ship', target: { floor: 25 }, rounds: 7, job: () => shipJob(1000) },
  ...[10_000, 50_000].map((files) => ({
    name: `ship, ${files.toLocaleString('en-US')} files`,
    target: { 'floor×25 + 2 git checkouts': 1 },
    derive: (ms) => ({ 'floor×25 + 2 git checkouts': 25 * ms.floor + 2 * ms.checkout }),
    rounds: 3,
    job() {
      const job = shipJob(files);
      return { ...job, beside: { checkout: gitCheckout(job.box) } };
    },
  })),
  scaling('coverage, 50,000 files', 50_000, inRepository(['coverage'], /^exit [01]/)),
  scaling('watchdog, 50,000 files', 50_000, inRepository(['watchdog'])),
  {
    name: 'selfimprove, 100,000 events',
    target: { 'reading and parsing them': 3, MiB: 150 },
    rounds: 5,
    job() {
      const job = busJob(['selfimprove'])(100_000);
      return {
        ...job,
        beside: { 'reading and parsing them': { box: job.box, call: [process.execPath, ['-e', READ_AND_PARSE]] } },
      };
    },
  },
  scaling('selfimprove, 1,000,000 events', 1_000_000, busJob(['selfimprove'])),
  scaling('log, 1,000,000 events', 1_000_000, busJob(['log'])),
  { name: 'lessons', rounds: 11, job: inRepository(['lessons']) },
  {
    name: 'run, around an instant client',
    target: { 'floor×15 + the client': 1 },
    derive: (ms) => ({ 'floor×15 + the client': 15 * ms.floor + ms.client }),
    rounds: 11,
    job() {
      const box = repository(1000);
      box.write({ '../bin/claude': '#!/bin/sh\ncat >/dev/null\necho right > answer.txt\n' });
      const env = { PATH: `${box.path('../bin')}:${box.env.PATH}` };
      const before = () => box.write({ 'answer.txt': 'wrong\n' });
      const call = cli(['run', '--host', 'claude', '--verification-command', CHECK], { env });
      return {
        box,
        before,
        call,
        expect: /^exit 0\n# realcheck: verified/,
        beside: { client: { box, call: [box.path('../bin/claude'), []] } },
      };
    },
  },
];
