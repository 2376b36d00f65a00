import { describe, expect, test } from 'vitest';
import { excerpt } from '../../src/output/excerpt.ts';
import { TOKENS } from '../secrets/samples.ts';
import { cliPath, sandbox } from '../support/sandbox.ts';
import { chatter, FAILURE } from './support.ts';

test('the first cause outranks its cascade', () => {
  const cascade = chatter(50_000, (index) => `src/a.c:${index + 9}:1: error: 'row${index}' undeclared`);
  const text = `${chatter(9000)}src/a.c:3:1: error: unknown type name 'Row'\n${cascade}`;
  expect(excerpt(text, 300)).toContain("unknown type name 'Row'");
});

test('an error outranks warnings, and keeps the file that it stands under', () => {
  const warnings = chatter(9000, (index) => `src/f${index}.js\n  1:1  warning  Unexpected var`);
  const text = `${warnings}src/f77.js\n${'  1:1  warning  Unexpected var\n'.repeat(40)}  9:2  error  'fee' is not defined\n${warnings}`;
  expect(excerpt(text, 400)).toMatch(/src\/f77\.js[^/]*'fee' is not defined/);
});

test("a frame of the project outranks the library's frames before it", () => {
  const frames = chatter(9000, (index) => `    at run (node_modules/lib/f${index}.js:1:1)`);
  const digest = excerpt(`TypeError: no rows\n${frames.slice(0, 4000)}\n    at src/a.js:7:1\n${chatter(9000)}`, 400);
  expect(digest).toContain('src/a.js:7');
  expect(digest).not.toContain('node_modules/lib/f1');
});

test('a command that hung shows where it stopped', () => {
  const digest = excerpt(`${chatter(50_000)}handled request 99999 in 1 ms`, 400);
  expect(digest).toMatch(/request 99999 in 1 ms$/);
});

describe('realcheck digest', () => {
  const box = sandbox({}, { git: false });

  test('prints what the agent would see', () => {
    const input = `${chatter(50_000)}${FAILURE} ${TOKENS.github} opensesame\n${chatter(50_000)}`;
    const { status, stdout } = box.cli(['digest', '--max-chars', '500'], { input, env: { DB_PASSWORD: 'opensesame' } });
    expect(status).toBe(0);
    expect(stdout).toContain(`${FAILURE} [REDACTED] [REDACTED]`);
    expect(stdout.length).toBeLessThanOrEqual(500);
  });

  test('gives the counts with --json', () => {
    expect(box.cli(['digest', '--json'], { input: '5 passed in 0.10s\n' }).json).toEqual({
      digest: '5 passed in 0.10s',
      counts: { passed: 5, failed: 0, skipped: 0 },
    });
  });

  test.each(['0', '-5', 'many', '1e3'])('refuses --max-chars %s', (value) => {
    const { status, stdout, stderr } = box.cli(['digest', `--max-chars=${value}`]);
    expect(status).toBe(2);
    expect(stdout).toBe('');
    expect(stderr).toContain('whole number');
  });

  test.each([
    ['200 MB of lines', 'yes "handled one more request, with nothing to report" | head -c 100000000'],
    ['two lines of 50 MB', 'head -c 50000000 /dev/zero | tr "\\0" x'],
  ])('finds the failure in %s, in under 100 MiB', (_, half) => {
    box.write({ 'peak.cjs': 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));' });
    const script = `{ ${half}; printf '\\n%s\\n' "$1"; ${half}; } | node -r ./peak.cjs "$0" digest`;
    const { stdout, stderr } = box.exec('sh', ['-c', script, cliPath, FAILURE]);
    expect(stdout).toContain(FAILURE);
    expect(Number(stderr)).toBeLessThan(100 * 1024);
  });
});
