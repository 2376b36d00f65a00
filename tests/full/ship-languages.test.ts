import os from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { withShip } from '../ship/calc-project.ts';
import { sandbox } from '../support/sandbox.ts';

const toolchains = {
  PATH: process.env.PATH,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup'),
};

describe('with no config', () => {
  it('commits a small tested Python change, and refuses one that does not parse', () => {
    const box = withShip(
      sandbox({
        'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
        'src/calc/__init__.py': 'def add(a, b):\n    return a + b\n',
        'tests/test_calc.py': 'from calc import add\n\n\ndef test_add():\n    assert add(1, 1) == 2\n',
      }),
    );
    box.write({ 'src/calc/__init__.py': 'def add(a, b):\nreturn b + a\n' });
    expect(box.ship(['src'], { env: toolchains }).json.syntaxError).toContain('src/calc/__init__.py:2');
    box.write({ 'src/calc/__init__.py': 'def add(a, b):\n    return b + a\n' });
    expect(box.ship(['src'], { env: toolchains }).json).toMatchObject({
      errors: [],
      confidence: 100,
      commit: box.head(),
    });
  });

  it('refuses Go that does not parse, though no build reaches it', () => {
    const box = withShip(sandbox({ 'README.md': '' }));
    box.write({ 'a_windows.go': 'package a\n\nfunc A() int {\n\treturn 1 +\n}\n', 'b.go': 'package  a\n' });
    expect(box.ship(['.'], { env: toolchains }).json.errors).toEqual([
      expect.stringMatching(/a_windows.go:5: expected operand/),
    ]);
  });

  it('commits a small tested Rust change', () => {
    const lib = (sum) =>
      `pub fn add(a: i32, b: i32) -> i32 { ${sum} }\n\n#[test]\nfn adds() { assert_eq!(add(1, 1), 2); }\n`;
    const box = withShip(
      sandbox({
        '.gitignore': 'target\nCargo.lock\n',
        'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
        'src/lib.rs': lib('a + b'),
      }),
    );
    box.write({ 'src/lib.rs': lib('b + a') });
    expect(box.ship(['.'], { env: toolchains }).json).toMatchObject({
      errors: [],
      confidence: 100,
      commit: box.head(),
    });
  });
});
