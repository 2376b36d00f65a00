import { expect, it } from 'vitest';
import { ADD, CALC, calcProject, lines } from './calc-project.ts';

it('does not lower the score for comments or benchmarks', () => {
  const box = calcProject();
  box.write({ [ADD]: lines(120, (index) => `// Why ${index}`) + CALC, 'benchmark.js': lines(120) });
  expect(box.ship(['--dry-run', '.']).json.factors).toEqual([]);
});

it.each([
  ['turned into a comment', `/*\n${lines(60)}*/\n`],
  ['deleted with its file', null],
])('counts code that is %s', (_, text) => {
  const box = calcProject({ files: { 'src/calc/many.js': lines(60) } });
  box.write({ 'src/calc/many.js': text });
  expect(box.ship(['--dry-run', '.']).json.factors).toMatchObject([{ reason: 'over 50 changed lines (60)' }]);
});
