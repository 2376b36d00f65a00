import { findAssignedSecrets } from './credentials.ts';
import { type CredentialsFileKind, credentialsFileKind } from './file-kinds.ts';
import { type FileValue, findFileValues } from './file-values.ts';
import { inOrder, type Span } from './span.ts';
import { isStandIn, looksGenerated, looksRandom } from './values.ts';
import { findShapedSecrets, findVariableValues, type Variables } from './variables.ts';

interface SecretFinding {
  line: number;
  kind: string;
}

/** Settings for tests and demonstrations, such as `.env.test`, are meant for git. */
const FOR_TESTS = /[._-](?:test|testing|ci|e2e)(?:\.(?!local)\w+)?$/i;
const SAMPLES_FOLDER =
  /(?:^|\/)(?:(?:__)?(?:tests?|fixtures?|mocks?)(?:__)?|specs?|testdata|examples?|samples?|docs?|locales?|i18n|lang)\//i;
const ENCRYPTED_FILE = /^(?:kind: SealedSecret|\$ANSIBLE_VAULT;)/m;
const SAMPLE = /example|placeholder|your[_-]|x{8}/i;
const LOCAL_HOST = /^@(?:localhost|127\.0\.0\.1|[\w.-]{0,80}\b(?:example\.\w+|test|invalid|local)|[\w-]+)(?![\w.-])/;
const AWS_SECRET_NAME = /secret_?access_?key\W{1,6}$/i;
/** A shorter value may stand in the file by chance. */
const SHORTEST_CERTAIN = 12;
const SHORTEST_PASSWORD = 8;
const SHORTEST_KEY = 60;

function isChosenPassword(value: string): boolean {
  // A label or a sentence, such as "Mot de passe".
  if (/^[A-Z]\D* \D*$/.test(value.slice(0, 200))) return false;
  return !isStandIn(value) && value.length >= (/^[a-z_-]+$/.test(value) ? SHORTEST_CERTAIN : SHORTEST_PASSWORD);
}

function isCertain(text: string, { start, end, kind }: Span, inCredentialsFile: boolean): boolean {
  const value = text.slice(start, end);
  if (kind === 'private key') return value.length >= SHORTEST_KEY;
  // JWTs in tests are usually made up.
  if (SAMPLE.test(value) || (kind === 'JWT' && !inCredentialsFile)) return false;
  if (kind === 'password in a URL') {
    const isChosen = looksRandom(value) || (inCredentialsFile && isChosenPassword(value));
    return isChosen && !LOCAL_HOST.test(text.slice(end, end + 200));
  }
  if (kind !== 'credential' && kind !== 'value of a secret variable') return true;
  if (value.length < SHORTEST_CERTAIN || !looksRandom(value)) return false;
  return kind !== 'credential' || AWS_SECRET_NAME.test(text.slice(Math.max(0, start - 30), start));
}

/** In a file that is meant for credentials, a plain value counts. Elsewhere it must look generated. */
function isCertainIn(fileKind: CredentialsFileKind, value: string, { kind }: FileValue): boolean {
  if (isStandIn(value)) return false;
  const isGenerated = looksGenerated(value) && !value.includes(' ');
  if (kind === 'unnamed') return fileKind === 'store' && value.length >= 20;
  if (fileKind === 'settings') return kind !== 'unsure' && isGenerated;
  if (kind === 'password') return isChosenPassword(value);
  return isGenerated || (kind === 'token' && value.length >= SHORTEST_CERTAIN && looksRandom(value));
}

function kindForCommit(text: string, file: string): CredentialsFileKind | null {
  const kind =
    credentialsFileKind(file) ?? (/\.ya?ml$/.test(file) && /^kind: Secret\b/m.test(text) ? 'settings' : null);
  if (!kind || FOR_TESTS.test(file) || ENCRYPTED_FILE.test(text)) return null;
  if (!SAMPLES_FOLDER.test(file)) return kind === 'store' && text.startsWith('#!') ? 'settings' : kind;
  return kind === 'settings' ? null : 'settings';
}

function findFileCredentials(text: string, file: string, fileKind: CredentialsFileKind): Span[] {
  return findFileValues(text, file)
    .filter((found) => isCertainIn(fileKind, text.slice(found.start, found.end), found))
    .map((found) => ({ ...found, kind: 'credential' }));
}

/** The secrets in a file, one for each line. A finding refuses a commit, so doubtful ones are left out. */
export function findSecrets(text: string, file: string, env: Variables = process.env): SecretFinding[] {
  const fileKind = kindForCommit(text, file);
  const inCredentialsFile = fileKind === 'store' || fileKind === 'environment';
  const spans = [...findShapedSecrets(text), ...findVariableValues(text, env), ...findAssignedSecrets(text)]
    .filter((span) => isCertain(text, span, inCredentialsFile))
    .concat(fileKind ? findFileCredentials(text, file, fileKind) : []);
  const findings: SecretFinding[] = [];
  let line = 1;
  let position = 0;
  for (const { start, kind } of inOrder(spans)) {
    for (; position < start; position++) if (text[position] === '\n') line++;
    if (findings.at(-1)?.line !== line) findings.push({ line, kind });
  }
  return findings;
}
