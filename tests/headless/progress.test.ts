import { expect, test, vi } from 'vitest';
import { startProgress } from '../../src/headless/progress.ts';

test('at a terminal, steps share one line that is erased at the end', async () => {
  const run = { iteration: 0, limits: { maxIterations: 5 }, lastCheck: null };
  let screen = '';
  const progress = startProgress(run, (text) => (screen += text), true);
  progress.update({ ...run, iteration: 1 });
  progress.step('$ npm\n\x1b[31mtest');
  await vi.waitFor(() => expect(screen).toContain('1/5 blocked stops  $ npm test'), 10_000);
  progress.close();
  expect(screen.split('\n')).toEqual([expect.stringContaining('Blocked stop 1 of 5.'), expect.any(String)]);
  expect(screen.endsWith('\r\x1b[2K')).toBe(true);
});
