import { expect, test } from 'vitest';
import { scrubEnv } from '../../src/check/scrub.ts';

const scrub = (source, passEnv = [], toolchain = {}) => scrubEnv(source, { passEnv, toolchain });
const token = ['ghp', 'aB3dE5fG7h'.repeat(4).slice(0, 36)].join('_');

test.each(
  `NODE_OPTIONS NODE_PATH NODE_TEST_CONTEXT npm_config_script_shell NPM_CONFIG_IGNORE_SCRIPTS BASH_ENV SHELLOPTS
   BASH_FUNC_npm%% ZX_POSTFIX GIT_DIR GIT_INDEX_FILE GIT_CONFIG_COUNT LD_PRELOAD PYTHONOPTIMIZE PYTEST_ADDOPTS RUBYOPT
   GOFLAGS MAKEFLAGS JAVA_TOOL_OPTIONS CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER ENV CLAUDECODE CLAUDE_PROJECT_DIR
   PYTHONPATH ANTHROPIC_MODEL CODEX_THREAD_ID GEMINI_CLI REALCHECK_ROOT`.split(/\s+/),
)('%s is dropped, unless it is passed', (name) => {
  expect(scrub({ [name]: '/x' })).toEqual(scrub({}));
  expect(scrub({ [name]: '/x' }, [name]).env[name]).toBe('/x');
});

test('secrets are dropped by name and by shape, and named', () => {
  const { env, droppedSecrets } = scrub({ INNOCENT: token, DB_PASSWORD: 'made-up-value', API_KEY: 'passed-on-value' }, [
    'API_KEY',
  ]);
  expect(droppedSecrets).toEqual(['DB_PASSWORD', 'INNOCENT']);
  expect(Object.keys(env).sort()).toEqual(['API_KEY', 'CI', 'PATH', 'PYTHONDONTWRITEBYTECODE']);
});

test('toolchains and ordinary settings are kept, and the recorded PATH comes first', () => {
  const kept = {
    HOME: '/h',
    LANG: 'C',
    NVM_DIR: '/n',
    CARGO_HOME: '/c',
    NODE_ENV: 'test',
    ENV: 'dev',
    MY_NODE_OPTIONS: 'x',
  };
  const { env } = scrub({ ...kept, PATH: '/hook', CI: 'false' }, [], { PATH: '/armed', VIRTUAL_ENV: '/v' });
  expect(env).toMatchObject({
    ...kept,
    VIRTUAL_ENV: '/v',
    CI: 'true',
    PATH: expect.stringMatching(/^\/armed:\/hook:/),
  });
});

test('CI can be passed as it is', () => expect(scrub({ CI: '' }, ['CI']).env.CI).toBe(''));
