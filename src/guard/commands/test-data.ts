import { namedSegments } from '../paths/places.ts';
import { TEST_NAME } from '../rules/names.ts';
import type { Rule } from '../rules/reasons.ts';
import type { Call } from '../shell/call.ts';

const ENVIRONMENT_NAMES = ['RAILS_ENV', 'NODE_ENV', 'MIX_ENV', 'APP_ENV', 'DATABASE_URL'];
/** These read none of those variables. */
const DATABASE_OWN_TOOL = /^(?:drop|pg_|mysql|maria|mongo)/;

/** Test suites reset their own databases and containers as a matter of course. */
export function namesTestData(words: string[]): boolean {
  const names = words.flatMap(namedSegments);
  return names.some((name) => TEST_NAME.test(name)) && !names.some((name) => /(?:^|[^a-z])prod/i.test(name));
}

/** A framework picks its database by a variable. Only one that the command itself sets counts. */
export function aimsAtTestData(rule: Rule, { program, args, scope }: Call): boolean {
  // An emulator on this machine.
  if (program === 'aws')
    return args.some((arg) => /^(?:--endpoint-url=)?http:\/\/(?:localhost|127\.0\.0\.1)[:/]/.test(arg));
  if (rule !== 'database') return rule === 'volume' && !args.includes('prune') && namesTestData(args);
  const settings = DATABASE_OWN_TOOL.test(program) ? [] : ENVIRONMENT_NAMES;
  return namesTestData([...withoutUsers(args), ...settings.flatMap((name) => scope.variables[name] ?? [])]);
}

/** A user called `test` says nothing about the database. */
export function withoutUsers(args: string[]): string[] {
  return args.filter((_, index) => !/^(?:-[uUp]|--user(?:name)?)$/.test(args[index - 1] ?? ''));
}
