const SECRET_WORD =
  /^(?:[a-z]*(?:passw(?:or)?d|secret|token|apikey)|passphrase|passcode|(?:ssh|db|pg|smtp|imap|e?mail|s?ftp|(?:my)?sql|redis|mongo|ldap|proxy|wifi|app|my|new|old|user|admin|root|key|store|bind|require)?(?:pass|pwd|pw)|secrets|credentials?|creds|auth|authorization|key|pat|dsn|cookie|salt|jwt|bearer|webhook|(?:access|account|auth|master|private|secret)key)$/;
/** A last word that makes the name describe a secret, as in TOKEN_FILE, instead of holding one. */
const ABOUT_A_SECRET =
  /^(?:file|path|dir|home|sock|socket|name|type|mode|method|provider|backend|helper|host|port|url|uri|endpoint|domain|user|username|email|length|size|limit|count|ttl|timeout|expiry|days|enabled|disabled|required|algorithm|prefix|header|region|version)$/;
const HARMLESS_PAIR =
  /(?:public|publishable|cache|sort|primary|foreign|partition|config|idempotency) key|(?:max|num) token/;
const SHELL_FOLDER = /^(?:OLD)?PWD$/;

/** The lower-case words of `API_KEY`, `api-key` or `apiKey`. */
function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
}

/** Whether a variable, field or flag of this name is meant to hold a secret. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  if (!words.some((word) => SECRET_WORD.test(word)) || SHELL_FOLDER.test(name)) return false;
  // Whoever knows a webhook's URL can use it.
  if (words.includes('webhook') && words.at(-1) === 'url') return true;
  return !ABOUT_A_SECRET.test(words.at(-1) ?? '') && !HARMLESS_PAIR.test(words.join(' '));
}

const PASSWORD_ENDING = /(?:passw(?:or)?d|passphrase|passcode|pass|pwd|pw)$/;
const TOKEN_ENDING =
  /(?:secret|secret key base|token|credentials?|(?:api|app|access|account|auth|secret|private|signing|encryption|master|license) ?key|client key data)$/;
/** Last words that only say which of several secrets this is. */
const QUALIFIER = / (?:confirm(?:ation)?|prod(?:uction)?|dev|staging|live|test|old|new|value|plain|raw)$/;

/** A person chose a password, so any text can be one. A token is generated. Other secret names, such as `key`, often hold neither. */
export type SecretKind = 'password' | 'token' | 'unsure';

/** What a setting of this name holds, or null if no secret. */
export function secretKindOf(name: string): SecretKind | null {
  // The shell's PWD is told from ODBC's by its value.
  if (SHELL_FOLDER.test(name)) return 'password';
  if (/^[?&](?:sig|signature|key)$|(?:^|\W)_auth$|sonar\.login$/i.test(name)) return 'token';
  if (!isSecretName(name)) return null;
  const words = wordsOf(name).join(' ').replace(QUALIFIER, '');
  if (PASSWORD_ENDING.test(words) && SECRET_WORD.test(words.slice(words.lastIndexOf(' ') + 1))) return 'password';
  return TOKEN_ENDING.test(words) ? 'token' : 'unsure';
}
