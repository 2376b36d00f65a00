import { expect, test } from 'vitest';
import { suite } from '../../gate/suite.ts';
import { cargoEnv, goEnv } from './toolchains.ts';

const NAMES = Array.from({ length: 20 }, (_, at) => `part${String.fromCharCode(97 + at)}`);
const each = (files) => Object.assign({}, ...NAMES.map(files));

const goLayout = (folderOf) => {
  const source = (name, value) => ({
    [`${folderOf(name)}${name}.go`]: `package shop\n\nfunc ${name}() int { return ${value} }\n`,
  });
  const testFile = (name) => `package shop

import ("os"; "testing")

func Test_${name}(t *testing.T) {
	log, _ := os.OpenFile(os.TempDir()+"/ran", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	log.WriteString("${name}\\n")
	if got := ${name}(); got != 1 {
		t.Errorf("got %d, want 1", got)
	}
}
`;
  const files = each((name) => ({ ...source(name, 1), [`${folderOf(name)}${name}_test.go`]: testFile(name) }));
  return {
    command: 'go test -count=1 ./...',
    env: goEnv,
    source,
    files: { ...files, 'go.mod': 'module shop\n\ngo 1.22\n' },
  };
};

const rustTest = (name, call) => `#[test]
fn works() {
    use std::io::Write;
    let log = std::fs::File::options().append(true).create(true).open(std::env::temp_dir().join("ran"));
    log.unwrap().write_all(b"${name}\\n").unwrap();
    assert_eq!(${call}, 1);
}
`;
const cargoLayout = (isEmbedded) => {
  const embedded = (name) => (isEmbedded ? `#[cfg(test)]\nmod tests {\n${rustTest(name, 'super::value()')}}\n` : '');
  const source = (name, value) => ({ [`src/${name}.rs`]: `pub fn value() -> i32 { ${value} }\n${embedded(name)}` });
  const files = {
    ...each((name) => source(name, 1)),
    ...(!isEmbedded && each((name) => ({ [`tests/${name}.rs`]: rustTest(name, `shop::${name}::value()`) }))),
    'src/lib.rs': NAMES.map((name) => `pub mod ${name};\n`).join(''),
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    '.gitignore': 'target/\nCargo.lock\n',
  };
  return { command: 'cargo test', env: cargoEnv, source, files };
};

test.each([
  ['one Go package', goLayout(() => '')],
  ['20 Go packages', goLayout((name) => `${name}/`)],
  ['Rust modules', cargoLayout(true)],
  ['Rust integration tests', cargoLayout(false)],
])('in %s, a red stop runs a tenth of the tests, and an old failure may stay', { timeout: 400_000 }, (_, layout) => {
  const box = suite([], { ...layout.files, ...layout.source('parta', 7) });
  Object.assign(box.env, layout.env());
  box.arm(layout.command, ['--allow-known-failures']);
  expect(box.ran().sort()).toEqual(NAMES);
  box.slowDown();
  box.write(layout.source('partm', 2));
  const { reason } = box.stop();
  expect(reason).toContain('partm');
  expect(reason).not.toMatch(/Other output|RUST_BACKTRACE/);
  expect(reason.length).toBeLessThan(1200);
  expect(box.ran().length).toBeLessThanOrEqual(2);
  box.write(layout.source('partm', '3 - 2'));
  box.stop();
  expect(box.row().state).toBe('no-new-failures');
});
