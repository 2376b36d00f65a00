import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countTestCases } from '../../src/languages/reading/test-cases.ts';
import { countModuleTests } from '../../src/modules/coverage.ts';
import { importFinder } from '../../src/modules/imports.ts';
import { mapModules, moduleOfCommand, moduleOfPath, touchedModules } from '../../src/modules/modules.ts';
import { indexSources } from '../../src/modules/source-index.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { sandbox } from '../support/sandbox.ts';

function mapOf(files, modules?) {
  const { dir } = sandbox(files, { git: false });
  return mapModules(dir, configSchema.parse({ ship: { modules } }), Object.keys(files));
}

function testsPerModule(files, modules?) {
  const map = mapOf(files, modules);
  return Object.fromEntries([...countModuleTests(map, map.modules, 50)].map(([{ name }, count]) => [name, count]));
}

describe('modules and their tests', () => {
  it('follows JavaScript imports, aliases, build output and started programs', () => {
    const counts = testsPerModule({
      'package.json': { name: 'app', main: 'dist/index.js', dependencies: { '@x/lonely': '1' } },
      'src/index.ts': "export * from './a.js';",
      'src/a.ts': "import '@/deep/b';\nimport 'path';\nimport '@x/lonely';\n// import './lonely';",
      'src/deep/b/index.ts': "import '../../a';",
      'src/path.ts': '',
      'src/lonely.ts': '',
      'cli.js': '',
      'vite.config.ts': '',
      'test/app.test.ts': "import 'app';\nit('a', f);\ntest.each([])('b', f);\n/a/.test('a');",
      'test/cli.test.js': "assert(run('node cli.js'));",
      'test/off.test.js': "import '../src/lonely';\nit.skip('a', () => assert(1));",
    });
    expect(counts).toEqual({
      'src/index.ts': 2,
      'src/a.ts': 2,
      'src/deep': 2,
      'src/path.ts': 0,
      'src/lonely.ts': 0,
      'cli.js': 1,
    });
  });

  it('takes a test that only loads a module for a test, and an empty file or a helper for none', () => {
    const files = { 'a.js': '', 'b.js': '', 'c/c.js': '', 'c/c.test.js': '// later\n' };
    const tests = { 'test/a.test.js': "require('../a');", 'test/load.js': "require('../b');" };
    expect(testsPerModule({ ...files, ...tests })).toEqual({ 'a.js': 1, 'b.js': 0, c: 0 });
  });

  it('takes workspace packages as modules', () => {
    const counts = testsPerModule({
      'packages/a/package.json': { name: '@x/a', exports: { '.': { import: './src/main.js' } } },
      'packages/a/src/main.js': '',
      'packages/b/package.json': { name: '@x/b' },
      'packages/b/index.js': '',
      'packages/b/b.test.js': "import '@x/a';\ntest('b', f);",
      'packages/c/package.json': '{',
      'packages/c/index.js': '',
    });
    expect(counts).toEqual({ 'packages/a': 1, 'packages/b': 1, 'packages/c': 0 });
  });

  it.each([
    [
      'Python',
      {
        'src/calc/__init__.py': 'from . import ops\r\n',
        'src/calc/ops.py': 'import json, util as u\n',
        'src/other/__init__.py': '',
        'src/other/json.py': '',
        'util.py': '',
        'tests/test_calc.py': 'from calc import (\n  add,\n)\ndef test_a(): pass\ndef test_b(): pass\n',
      },
      { 'src/calc': 2, 'src/other': 0, 'util.py': 2 },
    ],
    [
      'Rust',
      {
        'Cargo.toml': '',
        'src/lib.rs': 'pub mod ops;',
        'src/ops.rs': 'mod add;\n#[cfg(test)]\nmod tests { #[test] fn a() {} }',
        'src/ops/add.rs': '',
        'src/main.rs': '',
        'tests/it.rs': '#[tokio::test] async fn b() {}',
      },
      { 'src/lib': 1, 'src/ops': 2, 'src/main': 0 },
    ],
    [
      'Go',
      {
        'go.mod': 'module example.com/app\n',
        'main.go': 'import (\n\t"example.com/app/internal/a"\n)\n',
        'main_test.go': 'func TestMain(m *M) {}\nfunc TestA(t *T) {}\n',
        'internal/a/a.go': '',
        'internal/b/b.go': '',
      },
      { 'main.go': 1, 'internal/a': 1, 'internal/b': 0 },
    ],
    ['Java', { 'src/main/java/a/A.java': '', 'src/test/java/a/ATest.java': '@Test void a() {}' }, { 'src/main': 1 }],
    [
      'Ruby',
      { 'lib/a.rb': '', 'lib/b.rb': '', 'spec/a_spec.rb': "require 'a'\nit 'a' do end" },
      { 'lib/a.rb': 1, 'lib/b.rb': 0 },
    ],
    ['shell', { 'bin/a.sh': '', 'test/a.bats': '@test "a" { run "$DIR/../bin/a.sh"; }' }, { bin: 1 }],
  ])('follows %s', (_, files, counts) => expect(testsPerModule(files)).toEqual(counts));

  it('puts configured modules first, and still finds the source that they leave out', () => {
    const files = { 'src/calc/a.js': '', 'src/calc/old/b.js': '', 'src/c/c.js': '', 'src/c/README.md': '' };
    const map = mapOf(files, { calc: { paths: ['src/calc/', '!src/calc/old'], tests: [{ command: 'make calc' }] } });
    expect(map.modules.map(({ name }) => name)).toEqual(['calc', 'src/calc', 'src/c']);
    expect(touchedModules(map, ['src/c/README.md', 'package.json'])).toEqual([]);
    expect(moduleOfPath(map, `${map.root}/src/calc/a.js`).name).toBe('calc');
    expect(moduleOfCommand(map, 'make calc').name).toBe('calc');
    expect(moduleOfCommand(map, 'node src/c/c.js:3').name).toBe('src/c');
    expect(moduleOfCommand(map, 'ls')).toBeNull();
  });

  it('are listed by coverage, which says no while one has under two tests', () => {
    const test = (name) => `require('../${name}');\ntest('a', f);\n`;
    const box = sandbox({ 'a.js': '', 'test/one.js': test('a') });
    expect(box.cli(['coverage'])).toMatchObject({ status: 1, stdout: expect.stringMatching(/LOW +1 test +a.js/) });
    box.write({ 'test/two.js': test('a') });
    const { status, json } = box.cli(['coverage', '--json']);
    expect(status).toBe(0);
    expect(json.modules).toEqual([{ name: 'a.js', critical: false, tests: 2, covered: true }]);
  });

  it('reads hostile text to its end', () => {
    const findImports = importFinder(indexSources(mapOf({ 'a.js': '' })));
    const pieces = [
      'import ',
      'from a import (',
      'from ',
      ' ',
      '\n',
      '"',
      '(',
      'crate::{',
      'def test',
      'use ',
      'a',
      '.',
      '/',
      '#[',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, fc.constantFrom('js', 'py', 'rs', 'go', 'java', 'rb'), (unit, extension) => {
        const [file, hostile] = [`tests/a.${extension}`, unit.repeat(200_000 / unit.length)];
        expect(findImports(file, hostile).length).toBeLessThanOrEqual(1);
        expect(countTestCases(file, hostile)).toBeLessThan(hostile.length);
      }),
      { numRuns: Number(process.env.FUZZ_RUNS ?? 60) },
    );
  });
});
