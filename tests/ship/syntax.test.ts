import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { newErrors, parseRuntimeErrors } from '../../src/check/errors/runtime-errors.ts';
import { checkSpec } from '../../src/check/spec.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { findSyntaxErrors } from '../../src/ship/syntax/syntax.ts';
import { parseFaults } from '../../src/ship/syntax/toolchain.ts';
import { tempDir } from '../support/sandbox.ts';

const shell = checkSpec(configSchema.parse({}), '', tempDir(), { PATH: '/usr/bin:/bin' });
const errorsIn = async (path, after, before = null) =>
  (await findSyntaxErrors([{ path, before, after }], shell)).errors;

describe('syntax checks', () => {
  it.each([
    ['a.js', '#!/usr/bin/env node\nwith (a) { var await = 010; }\nreturn;'],
    ['a.js', "import a from './a.json' with { type: 'json' };\nawait using b = a;\nexport default <p>{b}</p>;"],
    ['a.js', '// @flow\nconst a: number = 1;'],
    ['a.ts', 'const a = <T>(b: T) => <number>b;\nclass C { constructor(@Inject() private d: D) {} }'],
    ['a.ts', 'export @sealed class A { accessor b = 1 satisfies number }'],
    ['a.ts', "import { A } from './a';\nconst A = 1;\nexport = A;"],
    ['a.d.ts', 'export const a: number;\nexport function b(): void;'],
    ['a.tsx', 'const a = <T,>(b: T) => <>{b}</>;'],
    ['tsconfig.base.json', '{\n  // why\n  "a": [1,],\n}'],
    ['.vscode/settings.json', '{"a": 1,}'],
    ['rows.json', '{"a": 1}\n{"a": 2}\n'],
    ['a.yaml', 'a: !Ref b\n---\nc: &c {d: 1}\ne:\n  <<: *c\nf: ${{ g }}\n'],
    ['a.yaml', 'a:\n  b: [\n    1,\n  ]\n'],
    ['chart/a.yaml', '{{- if .Values.a }}\na: 1\n{{- end }}\n'],
    ['test/fixtures/broken.js', 'function ('],
    ['a.sh', 'shopt -s extglob\r\nif [[ a == @(a|b) ]]; then ls !(a); fi\r\n'],
    ['a.sh', '#!/usr/bin/env fish\nif true; end'],
  ])('accept a valid %s: %j', async (path, text) => {
    expect(await errorsIn(path, text)).toEqual([]);
  });

  it.each([
    ['a.js', 'let a;\nlet a;'],
    ['a.js', 'let a;\nconst b: number = 1;'],
    ['a.mjs', '\nreturn;'],
    ['a.jsx', '\n<a></b>;'],
    ['a.ts', '\nconst a: = 1;'],
    ['a.ts', '\nfoo bar'],
    ['bin/tool', '#!/usr/bin/env node\nfunction ('],
    ['package.json', '{\n// why\n}'],
    ['data.json', '[\n1,]'],
    ['tsconfig.json', '{ // why\n"a" 1 }'],
    ['a.yml', 'a: 1\nb: c: d\n'],
    ['a.sh', 'true\nfi\n'],
    ['run', '#!/bin/sh\ndone\n'],
  ])('name the line in a broken %s: %j', async (path, text) => {
    expect(await errorsIn(path, text)).toEqual([expect.stringContaining(`${path}:2: `)]);
  });

  it('do not blame a change for a file that was already unparsable', async () => {
    expect(await errorsIn('a.js', 'function ( 2', 'function ( 1')).toEqual([]);
    expect(await errorsIn('a.js', 'function ( 2', '')).toHaveLength(1);
  });

  it('say which files nothing could parse', async () => {
    const result = await findSyntaxErrors([{ path: 'a.py', before: null, after: 'def' }], { ...shell, toolchain: {} });
    expect(result).toEqual({ errors: [], parsed: 0, unchecked: ['a.py'] });
  });

  it('do not count a language without a parser as parsed', async () => {
    const changes = ['a.rs', 'a.md'].map((path) => ({ path, before: null, after: 'fn (' }));
    expect(await findSyntaxErrors(changes, {})).toEqual({ errors: [], parsed: 0, unchecked: ['a.rs'] });
  });

  it('accept any JSON value as JSON and YAML, and answer for any text', async () => {
    await fc.assert(
      fc.asyncProperty(fc.json(), fc.string(), async (json, text) => {
        expect(await errorsIn('a.json', json)).toEqual([]);
        expect(await errorsIn('a.yaml', json)).toEqual([]);
        for (const path of ['a.js', 'a.tsx', 'a.json', 'a.yaml'])
          expect((await errorsIn(path, text)).length).toBeLessThan(2);
      }),
    );
  });
});

describe('parsers', () => {
  it("read the first fault of each file from bash's, dash's and Python's wording", () => {
    fc.assert(
      fc.property(fc.nat(), fc.nat(), fc.string(), fc.constantFrom(' line ', ' ', ''), (file, line, text, style) => {
        const faults = parseFaults(`${file}:${style}${line}: ${text}\n${file}: line 1: more\n`);
        expect([...faults]).toEqual([[file, { line, message: text.trim() }]]);
      }),
    );
  });

  it('read runtime errors around a torn row, and find none new among themselves', () => {
    fc.assert(
      fc.property(fc.array(fc.record({ kind: fc.string(), text: fc.string() })), (errors) => {
        const parsed = parseRuntimeErrors(['{"kind', ...errors.map((error) => JSON.stringify(error))].join('\n'));
        expect(parsed).toEqual(errors);
        expect(newErrors(parsed, errors)).toEqual([]);
      }),
    );
  });
});
