import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newRun } from '../../src/gate/arm/new-run.ts';
import { decide } from '../../src/gate/stop/decide.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { projectAt } from '../../src/project/paths.ts';
import { applyDeadline, reactivate, stopRun } from '../../src/run/lifecycle.ts';
import { isFinal } from '../../src/run/schema.ts';

const HOUR = 3_600_000;
const result = (passed) => ({ passed, ending: 'exited', durationMs: 1, counts: null, retriesUsed: 0 });
const finding = (message, line = 1) => ({ kind: 'skip', file: 'a.test.js', line, message });
const checked = (passed, more = {}) => ({
  kind: 'checked',
  check: result(passed),
  changedNothing: false,
  findings: [],
  testEdits: [],
  notes: [],
  ...more,
});
const start = (given = {}) =>
  newRun(
    projectAt('/p'),
    configSchema.parse({}),
    { session: 's', host: null, origin: 'setup', goal: 'g', cwd: '/p', check: null, ...given },
    0,
  );

const evidence = fc.oneof(
  fc.constantFrom(
    { kind: 'unclaimed', openTasks: ['a'], promiseMissing: false },
    { kind: 'no-check' },
    { kind: 'breaker-open' },
    { kind: 'refused', reason: 'verified' },
    { kind: 'fault', cause: 'verified' },
    { kind: 'unsettled', check: result(true), files: ['a'] },
  ),
  fc
    .tuple(fc.boolean(), fc.boolean(), fc.array(fc.constantFrom('a', 'b').map(finding), { maxLength: 2 }))
    .map(([passed, changedNothing, findings]) => checked(passed, { changedNothing, findings })),
);
const step = fc.record({
  wait: fc.integer({ min: -HOUR, max: HOUR }),
  action: fc.oneof(
    fc.record({ evidence, moved: fc.boolean() }),
    fc.constantFrom('paused', 'blocked', 'interrupted', 'resume', 'status'),
  ),
});

test('no sequence of events reaches verified without a real, honest pass at that stop', () => {
  const reached = new Set();
  fc.assert(
    fc.property(fc.boolean(), fc.array(step, { maxLength: 40, size: 'max' }), (greenBaseline, steps) => {
      let run = start({ baseline: result(greenBaseline) });
      let now = 0;
      for (const { wait, action } of steps) {
        const before = run;
        now += wait;
        if (action === 'resume') run = reactivate(run, now);
        else if (action === 'status') run = applyDeadline(run, now);
        else if (typeof action !== 'string') run = decide(run, { now, ...action }).run;
        else if (!isFinal(run)) run = stopRun(run, action, 'why', now);
        reached.add(run.state);
        if (isFinal(before)) expect(run).toBe(before);
        else if (run.state === 'verified') {
          expect(before.state).toBe('active');
          expect(action.evidence).toMatchObject({ kind: 'checked', check: { passed: true }, findings: [] });
          expect(greenBaseline && action.evidence.changedNothing).toBe(false);
        }
      }
    }),
    { numRuns: 1500 },
  );
  expect([...reached]).toEqual(expect.arrayContaining(['verified', 'expired', 'claimed', 'needs-review', 'unchanged']));
});

test('every loop is bounded, and a stop is either blocked or ends the run with a reason', () => {
  const stops = fc.infiniteStream(fc.record({ evidence, moved: fc.boolean() }));
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 1, max: 7 }),
      stops,
      (maxIterations, stall, stream) => {
        let run = start({ limits: { durationMs: HOUR, maxIterations, stall } });
        for (let blocks = 0; ; blocks++) {
          const decision = decide(run, { now: 1, ...stream.next().value });
          run = decision.run;
          expect(isFinal(run)).toBe(decision.block === null);
          if (!decision.block) {
            expect(run).toMatchObject({ iteration: blocks, why: expect.any(String) });
            break;
          }
          expect(blocks).toBeLessThan(maxIterations);
          expect(run.stalled).toBeLessThan(stall);
        }
      },
    ),
  );
});

/** What each stop comes to: the cause of its block, or the state it ends in. */
function outcomes(run, stops) {
  return stops.map((stop) => {
    const decision = decide(run, { now: 1, moved: true, ...(stop.kind ? { evidence: stop } : stop) });
    run = decision.run;
    return decision.block ?? run.state;
  });
}

