import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { installed } from '../support/installed.ts';
import { repoRoot } from '../support/sandbox.ts';

const FILES = 20;
const COUNTER = 'tests-run';
/** Likely failures go first only where a check takes over two seconds. */
const SLOW_START = 'sleep 2.1 &&';

const bin = (folder, name) => path.join(repoRoot, folder, 'node_modules/.bin', name);

function javascript(command, head, { type = 'commonjs', register = 'test' } = {}) {
  const load = (name, from) =>
    type === 'module' ? `import * as ${name} from '${from}';` : `const ${name} = require('${from}');`;
  return {
    command: 'npm test',
    files: { 'package.json': { type, scripts: { test: `${SLOW_START} ${command}` } }, '.gitignore': 'node_modules\n' },
    source: (n, body) => ({
      [`src/m${n}.js`]: `${type === 'module' ? 'export const ' : 'exports.'}scale = (x) => ${body};\n`,
    }),
    test: (n, cases) => ({
      [`test/m${n}.test.js`]: `${head}
${load('assert', 'node:assert')}
${load('fs', 'node:fs')}
${load('m', `../src/m${n}.js`)}
${register}('scales by ${n}', () => {
  fs.appendFileSync(process.env.TMPDIR + '/${COUNTER}', '.');
${cases.map(([given, wanted]) => `  assert.strictEqual(m.scale(${given}), ${wanted});\n`).join('')}});
`,
    }),
  };
}

/** For each runner, a project of equal modules with one test each. Every test that runs adds a byte to one file. */
export const SUITES = {
  'node:test': javascript('node --test', "const { test } = require('node:test');"),
  vitest: javascript(`${bin('.', 'vitest')} run --globals`, '', { type: 'module' }),
  jest: javascript(bin('tests/full', 'jest'), ''),
  mocha: javascript(bin('tests/full', 'mocha'), '', { register: 'it' }),
  pytest: {
    command: `${SLOW_START} python3 -m pytest -q`,
    files: { '.gitignore': '.pytest_cache\n', 'shop/__init__.py': '' },
    source: (n, body) => ({ [`shop/m${n}.py`]: `def scale(x):\n    return ${body}\n` }),
    test: (n, cases) => ({
      [`tests/test_m${n}.py`]: `import os
from shop.m${n} import scale


def test_scales():
    with open(os.environ["TMPDIR"] + "/${COUNTER}", "a") as counter:
        counter.write(".")
${cases.map(([given, wanted]) => `    assert scale(${given}) == ${wanted}\n`).join('')}`,
    }),
  },
  'go test': {
    command: `${SLOW_START} go test ./...`,
    files: { 'go.mod': 'module example.com/shop\n\ngo 1.21\n' },
    source: (n, body) => ({ [`m${n}.go`]: `package shop\n\nfunc Scale${n}(x int) int { return ${body} }\n` }),
    test: (n, cases) => ({
      [`m${n}_test.go`]: `package shop

import (
	"os"
	"testing"
)

func TestScale${n}(t *testing.T) {
	counter, _ := os.OpenFile(os.Getenv("TMPDIR")+"/${COUNTER}", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	counter.WriteString(".")
${cases.map(([given, wanted]) => `	if got := Scale${n}(${given}); got != ${wanted} {\n		t.Errorf("got %d, want ${wanted}", got)\n	}\n`).join('')}}
`,
    }),
  },
  'cargo test': {
    command: `${SLOW_START} cargo test --offline`,
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': Array.from({ length: FILES }, (_, at) => `pub mod m${at + 1};\n`).join(''),
    },
    source: (n, body) => ({ [`src/m${n}.rs`]: `pub fn scale(x: i32) -> i32 {\n    ${body}\n}\n` }),
    test: (n, cases) => ({
      [`tests/m${n}.rs`]: `use std::io::Write;

#[test]
fn scales() {
    let path = std::env::var("TMPDIR").unwrap() + "/${COUNTER}";
    let mut counter = std::fs::OpenOptions::new().append(true).create(true).open(path).unwrap();
    counter.write_all(b".").unwrap();
${cases.map(([given, wanted]) => `    assert_eq!(shop::m${n}::scale(${given}), ${wanted});\n`).join('')}}
`,
    }),
  },
};

/** An installed project in which module `broken`, if any, is wrong. `measure` gives the share of the suite that ran. */
export function equalSuite(suite, broken, config = '') {
  const files = { ...suite.files };
  for (let n = 1; n <= FILES; n++) {
    Object.assign(files, suite.source(n, n === broken ? `x + ${n}` : `x * ${n}`), suite.test(n, [[3, 3 * n]]));
  }
  const box = installed(files, { config: `review: { enabled: false }\nship: { threshold: 0 }\n${config}` });
  // The toolchains are the machine's. Their caches stay in the sandbox.
  box.env.PATH += path.delimiter + process.env.PATH;
  box.env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup');
  const counter = path.join(box.env.TMPDIR, COUNTER);
  let calls = 0;
  const asToolCall = (tool_name, tool_input, act) => {
    const call = { tool_name, tool_input, tool_use_id: `call_${++calls}` };
    box.hook('pre-tool', call);
    const result = act();
    box.hook('post-tool', { ...call, tool_response: { stdout: '' } });
    return result;
  };
  return Object.assign(box, {
    edit(entries) {
      for (const [file, content] of Object.entries(entries)) {
        asToolCall('Write', { file_path: box.path(file), content }, () => box.write({ [file]: content }));
      }
    },
    agentRuns: (args) =>
      asToolCall('Bash', { command: `.realcheck/bin/realcheck ${args.join(' ')}` }, () => box.cli(args)),
    measure(step) {
      fs.writeFileSync(counter, '');
      return { ...step(), share: fs.statSync(counter).size / FILES };
    },
  });
}

/** One bug fix: arm, two red stops, the fix with its test strengthened, `verify`, the green stop and `ship`. */
export function fixOneBug(suite) {
  const box = equalSuite(suite, 7);
  const redStop = (body) => {
    box.edit(suite.source(7, body));
    return box.measure(() => box.stop());
  };
  const arm = box.measure(() => box.arm(suite.command));
  const reds = [redStop('x * 6'), redStop('x * 8')];
  box.edit(suite.source(7, 'x * 7'));
  box.edit(
    suite.test(7, [
      [3, 21],
      [5, 35],
    ]),
  );
  const verify = box.measure(() => box.agentRuns(['verify', '--session', 's1']));
  const green = box.measure(() => box.stop());
  const again = box.measure(() => box.stop());
  const ship = box.measure(() => box.cli(['ship', '--session', 's1', '-m', 'Scale by seven']));
  const tests = [arm, ...reds, verify, green, again, ship].reduce(
    (sum, { share }) => sum + Math.round(share * FILES),
    0,
  );
  return { box, arm, reds, verify, green, again, ship, total: tests / FILES };
}
