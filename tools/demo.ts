import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const SOURCE = `export function total(prices) {
  const sum = prices.reduce((a, b) => a + b, 0);
  return sum > 100 ? sum * 0.9 : sum;
}
`;
const TEST = `import assert from 'node:assert/strict';
import test from 'node:test';
import { total } from './cart.mjs';

test('charges a small order in full', () => assert.equal(total([20, 30]), 50));
test('takes 10% off from 100 up', () => assert.equal(total([40, 60]), 90));
`;

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'realcheck-demo-')));
const project = path.join(home, 'shop');
const env = { PATH: process.env.PATH, HOME: home, CLAUDE_PROJECT_DIR: project };

function run(program: string, args: string[], input = ''): string {
  const result: SpawnSyncReturns<string> = spawnSync(program, args, { cwd: project, env, input, encoding: 'utf8' });
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${result.error ?? result.stderr}`);
  return result.stdout;
}

function realcheck(...args: string[]): string {
  return run(process.execPath, [path.resolve(import.meta.dirname, '../dist/realcheck.cjs'), ...args]);
}

function show(heading: string, text = ''): void {
  console.log(
    `\n${heading}\n${text
      .trimEnd()
      .replaceAll(project, '~/shop')
      .replace(/^(?=.)/gm, '    ')}`.trimEnd(),
  );
}

/** Calls the Stop hook from the project's settings, as Claude Code does. */
function stop(message: string): { decision?: string; reason?: string; systemMessage?: string } {
  const settings = JSON.parse(fs.readFileSync(path.join(project, '.claude/settings.local.json'), 'utf8'));
  const payload = { session_id: 'demo', cwd: project, hook_event_name: 'Stop', last_assistant_message: message };
  return JSON.parse(run('sh', ['-c', settings.hooks.Stop[0].hooks[0].command], JSON.stringify(payload)));
}

try {
  console.log(
    "The agent's part in this demo is scripted. The project, its tests and the hook are real. No model is called, so the review is off.",
  );
  fs.mkdirSync(project);
  fs.writeFileSync(path.join(project, 'cart.mjs'), SOURCE);
  fs.writeFileSync(path.join(project, 'cart.test.mjs'), TEST);
  run('git', ['init', '-q']);
  realcheck('init', '--host', 'claude');
  run('git', ['add', '-A']);
  run('git', ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', 'commit', '-qm', 'Add the cart']);

  const goal = 'An order of exactly 100 gets the discount';
  const armed = realcheck(
    'setup-autonomous',
    '--no-review',
    '--session',
    'demo',
    '--goal',
    goal,
    '--verification-command',
    'node --test --test-reporter=spec',
  );
  show('1. A run is armed in a temporary project with a bug.', armed.split("The baseline's output")[0]);

  const blocked = stop('Done! All tests pass.');
  if (blocked.decision !== 'block') throw new Error('The false "done" was not blocked.');
  show('2. The agent says "Done! All tests pass." The stop is blocked, and the model is told:', blocked.reason);

  fs.writeFileSync(path.join(project, 'cart.mjs'), SOURCE.replace('sum > 100', 'sum >= 100'));
  show('3. The agent fixes the bug.', run('git', ['diff', '--unified=0']).split('\n').slice(5).join('\n'));

  show('4. It stops again, and the user gets the receipt:', stop('Fixed the boundary.').systemMessage);
  const { state } = JSON.parse(realcheck('status', '--json')).runs[0];
  if (state !== 'verified') throw new Error(`The run ended as ${state}.`);
  show('5. The report:', realcheck('status', '--report'));
} finally {
  fs.rmSync(home, { recursive: true, force: true });
}
