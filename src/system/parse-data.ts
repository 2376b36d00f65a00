import { orAbsent } from './lenient-files.ts';

// Each gives undefined for text that does not parse. `require` loads a parser only when it is used, to keep hooks quick.

export function parseYaml(text: string): unknown {
  const yaml: typeof import('yaml') = require('yaml');
  return orAbsent(() => yaml.parse(text, { logLevel: 'error' }));
}

export function parseToml(text: string): unknown {
  const toml: typeof import('smol-toml') = require('smol-toml');
  return orAbsent(() => toml.parse(text));
}

/** The value under a path of keys in parsed data. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], data);
}

/** A string, or the strings of a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}
