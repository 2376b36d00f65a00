import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configSchema } from '../../src/project/config/schema.ts';
import { assess } from '../../src/ship/score/assess.ts';
import { chooseAction, isAutomatic, SHIP_ACTIONS, score } from '../../src/ship/score/score.ts';

const plain = { changedLines: 1, untestedModules: [], criticalModules: [], runtimeErrors: 0, newTests: 0 };

describe('the score', () => {
  it.each([
    [{ changedLines: 50 }, 100],
    [{ changedLines: 51 }, 80],
    [{ changedLines: 100 }, 80],
    [{ changedLines: 101 }, 60],
    [{ untestedModules: ['a', 'b'] }, 70],
    [{ criticalModules: ['a', 'b'] }, 85],
    [{ runtimeErrors: 1 }, 50],
    [{ changedLines: 51, newTests: 2 }, 80],
    [{ changedLines: 51, newTests: 3 }, 90],
    [{ changedLines: 51, newTests: 4 }, 90],
    [{ newTests: 3 }, 100],
    [{ changedLines: 101, untestedModules: ['a'], runtimeErrors: 2 }, 0],
  ])('of %j is %i', (facts, confidence) => {
    expect(score({ ...plain, ...facts }).confidence).toBe(confidence);
  });
});

describe('the decision', () => {
  it.each([
    [85, 70, 'auto-commit'],
    [84, 70, 'auto-commit-logged'],
    [70, 70, 'auto-commit-logged'],
    [69, 0, 'approval-required'],
    [50, 70, 'approval-required'],
    [49, 0, 'abort'],
    [90, 90, 'auto-commit'],
    [89, 90, 'approval-required'],
  ])('at %i with threshold %i is %s', (confidence, threshold, decision) => {
    expect(chooseAction({ confidence, threshold, stagesPassed: true, held: false })).toBe(decision);
  });

  it('is automatic in the two upper bands, and a hold never raises it', () => {
    expect(SHIP_ACTIONS.filter(isAutomatic)).toEqual(['auto-commit', 'auto-commit-logged']);
    expect(chooseAction({ confidence: 49, threshold: 70, stagesPassed: true, held: true })).toBe('abort');
  });

  it('is never automatic after a failed stage, with a hold, or under the threshold', () => {
    const facts = fc.record({
      confidence: fc.nat(100),
      threshold: fc.nat(100),
      stagesPassed: fc.boolean(),
      held: fc.boolean(),
    });
    fc.assert(
      fc.property(facts, (given) => {
        if (!given.stagesPassed) expect(chooseAction(given)).toBe('abort');
        if (given.held || given.confidence < given.threshold) expect(isAutomatic(chooseAction(given))).toBe(false);
      }),
    );
  });
});

describe('the assessment', () => {
  const assessed = ({ texts = [], checks = {}, report = {}, findings = [] }) =>
    assess(configSchema.parse({}), {
      preview: { texts },
      changedLines: 0,
      checks: { check: { command: 'npm test' }, moduleTests: [], extraTests: [], ...checks },
      touched: { modules: [], unreached: [] },
      report: { errors: [], runtimeErrors: 0, counts: null, ...report },
      findings,
    });

  it('takes no test that was already there for a new one', () => {
    const cases = (count) => "it('adds', check);\n".repeat(count);
    const factorsFor = (after) => assessed({ texts: [{ path: 'a.test.js', before: cases(3), after }] }).factors;
    expect(factorsFor(cases(5))).toMatchObject([]);
    expect(factorsFor(cases(6))).toMatchObject([{ name: 'new-tests' }]);
  });

  it('needs no verification command when a module test ran', () => {
    expect(assessed({ checks: { check: null, moduleTests: [{}] } }).decision).toBe('auto-commit');
    expect(assessed({ checks: { check: null } }).decision).toBe('approval-required');
  });

  it('asks for no person after a failed stage', () => {
    const report = { errors: ['TypeError'], runtimeErrors: 1 };
    expect(assessed({ report })).toMatchObject({ decision: 'abort', confidence: 50, holds: [] });
  });
});
