import type { Span } from './span.ts';

const HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const FOOTER = /-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
const ENCODED_RUN = /[A-Za-z\d+/=]{16,}/g;
/** The most text between a header and its footer; a 16,384-bit RSA key takes 13,000 characters. */
const LONGEST_KEY = 20_000;
/** Room for a logger's prefix, or for the fields of an encrypted key, between two encoded lines. */
const LONGEST_GAP = 160;

interface Opening {
  header: number;
  start: number;
  body: string;
  closed: boolean;
}

function findOpenings(text: string): Opening[] {
  if (!text.includes('PRIVATE KEY')) return [];
  return [...text.matchAll(HEADER)].map((match, index, all) => {
    const start = match.index + match[0].length;
    const rest = text.slice(start, Math.min(start + LONGEST_KEY, all[index + 1]?.index ?? text.length));
    const footer = rest.search(FOOTER);
    return { header: match.index, start, body: footer < 0 ? rest : rest.slice(0, footer), closed: footer >= 0 };
  });
}

/** Where the encoded lines at the start of `body` end. Long names and paths are not encoded data. */
function endOfEncoded(body: string): number {
  let end = 0;
  for (const { 0: run, index } of body.matchAll(ENCODED_RUN)) {
    if (index - end > LONGEST_GAP) break;
    if (/[A-Z]{2}/.test(run)) end = index + run.length;
  }
  return end;
}

/** The bodies of PEM and PGP private keys: whole, cut short, on one line, or with a prefix on each line. */
export function findPrivateKeys(text: string): Span[] {
  return findOpenings(text).flatMap(({ start, body, closed }) => {
    const hasData = closed && /[A-Za-z\d+/]{20}/.test(body);
    const length = hasData ? body.length : endOfEncoded(body);
    return length > 0 ? [{ start, end: start + length, kind: 'private key' }] : [];
  });
}

/** Where a key begins that may go on in the text that follows, or else the text's length. */
export function startOfUnfinishedKey(text: string): number {
  const last = findOpenings(text).at(-1);
  return last && !last.closed && last.body.length < LONGEST_KEY ? last.header : text.length;
}
