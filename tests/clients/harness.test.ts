import { expect, test } from 'vitest';
import { HOSTS, hostBox } from './support/host-box.ts';
import { say, shell, writeFile } from './support/turns.ts';

test.each(HOSTS)('%s plays a script, so the other tests can rely on one', async (host) => {
  const box = await hostBox(host, { 'old.txt': 'before\n' }, { init: false });
  box.model.script(
    writeFile('new.txt', 'one\n\ntwo\n'),
    writeFile('old.txt', 'after\n'),
    shell('echo $((6 * 7))x'),
    (request) => say(request.news.includes('42x') ? 'The shell ran.' : request.news),
  );
  const result = await box.agent('Play the script');
  expect(result.stdout, result.stderr).toContain('The shell ran.');
  expect(box.read('new.txt')).toBe('one\n\ntwo\n');
  expect(box.read('old.txt')).toBe('after\n');
  expect(box.model.requests).toHaveLength(4);
});
