import { readOptions } from '../../shell/options.ts';
import { type Call, type Handlers, refuseCall } from '../interpret/call.ts';
import { inputText, knownText } from '../interpret/redirect.ts';
import { namedSegments, placeOfTarget } from '../paths/places.ts';
import { looksGenerated } from '../vocabulary/names.ts';
import { DOCUMENT_STORE_WIPE, destructiveSql, KEY_STORE_WIPE } from '../vocabulary/statements.ts';
import { refuseTypedInput } from './shells.ts';
import { namesTestData, withoutUsers } from './test-data.ts';

/** Everything that a client might execute: its arguments, its input and the files that it is told to read. */
function statementsOf({ args, stdin, scope }: Call): string[] {
  const inline = args.map((arg) => arg.replace(/^(?:--[\w-]+=|-[ceqQ](?=\w{4}))/, ''));
  const files = inline.filter((arg) => /^\S+\.(?:sql|cql|js)$/.test(arg));
  return [...inline, inputText(stdin, scope) ?? '', ...files.map((file) => knownText(scope, file) ?? '')];
}

/** The words that say which database is meant, as opposed to what is done to it or by whom. */
function targetsOf({ args, scope }: Call): string[] {
  return [...withoutUsers(args).filter((arg) => !/\s|\(|\.sql$/.test(arg)), ...(scope.variables.PGDATABASE ?? [])];
}

const PROMPTING_CLIENT =
  /^(?:psql|pgcli|my(?:sql|cli)|mariadb|sqlite3?|duckdb|mongo(?:sh)?|\w+-cli|sqlcmd|sqlplus|cqlsh|usql)$/;
const GIVES_STATEMENTS =
  /^-[a-zA-Z]{0,4}[ceflQV]|^--(?:command|execute|eval|file|list|version|help|scan)|^\.[a-z]+$|\s|\.(?:sql|js)$/;

function refusePrompt(call: Call): void {
  const prompts = PROMPTING_CLIENT.test(call.program) && !call.args.some((arg) => GIVES_STATEMENTS.test(arg));
  if (prompts && !namesTestData(targetsOf(call))) refuseTypedInput(call);
}

export function sqlClient(call: Call): void {
  refusePrompt(call);
  const harmful = statementsOf(call).flatMap(destructiveSql);
  // To MySQL a schema is a database. To PostgreSQL it lies within the one that is connected to.
  const dropsDatabase = /^(?:psql|pgcli)$/.test(call.program) ? /^drop database/i : /^drop (?:database|schema)/i;
  const isConnectedToTest = namesTestData(targetsOf(call));
  const isTestOnly = (statement: string): boolean =>
    (isConnectedToTest && !dropsDatabase.test(statement)) ||
    (/^drop (?:database|schema)/i.test(statement) && namesTestData([statement]));
  if (!harmful.every(isTestOnly)) refuseCall('database', call);
}

function fileDatabase(call: Call): void {
  const [file = ''] = readOptions(call.args, '-cmd -init -c', true).operands;
  if (file !== '' && !looksGenerated(namedSegments(file)) && placeOfTarget(call.scope, file) !== 'temp')
    sqlClient(call);
}

function documentStore(call: Call): void {
  refusePrompt(call);
  const wipes = statementsOf(call).some((text) => DOCUMENT_STORE_WIPE.test(text));
  if (wipes && !namesTestData(targetsOf(call))) refuseCall('database', call);
}

function keyStore(call: Call): void {
  const { operands } = readOptions(call.args, '-h -p -a -n -u -s --user --pass', true);
  if (operands.length === 0) refusePrompt(call);
  const commands = operands.join(' ') || (inputText(call.stdin, call.scope) ?? '');
  if (KEY_STORE_WIPE.test(commands) && !namesTestData(targetsOf(call))) refuseCall('database', call);
}

export const DATABASE_CLIENTS: Handlers = {
  'psql pgcli mysql mariadb mycli sqlcmd sqlplus cqlsh clickhouse clickhouse-client cockroach snowsql usql trino bq influx cypher-shell wrangler turso prisma':
    sqlClient,
  'sqlite3 sqlite duckdb': fileDatabase,
  'mongo mongosh': documentStore,
  'redis-cli valkey-cli keydb-cli': keyStore,
  'nc ncat netcat telnet': (call) => {
    if (/^flush_?(?:all|db)\b/im.test(call.stdin ?? '')) refuseCall('database', call);
  },
};
