import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod/mini';
import { describeError, UsageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { configPath, type Project } from '../paths.ts';
import { type Config, configSchema } from './schema.ts';

const MAX_CONFIG_CHARS = 1024 * 1024;

/** YAML forbids tabs as indentation, but editors insert them. Text inside a block scalar keeps its own. */
function parseYaml(text: string): { document: Document; lines: LineCounter } {
  const parse = (source: string) => {
    const lines = new LineCounter();
    return { document: parseDocument(source, { lineCounter: lines, prettyErrors: false, logLevel: 'error' }), lines };
  };
  const asWritten = parse(text);
  if (asWritten.document.errors.length === 0) return asWritten;
  return parse(text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length)));
}

/** A key with nothing after it, as when its lines are commented out, means the default. */
function dropEmpty(_key: unknown, value: unknown): unknown {
  return value ?? undefined;
}

function offsetOf(document: Document, keys: PropertyKey[]): number {
  for (let depth = keys.length; depth > 0; depth--) {
    const parent = document.getIn(keys.slice(0, depth - 1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys[depth - 1])?.key
      : document.getIn(keys.slice(0, depth), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}

function explain(issue: z.core.$ZodIssue): { keys: PropertyKey[]; problem: string } {
  if (issue.code !== 'unrecognized_keys') {
    return { keys: issue.path, problem: `${issue.path.join('.') || 'the file'} ${issue.message}` };
  }
  const keys = [...issue.path, issue.keys[0] ?? ''];
  return { keys, problem: `unknown key ${keys.join('.')}. Correct or remove it; docs/reference.md lists the keys` };
}

export function parseConfig(text: string, file: string): Config {
  if (text.length > MAX_CONFIG_CHARS) throw new UsageError(`${file} is over 1 MiB. Shorten it.`);
  const { document, lines } = parseYaml(text.replace(/\r\n?/g, '\n'));
  const refuse = (offset: number, problem: string): never => {
    throw new UsageError(`${file}:${lines.linePos(offset).line}: ${problem}.`);
  };
  const [syntax] = document.errors;
  if (syntax) refuse(syntax.pos[0], `${syntax.message}. Correct the YAML; quote a value that holds ": " or " #"`);
  let value: unknown;
  try {
    value = document.toJS({ reviver: dropEmpty });
  } catch (error) {
    refuse(0, `${describeError(error)}. Quote a value that starts with "*"`);
  }
  const parsed = configSchema.safeParse(value ?? {});
  if (parsed.success) return parsed.data;
  const { keys, problem } = explain(parsed.error.issues[0] as z.core.$ZodIssue);
  return refuse(offsetOf(document, keys), problem);
}

/** The project's settings with their defaults. A mistake is an error that names its line. */
export function loadConfig(project: Project): Config {
  const file = configPath(project);
  return parseConfig(readText(file) ?? '', file);
}
