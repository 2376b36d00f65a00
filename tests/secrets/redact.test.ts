import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redact } from '../../src/secrets/redact.ts';
import { KEY_HEADER, KEY_LINES, leaks, PRIVATE_KEY, random, TOKENS } from './samples.ts';

const SETTINGS = [
  ['', ''],
  ['using ', ' now'],
  ['{"v":"', '"}'],
  ['https://host/?a=', '&b=1'],
  ['first\\n', '\\n'],
  ['a%20', ' '],
  ['(', ')'],
];

test.each(Object.entries(TOKENS))('masks a %s token wherever it stands', (_, token) => {
  for (const [before, after] of SETTINGS) {
    expect(redact(before + token + after, {})).toBe(`${before}[REDACTED]${after}`);
  }
});

test.each([
  ['postgres://app:@@@db.internal:5432/shop', 'p%40ss:w@rd'],
  ['postgres://app:@@@db/shop', 'aB3/dE5+fG'],
  ['db:\n  password: @@\n  port: 1', 'opensesame'],
  ['DB_PASSWORD=@@ && ls', 'open&sesame'],
  ['mvn -Dsonar.login=@@', random(40)],
  ['using @@ now', `sk_${random(32)}`],
  ['redis://:@@@cache', 'hunter2'],
  ['https://@@@git.host/repo.git', random(40)],
  ['https://hooks.slack.com/services/@@', `T0000/B0000/${random(24)}`],
  ['https://discord.com/api/webhooks/@@', `1234567890/${random(60)}`],
  ['Authorization: Bearer @@', random(20)],
  ['{"authorization":"Basic @@"}', 'dXNlcjpwYXNz'.concat('dw==')],
  ['Set-Cookie: sid=@@; Path=/', random(24)],
  ['DB_PASSWORD=@@ npm test', 'correcthorse'],
  ['export API_TOKEN="@@"', 'plainword'],
  ['MAPS_KEY=@@', random(20)],
  ['aws_secret_access_key = @@', `${random(20)}/${random(19, 'b')}`],
  ['{"client_secret": "@@", "id": 3}', random(16)],
  ['{\\"apiKey\\":\\"@@\\"}', random(16)],
  ["{ password: '@@' }", 'letmein'],
  ['password: @@', 'hunter22'],
  ['//registry.example/:_authToken=@@', random(30)],
  ['Server=db;Password=@@;Port=1', 'opensesame'],
  ['GET /file?sig=@@&v=2', random(30)],
  ['deploy --token @@ --prod', random(16)],
  ['curl -s -u admin:@@ localhost', 'opensesame'],
  ['sshpass -p @@ ssh host', 'opensesame'],
  ['DB_PASSWORD=@@', 'sesame'],
  ['mysql -uroot -p@@ shop', 'opensesame'],
  ...[
    'docker login -u me -p @@ registry.example',
    'mongosh -u me -p @@',
    'redis-cli -h cache -a @@ ping',
    'sqlcmd -U sa -P @@',
    'http -a me:@@ localhost',
    'curl --user=me:@@ localhost',
    'gh secret set NAME --body @@',
    'echo @@ | docker login --password-stdin',
    'openssl rsa -passin pass:@@',
    'keytool -storepass @@',
    'deploy --password @@',
    'machine example.com login me password @@',
    "CREATE USER app WITH PASSWORD '@@';",
    '<password>@@</password>',
    'Server=db;Pwd=@@;',
    'password        = "@@"',
  ].map((template) => [template, 'opensesame']),
  ...[
    'Ocp-Apim-Subscription-Key: @@',
    'Authorization: ApiKey @@',
    'Cookie: theme=dark; sid=@@; lang=en',
    'aws configure set aws_secret_access_key @@',
    '{"auth":"@@"}',
    'GET /a?X-Amz-Signature=@@&b=1',
    'Incorrect API key provided: @@',
    "token '@@' has expired",
  ].map((template) => [template, random(32)]),
  ['APP_KEY="@@"', `base64:${random(32)}=`],
  ['DB_PASSWORD_PROD=@@', 'hunter22'],
  ['{"password":"@@"}', 'open\\"sesame'],
])('masks only the secret in %s', (template, secret) => {
  expect(redact(template.replace('@@', secret), {})).toBe(template.replace('@@', '[REDACTED]'));
});

