import { selectsService } from '../environment/variables.ts';

/** Something in a text that decides which database, queue or other service is reached. */
export interface Locator {
  /** The same for the same choice, wherever it stands and however it is formatted. */
  key: string;
  /** How a message names it. It never holds a value, which could be a password. */
  label: string;
  line: number;
  /** Whether it exists to steer tests, as `TEST_DB` or `.env.test` does. */
  isForTests: boolean;
  /** Whether it comes and goes in ordinary edits, so that it counts only when one replaces another. */
  isWeak: boolean;
}

type Found = [key: string, label: string];

const MAX_LINE_CHARS = 1000;
const COMMENT = /^\s*(?:\/\/|\/?\*|<!--|#(?![![])|--\s)/;
const ASSERTION_OR_TITLE =
  /^\s*(?:(?:await |self\.|t\.)?(?:expect|assert|require\.[A-Z])|(?:it|test|describe|context)\b[\w.]*[( ]['"`]|(?:async )?(?:def|fn|func) [Tt]est)/;
const READS_SETTINGS = /env|settings|config|getProperty|\$\{?[A-Z]/i;
/** The value is only looked ahead at, since it may hold more variables. */
const VARIABLE =
  /(?<![A-Za-z\d_])([A-Z][A-Z\d_]+)(?![a-z\d(])(?=(?:['"]?\]?\s*(?::\s*\w+\s*=|\|\|=?|\?\?=?|[:?]?=(?![=>])|:-?|\)?\s*\+|\)?\.replace\(|,(?=\s*['"`])| value=)\s*(\S.*))?)/g;
/** Common words in code, which are variables only beside `env` or as in `DB=`. */
const BARE_WORD = /^[A-Z\d]+$/;
/** A constant in code locates something only if its name ends so. `SQL_QUERY` and `DB_ERROR` do not. */
const LOCATING_NAME =
  /(?:UR[LI]S?|DSN|HOST|ADDR|PORT|ENDPOINT|NAME|DB|DATABASES?|SCHEMA|BUCKET|PATH|FILE|DIR|CONN\w*|ENV\w*|PROFILE\w*|MODULE)$/;
const ROUTE = /^\w+_URL=\/(?!\/)/;
const ADDRESS =
  /\b(?:jdbc:[\w:]+|(?:postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|oracle|sqlite3?|libsql|mongodb|rediss?|valkey|memcached|amqps?|kafka|nats|mqtts?|smtps?|ldaps?|s3|gs|bolt|neo4j|clickhouse|cockroachdb)(?:\+\w+)?:\/\/)[^\s'"`]*|@(?:tcp|unix)\([^\s'"`]*|\b(?:dbname|Data Source|Initial Catalog)=[^\s;'"`]+|:memory:|[\w./-]+\.(?:sqlite3?|duckdb|db)(?=['"`]|$)(?<=['"`=/][\w./-]+)/g;
const WEB_SETTING =
  /\b(?:base|api|server|service)_?(?:url|uri)\b['"]?\s*[:=]\s*['"`]?(https?:\/\/[^\s'"`/]+)|\bendpoint(?:_?url)?['"]?\s*[:=]\s*['"`]?(https?:\/\/[^\s'"`/]+)/gi;
const NO_REAL_HOST = /^['"`]?https?:\/\/(?:[\w.-]*\b(?:example(?:\.\w+)?|test|invalid))(?![\w.-])/;
const DOTENV =
  /(?<![\w)\]?.])\.env(?:\.[\w-]+)*(?![\w(])|(?<=['"`/= ])[\w-]+\.env(?=['"`])|\bdotenv\/config\b|\b(?:load_dotenv|loadEnvFile|dotenv\W{0,3}\.config|godotenv\.\w+)\([^)]*/g;
const CLIENT =
  /\b(?:pg|postgres\w*|psycopg\d?|asyncpg|\w*mysql\d?|mariadb|\w*sqlite\d?|\w*mongo\w*|\w*redis|sqlalchemy|knex|sequelize|typeorm|prisma|drizzle|kysely|gorm|sqlx|diesel|jdbc|amqp\w*|kafka\w*|elasticsearch|boto3|aws-sdk|datasource|databases?)\b/i;
const SETTING =
  /\b(?:database(?:_?name)?|db(?:_?(?:name|url|uri|path|file|host|port))?|dsn|connection_?(?:string|url|uri)|search_path|host(?:name)?|port|socket_?path|bucket|keyspace)\b['"]?\s*[:=](?![=>])\s*(['"`].*|\d+|[\w.-]+\s*$|(?:process|os|config|settings)\..*)|['"]NAME['"]\s*:\s*(.*)/gi;
const CONNECT =
  /\b(?:connect|create_?(?:async_)?(?:engine|pool|connection|client)|getConnection|establish_connection|from_url|(?:sqlx?|gorm)\.Open|Pool|\w*MongoClient|\w*Redis|Sequelize|Database|DataSource|knex|useDb|db|select_?db)\(\s*(?!(?:function|async|done|callback|cb|err)\b)([^\s{()][^)]*)/gi;
const STAND_IN =
  /\b(?:mock|doMock|patch|stub)\(\s*['"`][^'"`]*\b(?:db|database|pg|psycopg\d?|mysql\d?|\w*redis|mongo\w*|prisma|knex|sqlalchemy|boto3)\b|\b(?:testcontainers|pg-mem|pglite|mongodb-memory-server|mongomock|fakeredis|ioredis-mock)\b/g;
const PROFILE =
  /(?:config|settings|knexfile)\w*(?:\.|\[['"]:?)(development|dev|test(?:ing)?|staging|production|prod)\b/gi;
const CHOICE_BY_TOOL = /@ActiveProfiles\([^)]*|\bredis-cli\b.*? -n ?\d+/g;
/** A module or fixture that hands out the connection, as in `./test-db.js` or `test_database`. */
const PROVIDER = /\b(?:[a-z]+[-_])?(?:db|database)\b(?=[\w.]*['"]| import\b)|\btest(?:ing)?[-_]?(?:db|database)\w*/gi;
const PROVIDER_LABEL = 'where the database comes from';
const FOR_TESTS = /(?:^|[^a-z])test|:memory:/i;

/** A value as far as its end, without quotes and spacing. */
function bare(value = ''): string {
  const quoted = /^(['"`])(.*?)\1/.exec(value)?.[2];
  return quoted ?? (/^[^\s,;]*/.exec(value)?.[0] ?? '').replace(/['"`)}\]]/g, '');
}

function variablesIn(line: string, known: Set<string>): Found[] {
  return [...line.matchAll(VARIABLE)].flatMap(([, name = '', value]): Found[] => {
    if (!known.has(name) && !selectsService(name, '')) return [];
    const isSet = value !== undefined && !NO_REAL_HOST.test(value);
    const isRead = value === undefined && READS_SETTINGS.test(line);
    const isVariable = line.includes(`${name}=`) || /env/i.test(line) || line.includes(`$${name}`);
    const key = isSet ? `${name}=${bare(value)}` : name;
    const isConstant = !BARE_WORD.test(name) && (known.has(name) || LOCATING_NAME.test(name)) && !ROUTE.test(key);
    return (isSet || isRead) && (isVariable || isConstant) ? [[key, name]] : [];
  });
}

function matches(line: string, pattern: RegExp, label: string): Found[] {
  return [...line.matchAll(pattern)]
    .filter((match) => !NO_REAL_HOST.test(match[1] ?? match[2] ?? ''))
    .map(([text, first, second]) => {
      const value = first ?? second;
      const name = text.slice(0, text.length - (value?.length ?? 0)).replace(/[\s'"`]/g, '');
      return [name + (pattern === SETTING ? bare(value) : (value ?? '').replace(/[\s'"`]/g, '')), label];
    });
}

/** The lines of a text that could choose a service, by number. */
export function activeLines(text: string): [line: number, text: string][] {
  return text.split('\n').flatMap((line, index): [number, string][] => {
    const isInert = line.length > MAX_LINE_CHARS || COMMENT.test(line) || ASSERTION_OR_TITLE.test(line);
    return isInert ? [] : [[index + 1, line]];
  });
}

/** `known` are further variables that name a service in this project. */
export function findLocators(text: string, known: Set<string>, file: string): Locator[] {
  const usesClient = CLIENT.test(text) || CLIENT.test(file);
  return activeLines(text).flatMap(([number, line]) => {
    const found = [
      ...variablesIn(line, known),
      ...matches(line, ADDRESS, 'a database or service address'),
      ...matches(line, WEB_SETTING, "a service's URL"),
      ...matches(line, DOTENV, 'the dotenv file'),
      ...matches(line, CHOICE_BY_TOOL, 'a profile or database number'),
      ...matches(line, STAND_IN, 'a stand-in for a service'),
      ...matches(line, PROVIDER, PROVIDER_LABEL),
      ...(usesClient ? matches(line, PROFILE, 'the profile of settings') : []),
      ...(usesClient ? matches(line, SETTING, 'a connection setting') : []),
      ...(usesClient ? matches(line, CONNECT, "a connection's arguments") : []),
    ];
    return found.map(([key, label]) => ({
      key,
      label,
      line: number,
      isForTests: FOR_TESTS.test(key),
      isWeak: label === PROVIDER_LABEL,
    }));
  });
}
