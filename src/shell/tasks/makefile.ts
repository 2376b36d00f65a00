import { smallText } from '../../system/lenient-files.ts';
import { expandGlob } from '../glob.ts';
import { INLINE_FILE, UNKNOWN } from '../marks.ts';
import { resolveFrom } from '../words.ts';
import type { ReadFile } from './task.ts';

/** In the order in which make looks for them. */
export const MAKEFILE_NAMES = ['GNUmakefile', 'makefile', 'Makefile'];
const MAX_FILES = 50;
const MAX_EXPANSIONS = 8;
const MAX_LINE_CHARS = 16 * 1024;
const ASSIGNMENT = /^(?:export |override )?([\w.-]+)[ \t]*([:?+!]{0,2})=(.*)/;
const RULE = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/;
const PROGRAM_VARIABLE = /(?<=^\t[@+-]{0,3}(?:(?:ba)?sh |\$\(SHELL\) )?(?:\.\/)?\$[({])\w+/gm;
/** Functions that give back about what they are given. */
const PASSES_THROUGH = /^(?:wildcard|abspath|realpath|strip|sort|call) /;

/**
 * How to take what only make could work out. `certain` leaves conditional rules out, and makes the rest unknown text.
 * The guesses keep every rule. Of a variable's conditional values, `first` keeps the first and `last` the last.
 */
export type Reading = 'certain' | 'first' | 'last';

export interface Makefile {
  reading: Reading;
  /** A conditional replaces a value, so the two guesses may differ. */
  hasChoices?: boolean;
  /** Absolute paths, those of included files too. */
  files: string[];
  variables: Map<string, string>;
  /** In the order of the file, so the first is the default. */
  targets: Map<string, { needs: string[]; recipe: string[] }>;
}

/** Each rule with its recipe, and each other statement, as written. Joined, they are the text again. */
export const makeSections = (text: string): string[] => text.split(/^(?=[^\s#])/m);

/** The variable that a statement sets, or an empty name. */
export const assignedVariable = (statement: string): string => ASSIGNMENT.exec(statement)?.[1] ?? '';

/** The variables that name the programs which these rules run. */
export const programVariables = (rules: string): string[] => rules.match(PROGRAM_VARIABLE) ?? [];

export function expandMake(text: string, { variables, reading }: Makefile, automatic?: Map<string, string>): string {
  const DOLLAR = '\0';
  const lookUp = (name: string): string => {
    if (reading === 'certain') return variables.get(name) ?? UNKNOWN;
    const passed = name.replace(PASSES_THROUGH, '');
    return automatic?.get(name) ?? variables.get(passed) ?? (passed === name ? '' : passed);
  };
  let line = text;
  for (let pass = 0; pass < MAX_EXPANSIONS && line.includes('$'); pass++) {
    line = line
      .replaceAll('$$', DOLLAR)
      .replace(/\$(?:\(([^()$]*)\)|\{([^{}$]*)\}|([^({]))/g, (_, a, b, c) => lookUp(a ?? b ?? c));
    if (line.length > MAX_LINE_CHARS) return '';
  }
  return line.includes('$') ? '' : line.replaceAll(DOLLAR, '$');
}

interface Request {
  read?: ReadFile;
  reading?: Reading;
  /** As with `-f`. */
  named?: string[];
  /** Variables from the command line, which the file cannot change. */
  given?: Map<string, string>;
}

/** What make would read in a folder. It has no files and no targets if there is no Makefile. */
export function readMakefile(dir: string, request: Request = {}): Makefile {
  const { read = smallText, reading = 'last', named = [], given = new Map<string, string>() } = request;
  const builtIn = Object.entries({ MAKE: 'make', SHELL: 'sh', RM: 'rm -f', CURDIR: dir, PWD: dir, HOME: '~' });
  const makefile: Makefile = { reading, files: [], variables: new Map([...builtIn, ...given]), targets: new Map() };
  const { files, variables, targets } = makefile;
  // Hundreds of rules may need the same long list of headers, so a variable is expanded once until one changes.
  const expanded = new Map<string, string>();

  function words(list: string): string[] {
    const text = list.replace(/(?<!\$)\$\(\w+\)/g, (reference) => {
      const value = expanded.get(reference) ?? expandMake(reference, makefile);
      expanded.set(reference, value);
      return value;
    });
    return text.length > MAX_LINE_CHARS ? [] : (expandMake(text, makefile).match(/[^\s|]+/g) ?? []);
  }

  function assign(name: string, operator: string, value: string, isConditional: boolean): void {
    const keepsOld = operator === '?' || (isConditional && reading === 'first' && operator !== '+');
    makefile.hasChoices ||= isConditional && operator !== '+' && variables.has(name);
    if (given.has(name) || (keepsOld && variables.has(name))) return;
    expanded.clear();
    const earlier = operator === '+' ? `${variables.get(name) ?? ''} ` : '';
    const isUnknown = operator === '!' || (isConditional && reading === 'certain');
    variables.set(name, isUnknown ? UNKNOWN : (earlier + value.trim()).slice(0, MAX_LINE_CHARS));
  }

  /** Returns the targets' recipes, to which the lines that follow belong. */
  function addRule(names: string[], needs: string[], inline?: string): string[][] {
    return names.map((name) => {
      const rule = targets.get(name) ?? { needs: [], recipe: [] };
      targets.set(name, rule);
      rule.needs.push(...needs);
      if (inline) rule.recipe.push(inline);
      return rule.recipe;
    });
  }

  function include(name: string): boolean {
    const file = name.startsWith(INLINE_FILE) ? name : resolveFrom(dir, name);
    const text = files.includes(file) || files.length >= MAX_FILES ? undefined : read(file);
    if (text === undefined) return false;
    files.push(file);
    let recipes: string[][] = [];
    let conditionals = 0;
    const lines = text.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
    for (let at = 0; at < lines.length; at++) {
      const line = lines[at] as string;
      const code = (line.split('#')[0] ?? '').trim();
      const counts = conditionals === 0 || reading !== 'certain';
      const [, variable, operator = '', value = ''] = ASSIGNMENT.exec(code) ?? [];
      const [, names, needs = '', inline] = RULE.exec(code) ?? [];
      const [directive = '', operand = ''] = code.split(/\s+/, 2);
      if (line.startsWith('\t') && (recipes.length > 0 || !variable)) {
        if (counts) for (const recipe of recipes) recipe.push(line.trim());
      } else if (/^ifn?(?:eq|def)\b/.test(code)) conditionals++;
      else if (directive === 'endif') conditionals--;
      else if (directive === 'define') {
        const start = ++at;
        while (at < lines.length && lines[at]?.trim() !== 'endef') at++;
        const body = lines.slice(start, at).join('\n');
        assign(operand, '', body.replace(/^[@+\t -]+/gm, ''), true);
      } else if (variable) {
        assign(variable, operator, value, conditionals > 0);
        recipes = [];
      } else if (/^[-s]?include$/.test(directive)) {
        const globs = counts ? words(code.slice(directive.length)) : [];
        for (const each of globs.flatMap((glob) => expandGlob(dir, glob))) include(each);
      } else if (names) recipes = counts ? addRule(words(names), words(needs), inline) : [];
    }
    return true;
  }

  if (named.length > 0) for (const name of named) include(name);
  else MAKEFILE_NAMES.some(include);
  return makefile;
}