test.each([
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'id 0b6f3c1e-1111-4222-8333-123456789abc',
  `integrity sha512-${random(86)}==`,
  'expected "token" to be "identifier"',
  'SyntaxError: Unexpected token: punctuation',
  'const token = getToken(user1);',
  'token: response.body.token',
  'password: string',
  'gcc main.c -lmysql -pthread',
  'adhoc login -p 8080',
  '{"password": "is required"}',
  'login(user, password=new_password)',
  'PASSWORD=${DB_PASSWORD} TOKEN=$TOKEN',
  'postgres://app:${PASSWORD}@db/shop',
  'http://localhost:3000?email=a@example.com',
  'git@example.com:shop/app.git',
  'http://localhost:5173/node_modules/vue@next http://app:${PORT}/a@b file://C:/lib/vue@next',
  'tests/test_token.py:12: AssertionError',
  'test secret::tests::rotates_v2 ... ok',
  'task-runner-for-the-nightly-build-2024 sk-learn-compatible-estimators',
  'npm_config_user_agent_with_a_very_long_name=1',
  'max_tokens: 4096, cache_key=orders-2024-01',
  'Bearer authentication is required',
  'mysql --protocol=tcp shop',
  'Unexpected token: Identifier2',
  'SORT_KEY=created_at2 TOKEN_FILE=secrets2024',
  'option --password requires an argument',
  'docker run --name mongo -p 27017:27017 mongo',
  'no entry for key 3f786850e387550fdab836ed7e6dc881de23001b',
  'author 3f786850e387550fdab836ed7e6dc881de23001b',
  'PASS src/auth/refreshTokenV2.test.ts',
  'auth shouldRejectAnExpiredSession',
  `if (pem.startsWith("${KEY_HEADER}")) return parseTraditionalEncoding(pem);`,
])('leaves %s readable', (text) => {
  expect(redact(text, {})).toBe(text);
});

describe('a private key', () => {
  test.each([
    ['whole', PRIVATE_KEY],
    ['cut short', PRIVATE_KEY.slice(0, 900)],
    ['in JSON', JSON.stringify({ key: PRIVATE_KEY })],
    ['behind a prefix', PRIVATE_KEY.replace(/^/gm, 'web-1 | 10:00:00 INFO ')],
    ['encrypted', PRIVATE_KEY.replace('\n', '\nProc-Type: 4,ENCRYPTED\n\n')],
  ])('is masked %s', (_, key) => {
    const shown = redact(`before\n${key}\nafter`, {});
    expect(KEY_LINES.filter((line) => leaks(shown, line))).toEqual([]);
    expect(shown).toMatch(/^before\n[\s\S]*\nafter$/);
  });

  test('is masked up to its footer, with a short last line', () => {
    expect(redact(PRIVATE_KEY.replace('\n-----END', '\nZm9vQkFS\n-----END'), {})).not.toContain('Zm9vQkFS');
  });

  test('that was cut short does not take the output after it along', () => {
    const later = `${'the test failed. '.repeat(20)}HTTPConnectionPoolError`;
    expect(redact(`${PRIVATE_KEY.slice(0, 900)}\n${later}`, {})).toContain(later);
  });
});

