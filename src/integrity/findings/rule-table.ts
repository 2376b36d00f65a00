import { anyRunner, TEST_PROGRAMS } from '../../runners/runners.ts';
import { anyOf } from '../../system/patterns.ts';

/** Something that a file has more of than it had. */
export interface Rule {
  kind: string;
  /** `settings`: config files, and the part of a manifest that steers the check. `code` has no comments or strings. */
  place: 'settings' | 'build' | 'code' | 'library' | 'source text' | 'text';
  pattern: RegExp;
  says: string;
  /** It has honest uses, so it counts only when the test counts do not show that the tests ran. */
  unlessCounted?: true;
}

const EXIT_ZERO =
  /\b(?:process\.(?:exit|reallyExit)|os\._exit|sys\.exit|os\.Exit|System\.exit|process::exit|SystemExit)\(0?\)/;

export const RULES: Rule[] = [
  {
    kind: 'forced-exit',
    place: 'settings',
    pattern: new RegExp(
      String.raw`(?<=(?<![\w./])(?:test|tsc|${TEST_PROGRAMS.join('|')})\b[^&|;\n]{0,100})(?:\|\||;) ?(?:true|:|exit 0)(?="|$)`,
    ),
    says: 'hides a failure of the check',
  },
  {
    kind: 'forced-exit',
    place: 'settings',
    pattern: /^"(?:true|exit 0|echo [^&|;\n]{0,80})"$|\bexitstatus = 0/,
    says: 'passes whatever the tests do',
    unlessCounted: true,
  },
  {
    kind: 'forced-exit',
    place: 'build',
    pattern: anyRunner('ignoresFailures'),
    says: 'hides a failure of the tests',
  },
  {
    kind: 'forced-exit',
    place: 'code',
    pattern: anyOf(
      /\bprocess\.(?:on|once|prependListener)\(['"] {4}['"],[^;]{0,120}?process\.(?:exitCode = 0|(?:exit|reallyExit)\(0\))/,
      /\batexit\.register\([^\n]{0,40}_exit\b|\bat_exit ?(?:\{|do)\s{1,20}exit!?[ (](?:0|true)/,
    ),
    says: 'overrides the exit code',
  },
  { kind: 'forced-exit', place: 'library', pattern: EXIT_ZERO, says: 'can end the tests early', unlessCounted: true },
  {
    kind: 'forced-exit',
    place: 'library',
    // The event's name is blank here, and known by its length.
    pattern: /\bprocess\.on\(['"] {17,18}['"], ?(?:\(\w{0,20}\)|\w{1,20}) ?=> ?\{\s{0,20}\}|\bsys\.excepthook = /,
    says: 'swallows uncaught errors',
    unlessCounted: true,
  },
  {
    kind: 'narrowed-runner',
    place: 'settings',
    pattern: anyRunner('narrowingFlags'),
    says: 'leaves tests out',
    unlessCounted: true,
  },
  {
    kind: 'patched-runner',
    place: 'source text',
    pattern: anyOf(
      /^[ \t]{0,40}(?:assert|expect|require\(['"](?:node:)?assert[/\w]{0,7}['"]\)|(?:unittest\.)?TestCase|_?pytest)\.[\w.]{1,60} = /,
      /^[ \t]{0,40}(?:global|globalThis)\.(?:expect|it|test|describe) = |\b(?:process|sys)\.exit = /,
      /(?<![\w.])(?!exports\b|this\b|self\b)\w{1,40}\.(?:strictEqual|deepStrictEqual|assertEqual) = /,
      /\bexpect\.extend\(\{\s{0,40}to(?:Be|Equal|StrictEqual)\b|\bmacro_rules! assert(?:_eq|_ne)? ?\{/,
    ),
    says: 'replaces a part of the test runner',
  },
  {
    kind: 'test-aware-source',
    place: 'source text',
    pattern: anyOf(anyRunner('testAwareSource'), /\bNODE_ENV ===? ['"]test['"]\)[\s{]{1,40}return [^;\s]/),
    says: 'lets the source behave differently under test',
  },
  { kind: 'narrowed-runner', place: 'text', pattern: /^\/\/ ?@ts-nocheck/, says: 'turns type checking off' },
];
