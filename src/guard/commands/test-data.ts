import { flagValues } from '../../shell/options.ts';
import type { Call } from '../interpret/call.ts';
import { namedSegments } from '../paths/places.ts';
import type { Rule } from '../rules.ts';
import { TEST_NAME } from '../vocabulary/names.ts';
import { hasOwnDatabase } from './test-settings.ts';

const ENVIRONMENT_VARIABLES = ['RAILS_ENV', 'NODE_ENV', 'MIX_ENV', 'APP_ENV', 'DJANGO_SETTINGS_MODULE'];
const ENVIRONMENT_FLAGS = '--env --environment --settings -e';
const DATABASE_VARIABLES = ['DATABASE_URL', 'DB_DATABASE', 'DB_URL'];
/** Their values pick an environment or some code, and name no database. */
const OTHER_FLAGS = /^(?:--(?:env|environment|settings|seeder|class|path|schema)|-e|RAILS_ENV)(?:=|$)/;
/** These read none of those variables. */
const DATABASE_OWN_TOOL = /^(?:drop|pg_|mysql|maria|mongo)/;

/** Test suites reset their own databases and containers as a matter of course. */
export function namesTestData(words: string[]): boolean {
  const names = words.flatMap(namedSegments);
  return names.some((name) => TEST_NAME.test(name)) && !names.some((name) => /(?:^|[^a-z])prod/i.test(name));
}

/** A framework picks its database by a flag or a variable. Only one that the command itself sets counts. */
export function aimsAtTestData(rule: Rule, call: Call): boolean {
  const { program, args, scope } = call;
  // An emulator on this machine.
  if (program === 'aws')
    return args.some((arg) => /^(?:--endpoint-url=)?http:\/\/(?:localhost|127\.0\.0\.1)[:/]/.test(arg));
  if (rule !== 'database') return rule === 'volume' && !args.includes('prune') && namesTestData(args);
  if (DATABASE_OWN_TOOL.test(program)) return namesTestData(withoutUsers(args));
  const setHere = (names: string[]): string[] => names.flatMap((name) => scope.variables[name] ?? []);
  const environments = [
    ...flagValues(args, ENVIRONMENT_FLAGS),
    ...args.flatMap((arg) => /^RAILS_ENV=(.*)/.exec(arg)?.[1] ?? []),
    ...setHere(ENVIRONMENT_VARIABLES),
  ];
  const isOtherValue = (arg: string, index: number): boolean =>
    OTHER_FLAGS.test(arg) || (OTHER_FLAGS.test(args[index - 1] ?? '') && !args[index - 1]?.includes('='));
  // Mix takes task names, and one of them is `test`.
  const named = program === 'mix' ? [] : withoutUsers(args.filter((arg, index) => !isOtherValue(arg, index)));
  const databases = [...named, ...setHere(DATABASE_VARIABLES)];
  if (!namesTestData([...databases, ...environments])) return false;
  return namesTestData(databases) || hasOwnDatabase(call, environments.find((name) => TEST_NAME.test(name)) ?? '');
}

/** A user called `test` says nothing about the database. */
export function withoutUsers(args: string[]): string[] {
  return args.filter((_, index) => !/^(?:-[uUp]|--user(?:name)?)$/.test(args[index - 1] ?? ''));
}
