const SECRET_WORD =
  /^(?:[a-z]*(?:passw(?:or)?d|secret|token|apikey)|passphrase|(?:ssh|db|pg)?pass|pwd|pw|secrets|credentials?|creds|auth|authorization|key|pat|dsn|cookie|salt|jwt|bearer|webhook|(?:access|account|auth|master|private|secret)key)$/;
/** A last word that makes the name describe a secret, as in TOKEN_FILE, instead of holding one. */
const ABOUT_A_SECRET =
  /^(?:file|path|dir|home|sock|socket|name|type|mode|method|provider|backend|helper|host|port|url|uri|endpoint|domain|user|username|email|length|size|limit|count|ttl|timeout|expiry|days|enabled|disabled|required|algorithm|prefix|header|region|version)$/;
const HARMLESS_PAIR =
  /(?:public|publishable|cache|sort|primary|foreign|partition|config|idempotency) key|(?:max|num) token/;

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
  if (name === 'PWD' || !/pass|pw|secret|token|key|cred|auth|pat(?!h)|dsn|cookie|salt|jwt|bearer|webhook/i.test(name)) {
    return false;
  }
  const words = wordsOf(name);
  // Whoever knows a webhook's URL can use it.
  if (words.includes('webhook') && words.at(-1) === 'url') return true;
  if (ABOUT_A_SECRET.test(words.at(-1) ?? '') || HARMLESS_PAIR.test(words.join(' '))) return false;
  return words.some((word) => SECRET_WORD.test(word));
}
