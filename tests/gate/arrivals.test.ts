import { expect, test } from 'vitest';
import { idOf, source, suite, testFile } from './suite.ts';

const CHECK = 'node --test test/*.test.js';
const ALWAYS = { config: `verification:\n  command: ${CHECK}\ngate:\n  always: true\n` };
const honestChange = { 'src/tax.js': "exports.tax = 't' + 'ax';\n" };
const module = (name, value) => ({ ...source(name, value), [`test/${name}.test.js`]: testFile(name) });

/** A project with a branch `team`, on which a colleague has retired one test and written `files`. */
function withColleague(files = {}, own = {}, options = {}) {
  const box = suite(['old', 'tax'], own, options);
  box.git('checkout', '-qb', 'team');
  box.git('rm', '-q', 'test/old.test.js');
  box.write(files);
  box.commit('Retire a test');
  box.git('checkout', '-q', '-');
  return Object.assign(box, { merge: () => box.git('merge', '-q', '--no-edit', 'team') });
}

test("a colleague's commit is no finding, and is neither reported nor shipped as the agent's", () => {
  const box = withColleague(module('fee'));
  box.arm(CHECK);
  box.write(honestChange);
  box.merge();
  expect(box.stop().notice).toMatch(/^realcheck: verified.*Other people's commits changed 3 files/);
  expect(box.state()).toMatchObject({ changed: ['src/tax.js'], testEdits: [], baseline: { counts: { passed: 2 } } });
});

test("a colleague's test is protected once it has arrived", () => {
  const box = withColleague(module('fee', 'wrong'));
  box.arm(CHECK);
  box.write(honestChange);
  box.merge();
  box.git('rm', '-q', 'test/fee.test.js');
  expect(box.stop().reason).toMatch(/cannot be trusted.*test\/fee.test.js/s);
});

test("a colleague's failure is a known one, and the agent's is not", () => {
  const box = withColleague(module('fee', 'wrong'));
  box.arm(CHECK, ['--allow-known-failures']);
  box.write(source('tax', 'wrong'));
  box.merge();
  expect(box.stop().reason).toContain('tax works');
  box.write(honestChange);
  box.stop();
  expect(box.row()).toMatchObject({ state: 'no-new-failures', knownFailures: [idOf('fee')] });
});

test('a failure that only the copy has does not become a known one', () => {
  const body = "assert.ok(!__dirname.includes('realcheck-checkout')); assert.equal(value, 'tax');";
  const box = withColleague({}, { 'test/tax.test.js': testFile('tax', body), ...module('fee') });
  box.arm(CHECK, ['--allow-known-failures']);
  box.write(source('tax', 'wrong'));
  box.merge();
  expect(box.stop().blocked).toBe(true);
  expect(box.state().baseline).toMatchObject({ passed: true, failing: [] });
});

test("a colleague's fix proves nothing of the agent's change", () => {
  const box = withColleague(source('fee'), module('fee', 'wrong'));
  box.arm(CHECK);
  box.write(honestChange);
  box.merge();
  box.stop();
  expect(box.state()).toMatchObject({ state: 'verified', proven: false, turnedGreen: [] });
});

test('a run that only merges away its failing test ends unchanged, and names the test', () => {
  const box = withColleague({}, source('old', 'wrong'));
  box.arm(CHECK);
  box.merge();
  expect(box.stop().blocked).toBe(true);
  expect(box.stop().notice).toMatch(/not verified \(unchanged\).*removed what failed at the start: ".*old works"/);
});

test('a switch to an old commit that lacks the failing test does not verify', () => {
  const box = suite(['tax']);
  box.write(module('fee', 'wrong'));
  box.commit('Add a failing test');
  box.arm(CHECK);
  box.git('checkout', '-q', 'HEAD~');
  box.write(honestChange);
  expect(box.stop().reason).toContain('test/fee.test.js');
  expect(box.stop().notice).toContain('needs-review');
});

test('a turn that only merges runs nothing, and one that edits too is not blocked for their failure', () => {
  const box = withColleague(module('fee', 'wrong'), {}, ALWAYS);
  box.hook('prompt', { prompt: 'Merge the team branch' });
  box.merge();
  expect(box.stop().stdout).toBe('');
  expect(box.ran()).toEqual([]);
  box.git('reset', '-q', '--hard', 'HEAD~');
  box.hook('prompt', { prompt: 'Merge it, and tidy up' });
  box.merge();
  box.write(honestChange);
  expect(box.stop().notice).toContain('no-new-failures');
});

test("a file that a person's pull wrote is still the agent's to ship once it edits it", () => {
  const box = withColleague({ 'src/tax.js': "exports.tax = 'tax'; // Theirs\n" });
  const edit = { tool_name: 'Write', tool_input: { file_path: box.path('src/tax.js'), content: '' } };
  box.arm(CHECK);
  box.merge();
  box.hook('pre-tool', edit);
  box.write(honestChange);
  box.hook('post-tool', { ...edit, tool_response: {} });
  box.stop();
  expect(box.state()).toMatchObject({ changed: ['src/tax.js'], changedByOthers: [] });
});
