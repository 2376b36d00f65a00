import { expect, test } from 'vitest';
import { programsOf } from '../../src/shell/required-programs.ts';

test.each([
  ['CI=1 pytest -q | tee log && ruff check', ['pytest', 'tee', 'ruff']],
  ['.venv/bin/pytest', ['.venv/bin/pytest']],
  ['make && ./build/tests', ['make']],
  ['cd sub && ./check && cargo test', ['cargo']],
  ['. .venv/bin/activate && pytest', []],
  ['PATH=bin:$PATH check', []],
  ['pip install pytest && pytest', ['pip']],
  ['corepack enable && pnpm test', ['corepack']],
  ['which pytest || pip install pytest; pytest', []],
  ['pnpm test || npm test', []],
  ['check() { :; }; check; "$RUNNER"; echo ok', []],
])('%s needs %j', (command, programs) => {
  expect(programsOf(command)).toEqual(programs);
});