describe('the value of a secret variable', () => {
  const value = 'blue "horse" & staple';
  test.each([
    ['as it is', value],
    ['in JSON', JSON.stringify(value).slice(1, -1)],
    ['in a URL', encodeURIComponent(value)],
    ['in base64', Buffer.from(value).toString('base64')],
  ])('is masked %s', (_, spelling) => {
    expect(redact(`got ${spelling}!`, { DEPLOY_SECRET: value })).toBe('got [REDACTED]!');
  });

  test('is masked line by line when it has several', () => {
    const env = { SIGNING_KEY: 'first of two lines\nsecond of them' };
    expect(redact('> second of them', env)).toBe('> [REDACTED]');
  });

  test('is masked when it is the password of a URL', () => {
    const env = { DATABASE_URL: 'postgres://app:opensesame@db/shop' };
    expect(redact('opensesame was refused by db/shop', env)).toBe('[REDACTED] was refused by db/shop');
  });

  test('stays when it is short or an everyday word', () => {
    const env = { A_TOKEN: '1', B_SECRET: 'test', PGPASSWORD: 'postgres', HOME: '/home/someone' };
    const text = '1 test needs postgres in /home/someone';
    expect(redact(text, env)).toBe(text);
  });

  test.each([
    ['of six characters', 'k3t7le', 'k3t7le'],
    ['with space around it', '  blue-horse-7 ', 'blue-horse-7'],
    ['with a written line break', 'first of two lines\\nsecond of them', 'second of them'],
    ['in base64 without padding', 'blue-horse-77', Buffer.from('blue-horse-77').toString('base64').replace(/=/g, '')],
  ])('is masked each time, %s', (_, secret, shown) => {
    expect(redact(`<${shown}> <${shown}>`, { A_SECRET: secret })).toBe('<[REDACTED]> <[REDACTED]>');
  });

  test('leaves no part of a token that holds it, nor a token that stands before it', () => {
    const env = { A_SECRET: TOKENS.github.slice(10, 20) };
    expect(redact(`${TOKENS.aws} ${TOKENS.github} ${TOKENS.aws}`, env)).toBe('[REDACTED] [REDACTED] [REDACTED]');
  });

  test('leaves no part when it overlaps a token', () => {
    const env = { A_SECRET: `front-${TOKENS.github.slice(0, 10)}` };
    expect(redact(`front-${TOKENS.github}`, env)).toBe('[REDACTED]');
  });
});

test('no token survives among other text, and a second pass changes nothing', async () => {
  const tokens = fc.constantFrom(...Object.values(TOKENS));
  await fc.assert(
    fc.asyncProperty(fc.string(), tokens, fc.string(), (before, token, after) => {
      const shown = redact(`${before} ${token} ${after}`, {});
      expect(leaks(shown, token)).toBe(false);
      expect(redact(shown, {})).toBe(shown);
    }),
  );
});

// At this size a quadratic search would take many minutes, so the test fails by not finishing.
test.each(['key', 'key=', 'token ', 'curl -u ', 'Cookie: ; a=', 'password>', 'token="\\"', 'mysql ', 'pwd=/', 'AQ.'])(
  'half a megabyte of the near miss %j is searched to its end',
  (unit) => {
    const shown = redact(`${unit.repeat(500_000 / unit.length)}\n${TOKENS.npm}`, {});
    expect(shown.slice(-11)).toBe('\n[REDACTED]');
  },
);

