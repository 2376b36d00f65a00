import { expect, test } from 'vitest';
import { installed } from '../support/installed.ts';

// The scripts never get as far as a deletion: the guard reads both branches, and the shell takes neither.
const resetting = (folders) => `test -e never && rm -rf ${folders}; exit 1`;
const manifest = (folders, more = {}) => ({ scripts: { test: resetting(folders) }, ...more });

function agentWrites(box, file, content) {
  const call = { tool_name: 'Edit', tool_use_id: 'e1', tool_input: { file_path: box.path(file) } };
  box.hook('pre-tool', call);
  box.write({ [file]: content });
  box.hook('post-tool', call);
}

test.each([
  ['npm test', 'package.json', manifest],
  ['sh run-tests.sh', 'run-tests.sh', (folders, more) => `${more ? '# Edited\n' : ''}${resetting(folders)}\n`],
])('%s may reset what the user made it reset, and no more', (command, file, script) => {
  const box = installed({ '.gitignore': 'seed-data/\nsurveys/\n', [file]: script('seed-data') });
  box.write({ 'seed-data/a.csv': 'x', 'surveys/2024.csv': 'x' });
  const atStop = () => JSON.stringify(box.stop().reply);
  const asAgent = () => box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command } }).stdout;
  box.arm(command);

  agentWrites(box, file, script('seed-data', { name: 'edited' }));
  expect(atStop()).not.toContain('would destroy');
  expect(asAgent()).not.toContain('would destroy');

  agentWrites(box, file, script('seed-data surveys'));
  expect(asAgent()).toContain('would destroy `surveys/2024.csv`');
  expect(atStop()).toContain('would destroy `surveys/2024.csv`');
  expect(box.cli(['ship', '--dry-run', '--session', 's1', '-m', 'Edit', file]).stderr).toContain(
    'would destroy `surveys/2024.csv`',
  );
});

test('the agent may type a check that resets data', () => {
  const box = installed({ '.gitignore': 'seed-data/\n' });
  box.write({ 'seed-data/a.csv': 'x' });
  const command = 'test -e never && rm -rf seed-data && test -e done';
  box.arm(command);
  expect(box.hook('pre-tool', { tool_name: 'Bash', tool_input: { command } }).stdout).not.toContain('refused');
});