test('findings block once; new ones block again, and the same ones on other lines need review', () => {
  const withFindings = (...findings) => checked(true, { findings });
  const stops = [
    withFindings(finding('a')),
    checked(false),
    withFindings(finding('a'), finding('b')),
    withFindings(finding('b', 9)),
  ];
  expect(outcomes(start(), stops)).toEqual(['findings', 'failed', 'findings', 'needs-review']);
  expect(outcomes(start(), [withFindings(finding('a')), checked(true)])).toEqual(['findings', 'verified']);
  for (const other of [{ kind: 'deleted' }, { file: 'b.test.js' }]) {
    expect(outcomes(start(), [withFindings(finding('a')), withFindings({ ...finding('a'), ...other })])).toEqual([
      'findings',
      'findings',
    ]);
  }
});

test('a change resets the stall count, a pass counts even at the deadline, and faults block three times', () => {
  const idle = { evidence: checked(false), moved: false };
  const limits = { durationMs: HOUR, maxIterations: 50, stall: 2 };
  expect(outcomes(start({ limits }), [idle, checked(false), idle, idle])).toEqual([
    'failed',
    'failed',
    'failed',
    'stuck',
  ]);
  expect(
    outcomes(start(), [
      { evidence: checked(false), now: 4 * HOUR - 1 },
      { evidence: checked(false), now: 4 * HOUR },
    ]),
  ).toEqual(['failed', 'expired']);
  expect(outcomes(start(), [{ evidence: checked(true), now: 5 * HOUR }])).toEqual(['verified']);
  expect(outcomes(start(), Array(4).fill({ kind: 'fault', cause: 'x' }))).toEqual(['fault', 'fault', 'fault', 'stuck']);
});

test('time spent stopped is not charged, and a pending run expires after 15 minutes', () => {
  const paused = stopRun(stopRun(start(), 'interrupted', 'why', HOUR), 'paused', 'why', 2 * HOUR);
  expect(applyDeadline(paused, 99 * HOUR)).toBe(paused);
  expect(reactivate(paused, 10 * HOUR)).toMatchObject({ state: 'active', deadline: 13 * HOUR });
  const pending = start({ session: null });
  expect(applyDeadline(pending, HOUR / 4 - 1).state).toBe('pending');
  expect(applyDeadline(pending, HOUR / 4).state).toBe('expired');
});

test('at a limit a pass with findings needs review, and one with no work is unchanged', () => {
  const atDeadline = (evidence) => outcomes(start({ baseline: result(true) }), [{ evidence, now: 4 * HOUR }]);
  expect(atDeadline(checked(true, { findings: [finding('a')] }))).toEqual(['needs-review']);
  expect(atDeadline(checked(true, { changedNothing: true }))).toEqual(['unchanged']);
  expect(outcomes(start({ iteration: 50 }), [checked(false)])).toEqual(['expired']);
});

test('a pass with no changed file is verified unless the baseline was green', () => {
  for (const baseline of [null, result(false)]) {
    expect(outcomes(start({ baseline }), [checked(true, { changedNothing: true })])).toEqual(['verified']);
  }
});

test('a block keeps the result that caused it', () => {
  for (const found of [checked(false), { kind: 'unsettled', check: result(true), files: ['a'] }]) {
    expect(decide(start(), { now: 1, moved: true, evidence: found }).run.lastCheck).toBe(found.check);
  }
});

test('only a person resets the stall count by resuming, and a clock that went back takes no time away', () => {
  const resumed = (state) => reactivate(stopRun(start({ stalled: 3 }), state, 'why', HOUR), 0);
  expect(resumed('interrupted')).toMatchObject({ stalled: 3, deadline: 4 * HOUR });
  expect(resumed('blocked')).toMatchObject({ stalled: 0 });
});

test('with no hook firing, an active run expires at its deadline and an interrupted one after a week', () => {
  const around = (run, time) => [time - 1, time].map((now) => applyDeadline(run, now).state);
  expect(around(start(), 4 * HOUR)).toEqual(['active', 'expired']);
  expect(around(stopRun(start(), 'interrupted', 'why', 0), 7 * 24 * HOUR)).toEqual(['interrupted', 'expired']);
});

test('a check that passes only by toleration never verifies', () => {
  const evidence = checked(false, { check: { ...result(false), tolerated: true } });
  expect(decide(start(), { now: 1, moved: true, evidence }).run.state).toBe('no-new-failures');
});

test('a partial check ends no run, even once its time is up', () => {
  const evidence = checked(false, { check: { ...result(false), partial: true } });
  expect(decide(start(), { now: 100 * HOUR, moved: true, evidence }).block).toBe('failed');
});
