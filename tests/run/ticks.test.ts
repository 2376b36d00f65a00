import fc from 'fast-check';
import matter from 'gray-matter';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { newRun } from '../../src/gate/arm/new-run.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { projectAt } from '../../src/project/paths.ts';
import { renderReport } from '../../src/run/report/report.ts';
import { writeRunFile } from '../../src/run/run-file.ts';
import { parseTicks, readTicks } from '../../src/run/ticks.ts';
import { sandbox } from '../support/sandbox.ts';

const TASKS = ['Add tests', 'Add tests for (x)', 'Ship'];
const CLEAN = '## Goal\n\n- [x] Ship\n\n## Tasks\n\n- [x] Add tests\n- [x] Add tests for (x)\n- [ ] Ship\n';
const runWith = (project, given) =>
  newRun(
    project,
    configSchema.parse({}),
    { session: 's', host: null, origin: 'setup', cwd: '/', check: null, ...given },
    0,
  );

test.each([
  ['nothing', CLEAN],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['[X]', CLEAN.replaceAll('[x]', '[X]')],
  [
    'other bullets',
    CLEAN.replace('- [x] Add', '* [x] Add').replace('- [x] Add', '2. [x] Add').replace('- [ ]', '+ []'),
  ],
  ['indentation and blank lines', CLEAN.replaceAll('\n- ', '  \n\n\t-\t')],
  ['no final newline', CLEAN.trim()],
  ['remarks', CLEAN.replace('Add tests\n', 'Add tests (done in a.test.js)\n')],
])('ticks are read the same with %s changed', (_, text) =>
  expect(parseTicks(text, TASKS)).toEqual([true, true, false]),
);

test('one tick never serves two tasks', () => {
  expect(parseTicks('- [x] Add tests for (x)\n- [x] Shipping', TASKS)).toEqual([null, true, null]);
  expect(parseTicks('- [x] Same', ['Same', 'Same'])).toEqual([true, null]);
});

test('a run file gives back its ticks and its command, whatever the text', async () => {
  const box = sandbox({}, { git: false });
  const project = projectAt(box.dir);
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('\n', '\r', '---', '---js', '## Tasks', '- [x] ', '{{tasks}}', '$&', '🎉', '\u2028'),
  );
  const text = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => `${pieces.join('')}a`);
  await fc.assert(
    fc.asyncProperty(
      text,
      text,
      fc.uniqueArray(fc.tuple(text, fc.boolean()), { selector: ([task]) => task.replace(/\s/g, '') }),
      (goal, command, tasks) => {
        const run = runWith(project, { goal, check: { command }, tasks: tasks.map(([task]) => task) });
        const ticks = tasks.map(([, done]) => done);
        writeRunFile(project, run, ticks);
        expect(readTicks(project, run)).toEqual(ticks);
        expect(matter(box.read('.realcheck/runs/s.md'), { engines: { yaml: parse } }).data.verificationCommand).toBe(
          command,
        );
      },
    ),
  );
});

test('hostile run files are read in linear time', { timeout: 10_000 }, () => {
  for (const unit of [' ', '#', '- [', '1', '- [x] Add tests\n', '\r']) {
    expect(parseTicks(`${unit.repeat(200_000)}!`, TASKS)).toHaveLength(3);
  }
});

test('markup in a goal or task stays text in the report', () => {
  const project = projectAt(sandbox().dir);
  const run = runWith(project, { goal: '<img src=x>\n# [a](b)', tasks: ['![x](y) | `z`'] });
  writeRunFile(project, run, [true]);
  const report = renderReport(project, run);
  expect(report).toContain('**Goal:** \\<img src=x\\> # \\[a\\](b)');
  expect(report).toContain('- [x] !\\[x\\](y) \\| \\`z\\`');
});
