import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tryLock } from '../../src/system/lock.ts';
import { repoRoot, sandbox, until } from '../support/sandbox.ts';

test("a live owner's lock is respected; a dead or unreadable one's is taken over", () => {
  const box = sandbox({}, { git: false });
  const lock = box.path('lock');
  const release = tryLock(lock);
  expect(tryLock(lock)).toBeNull();
  release();
  box.exec('sh', ['-c', 'printf "$$ 1" > lock']);
  tryLock(lock)();
  // The id of a live process that started at another time.
  box.write({ lock: `${process.pid} 1` });
  tryLock(lock)();
  box.write({ lock: '' });
  expect(tryLock(lock)).toBeNull();
  fs.utimesSync(lock, 1, 1);
  expect(tryLock(lock)).not.toBeNull();
});

test("the lock of an owner beyond a sandbox's wall holds while its heartbeat does", () => {
  const box = sandbox({ lock: '999999999 1 pid:[1]' }, { git: false });
  const lock = box.path('lock');
  expect(tryLock(lock)).toBeNull();
  fs.utimesSync(lock, 1, 1);
  tryLock(lock)();
});

test('an owner keeps touching its lock', async () => {
  const lock = sandbox({}, { git: false }).path('lock');
  const release = tryLock(lock);
  fs.utimesSync(lock, 1, 1);
  await until(() => fs.statSync(lock).mtimeMs > 1000);
  release();
  expect(fs.existsSync(lock)).toBe(false);
});

test('four processes counting under a lock lose no step', async () => {
  const script = `import fs from 'node:fs';
    import { withLockSync } from ${JSON.stringify(path.join(repoRoot, 'src/system/lock.ts'))};
    for (let step = 0; step < 100; step++) withLockSync('lock', () => fs.writeFileSync('n', String(+fs.readFileSync('n') + 1)));`;
  const box = sandbox({ n: '0', lock: '999999999 1' }, { git: false });
  const { build } = await import('esbuild');
  await build({
    stdin: { contents: script, resolveDir: repoRoot },
    bundle: true,
    platform: 'node',
    outfile: box.path('count.cjs'),
  });
  await Promise.all([1, 2, 3, 4].map(() => box.start(process.execPath, ['count.cjs']).done));
  expect(box.read('n')).toBe('400');
});
