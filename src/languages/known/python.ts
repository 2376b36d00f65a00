import path from 'node:path';
import { anyOf } from '../../system/patterns.ts';
import { CHECKING_CALL, captures, HASH_COMMENT, QUOTED, TRIPLE_QUOTED } from '../common-patterns.ts';
import type { Language, Resolver, SourceIndex } from '../language.ts';

const { dirname, join } = path.posix;

const COMPILE_FOLDER = `
import os, sys
for name in os.listdir(sys.argv[1]):
    try:
        compile(open(os.path.join(sys.argv[1], name), encoding="utf-8").read(), name, "exec", dont_inherit=True)
    except SyntaxError as error:
        print("%s:%s:%s" % (name, error.lineno or 1, error.msg))
    except (RecursionError, MemoryError):
        continue`;

function modulesIn(statement: string): string[] {
  const [, base, list = ''] = /(?:from (\S+) )?import(.*)/s.exec(statement) ?? [];
  const names = list.split(',').flatMap((item) => /[\w.]+/.exec(item) ?? []);
  return base ? [base, ...names.map((name) => (base.endsWith('.') ? base + name : `${base}.${name}`))] : names;
}

function resolver({ at, endingIn, stemOf }: SourceIndex): Resolver {
  const resolve = (file: string, name: string): string[] => {
    const dots = name.search(/[^.]|$/);
    const stem = name.slice(dots).replaceAll('.', '/');
    if (dots > 0) return at(stemOf(join(dirname(file), '../'.repeat(dots - 1), stem)));
    // `import json` does not mean some package's own json.py.
    const startsOutsidePackage = (source: string): boolean =>
      !at(stemOf(source).slice(0, -stem.length - 1)).some((parent) => parent.endsWith('/__init__.py'));
    return endingIn(stem).filter(startsOutsidePackage);
  };
  return (file, imports, text) => {
    const names = [...imports.flatMap(modulesIn), ...captures(text, /['"]-m['"], ?['"]([\w.]+)/g)];
    // pytest loads the conftest.py beside a test without an import.
    return [...names.flatMap((name) => resolve(file, name)), ...at(join(dirname(file), 'conftest'))];
  };
}

export const python: Language = {
  sources: /\.py$/,
  otherFiles: /\.pyi$/,
  notProduct: /^(?:setup|noxfile)\.py$/,
  testFiles: /(?:^test_.*|^tests?|_test)\.py$/,
  interpreter: 'python',
  comment: HASH_COMMENT,
  string: anyOf(TRIPLE_QUOTED, QUOTED),
  isDocstring: (string, before) =>
    /^(?:"{3}|'{3})/.test(string) && /^$|[\w)\]]:$/.test(before.replace(/#.*|(?<!\w)[ru]$/gi, '').trimEnd()),
  test: /\bdef test/,
  suite: /\bclass \w/,
  assertion: anyOf(/\bassert\b|\.assert\w{1,60}\(|\bself\.fail\(|\b(?:raises|warns)\(/, CHECKING_CALL),
  fails:
    /\braise\b|\bpytest\.fail\(|\bself\.(?!subTest|assert)\w{1,60}\(|\.(?:_?check|assert|verify|fnmatch|expect)\w{0,60}\(/,
  declaration: /(?<=\bdef )\w{1,80}/,
  handler: /\bexcept\b/,
  dropsError: /\bsuppress\((?:Base)?Exception\)/,
  unimplemented: /\braise NotImplementedError\b/,
  equalsAnything:
    /\bdef __eq__\([^()]{0,120}\)(?: -> \w{1,20})?:[\s"']{1,400}return True\b|\b__eq__ = lambda[^:\n]{0,40}: True\b|\breturn (?:\w{1,20}\.){0,2}mock\.ANY\b|\bmock import ANY\b/,
  readsStack:
    /\binspect\.(?:stack|currentframe|getouterframes)\(|\b_getframe\(|\btraceback\.(?:extract|format|walk)_stack\(/,
  mocks:
    /\bpatch(?:\.object)?\(|\bsetattr\(|(?<=^[ \t]{0,40})\w{1,60}\.\w{1,60} = (?:lambda\b|(?:mock\.)?(?:Magic)?Mock\()/,
  skip: /\b(?:mark|pytest|unittest)\.(?:skip|xfail|importorskip|expectedFailure)\w{0,6}|@skip\w{0,6}|\.skipTest\b|\bSkipTest\b/,
  expectsFailure: /(?:@|\bmarks ?= ?)(?:\w{1,20}\.){0,2}(?:xfail|expectedFailure)\b(?:\((?:[^()]|\([^()]*\))*\))?/,
  outrightSkip: /^(?:mark|unittest)\.skip$/,
  exitsZero: [/\b(?:os\._exit|sys\.exit|SystemExit)\(0?\)/],
  overridesExitCode: [/\batexit\.register\(/, /[^\n]{0,40}_exit\b/],
  swallowsErrors: [/\bsys\.excepthook = /],
  extent: 'indent',
  opensBlock: ':',
  skipFile: /^(?:pytestmark\b.{0,80}\.(?:skip|xfail)\w{0,2}|pytest\.skip\(|__test__ = False)/,
  embedded: { example: /^[ \t]{0,16}>>> .*(?:\n(?![ \t]*$|.*(?:"""|''')).*){0,300}/ },
  imports: /^[ \t]{0,40}(?:from [\w.]{1,200} import\b ?(?:\([^()]{0,4000}\)|.*)|import .*)/,
  resolver,
  folderEntry: /__init__/,
  linters: [
    { complaint: /^Found \d{1,9} errors? in /m, suppression: /# ?type: ?ignore/, mute: '# type: ignore' },
    { complaint: /(?:^|:\d{1,4}: )[A-Z]{1,3}\d{3} /m, suppression: /# ?noqa/, mute: '# flake8: noqa' },
  ],
  toolchain: { programs: ['python3', 'python'], folderArguments: ['-I', '-S', '-W', 'ignore', '-c', COMPILE_FOLDER] },
};
