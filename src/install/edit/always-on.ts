import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, type Pair, parseDocument, type YAMLMap } from 'yaml';
import { parseConfig } from '../../project/config/load.ts';
import { UsageError } from '../../system/errors.ts';
import { indentationAt, lineEnding, type TextFile } from './text-file.ts';

const splice = (text: string, from: number, to: number, insert: string): string =>
  text.slice(0, from) + insert + text.slice(to);

const pairOf = (map: unknown, key: string): Pair | undefined =>
  isMap(map) ? map.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;

/** Replaces a scalar value, which may be empty. */
function setValue(text: string, { value }: Pair, replacement: string): string {
  const [from, to] = (isNode(value) && value.range) || [0, 0];
  if (from < to) return splice(text, from, to, replacement);
  return splice(text, from, to, `${text[from - 1] === ':' ? ' ' : ''}${replacement}${text[from] === '#' ? ' ' : ''}`);
}

function prependPair(text: string, map: YAMLMap, pair: string): string {
  const start = map.range?.[0] ?? 0;
  if (map.flow) return splice(text, start + 1, start + 1, ` ${pair}${map.items.length > 0 ? ',' : ' '}`);
  const indentation = indentationAt(text, start);
  return splice(text, start, start, pair + lineEnding(text) + indentation);
}

function editText(text: string): string {
  // A space for each leading tab, and LF for a bare CR, give valid YAML with the same offsets.
  const valid = text.replace(/\r(?!\n)/g, '\n').replace(/^\t+/gm, (tabs) => ' '.repeat(tabs.length));
  const { contents } = parseDocument(valid);
  const eol = lineEnding(text);
  const gate = pairOf(contents, 'gate');
  const always = pairOf(gate?.value, 'always');
  if (always) return setValue(text, always, 'true');
  if (gate && isMap(gate.value)) return prependPair(text, gate.value, 'always: true');
  if (gate) return setValue(text, gate, '{ always: true }');
  const isPlainBlock = !isMap(contents) || (!contents.flow && /(?:^|\n)$/.test(valid.slice(0, contents.range[0])));
  if (!isPlainBlock) return prependPair(text, contents, '"gate": { "always": true }');
  return `${text}${text === '' || valid.endsWith('\n') ? '' : eol}gate:${eol}  always: true${eol}`;
}

/** The config with `gate.always` on, and its comments and layout as they were. */
export function turnAlwaysOn({ name, text }: TextFile): string {
  const config = parseConfig(text, name);
  if (config.gate.always) return text;
  const edited = editText(text);
  try {
    if (isDeepStrictEqual(parseConfig(edited, name), { ...config, gate: { ...config.gate, always: true } }))
      return edited;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
  throw new UsageError(`${name}:1: this layout cannot be edited safely. Set gate.always to true by hand.`);
}
