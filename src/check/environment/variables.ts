import { GIT_REDIRECTS } from '../../git/git.ts';
import { ALL_HOSTS } from '../../hosts/index.ts';
import { anyRunner } from '../../runners/runners.ts';

// What a variable is to the check, by its name and the form of its value.

/** realcheck's own, and those of agents that it does not serve. */
const OTHER_AGENTS = /^(?:AI_AGENT$|(?:CURSOR|COPILOT|REALCHECK)_)/;

const REDIRECTS: RegExp[] = [
  /^(?:BASH_ENV|SHELLOPTS|BASHOPTS|CDPATH|GLOBIGNORE|IFS|PS4|PROMPT_COMMAND|ZDOTDIR|PWD|OLDPWD|BASH_FUNC_.*|ZX_.*)$/,
  /^GIT_CONFIG_(?:PARAMETERS|COUNT|KEY_\d+|VALUE_\d+)$/,
  GIT_REDIRECTS,
  // Left by a script or test runner that started realcheck. The check's runner would take itself for its child.
  /^p?npm_(?:lifecycle_|package_|(?:command|execpath|node_execpath|config_(?:call|package|local_prefix|user_agent))$)/i,
  /^INIT_CWD$/,
  anyRunner('childVariables'),
];

const STEERING: RegExp[] = [
  /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/,
  /^(?:NODE_(?:OPTIONS|PATH|V8_COVERAGE)|BUN_OPTIONS)$/,
  /^p?npm_config_/i,
  /^PYTHON(?:PATH|HOME|STARTUP|INSPECT|OPTIMIZE|WARNINGS)$/,
  /^(?:RUBYOPT|RUBYLIB|PERL5(?:OPT|LIB)|(?:GNU)?MAKEFLAGS|MFLAGS|MAKEFILES)$/,
  /^(?:JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|JDK_JAVA_OPTIONS|CLASSPATH|RUST(?:DOC)?FLAGS|RUSTC_WRAPPER)$/,
  anyRunner('steeringVariables'),
];

const STORES =
  'DB|DATABASE|DATASOURCE|SQL|POSTGRES(?:QL)?|PG|MYSQL|MARIADB|MSSQL|ORACLE|SQLITE|MONGO(?:DB)?|REDIS|VALKEY|MEMCACHED?|' +
  'ELASTIC(?:SEARCH)?|OPENSEARCH|CASSANDRA|CLICKHOUSE|COUCHDB|NEO4J|INFLUX(?:DB)?|SNOWFLAKE|DATABRICKS|TURSO|SUPABASE|' +
  'RABBITMQ|AMQP|KAFKA|NATS|BROKER|SMTP|S3|MINIO|DYNAMODB|CONNECTIONSTRINGS';
const CLOUDS =
  'AWS|AZURE|ARM|GOOGLE|GCLOUD|GCP|CLOUDSDK|CLOUDFLARE|FIREBASE|FIRESTORE|PUBSUB|LOCALSTACK|VAULT|CONSUL|ETCD(?:CTL)?|OCI';
