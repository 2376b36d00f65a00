import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { random } from './samples.ts';

const WORD = 'velvet-badger-staple';

/** A project with ignored files that were written after its first commit. */
function projectWith(ignored, files = {}) {
  const box = sandbox({ '.gitignore': `${Object.keys(ignored).join('\n')}\n`, ...files });
  box.write(ignored);
  return box;
}

const shown = (box, input, options = {}) => box.cli(['digest'], { input, ...options }).stdout.trim();

test.each([
  ['.env', `MAIL_PASS=${WORD}`, WORD],
  ['.env.local', `export SIGNING_SECRET="two ${WORD}" # mine`, `two ${WORD}`],
  ['services/api/.env', `DATABASE_URL=postgres://ann:${WORD}@db/shop`, WORD],
  ['web/.dev.vars', `RPC_URL=https://node.shop.io/v2/${random(28)}`, random(28)],
  ['config/secrets.yml', `test:\n  api_token: ${WORD}`, WORD],
])('what the ignored %s holds is masked in output', (file, text, secret) => {
  expect(shown(projectWith({ [file]: text }), `refused ${secret} twice`)).toBe('refused [REDACTED] twice');
});

test('a file in a folder that is ignored whole counts, also from another folder', () => {
  const box = sandbox({ '.gitignore': 'private/\n', 'app/a.js': '' });
  box.write({ 'private/prod.env': `MAIL_PASS=${WORD}` });
  expect(shown(box, `refused ${WORD}`, { cwd: 'app' })).toBe('refused [REDACTED]');
});

test('a project without git has its .env masked', () => {
  expect(shown(sandbox({ '.env': `MAIL_PASS=${WORD}` }, { git: false }), WORD)).toBe('[REDACTED]');
});

test('ordinary settings, and passwords that only repeat a name, stay readable', () => {
  const settings = 'APP_URL=http://shop.lan:3000\nAUTH_DRIVER=session\nDB_USER=bookshop\nDB_PASS=bookshop\nPW=project';
  const box = projectWith({ '.env': settings }, { '.env.example': 'API_KEY=put-it-here' });
  const text = 'http://shop.lan:3000 session bookshop project put-it-here';
  expect(shown(box, text)).toBe(text);
});

test('a .env that is a pipe is not opened', () => {
  const box = sandbox();
  box.exec('mkfifo', ['.env']);
  expect(shown(box, 'fine', { timeout: 20_000 })).toBe('fine');
});

test('a check that prints a secret from a file leaves it in nothing that realcheck shows or stores', () => {
  const box = projectWith(
    { 'api/.env': `MAIL_PASS=${WORD}\n` },
    { 'check.sh': '. api/.env; echo "got $MAIL_PASS"; exit 1' },
  );
  const flags = ['--goal', 'Fix', '--verification-command', 'sh check.sh', '--session', 'A'];
  box.cli(['init', '--host', 'claude']);
  expect(box.cli(['setup-autonomous', ...flags]).stdout).not.toContain(WORD);
  expect(box.exec('grep', ['-RF', 'got [REDACTED]', '.realcheck/']).status).toBe(0);
  expect(box.exec('grep', ['-RlF', WORD, '.realcheck/']).stdout).toBe('');
});

test('ship refuses a key that was copied from the ignored .env into code', () => {
  const box = projectWith({ '.env': `SEARCH_KEY=${random(24)}\n` });
  box.write({ 'search.js': `exports.open = () => connect('${random(24)}');\n` });
  const { errors } = box.cli(['ship', '-m', 'Search', '--dry-run', '--json', '.']).json;
  expect(errors).toEqual([expect.stringMatching(/^search\.js:1: holds a secret/)]);
});

test('ship takes a value of the ignored .env that is committed already', () => {
  const setting = `SEARCH_KEY=${random(24)}\n`;
  const box = projectWith({ '.env': setting }, { '.env.example': setting });
  box.write({ 'search.js': `exports.open = () => connect('${random(24)}');\n` });
  expect(box.cli(['ship', '-m', 'Search', '--dry-run', '--json', '.']).json.errors.join()).not.toContain('secret');
});
