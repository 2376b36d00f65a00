import { expect, test } from 'vitest';
import { cliPath, sandbox } from '../support/sandbox.ts';
import { workflowStep, workflowSteps } from '../support/workflow.ts';

function listGoals(text) {
  const box = sandbox({ 'step.cjs': workflowStep('List the goals').run, output: '' }, { git: false });
  const { status, stderr } = box.exec('node', ['step.cjs'], { env: { GOALS: text, GITHUB_OUTPUT: 'output' } });
  return status === 0 ? JSON.parse(box.read('output').replace(/^goals=/, '')) : stderr;
}

test('no expression is pasted into a script', () => {
  expect(workflowSteps.filter((step) => step.run?.includes('${{'))).toEqual([]);
});

test('goals are lines or a JSON array, and stay text', () => {
  const goals = ['[api] Fix `a` and "b" $(touch x)', "${{ secrets.X }} isn't read"];
  expect(listGoals(`\ufeff${goals.join('\r\n\r\n')}\n`)).toEqual(goals);
  expect(listGoals(JSON.stringify([...goals, 'two\nlines']))).toEqual([...goals, 'two\nlines']);
});

test('an empty list fails before any job starts', () => {
  expect(listGoals(' \n')).toContain('Give 1 to 256 goals, not 0.');
});

function saveChange(files) {
  const box = sandbox({ 'app.js': '1;\n', '../bin/realcheck': `#!/bin/sh\nexec node '${cliPath}' "$@"\n` });
  box.write({ '../start': box.git('rev-parse', 'HEAD^{tree}'), ...files });
  const PATH = `${box.path('../bin')}:${box.env.PATH}`;
  const env = { PATH, RUNNER_TEMP: box.path('..'), GEMINI_API_KEY: 'q7Zr4mW1xK9vT2bN8cLd' };
  const { stdout } = box.exec('bash', ['-ec', workflowStep('Save the change').run], { env });
  return { stdout, hasPatch: box.exists('../change.patch') };
}

test("a change that spells out the agent's key gives no patch", () => {
  const { stdout, hasPatch } = saveChange({ 'debug.txt': 'sent\nq7Zr4mW1xK9vT2bN8cLd\n' });
  expect(stdout).toContain('debug.txt:2: holds a secret');
  expect(hasPatch).toBe(false);
});

test('any other change gives one', () => {
  expect(saveChange({ 'app.js': '2;\n' }).hasPatch).toBe(true);
});
