import { OK } from '../review/support.ts';
import { equalSuite, fixOneBug, SUITES } from './equal-suites.ts';
import { checkpoint } from './projects.ts';

/** Few files, since the row is a difference and a long suite would drown it. */
const WHOLE = 'node --test test/m7.test.js test/m2?.test.js';

/** Prints the share of the suite that each step runs. Gives the runners that miss a target. */
export function printShares(runners) {
  const headings = ['Runner', 'A red stop', 'Arming to commit', 'Green stop after verify', 'Ship', 'Block, characters'];
  if (runners.length > 0) console.log(`| ${headings.join(' | ')} |\n|${'---|'.repeat(headings.length)}`);
  return runners.filter((runner) => {
    const { reds, total, green, ship } = fixOneBug(SUITES[runner]);
    const red = Math.max(...reds.map(({ share }) => share));
    const characters = Math.max(...reds.map(({ reason }) => reason.length));
    console.log(`| ${[runner, red, total, green.share, ship.share, characters].join(' | ')} |`);
    return red > 0.1 || total > 2.5 || green.share >= 1 || ship.share >= 1 || characters > 1200;
  });
}

/** A green stop. With `isNew` the proof takes a copy and the new test file; otherwise the baseline gives it. */
function greenStop(isNew, isJudged) {
  const suite = SUITES['node:test'];
  const box = equalSuite(suite, isNew ? null : 7);
  box.write({ '.realcheck/config.yaml': { review: { command: `cat > /dev/null; echo '${OK}'` } } });
  if (isNew) box.write(suite.source(21, 'x'));
  box.commit();
  box.arm(WHOLE);
  box.write(isNew ? { ...suite.source(21, 'x * 21'), ...suite.test(21, [[2, 42]]) } : suite.source(7, 'x * 7'));
  // An always-on turn gets neither.
  if (!isJudged) box.write({ '.realcheck/runs/s1.state.json': { ...box.state(), origin: 'always' } });
  const restore = checkpoint(box);
  const before = () => {
    restore();
    box.write({ '.realcheck/reuse': null });
  };
  const call = box.hookCall('stop', { last_assistant_message: 'Done.' });
  return { box, before, call, expect: isJudged ? /verified.*Proven.*Reviewed/ : /verified(?!.*Proven)/ };
}

export const proofCases = [
  ['a test that turned green', false],
  ['a new test', true],
].map(([by, isNew]) => ({
  name: `proof by ${by}, and review`,
  target: { floor: 3 },
  rounds: 21,
  derive: (ms) => ({ ours: ms.ours - ms.unjudged - (ms.oneFile ?? 0) }),
  job() {
    const job = greenStop(isNew, true);
    const oneFile = { box: job.box, call: [process.execPath, ['--test', 'test/m21.test.js']], expect: /^exit 0/ };
    return { ...job, beside: { unjudged: greenStop(isNew, false), ...(isNew && { oneFile }) } };
  },
}));