/** The project's own, whatever word it starts with: an app may share a host's name, or keep a `HISTORY_DB`. */
const STORE_LOCATION = new RegExp(`_(?:${STORES})(?:_(?:URL|URI|DSN|HOST|PORT|NAME|USER|PASSWORD))?$`);
const CLIENT_SETTING: RegExp[] = [
  new RegExp(`(?:^|_)(?:${STORES})(?:_|$)|^(?:${CLOUDS})_`, 'i'),
  /^(?:PG(?:HOST(?:ADDR)?|PORT|DATABASE|USER|PASS(?:WORD|FILE)|SERVICE(?:FILE)?|SSL\w+|OPTIONS)|REDISCLI_AUTH)$/,
  /^(?:KUBECONFIG|DOCKER_(?:HOST|CONTEXT)|DB(?:HOST|PORT|NAME|USER|PASS(?:WORD)?))$/,
  // These choose the settings file, and with it the database.
  /^(?:APP|RAILS|RACK|NODE|MIX|FLASK|DJANGO|ASPNETCORE|DOTNET)_ENV(?:IRONMENT)?$/,
  /^(?:DJANGO_SETTINGS_MODULE|SPRING_PROFILES_ACTIVE|DOTENV_CONFIG_PATH|ENV_FILE)$/,
];
const ADDRESS_NAME = /(?:^|_)(?:URLS?|URI|DSN|CONN(?:ECTION)?(?:_?STR(?:ING)?)?|ENDPOINT|HOST|ADDR)$/i;
const ADDRESS_VALUE = /^(?:jdbc:|[a-z][\w+.-]*:\/\/)|@(?:tcp|unix)\(|(?:^|[ ;])(?:host|server|data source|dbname)=/i;
/** How the machine reaches the network or shows things. These differ between two terminals, and select no data. */
const PLUMBING =
  /PROXY|MIRROR|REGISTRY|INDEX_URL|PAGER|CA_BUNDLE|HISTORY|HISTFILE|EXPIR|_HOME$|^(?:p?npm_|VSCODE_|HOMEBREW_|XDG_|DBUS_|SSH_|I?TERM|WARP_|OTEL_|CONDA_|VIRTUAL_ENV)/i;
/** With a value such as `test`, these choose the settings under a name of the project's own. */
const PROFILE_NAME = /(?:^|_)(?:ENV(?:IRONMENT)?|PROFILES?|STAGE|MODE|SETTINGS|CONFIG)$/;
const TEST_PROFILE = /(?:^|[^a-z])test(?:ing)?(?:config|settings)?(?:\.\w+)?$/i;

/** What hosts set in their agent's shell but not for hooks, to keep programs plain and quiet. */
const TERMINAL_SETTING =
  /^(?:LANG|LC_(?:ALL|CTYPE)|(?:COLOR)?TERM|(?:NO|FORCE)_COLOR|(?:GIT_|GH_)?PAGER|GIT_(?:EDITOR|TERMINAL_PROMPT|CONFIG_(?:SYSTEM|GLOBAL|NOSYSTEM))|(?:GIT|SSH)_ASKPASS|GH_PROMPT_DISABLED|GCM_INTERACTIVE|DISPLAY|DBUS_SESSION_BUS_ADDRESS|COREPACK_ENABLE_AUTO_PIN|NoDefaultCurrentDirectoryInExePath)$/;
/** These only tell one shell or terminal window from another. */
const INERT =
  /^(?:_|SHLVL|PS[12]|LINES|COLUMNS|LS_COLORS|WINDOWID|I?TERM_(?:SESSION_ID|PROGRAM(?:_VERSION)?)|TMUX(?:_PANE)?|SSH_(?:CLIENT|CONNECTION|TTY)|GPG_TTY)$/;

/** It can change a verdict, so it is pinned, and `verify` in an agent's shell runs the very check that a stop would. */
export function isTerminalSetting(name: string): boolean {
  return TERMINAL_SETTING.test(name);
}

/** Whether a pass holds whatever its value is. */
export function isInert(name: string): boolean {
  return INERT.test(name);
}

/** The host's and realcheck's own variables. */
export function isHostVariable(name: string): boolean {
  const isOwn = OTHER_AGENTS.test(name) || ALL_HOSTS.some(({ ownVariables }) => ownVariables.test(name));
  return isOwn && !STORE_LOCATION.test(name);
}

function isModelKey(name: string): boolean {
  return ALL_HOSTS.some(({ modelKeys }) => modelKeys.includes(name));
}

/** Whether it would point git, the shell, zx or a runner somewhere other than the project. */
export function redirects(name: string, value: string): boolean {
  // ENV names a start-up file for sh, but many projects use it for "test" or "dev".
  return name === 'ENV' ? value.includes('/') : REDIRECTS.some((pattern) => pattern.test(name));
}

/** Whether it can load code into a tool, or change which tests run and what counts as failing. */
export function steersTools(name: string): boolean {
  return STEERING.some((pattern) => pattern.test(name));
}

/** A URL, a DSN or a host's name. */
export function isAddress(name: string, value: string): boolean {
  return ADDRESS_NAME.test(name) || ADDRESS_VALUE.test(value);
}

/** Whether a suite that lacked it could reach another database, queue or cloud account. */
export function selectsService(name: string, value: string): boolean {
  if (STORE_LOCATION.test(name)) return true;
  if (PLUMBING.test(name) || isHostVariable(name) || isModelKey(name)) return false;
  if (PROFILE_NAME.test(name) && TEST_PROFILE.test(value)) return true;
  // A web address under any other name is more often a link than a service.
  const isServiceAddress = ADDRESS_NAME.test(name) || (ADDRESS_VALUE.test(value) && !/^(?:https?|file):/i.test(value));
  return isServiceAddress || CLIENT_SETTING.some((pattern) => pattern.test(name));
}

/** `SEARCH` for `SEARCH_URL`: the start that the credentials of that service share. */
function servicePrefix(name: string): string {
  return ADDRESS_NAME.test(name) ? name.replace(ADDRESS_NAME, '').replace(/_(?:API|BASE)$/i, '') : '';
}

/** Whether it is a service's address or setting, or a credential of a service that one of `all` selects. */
export function belongsToService(name: string, value: string, all: [name: string, value: string][]): boolean {
  if (isModelKey(name)) return false;
  if (isAddress(name, value) || selectsService(name, value)) return true;
  const prefixes = all.flatMap(([other, text]) => (selectsService(other, text) && servicePrefix(other)) || []);
  return prefixes.some((prefix) => name.startsWith(`${prefix}_`));
}
