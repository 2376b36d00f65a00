import { expect, test } from 'vitest';
import { isSecretVariable } from '../../src/secrets/variables.ts';
import { PRIVATE_KEY, TOKENS } from './samples.ts';

const names = (list) => list.trim().split(/\s+/);

test.each(
  names(`GITHUB_TOKEN OPENAI_API_KEY AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID PGPASSWORD MYSQL_PWD DB_PASS STRIPE_KEY
    SECRET_KEY_BASE GOOGLE_APPLICATION_CREDENTIALS SENTRY_DSN GH_PAT npm_config__authToken clientSecret SSHPASS
    SLACK_WEBHOOK_URL BASIC_AUTH TF_VAR_db_password TOKEN_2`),
)('%s is a secret by its name', (name) => {
  expect(isSecretVariable(name, 'some value')).toBe(true);
});

test.each(
  names(`PATH PWD OLDPWD HOME LANG VIRTUAL_ENV CARGO_HOME GOPATH GIT_AUTHOR_NAME SSH_AUTH_SOCK XAUTHORITY KEYBOARD
    TOKENIZERS_PARALLELISM MAX_TOKENS TOKEN_FILE PASSWORD_MIN_LENGTH STRIPE_PUBLIC_KEY CACHE_KEY BYPASS MONKEY
    PYTHON_KEYRING_BACKEND AUTH_URL TOKEN_URL`),
)('%s is not', (name) => {
  expect(isSecretVariable(name, 'some value')).toBe(false);
});

test.each([TOKENS.github, `--with ${TOKENS.stripe}`, PRIVATE_KEY, 'amqp://app:opensesame@queue'])(
  'a value can give a secret away (%#)',
  (value) => {
    expect(isSecretVariable('SETTING', value)).toBe(true);
  },
);

test.each(['', '0', 'true', 'off', undefined])('a switch set to %j holds no secret', (value) => {
  expect(isSecretVariable('SKIP_AUTH', value)).toBe(false);
});

test('a URL without a password is no secret', () => {
  expect(isSecretVariable('DATABASE_URL', 'postgres://app@localhost:5432/shop')).toBe(false);
});
