import { expect, test } from 'vitest';
import { ownOutput } from '../../src/gate/stop/check-writes.ts';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

function writing(script, flags = ['--no-baseline'], files = {}) {
  const box = installed({
    ...countedCheck,
    'report.txt': '',
    'write.js': `const fs = require('fs');\n${script}\n`,
    ...files,
  });
  box.arm(`node write.js && ${CHECK}`, flags);
  return box;
}

test.each([
  ['a tracked report that differs every time', "fs.writeFileSync('report.txt', String(Math.random()))"],
  ['a new report that is always the same', "fs.writeFileSync('junit.xml', 'same')"],
  ['a report named after the time', "fs.writeFileSync('report-' + process.hrtime.bigint() + '.xml', '')"],
])('a check that writes %s verifies after one more run, and it counts as no change', (_, script) => {
  const box = writing(script);
  box.write(fix);
  box.stop();
  expect(box.state()).toMatchObject({ state: 'verified', changed: ['answer.txt'] });
  expect(box.checksRun()).toBe(2);
});

test("a check's own output is no progress, and no work on a green baseline", () => {
  const script = "fs.writeFileSync('report.txt', String(Math.random()))";
  const red = writing(script, []);
  for (let stop = 0; stop < 6; stop++) red.stop();
  expect(red.state().state).toBe('stuck');

  const green = writing(script, [], fix);
  expect(green.stop().reason).toContain('no file has changed');
});

test("a formatter's edits stay part of the change", () => {
  const box = writing("fs.writeFileSync('answer.txt', fs.readFileSync('answer.txt', 'utf8').trim())", []);
  box.write(fix);
  box.stop();
  expect(box.state()).toMatchObject({ state: 'verified', changed: ['answer.txt'], outputs: [] });
});

test("a generator's edit is checked and stays part of the change, though an earlier run made one too", () => {
  const generator = "require('fs').copyFileSync('source.txt', 'answer.txt')";
  const box = installed({
    ...countedCheck,
    'generate.js': generator,
    'source.txt': 'right\n',
    'answer.txt': 'right, but old\n',
  });
  box.arm(`${CHECK} && node generate.js`);
  box.write({ 'source.txt': 'wrong\n' });
  expect(box.stop().reason).toContain('FAIL: expected right');
  expect(box.state().outputs).toEqual([]);
});

test.each([
  ['changed both times', { changed: ['a', 'b'] }, { changed: ['a', 'c'] }, ['a']],
  ['created each time', { created: ['r1'] }, { created: ['r2'] }, ['r1', 'r2']],
  ['created once, by someone else', { changed: ['a'] }, { changed: ['new'], created: ['new'] }, []],
  ['created and then left alone', { changed: ['new'], created: ['new'] }, {}, []],
])("of files %s, the check's own output is known", (_, first, second, own) => {
  const writes = (given) => ({ changed: [], created: [], tree: null, ...given });
  expect(ownOutput(writes(first), writes(second))).toEqual(own);
});

test('a pass during which yet another file changed is blocked, and names it', () => {
  const box = writing("fs.writeFileSync(fs.readFileSync('report.txt', 'utf8') ? 'other.txt' : 'report.txt', 'new')");
  box.write({ ...fix, 'other.txt': '' });
  expect(box.stop().reason).toMatch(/changed while it ran[\s\S]*other\.txt/);
});

test('a pass on files that changed under it is not trusted', () => {
  const box = installed({ ...countedCheck, ...fix, 'late.js': "require('fs').writeFileSync('answer.txt', 'wrong')" });
  box.arm(`${CHECK} && node late.js`, ['--no-baseline']);
  expect(box.stop().reason).toContain('FAIL: expected right');
});
