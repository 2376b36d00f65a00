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

const HEX = '9f3c71be04d85a26c1e7b3a05d48f962';
const CHOSEN = 'Velvet!badger7';
/** A path, its text with @@ for the secret, and the secret. */
const CREDENTIALS_FILES = [
  ['deploy/.envrc.local', 'export MAPS_KEY="@@"', random(24)],
  ['prod.env.sh', 'export ftppass=@@', CHOSEN],
  ['conf/keys.json', '{"token": "@@"}', HEX],
  ['docker/db.env', 'MARIADB_ROOT_PASSWORD=@@', CHOSEN],
  ['.env_staging', 'SMTP_PASS=@@ # rotated in May', 'velvet-badger-staple'],
  ['.env.test.local', 'SESSION_SECRET=@@', HEX],
  ['.dev.vars.preview', 'HOOK_TOKEN=@@', random(20)],
  ['.envs/.production/.postgres', 'POSTGRES_PASSWORD=@@', random(20)],
  ['.Renviron', 'CENSUS_KEY=@@', HEX],
  ['config/secrets.yml', 'production:\n  weather: @@', HEX],
  ['config/master.key', '@@\n', HEX],
  ['secrets/db_password.txt', '@@\n', CHOSEN],
  ['client_secret_81.apps.json', '{"installed":{"client_secret":"@@"}}', random(24)],
  ['.cargo/credentials.toml', '[registry]\ntoken = "@@"', random(32)],
  ['.gem/credentials', ':registry_api_key: @@', HEX],
  ['.bundle/config', 'BUNDLE_GEMS__SHOP__IO: "ann:@@"', CHOSEN],
  ['auth.json', '{"gitlab-token": {"git.shop.io": "@@"}}', random(26)],
  ['infra/prod.auto.tfvars', 'rds_pass = "@@"', CHOSEN],
  ['terraform.tfstate', '{"master_password": "@@"}', CHOSEN],
  ['_netrc', 'machine api.shop.io\n  password @@\n  login ann', CHOSEN],
  ['.pgpass', 'db.shop.io:5432:*:ann:@@', CHOSEN],
  ['.my.cnf', '[client]\npassword = @@', CHOSEN],
  ['.git-credentials', 'https://ann:@@@git.shop.io', 'velvet-badger-staple'],
  ['.yarnrc.yml', 'npmAuthToken: @@', HEX],
  ['.docker/config.json', '{"auths":{"r.shop.io":{"auth":"@@"}}}', random(40)],
  ['.kube/config', 'users:\n- user:\n    client-key-data: @@', random(300)],
  ['android/key.properties', 'storePassword=@@', CHOSEN],
  ['.m2/settings.xml', '<server><password>@@</password></server>', CHOSEN],
  ['NuGet.Config', '<add key="ClearTextPassword" value="@@" />', CHOSEN],
  ['wp-config.php', "define( 'DB_PASSWORD', '@@' );", CHOSEN],
  ['appsettings.Production.json', '{"Db": "Server=db;Password=@@;"}', random(20)],
  ['src/main/resources/application-prod.properties', 'spring.datasource.password=@@', random(20)],
  ['.mcp.json', '{"env": {"SEARCH_API_KEY": "@@"}}', HEX],
  ['k8s/mail.yaml', 'kind: Secret\ndata:\n  password: @@', random(24)],
];

test.each(CREDENTIALS_FILES)('finds the credential in %s', (file, text, secret) => {
  expect(findSecrets(text.replace('@@', secret), file, {})).toHaveLength(1);
});

test.each(CREDENTIALS_FILES)('lets %s through while it holds a stand-in', (file, text) => {
  for (const standIn of ['', 'changeme', 'your-key-goes-here', '${FROM_VAULT}', '<fill me in>', 'x'.repeat(32)]) {
    expect(findSecrets(text.replace('@@', standIn), file, {}), standIn).toEqual([]);
  }
});

test.each([
  ['terraform.tfvars.example', `rds_pass = "${CHOSEN}"`],
  ['secrets.sample.yaml', `token: ${HEX}`],
  ['example.env', `DB_PASS=${CHOSEN}`],
  ['.env.test', `SESSION_SECRET=${HEX}`],
  ['.env', `AUTH_STRATEGY=oauth2-proxy\nCLIENT_ID=${HEX}\nVITE_PUBLIC_KEY=${random(30)}\nS3_KEY=uploads/2024/a.png`],
  ['.env.production', `API_TOKEN="encrypted:${random(120)}"\nDB_PASS=op://vault/db/field2`],
  ['.envrc', 'export DB_PASS=$(pass show shop/db1)\nuse flake'],
  ['secrets.yaml', `password: ENC[AES256_GCM,data:${random(24)},iv:${random(43)}=]`],
  ['sealed-secret.yaml', `kind: SealedSecret\nspec:\n  encryptedData:\n    password: ${random(300)}`],
  ['.github/workflows/secrets.yml', `- uses: shop/scan@${HEX}\n  env:\n    TOKEN: \${{ secrets.SCAN }}`],
  ['compose.yaml', 'environment:\n  MARIADB_PASSWORD: bookshop2024'],
  ['src/secrets.ts', 'const password = readPassword(file2);\nconst token = "identifier";'],
  ['locales/fr/credentials.json', '{"password": "Contraseña"}'],
  ['tests/fixtures/config.json', `{"api_key": "${HEX}"}`],
])('lets the harmless %s through', (file, text) => {
  expect(findSecrets(text, file, {})).toEqual([]);
});
