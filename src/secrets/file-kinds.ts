/**
 * - `store`: holds credentials and little else, such as `.netrc` or `secrets.yaml`.
 * - `environment`: one machine's settings, credentials among them, such as `.env`.
 * - `settings`: usually committed, with the credentials left out, such as `application.properties`.
 */
export type CredentialsFileKind = 'store' | 'environment' | 'settings';

const DATA = '(?:json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|csv|plist|xcconfig)';
const SOURCE = '(?:py|rb|php|[cm]?[jt]s|exs|h|swift|kt|dart|sh|ps1)';

/** Each pattern is the end of a lower-case path, from the start of a file's or a folder's name. The first kind that fits counts. */
const FILES: [CredentialsFileKind, string[]][] = [
  [
    'store',
    [
      String.raw`(?:[\w.-]*[._-])?(?:secrets?|credentials?|creds|api[_-]?keys?)(?:[._-][\w.-]*\.${DATA}|\.${DATA})?`,
      String.raw`\.?secrets/(?:[\w-]+/)*[\w-]+(?:\.${DATA})?`,
      String.raw`[._]netrc|\.authinfo|\.pgpass|pgpass\.conf|\.vault[_-](?:token|pass)[\w.]*|\.?(?:[\w-]*[_-])?(?:token|passwords?)(?:\.txt)?`,
      String.raw`master\.key|credentials/\w+\.key|auth\.(?:json|toml)|[\w-]*accesskeys\.csv`,
    ],
  ],
  [
    'environment',
    [
      String.raw`\.env(?:rc)?(?:[._-][\w.-]+)?|[\w.-]+\.env(?:\.(?!${SOURCE}$|d\.ts$|md$)[\w-]+)?|\.flaskenv|\.dev\.vars[\w.-]*|\.renviron`,
      String.raw`\.envs/[\w./-]+|env\.(?:local|prod\w*|sh|${DATA})|[\w.-]+\.env\.(?:sh|${DATA})|local\.settings\.json|\.?mise\.local\.toml`,
      String.raw`[\w.-]+\.(?:tfvars|pkrvars\.hcl|tfstate)(?:\.json|\.backup)?|\.terraformrc|terraform\.rc`,
      String.raw`\.npmrc|\.yarnrc(?:\.yml)?|\.?bunfig\.toml|\.pypirc|pip\.(?:conf|ini)|\.condarc|\.bundle/config|nuget\.config`,
      String.raw`(?:gradle|local|key|keystore|signing|sentry)\.properties|\.m2/settings\.xml|\.sentryclirc`,
      String.raw`\.docker/config\.json|\.dockercfg|\.dockerconfigjson|\.kube/config|[\w.-]*kubeconfig(?:\.${DATA})?`,
      String.raw`\.aws/config|\.s3cfg|\.boto|\.databrickscfg|rclone\.conf|kaggle\.json|(?:tokens?|keys)\.json|gh/hosts\.yml|service[_-]?account[\w.-]*\.json`,
      String.raw`\.?my\.cnf|\.?pg_service\.conf|\.?odbc\.ini|\.msmtprc|wp-config\.php|sftp(?:-config)?\.json|vault\.ya?ml`,
    ],
  ],
  [
    'settings',
    [
      String.raw`(?:[\w.-]*[._-])?(?:secrets?|credentials?)\.${SOURCE}|(?:local_settings|settings_local)\.py`,
      String.raw`(?:application|bootstrap|appsettings|settings|config|database|profiles|values|(?:docker-)?compose)(?:[._-][\w.-]+)?\.${DATA}`,
      String.raw`config/[\w-]+\.${DATA}|(?:web|app)\.config|[\w.-]*mcp(?:_config)?\.json|wrangler\.(?:toml|jsonc?)`,
    ],
  ],
];

/** A twin that shows what to fill in, such as `.env.example` or `secrets.sample.yaml`. */
const TEMPLATE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults|schema|j2)(?:[._-][^/]*)?$/i;
/** Sources and pages that only have a credentials file's name, such as `.env.d.ts`, and encrypted twins. */
const NOT_CREDENTIALS = /\.(?:d\.ts|md|enc|gpg|age|asc|vault|baseline)$/i;

function isTwin(file: string): boolean {
  return TEMPLATE.test(file.slice(file.lastIndexOf('/') + 1)) || NOT_CREDENTIALS.test(file);
}

/** Whether a file's name is `.env` or a variant of it. */
export function isEnvFile(name: string): boolean {
  return (name.startsWith('.env') || name.endsWith('.env') || name.startsWith('.dev.vars')) && !isTwin(name);
}

const PATTERNS = FILES.map(([kind, names]) => [kind, new RegExp(`(?:^|/)(?:${names.join('|')})$`)] as const);

/** What kind of credentials file has this path, with forward slashes; null if it is none. */
export function credentialsFileKind(file: string): CredentialsFileKind | null {
  const kind = PATTERNS.find(([, pattern]) => pattern.test(file.toLowerCase()))?.[0];
  return kind && !isTwin(file) ? kind : null;
}
