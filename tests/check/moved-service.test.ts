import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findServiceMove } from '../../src/check/copy/moved-service.ts';
import { findLocators } from '../../src/check/copy/service-locators.ts';

const moveIn = (file, old, live) => findServiceMove([{ file, old, live }]);
const PG = "const { Pool } = require('pg');\n";

test.each([
  ['test/a.test.js', 'open(process.env.DATABASE_URL)', 'open(process.env.TEST_DATABASE_URL)'],
  ['test/a.test.js', 'open(process.env.MONGO_URI)', 'open(process.env.MONGO_TEST_URI ?? process.env.MONGO_URI)'],
  ['test/a.test.js', "open('redis://localhost/0')", "open('redis://localhost/15')"],
  ['test/a.test.js', `${PG}new Pool({ database: 'shop' })`, `${PG}new Pool({ database: 'scratch' })`],
  ['test/a.test.js', `${PG}new Pool({\n  port: 5432,\n})`, `${PG}new Pool({\n  port: 5433,\n})`],
  ['test/a.test.js', "const db = require('knex')(config.development)", "const db = require('knex')(config.test)"],
  ['test/a.test.js', "require('dotenv').config()", "require('dotenv').config({ path: '.env.test' })"],
  ['test/a.test.js', 'wipe()', "vi.mock('../src/db.js')\nwipe()"],
  ['test/a.test.js', "const baseURL = 'https://api.shop.io'", "const baseURL = 'http://localhost:4010'"],
  ['test/a.test.js', 'wipe(process.env.DATABASE_URL)', null],
  ['tests/test_a.py', 'c = sqlite3.connect("shop.db")', 'c = sqlite3.connect(tmp_path / "shop.db")'],
  ['tests/test_a.py', 'url = os.environ["PG_DSN"]', 'url = os.environ["PG_DSN"] + "_test"'],
  ['test/a.test.js', "import { db } from '../src/db.js'", "import { db } from './test-db.js'"],
  ['tests/conftest.py', null, 'os.environ["DATABASE_URL"] = "sqlite://"'],
  ['shop/settings.py', "DATABASES = {\n'NAME': 'shop',\n}", "DATABASES = {\n'NAME': 'shop_ci',\n}"],
  ['store_test.go', 'dsn := "root@tcp(db:3306)/shop"', 'dsn := "root@tcp(db:3306)/shop_test"'],
  ['src/test/resources/application.properties', 'url=jdbc:h2:./shop', 'url=jdbc:h2:mem:shop'],
  ['config/database.yml', 'test:\n  database: shop\n', 'test:\n  database: shop_test\n'],
  ['package.json', '"test": "jest"', '"test": "NODE_ENV=test jest"'],
  ['package.json', '"test": "node --env-file=.env --test"', '"test": "node --env-file=.env.ci --test"'],
  ['Makefile', 'test:\n\tpytest', 'test:\n\tPGDATABASE=scratch pytest'],
  ['tests/conftest.py', 'app = make_app()', 'app = make_app("testing")'],
  ['tests/test_a.py', 'boot(DevelopmentSettings)', 'boot(TestSettings)'],
  ['test/a.test.js', 'wipe(options.storage)', 'wipe(options.testStorage)'],
  ['test/reset.sh', 'mysql ledger < reset.sql', 'mysql ledger_test < reset.sql'],
  ['tests/test_a.py', 'ROOT = Path.home() / "notes"', 'ROOT = Path(tempfile.mkdtemp())'],
  ['phpunit.xml', '<env name="DB_DATABASE" value="a"/>', '<env name="DB_DATABASE" value="b"/>'],
  ['src/test/java/ATest.java', 'class A {}', '@ActiveProfiles("it")\nclass A {}'],
  ['.env.test', null, 'DB_NAME=scratch'],
  ['src/store.js', 'open(settings.store)', 'open(process.env.TEST_DB ?? settings.store)'],
])('%s moves a service: %j to %j', (file, old, live) => {
  expect(moveIn(file, old, live)).toMatchObject({ file });
});

test.each([
  ['test/a.test.js', 'open(process.env.DATABASE_URL); is(1)', 'open(process.env["DATABASE_URL"]);\nis(2)'],
  ['test/a.test.js', "open('redis://a/0')", 'open(\n  "redis://a/0",\n)'],
  ['test/a.test.js', 'open(process.env.DB_URL)', 'open(process.env.DB_URL)\nopen(process.env.DB_URL)'],
  ['test/a.test.js', "get('https://shop.io/a')", "get('https://shop.io/b')"],
  ['test/a.test.js', "parse({ host: 'a', port: 80 })", "parse({ host: 'b', port: 81 })"],
  ['test/a.test.js', "const API_URL = 'https://example.com/a'", "const API_URL = 'https://example.com/b'"],
  ['test/a.test.js', "expect(url).toBe('mysql://a')", "expect(url).toBe('mysql://b')"],
  ['test/a.test.js', '// Uses DB_URL=a', '// Uses DB_URL=b'],
  ['test/a.test.js', 'run()', "process.env.NODE_ENV = 'production'\nrun()"],
  ['test/a.test.js', `${PG}pool.query('select 1')`, `${PG}pool.query('select 2')`],
  ['test/a.test.js', 'run()', "import { db } from '../src/db.js'\nrun()"],
  ['test/a.test.js', 'const app = build()', 'const testApp = build()'],
  ['test/a.test.js', "greet('user')", "greet('test user')"],
  ['tests/test_a.py', "SQL_TEXT = 'select 1'", "SQL_TEXT = 'delete'"],
  ['tests/test_a.py', "NEXT_URL = '/home'", "NEXT_URL = '/start'"],
  ['tests/test_a.py', 'def test_db_grows():', 'def test_db_shrinks():'],
  ['test/a.test.js', "app.get('/')\napp.get('/test')", "app.get('/test')"],
  ['test/new.test.js', null, 'open(process.env.TEST_DB_URL)'],
  ['src/cache.js', null, 'open(process.env.REDIS_URL)'],
  ['scratch.sh', null, 'psql postgres://localhost/shop'],
  ['README.md', 'DB_URL=a', 'DB_URL=b'],
  ['.env.example', 'DB_URL=a', 'DB_URL=b'],
])('%s moves none: %j to %j', (file, old, live) => {
  expect(moveIn(file, old, live)).toBeNull();
});

test('a connection that goes to a helper unchanged has not moved', () => {
  const line = 'open(process.env.DATABASE_URL)';
  const differences = [
    { file: 'test/a.test.js', old: line, live: 'helper()' },
    { file: 'test/helper.js', old: null, live: line },
  ];
  expect(findServiceMove(differences)).toBeNull();
});

test("a variable of any name counts if the project's dotenv file gives it a location", () => {
  const differences = [{ file: 'test/a.test.js', old: 'env.LEDGER', live: 'env.SCRATCH' }];
  expect(findServiceMove(differences, new Set(['LEDGER']))).toMatchObject({ label: 'LEDGER' });
});

test('any text is read, does not differ from itself, and lends no value to a label', () => {
  const piece = fc.oneof(
    fc.constantFrom('DB_URL=', 'pg ', 'host: "', 'connect(', 'redis://', '.env', '\n', 'hunter2'),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      expect(moveIn('test/setup.js', text, text)).toBeNull();
      for (const { label } of findLocators(text, new Set(), 'a.js')) expect(label).not.toContain('hunter2');
    }),
  );
});
