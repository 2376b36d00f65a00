import { UNKNOWN } from '../../shell/marks.ts';

export interface Pipeline {
  /** Each command as its words. A list such as `a, b` is one word with line breaks in it. */
  commands: string[][];
  /** Within a block that a pipeline feeds: the commands whose output is `$_`. */
  feed: string[][];
}

const TOKEN =
  /@'\n[\s\S]*?(?:\n'@|$)|@"\n[\s\S]*?(?:\n"@|$)|<#[\s\S]*?(?:#>|$)|#.*|`\r?\n|[ \t\r]+|[\d*]?>>?(?:&\d)?|&&|\|\||[@$]?\(|@?\{|[;\n|&,)}]|(?:'(?:[^']|'')*'?|"(?:[^"`]|`[\s\S]?)*"?|\$\{[^}]*\}?|`.?|[^\s'"`;|&,(){}>])+|[\s\S]/g;
const MAX_NESTING = 64;
const PART = /'((?:[^']|'')*)'?|"((?:[^"`]|`[\s\S]?)*)"?|((?:`.?|[^'"`])+)/g;
const VARIABLE = /`([\s\S])|\$\([^)]*\)|\$\{([^}]*)\}|\$(_|(?:env:)?\w+)(?:\.FullName)?/gi;

/** A word's value. Variables stay as `${name}`, marked, until the command that uses them is reached. */
function wordValue(token: string): string {
  if (/^@['"]\n/.test(token)) return token.slice(3, -3);
  return token.replace(PART, (_, single?: string, double?: string, bare?: string) =>
    single === undefined
      ? (double ?? bare ?? '').replace(VARIABLE, (__, escaped?: string, braced?: string, plain?: string) => {
          const name = braced ?? plain;
          return escaped ?? (name ? `${UNKNOWN}{${name}}` : UNKNOWN);
        })
      : single.replaceAll("''", "'"),
  );
}

/**
 * Every pipeline of a PowerShell script, those in blocks and parentheses before the one around them. It never fails:
 * what it cannot follow becomes an unknown word.
 */
export function readPipelines(text: string): Pipeline[] {
  const done: Pipeline[] = [];
  const outer: { pipeline: string[][]; firstInner: number; isList: boolean }[] = [];
  let pipeline: string[][] = [[]];
  let continuesList = false;
  const add = (word: string): void => {
    const words = pipeline.at(-1) as string[];
    words.push(continuesList && words.length > 0 ? `${words.pop()}\n${word}` : word);
    continuesList = false;
  };
  const finish = (): void => {
    const feed = outer.findLast((around) => around.pipeline.length > 1)?.pipeline.slice(0, -1) ?? [];
    if (pipeline.some((words) => words.length > 0)) done.push({ commands: pipeline, feed });
    pipeline = [[]];
  };
  const close = (): void => {
    finish();
    const around = outer.pop();
    if (!around) return;
    const [only, ...others] =
      around.isList && done.length === around.firstInner + 1 ? (done.at(-1)?.commands.flat() ?? []) : [];
    pipeline = around.pipeline;
    add(only !== undefined && others.length === 0 && !/^\w+-\w+$/.test(only) ? only : UNKNOWN);
  };
  for (const [token] of text.replaceAll('\r\n', '\n').matchAll(TOKEN)) {
    if (/^(?:<?#|`\n|[ \t\r]|&$)/.test(token)) continue;
    if (token === '\n' && (continuesList || (pipeline.length > 1 && pipeline.at(-1)?.length === 0))) continue;
    if (/^(?:[;\n]|&&|\|\|)$/.test(token)) finish();
    else if (token === '|') pipeline.push([]);
    else if (token === ',') continuesList = true;
    else if (token === ')' || token === '}') close();
    else if (/^[@$]?[({]$/.test(token) && outer.length < MAX_NESTING) {
      outer.push({ pipeline, firstInner: done.length, isList: token.endsWith('(') });
      pipeline = [[]];
    } else {
      const inString = token.startsWith('"') ? token.matchAll(/(?<!`)\$\(([^()]*)\)/g) : [];
      for (const [, inner = ''] of inString) done.push(...readPipelines(inner));
      add(wordValue(token));
    }
  }
  while (outer.length > 0) close();
  finish();
  return done;
}
