import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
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
