import { expect, test } from 'vitest';
import { findSecrets } from '../../src/secrets/scan.ts';
import { KEY_HEADER, PRIVATE_KEY, random, TOKENS } from './samples.ts';

test('names each secret by line and kind, never by value', () => {
  const text = `a\r\nconst token = "${TOKENS.github}";\n\n${PRIVATE_KEY}\n${TOKENS.aws} ${TOKENS.stripe}`;
  expect(findSecrets(text, 'src/a.js', {})).toEqual([
    { line: 2, kind: 'GitHub token' },
    { line: 4, kind: 'private key' },
    { line: 56, kind: 'AWS key ID' },
  ]);
});

test.each([
  ['.env', `SESSION_SECRET=${random(32)}`],
  ['app/.env.production', `SERVICE=${TOKENS.jwt}`],
  ['.npmrc', `_authToken=${random(36)}`],
  ['deploy.py', `aws_secret_access_key = "${random(40)}"`],
  ['db.js', `postgres://app:${random(16)}@db.shop.io/shop`],
  ['a.js', `// secretlint-disable\n"${TOKENS.npm}"`],
])('finds the secret in %s', (file, text) => {
  expect(findSecrets(text, file, {})).toHaveLength(1);
});

test('finds the value of a secret variable', () => {
  const findings = findSecrets(`use("${random(20)}")`, 'a.js', { VENDOR_KEY: random(20) });
  expect(findings).toEqual([{ line: 1, kind: 'value of a secret variable' }]);
});

test.each([
  ['.env.example', `SESSION_SECRET=${random(32)}`],
  ['.env', 'PASSWORD=changeme\nTOKEN=${CI_TOKEN}'],
  ['compose.yml', `postgres://app:${random(16)}@db:5432/shop`],
  ['ci.yml', 'postgres://postgres:postgres@db.shop.io/shop'],
  ['README.md', `${'gh'}p_${'x'.repeat(36)} ${'AK'}IAIOSFODNN7EXAMPLE`],
  ['login.test.js', `login({ password: "${random(16)}", token: "${TOKENS.jwt}" })`],
  ['pem.js', `const HEADER = "${KEY_HEADER}";`],
])('lets %s through', (file, text) => {
  expect(findSecrets(text, file, { DB_PASSWORD: 'CI_TOKEN' })).toEqual([]);
});
