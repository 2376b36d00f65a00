import path from 'node:path';
import { readText } from '../../system/files.ts';
import { lineEnding } from './text-file.ts';

export interface JsonStyle {
  indent: string;
  eol: string;
}

/** `package.json` comes late, since projects often exempt it from their style. */
const SAMPLES = ['biome.json', 'biome.jsonc', '.prettierrc', '.prettierrc.json', 'tsconfig.json', 'package.json'];
export const PLAIN_STYLE: JsonStyle = { indent: '  ', eol: '\n' };

export function indentOf(json: string): string | undefined {
  return /^[ \t]+(?=")/m.exec(json)?.[0].slice(0, 8);
}

/** Prettier's settings are often a single line, which shows no indentation but names it. */
function namedIndent(settings: string): string | undefined {
  if (/useTabs\W+true/.test(settings)) return '\t';
  const width = /tabWidth\W+([1-8])\b/.exec(settings)?.[1];
  return width === undefined ? undefined : ' '.repeat(Number(width));
}

/** How the project lays out its own JSON, which is how its formatter wants ours. */
export function projectJsonStyle(root: string): JsonStyle {
  for (const sample of SAMPLES) {
    const text = readText(path.join(root, sample)) ?? '';
    const indent = indentOf(text) ?? namedIndent(text);
    if (indent) return { indent, eol: lineEnding(text) };
  }
  return PLAIN_STYLE;
}
