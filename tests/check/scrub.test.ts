import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { serviceRefusal } from '../../src/check/environment/pinned.ts';
import { scrubEnv } from '../../src/check/environment/scrub.ts';
import { checkSpec } from '../../src/check/spec.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { sandbox } from '../support/sandbox.ts';

const token = ['ghp', 'aB3dE5fG7h'.repeat(4).slice(0, 36)].join('_');
const secret = ['tulip', 'harbour', '9912'].join('-');
const box = sandbox({
  '.gitignore': '.env.local\n*.log\nnode_modules\n',
  'src/pay.js': 'process.env.PAYMENTS_API_KEY;\n',
  'settings.py': 'class Settings:\n    maps_token: str\n',
  '.env.local': 'MAILER_SECRET=dev\n',
  'debug.log': 'LOGGED_TOKEN=x\n',
  'node_modules/tool/index.js': 'process.env.VENDORED_TOKEN;\n',
});
box.write({ 'new.test.js': 'process.env.UNTRACKED_TOKEN;\n' });

function pin(env, { passEnv = [], command = 'npm test', cwd = box.dir } = {}) {
  return checkSpec(configSchema.parse({ verification: { passEnv } }), command, cwd, env);
}
const scrub = (env, options) => scrubEnv(env, pin(env, options));

test.each(
  `NODE_TEST_CONTEXT npm_lifecycle_event npm_config_call BASH_ENV SHELLOPTS BASH_FUNC_npm%% ZX_POSTFIX GIT_DIR
   GIT_INDEX_FILE GIT_CONFIG_COUNT ENV CLAUDECODE CLAUDE_PROJECT_DIR ANTHROPIC_MODEL CODEX_THREAD_ID GEMINI_CLI
   REALCHECK_ROOT`.split(/\s+/),
)('%s is dropped, unless it is passed', (name) => {
  expect(scrub({ [name]: '/x' })).toEqual(scrub({}));
  expect(scrub({ [name]: '/x' }, { passEnv: [name] }).env[name]).toBe('/x');
});

test.each(
  `NODE_OPTIONS NODE_PATH npm_config_script_shell NPM_CONFIG_IGNORE_SCRIPTS LD_PRELOAD PYTHONPATH PYTEST_ADDOPTS RUBYOPT
   GOFLAGS MAKEFLAGS JAVA_TOOL_OPTIONS RUSTFLAGS CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER`.split(/\s+/),
)('%s is as it was pinned', (name) => {
  expect(scrubEnv({ [name]: '/later' }, pin({ [name]: '/pinned' })).env[name]).toBe('/pinned');
  expect(scrubEnv({}, pin({ [name]: '/pinned' })).env[name]).toBe('/pinned');
  expect(scrubEnv({ [name]: '/later' }, pin({})).env[name]).toBeUndefined();
});

describe('a secret', () => {
  test.each([
    ['REDIS_URL', `redis://:${secret}@cache:6379/2`],
    ['WAREHOUSE', `mysql://etl:${secret}@db/test`],
    ['REPORTS_DSN', `host=db password=${secret} dbname=test`],
    ['ConnectionStrings__Default', `Server=db;Password=${secret}`],
    ['PGPASSWORD', secret],
    ['SPRING_DATASOURCE_PASSWORD', secret],
    ['TEST_DB_PASSWORD', secret],
    ['AWS_SECRET_ACCESS_KEY', secret],
    ['AZURE_CLIENT_SECRET', secret],
  ])('that selects a service stays: %s', (name, value) => expect(scrub({ [name]: value }).env[name]).toBe(value));

  test("stays beside its service's address", () => {
    const { withheld } = scrub({ MEILI_API_URL: 'http://localhost:7700', MEILI_MASTER_KEY: secret, OTHER_KEY: secret });
    expect(withheld).toEqual(['OTHER_KEY']);
  });

  test.each(['PAYMENTS_API_KEY', 'MAPS_TOKEN', 'MAILER_SECRET', 'UNTRACKED_TOKEN'])(
    'that the project names stays, also for a check in a subfolder: %s',
    (name) => expect(scrub({ [name]: secret }, { cwd: box.path('src') }).env[name]).toBe(secret),
  );

  test('that the command names stays', () => {
    expect(scrub({ DEPLOY_TOKEN: secret }, { command: 'smoke "$DEPLOY_TOKEN"' }).withheld).toEqual([]);
  });

  test('is looked for in a project without git too', () => {
    const { dir } = sandbox({ 'a.rb': 'ENV["SHOP_TOKEN"]\n' }, { git: false });
    expect(scrub({ SHOP_TOKEN: secret, OTHER_TOKEN: secret }, { cwd: dir }).withheld).toEqual(['OTHER_TOKEN']);
  });

  test.each([
    ['DEPLOY_TOKEN', secret],
    ['INNOCENT', token],
    ['API_KEY', secret],
    ['LOGGED_TOKEN', secret],
    ['VENDORED_TOKEN', secret],
    ['ANTHROPIC_API_KEY', secret],
    ['GOOGLE_API_KEY', secret],
  ])('that nothing needs is withheld and named, unless it is passed: %s', (name, value) => {
    const { env, withheld } = scrub({ [name]: value });
    expect(env[name]).toBeUndefined();
    expect(withheld).toEqual([name]);
    expect(scrub({ [name]: value }, { passEnv: [name] }).env[name]).toBe(value);
  });

  test('is never pinned', () => {
    const names = fc.constantFrom('NODE_OPTIONS', 'npm_config_registry', 'DATABASE_URL', 'PGHOST', 'GOFLAGS', 'OTHER');
    const values = fc.constantFrom(token, `--flag=${token}`, `https://me:${secret}@example.com/`);
    fc.assert(
      fc.property(fc.dictionary(names, values), (env) => {
        expect(JSON.stringify(pin(env))).not.toMatch(new RegExp(`${token}|${secret}`));
      }),
    );
  });
});

