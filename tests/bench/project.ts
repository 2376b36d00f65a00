// Times a red stop and a whole check beside the bare command, on a copy of any project whose check passes.
import path from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { withHooks } from '../support/installed.ts';
import { removeSandboxes, sandbox } from '../support/sandbox.ts';
import { median } from './measure.ts';

const USAGE = 'npm run bench:project -- FOLDER CHECK SOURCE_PATHSPEC… [--faults 9] [--rounds 3] [--seed 1]';
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    faults: { type: 'string', default: '9' },
    rounds: { type: 'string', default: '3' },
    seed: { type: 'string', default: '1' },
  },
});
const [folder, check, ...sources] = positionals;
if (sources.length === 0) throw new Error(`Usage: ${USAGE}`);

const OPPOSITES = { ' === ': ' !== ', ' !== ': ' === ', ' == ': ' != ', ' != ': ' == ' };
const STATE = '.realcheck/runs/s1.state.json';
const HOUR = { timeout: 3_600_000 };

function timed(act) {
  const startedAt = performance.now();
  return { ...act(), seconds: (performance.now() - startedAt) / 1000 };
}

function expectExit0({ status, stdout, stderr, seconds }) {
  if (status !== 0) throw new Error(`Exit ${status}: ${`${stdout}${stderr}`.slice(-3000)}`);
  return seconds;
}

/** Every `if` with a comparison, in a seeded order. */
function possibleFaults(box) {
  const found = box.git('grep', '-nE', '^\\s*(\\} else |el)?if .* [!=]==? ', '--', ...sources).split('\n');
  const [order] = fc.sample(fc.shuffledSubarray(found, { minLength: found.length }), {
    numRuns: 1,
    seed: Number(values.seed),
  });
  return order.map((row) => row.split(':')).map(([file, line]) => ({ file, line: Number(line) }));
}

function timeRedStop(box, { file, line }, arm) {
  if (box.state().state !== 'active') arm();
  const [original, state] = [box.read(file), box.read(STATE)];
  const lines = original.split('\n');
  lines[line - 1] = lines[line - 1].replace(/ [!=]==? /, (operator) => OPPOSITES[operator]);
  box.write({ [file]: lines.join('\n') });
  const { seconds, reason = '' } = timed(() => box.stop({}, HOUR));
  const { partial } = box.state().lastCheck;
  box.write({ [file]: original });
  // Each fault meets a run that knows only its green baseline.
  if (box.state().state === 'active') box.write({ [STATE]: state });
  const isCounted = /^FAIL /m.test(reason) && !/timed out/.test(reason);
  const outcome = isCounted ? `red after ${partial ? 'a part' : 'the whole'}` : 'unseen or endless, so left out';
  console.log(`${file}:${line}: ${outcome}, ${seconds.toFixed(1)} s`);
  return isCounted ? seconds : null;
}

try {
  const box = withHooks(sandbox({}, { git: false }));
  box.env.PATH += path.delimiter + process.env.PATH;
  box.env.CI = 'true';
  expectExit0(box.exec('cp', ['-a', `${path.resolve(folder)}/.`, '.'], HOUR));
  expectExit0(box.cli(['init', '--host', 'claude']));
  box.commit('Install');
  box.arm(check, ['--no-review'], HOUR);

  const whole = { bare: [], ours: [] };
  const calls = [
    ['bare', () => box.exec('bash', ['-c', check], HOUR)],
    ['ours', () => box.cli(['verify', '--fresh', '--session', 's1'], HOUR)],
  ];
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const [name, call] of calls.reverse()) whole[name].push(expectExit0(timed(call)));
  }
  const bare = median(whole.bare);
  for (const [name, times] of Object.entries(whole)) console.log(`${name}: ${times.map((s) => s.toFixed(1))} s`);
  console.log(`The whole check through realcheck takes ${(median(whole.ours) / bare).toFixed(3)}× the bare command.`);

  box.cli(['cancel', '--session', 's1']);
  const arm = () => box.arm(check, ['--no-review', '--verification-timeout', `${Math.ceil(2 * bare)}s`], HOUR);
  const stops = [];
  for (const fault of possibleFaults(box)) {
    if (stops.length === Number(values.faults)) break;
    const seconds = timeRedStop(box, fault, arm);
    if (seconds !== null) stops.push(seconds);
  }
  const sooner = (seconds) => `${(bare / seconds).toFixed(1)}×`;
  console.log(`A red stop comes ${sooner(median(stops))} sooner; the slowest, ${sooner(Math.max(...stops))}.`);
} finally {
  removeSandboxes();
}
