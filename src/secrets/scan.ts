import path from 'node:path';
import { findAssignedSecrets } from './credentials.ts';
import { inOrder, type Span } from './span.ts';
import { looksRandom } from './values.ts';
import { findShapedSecrets, findVariableValues, type Variables } from './variables.ts';

interface SecretFinding {
  line: number;
  kind: string;
}

/** Files whose purpose is to hold credentials. Their templates, such as `.env.example`, are meant for git. */
const CREDENTIALS_FILE = /^(?:\.env(?:\.(?!example|sample|template|dist|test)\w+)*|\.npmrc|\.pypirc|credentials)$/;
const SAMPLE = /example|placeholder|your[_-]|x{8}/i;
const LOCAL_HOST = /^@(?:localhost|127\.0\.0\.1|[\w.-]{0,80}\b(?:example\.\w+|test|invalid|local)|[\w-]+)(?![\w.-])/;
const AWS_SECRET_NAME = /secret_?access_?key\W{1,6}$/i;
/** Less than this, and a value may be a word that the file holds by chance. */
const SHORTEST_CERTAIN = 12;
const SHORTEST_KEY = 60;

function isCertain(text: string, { start, end, kind }: Span, inCredentialsFile: boolean): boolean {
  const value = text.slice(start, end);
  if (kind === 'private key') return value.length >= SHORTEST_KEY;
  // Tests are full of JWTs that open nothing.
  if (SAMPLE.test(value) || (kind === 'JWT' && !inCredentialsFile)) return false;
  if (kind === 'password in a URL') return looksRandom(value) && !LOCAL_HOST.test(text.slice(end, end + 200));
  if (kind !== 'credential' && kind !== 'value of a secret variable') return true;
  if (value.length < SHORTEST_CERTAIN || !looksRandom(value)) return false;
  return kind !== 'credential' || inCredentialsFile || AWS_SECRET_NAME.test(text.slice(Math.max(0, start - 30), start));
}

/** The secrets in a file, one for each line. A finding refuses a commit, so doubtful ones are left out. */
export function findSecrets(text: string, file: string, env: Variables = process.env): SecretFinding[] {
  const inCredentialsFile = CREDENTIALS_FILE.test(path.basename(file));
  const spans = [...findShapedSecrets(text), ...findVariableValues(text, env), ...findAssignedSecrets(text)];
  const findings: SecretFinding[] = [];
  let line = 1;
  let position = 0;
  for (const { start, kind } of inOrder(spans.filter((span) => isCertain(text, span, inCredentialsFile)))) {
    for (; position < start; position++) if (text[position] === '\n') line++;
    if (findings.at(-1)?.line !== line) findings.push({ line, kind });
  }
  return findings;
}
