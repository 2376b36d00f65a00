import type { Span } from './span.ts';

const HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const FOOTER = /-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const ENCODED = /[A-Za-z\d+/]{40}/;
/** The most text between a header and its footer; a 16,384-bit RSA key takes 13,000 characters. */
const LONGEST_KEY = 20_000;
/** Room for a logger's prefix, or for the fields of an encrypted key, between two encoded lines. */
const LONGEST_GAP = 160;

/** Where the encoded lines that follow `from` end, for a key whose footer is missing. */
function endOfBody(body: string): number {
  let end = 0;
  for (const run of body.matchAll(/[A-Za-z\d+/=]{16,}/g)) {
    if (run.index - end > LONGEST_GAP) break;
    end = run.index + run[0].length;
  }
  return end;
}

/** The bodies of PEM and PGP private keys: whole, cut short, on one line, or with a prefix on each line. */
export function findPrivateKeys(text: string): Span[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const headers = [...text.matchAll(HEADER)];
  return headers.flatMap((header, index) => {
    const start = header.index + header[0].length;
    const rest = text.slice(start, Math.min(start + LONGEST_KEY, headers[index + 1]?.index ?? text.length));
    const footer = rest.search(FOOTER);
    const length = footer >= 0 ? footer : endOfBody(rest);
    return ENCODED.test(rest.slice(0, length)) ? [{ start, end: start + length, kind: 'private key' }] : [];
  });
}
