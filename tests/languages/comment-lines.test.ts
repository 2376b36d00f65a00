import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withoutCommentLines } from '../../src/languages/reading/comment-lines.ts';

it.each([
  ['a.ts', '/**\n * Why\n\n */\n  // and\nf(); // kept\n', 'f(); // kept\n'],
  ['a.js', 'const t = `\n// text\n`;\n', 'const t = `\n// text\n`;\n'],
  ['a.js', '/* a */ f();\n', '/* a */ f();\n'],
  ['a.py', 'def f():\n    ""' + '"Why\n    so."' + '""\n    # and\n    return 1\n', 'def f():\n    return 1\n'],
  ['a.py', "run(\n    '''\n    SELECT 1\n    '''\n)\n", "run(\n    '''\n    SELECT 1\n    '''\n)\n"],
  ['a.go', '//go:build linux\n// Why\r\npackage a\n', '//go:build linux\npackage a\n'],
  ['a.c', '#include <a.h>\n/* Why */\n', '#include <a.h>\n'],
  ['a.sh', '#!/bin/sh\n# Why\nls src/*\n', '#!/bin/sh\nls src/*\n'],
  ['a.ts', '// @ts-ignore\n// Why\nf();\n', '// @ts-ignore\nf();\n'],
  ['a.jsx', '<p>\n// shown\n</p>;\n', '<p>\n// shown\n</p>;\n'],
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
