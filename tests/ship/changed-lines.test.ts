import fc from 'fast-check';
import { expect, it } from 'vitest';
import { kindOf } from '../../src/languages/file-kinds.ts';
import { withoutCommentLines } from '../../src/ship/score/comment-lines.ts';
import { ADD, CALC, calcProject, lines } from './calc-project.ts';

it.each([
  ['a.ts', '/**\n * Why\n\n */\n  // and\nf(); // kept\n', 'f(); // kept\n'],
  ['a.js', 'const t = `\n// text\n`;\n', 'const t = `\n// text\n`;\n'],
  ['a.js', '/* a */ f();\n', '/* a */ f();\n'],
  ['a.py', 'def f():\n    ""' + '"Why\n    so."' + '""\n    # and\n    return 1\n', 'def f():\n    return 1\n'],
  ['a.py', "run(\n    '''\n    SELECT 1\n    '''\n)\n", "run(\n    '''\n    SELECT 1\n    '''\n)\n"],
  ['a.go', '//go:build linux\n// Why\r\npackage a\n', '//go:build linux\npackage a\n'],
  ['a.c', '#include <a.h>\n/* Why */\n', '#include <a.h>\n'],
  ['a.sh', '#!/bin/sh\n# Why\nls src/*\n', '#!/bin/sh\nls src/*\n'],
  ['a.txt', '# text\n', '# text\n'],
])('drops only the comment lines of %s: %j', (file, text, code) => {
  expect(withoutCommentLines(file, text)).toBe(code);
});

it('keeps exactly the code of any mix of code and comments', () => {
  const code = ['f("/*");\n', "g('//'); // why\n", '\n'];
  const comments = ["// it's\n", '  /* a\n b */\n', '/** `x */\n'];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...code, ...comments)), (parts) => {
      expect(withoutCommentLines('a.js', parts.join(''))).toBe(parts.filter((part) => code.includes(part)).join(''));
    }),
  );
});

it.each([
  ['bench/run.js', 'benchmark'],
  ['crates/core/benches/parse.rs', 'benchmark'],
  ['src/parse.bench.ts', 'benchmark'],
  ['benchmark.js', 'benchmark'],
  ['bench_parse.py', 'benchmark'],
  ['src/benchmark/index.ts', 'code'],
  ['workbench.js', 'code'],
])('takes %s for %s', (file, kind) => {
  expect(kindOf(file)).toBe(kind);
});

it('does not lower the score for comments or benchmarks', () => {
  const box = calcProject();
  box.write({ [ADD]: lines(120, (index) => `// Why ${index}`) + CALC, 'benchmark.js': lines(120) });
  expect(box.ship(['--dry-run', '.']).json.factors).toEqual([]);
});

it.each([
  ['turned into a comment', `/*\n${lines(60)}*/\n`],
  ['deleted with its file', null],
])('counts code that is %s', (_, text) => {
  const box = calcProject({ files: { 'src/calc/many.js': lines(60) } });
  box.write({ 'src/calc/many.js': text });
  expect(box.ship(['--dry-run', '.']).json.factors).toMatchObject([{ reason: 'over 50 changed lines (60)' }]);
});