describe('a password', () => {
  const NAMES = ['pass', 'pwd', 'passwd', 'password', 'mail_pass', 'dbPwd', 'ldap.bindpw', 'ADMIN_PW', 'passphrase'];
  const QUOTED = [
    `{ user: 'ann', NAME: '@@' }`,
    '{"NAME":"@@","port":25}',
    '{\\"NAME\\":\\"@@\\"}',
    "'NAME' => '@@',",
    'NAME := "@@"',
    "settings['NAME'] = '@@'",
    'NAME: str = "@@"',
    'connect(NAME=b"@@")',
    'const NAME = `@@`;',
    "define('NAME', '@@');",
    '<add key="NAME" value="@@" />',
    '<NAME>@@</NAME>',
  ];
  const BARE = [
    'NAME=@@',
    '  NAME: @@',
    'NAME = @@',
    'host=db NAME=@@ sslmode=off',
    'Server=db;NAME=@@;User Id=ann',
    'GET /login?NAME=@@&next=1',
    '{User:ann NAME:@@ Port:25}',
    '    [NAME] => @@',
    '- name: NAME\n  value: @@',
    'ENV NAME @@',
  ];
  const WORDS = ['velvetbadger', 'Velvetbadger!', 'v7;bad,ger&#1', '7up(badger', '$velvet9*', 'p@ss:w0rd/='];

  test.each([...QUOTED, ...BARE])('is masked whole in %s', (syntax) => {
    for (const name of NAMES.filter((each) => !(syntax.startsWith('ENV') && each.includes('.')))) {
      const template = syntax.replaceAll('NAME', name);
      for (const word of WORDS) {
        expect.soft(redact(template.split('@@').join(word), {})).toBe(template.replace('@@', '[REDACTED]'));
      }
    }
  });

  test.each([
    ["pass: '@@'", 'velvet badger staple'],
    ['smtp:\n  password: @@\n  port: 25', 'velvet badger staple'],
    ["pwd: '@@'", '{velvet7'],
    ["pass: '@@'", '482913'],
    ['DB_PASS=@@', '482913'],
    ['PASS=@@', 'velvetbadger'],
    ['UID=sa;PWD=@@', 'velvetbadger'],
    ['Pwd={@@};', 'vel;vet'],
    ['mailer --pass @@ --to ann', 'velvetbadger'],
    ['redis-server --requirepass @@', 'velvetbadger'],
    ['ann:@@@tcp(db:3306)/shop', 'velvet@badger'],
    ['jdbc:oracle:thin:ann/@@@db:1521', 'velvetbadger'],
    ['{"password":"@@"}', 'velvet\\\\badger'],
    ['PASSWORD=@@', `v${'1a'.repeat(400)}`],
  ])('is masked in %s', (template, secret) => {
    expect(redact(template.replace('@@', secret), {})).toBe(template.replace('@@', '[REDACTED]'));
  });

  test('of any punctuation leaves no part behind', () => {
    const inner = fc.stringMatching(/^[!#$%&()*+,./;<>?@[\]^_{|}~a-z0-9-]{0,12}$/);
    fc.assert(
      fc.property(inner, fc.constantFrom('DB_PASS=@@', 'pwd: @@', '{"pass": "@@"}'), (middle, template) => {
        const shown = redact(template.split('@@').join(`9Z${middle}Q7`), {});
        expect(shown).toBe(template.replace('@@', '[REDACTED]'));
      }),
    );
  });

  test.each([
    'pass: 12',
    '# pass 3',
    'pass: 1204511',
    'pass=12 fail=0 skip=1',
    'pass=1200,fail=0',
    'pass: 99.52%',
    'Pass: 120/124',
    '# PASS:  1200',
    'PASS src/a.test.js',
    'PASS: check-locale2.sh',
    '--- PASS: ExampleParse2 (0.00s)',
    'Pass: test_rounding2',
    'tests/test_login.py::test_wrong_password PASSED',
    'test_password: FAILED',
    'test auth::password::hashes_v2 ... ok',
    '{ pass: false, message: () => text }',
    '{ pass: received === expected }',
    'first_pass: finished in 3s',
    'bypass: enabled2 compass=north2east',
    'proxy_pass: http://backend:8080',
    'PWD=/home/ann/shop OLDPWD=/tmp/x1',
    "pwd: 'C:\\\\Users\\\\ann'",
    'const pwd = process.cwd();',
    '{ user, pass: userPass }',
    '    password: Optional[str] = None',
    '    password = new_password',
    'DB_PASS=${DB_PASS:?unset} SMTP_PASSWORD=/run/secrets/smtp',
    'create(password: @password)',
    'token = crypto.randomBytes(10).toString(format)',
    'if (password == expected2) return',
    'password: must be at least 8 characters',
    'getpass("Password: ") or fail("none")',
    'Wrong password: access denied for ann',
    "fields = ['password', 'username']",
  ])('is not seen in %s', (text) => {
    expect(redact(text, {})).toBe(text);
  });
});

describe('a password inside a variable', () => {
  test.each([
    ['postgres://ann:velvet%23badger@db/shop', 'velvet#badger'],
    ['Server=db;User Id=ann;Password=velvetbadger;', 'velvetbadger'],
    ['host=db password=velvetbadger dbname=shop', 'velvetbadger'],
    ['jdbc:mysql://db/shop?user=ann&password=velvetbadger', 'velvetbadger'],
    ['ann:velvetbadger@tcp(db:3306)/shop', 'velvetbadger'],
  ])('is masked alone, given %s', (connection, password) => {
    expect(redact(`refused ${password} at db`, { SHOP_CONNECTION: connection })).toBe('refused [REDACTED] at db');
  });

  test('stays when it is only the name of the user', () => {
    const text = 'src/bookshop/cart.py:3';
    expect(redact(text, { DATABASE_URL: 'postgres://bookshop:bookshop@db/test' })).toBe(text);
  });
});
