import { describe, expect, it } from 'vitest';
import { ADD, addUsersWork, CALC, calcProject, EDITED, QUICK_CHECK, WRONG } from './calc-project.ts';

const TOKEN = `${'gh'}p_${'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'}`;
/** Passes in the working tree, and fails in a checkout. */
const LIVE_ONLY = 'test -f scratch.txt';

describe("the user's own work", () => {
  it.each([
    ['a commit', QUICK_CHECK, EDITED, [], EDITED],
    ['a rollback', QUICK_CHECK, WRONG, ['--rollback'], CALC],
    ['a revert', LIVE_ONLY, EDITED, [], EDITED],
    ['a revert with a rollback', LIVE_ONLY, EDITED, ['--rollback'], CALC],
  ])('survives %s, index included', (_, check, edit, flags, expected) => {
    const box = calcProject({ check });
    const readWork = addUsersWork(box);
    const before = readWork();
    box.write({ [ADD]: edit });
    const { id } = box.ship([...flags, ADD]).json;
    expect(readWork()).toEqual(before);
    expect(box.read(ADD)).toEqual(expected);
    expect(box.git('diff', '--cached', '--', ADD)).toBe('');
    expect(box.cli(['restore', id]).status).toBe(0);
    expect(box.read(ADD)).toBe(edit);
  });

  it('is not committed when a hook stages everything', () => {
    const box = calcProject();
    const readWork = addUsersWork(box);
    const before = readWork();
    box.gitHook('pre-commit', 'git add -A');
    box.write({ [ADD]: EDITED });
    expect(box.ship([ADD]).json).toMatchObject({ commit: null, errors: [expect.stringContaining('scratch.txt')] });
    expect(readWork()).toEqual(before);
    expect(box.subjects()).toEqual(['Start']);
    expect(box.read(ADD)).toEqual(EDITED);
  });

  it('is not committed from a file that they have untracked and ignored', () => {
    const box = calcProject();
    box.git('rm', '-q', '--cached', 'notes.txt');
    box.git('rm', '-q', 'todo.txt');
    box.write({ '.gitignore': '*.txt\n', 'notes.txt': 'private\n' });
    expect(box.ship().json.files).toEqual(['.gitignore', 'todo.txt']);
    expect(box.status()).toBe('D  notes.txt\n');
    expect(box.read('notes.txt')).toBe('private\n');
  });

  it('is saved from a failing hook that discards it', () => {
    const box = calcProject();
    box.gitHook('pre-commit', 'git checkout -- todo.txt; echo "lint: bad name" >&2; exit 1');
    box.write({ [ADD]: EDITED, 'todo.txt': 'mine\n' });
    const { status, json } = box.ship(['--rollback', ADD]);
    expect(json).toMatchObject({ commit: null, errors: [expect.stringContaining('lint: bad name')] });
    box.cli(['restore', json.id]);
    expect(status).toBe(1);
    expect(box.read(ADD)).toEqual(EDITED);
    expect(box.read('todo.txt')).toBe('mine\n');
  });

  it.each([
    ['stands', QUICK_CHECK],
    ['is reverted', LIVE_ONLY],
  ])('is saved from a passing hook that discards it, when the commit %s', (_, check) => {
    const box = calcProject({ check });
    box.gitHook('pre-commit', 'git checkout -- todo.txt');
    box.write({ [ADD]: EDITED, 'todo.txt': 'mine\n', 'scratch.txt': '' });
    const { json } = box.ship([ADD]);
    expect(json).toMatchObject({ reverted: check === LIVE_ONLY, restorable: true });
    box.cli(['restore', json.id]);
    expect(box.read(ADD)).toEqual(EDITED);
    expect(box.read('todo.txt')).toBe('mine\n');
  });

  it('keeps a version of a shipped file that was only staged', () => {
    const staged = `${CALC}// staged\n`;
    const box = calcProject({ check: LIVE_ONLY });
    box.write({ [ADD]: staged, 'scratch.txt': '' });
    box.git('add', ADD);
    box.write({ [ADD]: EDITED });
    expect(box.ship([ADD]).json.reverted).toBe(true);
    expect(`${box.git('show', `:${ADD}`)}\n`).toBe(staged);
    const { id } = box.ship().json;
    expect(box.status()).toBe('');
    box.cli(['restore', id]);
    expect(box.read(ADD)).toBe(staged);
  });
});