describe('a pinned service', () => {
  const url = (password, name) => `postgres://app:${password}@db/${name}`;
  const armed = { DATABASE_URL: url(secret, 'test'), PGDATABASE: 'test', RAILS_ENV: 'test', PGPASSWORD: secret };

  test.each(Object.keys(armed))('is missed: %s', (name) => {
    expect(serviceRefusal(pin(armed), { ...armed, [name]: undefined })).toContain(`${name} is not set`);
  });

  test('may not become another', () => {
    expect(serviceRefusal(pin(armed), { ...armed, DATABASE_URL: url(secret, 'dev') })).toContain('another value');
  });

  test('may get a new password', () => {
    const rotated = { ...armed, DATABASE_URL: url(`${secret}-2`, 'test'), PGPASSWORD: `${secret}-2` };
    expect(serviceRefusal(pin(armed), rotated)).toBeNull();
  });

  test('is not missed when the command sets it', () => {
    expect(serviceRefusal(pin({ RAILS_ENV: 'development' }, { command: 'RAILS_ENV=test rake' }), {})).toBeNull();
  });

  test("is never a terminal's or a sandbox's plumbing", () => {
    const plumbing = {
      ALL_PROXY: 'socks5h://localhost:1080',
      CLOUDSDK_PROXY_PORT: '3128',
      PIP_INDEX_URL: 'https://example.com/simple',
      DBUS_SESSION_BUS_ADDRESS: 'unix:path=/run/bus',
      AWS_PAGER: 'less',
      HOMEPAGE: 'https://example.com',
    };
    expect(pin(plumbing).services).toEqual({});
  });
});

describe('a service setting that Gemini CLI copied from .env', () => {
  const { dir } = sandbox({ '.env': '\ufeffDB_NAME="shop_dev"\r\nGREETING=hello\r\n' }, { git: false });
  const underGemini = { GEMINI_SESSION_ID: 's1', DB_NAME: 'shop_dev', GREETING: 'hello' };

  test('does not reach the check', () => {
    const { env } = scrub(underGemini, { cwd: dir });
    expect(env.DB_NAME).toBeUndefined();
    expect(env.GREETING).toBe('hello');
  });

  test('does if the shell that armed had it too', () => {
    expect(scrubEnv(underGemini, pin({ DB_NAME: 'shop_dev' }, { cwd: dir })).env.DB_NAME).toBe('shop_dev');
  });

  test("is not the user's own, other value", () => {
    expect(scrub({ ...underGemini, DB_NAME: 'shop_test' }, { cwd: dir }).env.DB_NAME).toBe('shop_test');
  });
});

test('toolchains and ordinary settings are kept, and the recorded PATH comes first', () => {
  const kept = { HOME: '/h', TZ: 'UTC', CARGO_HOME: '/c', NODE_ENV: 'test', ENV: 'dev', MY_NODE_OPTIONS: 'x' };
  const { env } = scrubEnv({ ...kept, PATH: '/hook', CI: 'false' }, pin({ PATH: '/armed', VIRTUAL_ENV: '/v' }));
  expect(env).toMatchObject({
    ...kept,
    VIRTUAL_ENV: '/v',
    CI: 'true',
    PATH: expect.stringMatching(/^\/armed:.*\/hook:/),
  });
});

test('CI can be passed as it is', () => expect(scrub({ CI: '' }, { passEnv: ['CI'] }).env.CI).toBe(''));

test.each([
  ['GEMINI_DB_URL', 'mysql://localhost/horoscopes_test'],
  ['REGISTRY_DATABASE', 'scratch'],
  ['LEDGER_ENV', 'testing'],
  ['APP_SETTINGS', 'config.TestingConfig'],
])('%s reaches the check, and may not go missing', (name, value) => {
  expect(scrub({ [name]: value }).env[name]).toBe(value);
  expect(serviceRefusal(pin({ [name]: value }), {})).toContain(`${name} is not set`);
});

test.each(['AWS_SESSION_EXPIRATION', 'OTEL_EXPORTER_OTLP_ENDPOINT', 'CONDA_DEFAULT_ENV'])(
  '%s may differ between two terminals',
  (name) => {
    expect(serviceRefusal(pin({ [name]: 'test' }), {})).toBeNull();
  },
);

test.each([
  ['GRADLE_OPTS', `-Xmx1g -Dmail.password=${secret}`],
  ['MAVEN_ARGS', `-Durl=postgres://app:${secret}@localhost/scratch`],
])('%s with a password in it reaches the check, and is not stored', (name, value) => {
  expect(scrub({ [name]: value }).env[name]).toBe(value);
  expect(JSON.stringify(pin({ [name]: value }))).not.toContain(secret);
});
