import fc from 'fast-check';
import { expect, test } from 'vitest';
import { installed, preload } from '../support/installed.ts';

// The tests themselves keep a ledger of what they passed on, so nothing of realcheck's is trusted.

const NAMES = ['a', 'b', 'c'];
const INPUTS = ['src/value.js', '.env', 'node_modules/dep/index.js', 'local/rows.db', '../service'];
/** A person's change to these is seen by no hook. */
const IN_PROJECT = INPUTS.slice(0, -1);
const CHECK = 'echo start >> ~/ledger; node --test';
/** Real code, since a change of comments alone is a finding, and no stop would verify. */
const VALUES = ['exports.good = 1;\n', 'exports.good = 2;\n', 'exports.bad = 1;\n'];

/** Only `c` can fail, and it imports nothing, so the tests nearest a change pass whatever it is. */
const testOf = (name, body = '') => `const fs = require('node:fs');
${name === 'c' ? '' : "require('../src/value.js');"}
const inputs = ${JSON.stringify(INPUTS)}.map((file) => file.replace('..', process.env.HOME));
require('node:test')('${name}', () => {
  const seen = JSON.stringify(inputs.map((file) => fs.readFileSync(file, 'utf8')));
  ${name === 'c' ? "require('node:assert').doesNotMatch(seen, /bad/);" : body}
  fs.appendFileSync(process.env.HOME + '/ledger', [process.cwd(), '${name}', seen].join(' ') + '\\n');
});
`;

const value = fc.constantFrom(VALUES[0], VALUES[1], VALUES[1], VALUES[2]);
const jumpMs = fc.constantFrom(0, 0, 0, 0, 3_700_000, -7_200_000);
const step = fc.oneof(
  fc.record({ kind: fc.constant('edit'), value }),
  fc.record({ kind: fc.constant('person'), file: fc.constantFrom(...IN_PROJECT), value }),
  fc.record({ kind: fc.constantFrom('command', 'verify then command'), value }),
  fc.record({ kind: fc.constant('weaken') }),
  { weight: 5, arbitrary: fc.record({ kind: fc.constantFrom('verify', 'verify', 'stop', 'stop', 'approve'), jumpMs }) },
);

function arm(box) {
  box.arm(CHECK, ['--duration', '20h']);
  // A slow baseline makes stops try some tests first.
  const run = box.state();
  box.write({ '.realcheck/runs/s1.state.json': { ...run, baseline: { ...run.baseline, durationMs: 9000 } } });
}

function play(steps, tally) {
  const box = installed({
    '.gitignore': 'node_modules\n.env\nlocal\n',
    ...Object.fromEntries(INPUTS.map((file) => [file, VALUES[0]])),
    ...Object.fromEntries(
      NAMES.map((name) => [`test/${name}.test.js`, testOf(name, "require('node:assert').ok(seen);")]),
    ),
    'src/value.js': 'exports.good = 0;\n',
  });
  const realcheck = (name) => box.exec('.realcheck/bin/realcheck', [name, '--session', 's1']);
  const voidPasses = () => box.write({ '../ledger': '' });
  const toolCall = (payload, act) => {
    box.hook('pre-tool', payload);
    act();
    box.hook('post-tool', { ...payload, tool_response: {} });
  };
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
  const edit = (file, content) =>
    toolCall({ tool_name: 'Write', tool_input: { file_path: box.path(file), content } }, () => {
      box.write({ [file]: content });
      voidPasses();
    });
  const setService = (content) => {
    box.write({ '../service': content });
    voidPasses();
  };
  const acts = {
    edit: (one) => edit(INPUTS[0], one.value),
    weaken: () => edit('test/a.test.js', testOf('a')),
    person: (one) => box.write({ [one.file]: one.value }),
    command: (one) => toolCall(bash('servicectl set'), () => setService(one.value)),
    'verify then command': (one) =>
      toolCall(bash('realcheck verify; servicectl set'), () => {
        realcheck('verify');
        setService(one.value);
      }),
    verify: () => toolCall(bash('realcheck verify'), () => realcheck('verify')),
    stop: () => box.stop(),
    approve: () => realcheck('approve'),
  };
  arm(box);
  edit(INPUTS[0], VALUES[0]);
  for (const one of steps) {
    const ms = one.jumpMs ?? 0;
    const clock = `const now = Date.now, os = require('os'), up = os.uptime;
Date.now = () => now() + ${ms}; os.uptime = () => up() + ${Math.max(0, ms) / 1000};`;
    preload(box, clock);
    const earlier = box.read('../ledger').length;
    acts[one.kind](one);
    const { state, lastCheck } = box.state();
    if (state === 'verified') {
      const seen = JSON.stringify(INPUTS.map(box.read));
      const starts = box
        .read('../ledger')
        .slice(ms === 0 ? 0 : earlier)
        .split('start\n');
      const isWholePass = (lines) => NAMES.every((name) => lines.includes(`${box.dir} ${name} ${seen}\n`));
      expect(starts.some(isWholePass)).toBe(true);
      tally[lastCheck.reused ? 'reused' : 'fresh']++;
    }
    if (state !== 'active' && state !== 'needs-review') arm(box);
  }
}

test('no run is verified without a whole pass on those very files', { timeout: 900_000 }, () => {
  const tally = { reused: 0, fresh: 0 };
  const [verify, stop] = ['verify', 'stop'].map((kind) => ({ kind }));
  // Chance seldom puts a spoiling change right between a pass and a stop.
  const spoilers = [
    ...IN_PROJECT.map((file) => ({ kind: 'person', file })),
    ...['edit', 'command'].map((kind) => ({ kind })),
  ];
  const examples = [
    [verify, stop],
    [stop],
    [{ kind: 'weaken' }, stop, stop, { kind: 'approve' }],
    ...spoilers.map((one) => [verify, { ...one, value: VALUES[2] }, stop]),
    [verify, { ...stop, jumpMs: 3_700_000 }],
  ].map((all) => [all]);
  const steps = fc.array(step, { minLength: 8, maxLength: 12 });
  fc.assert(
    fc.property(steps, (all) => play(all, tally)),
    { numRuns: 20, examples, endOnFailure: true },
  );
  expect(tally.reused).toBeGreaterThan(0);
  expect(tally.fresh).toBeGreaterThan(0);
});