describe('other commits', () => {
  // A copy redirects the project's path wherever a script spells it out, so this one gets there in two steps.
  const PERSON_COMMITS = 'cd "$HOME" && git -C project commit -q --no-verify -m Mine todo.txt';

  it('stay when they land during the stages', () => {
    const box = calcProject();
    box.write({ [ADD]: EDITED, 'todo.txt': 'mine\n', '../person.sh': `${PERSON_COMMITS}\n` });
    expect(box.ship(['--test', 'sh ../person.sh', ADD]).status).toBe(0);
    expect(box.subjects()).toEqual(['Change calc', 'Mine', 'Start']);
    expect(box.atHead('todo.txt')).toBe('mine\n');
    expect(box.status()).toBe('');
  });

  it('are not reverted when they land on top of a bad commit', () => {
    const box = calcProject({ check: 'sh "$HOME/check.sh"' });
    const check = `${LIVE_ONLY} && exit\n${PERSON_COMMITS}\nexit 1\n`;
    box.write({ [ADD]: EDITED, 'todo.txt': 'mine\n', 'scratch.txt': '', '../check.sh': check });
    expect(box.ship([ADD]).json.reverted).toBe(true);
    expect(box.subjects()).toEqual(['Revert "Change calc"', 'Mine', 'Change calc', 'Start']);
    expect(box.atHead('todo.txt')).toBe('mine\n');
    expect(box.atHead(ADD)).toEqual(CALC);
  });

  it('never mix the files of two ships at once', async () => {
    const box = calcProject();
    const files = [ADD, 'src/calc/two.js', 'src/calc/three.js'];
    box.write(Object.fromEntries(files.map((file) => [file, EDITED])));
    const results = await Promise.all(files.map((file) => box.startCli(['ship', '-m', file, '--json', file]).done));
    expect(results.map(({ json }) => box.committedFiles(json.commit))).toEqual(files.map((file) => [file]));
    expect(box.status()).toBe('');
  });

  it('refuses a change that was edited while its stages ran', () => {
    const box = calcProject({ check: `${QUICK_CHECK} && echo // >> ${ADD}` });
    box.write({ [ADD]: EDITED });
    expect(box.ship().json).toMatchObject({ commit: null, errors: [expect.stringContaining('changed while')] });
  });
});

describe('secrets', () => {
  it('are refused by file and line, and reach neither git nor a log', () => {
    const box = calcProject();
    box.write({ [ADD]: `${CALC}const key = '${TOKEN}';\n` });
    const objects = box.git('count-objects');
    const { status, json, stdout, stderr } = box.ship();
    expect(status).toBe(1);
    expect(json.errors).toEqual([expect.stringContaining(`${ADD}:2: holds a secret`)]);
    expect(stdout + stderr + box.read('.realcheck/events.jsonl')).not.toContain(TOKEN);
    expect(box.git('count-objects')).toBe(objects);
    box.git('add', ADD);
    expect(box.ship().json.errors).toEqual(json.errors);
    box.commit();
    box.write({ [ADD]: EDITED, 'src/calc/moved.js': `const key = '${TOKEN}';\n` });
    expect(box.ship().status).toBe(0);
  });

  it.each(['-m', '--test'])('are refused in %s', (flag) => {
    const box = calcProject();
    box.write({ [ADD]: EDITED });
    const { status, stderr } = box.ship([flag, `echo ${TOKEN}`, ADD]);
    expect(status).toBe(2);
    expect(stderr).toEqual(expect.stringContaining('holds a secret'));
    expect(stderr).not.toContain(TOKEN);
  });

  it('are found in UTF-16', () => {
    const box = calcProject();
    const text = () => Buffer.from(`\ufeff\r\n${TOKEN}\r\n`, 'utf16le');
    box.write({ 'big.txt': text().swap16(), 'little.txt': text() });
    expect(box.ship().json.errors.join()).toMatch(/big.txt:2.*little.txt:2/);
  });

  it('that a hook adds are taken out of history', () => {
    const box = calcProject();
    box.gitHook('pre-commit', `echo '${TOKEN}' > key.txt; git add key.txt`);
    box.write({ [ADD]: EDITED });
    expect(box.ship().json.errors).toEqual([expect.stringContaining('key.txt:1')]);
    expect(box.subjects()).toEqual(['Start']);
  });
});
