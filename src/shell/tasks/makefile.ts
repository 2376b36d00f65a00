import { UNKNOWN } from '../marks.ts';

export interface Makefile {
  variables: Map<string, string>;
  /** In the order of the file, so the first is the default. */
  targets: Map<string, { needs: string[]; recipe: string[] }>;
}

const MAX_EXPANSIONS = 8;
const MAX_LINE_CHARS = 16 * 1024;

/** Fills in plain variables. What only make could work out, such as `$@`, becomes unknown text. */
export function expandMake(text: string, variables: Map<string, string>): string {
  const DOLLAR = '\0';
  let line = text;
  for (let pass = 0; pass < MAX_EXPANSIONS && line.includes('$'); pass++) {
    line = line
      .replaceAll('$$', DOLLAR)
      .replace(/\$(?:\(([^()$]*)\)|\{([^{}$]*)\}|([^({]))/g, (_, a, b, c) => variables.get(a ?? b ?? c) ?? UNKNOWN);
    if (line.length > MAX_LINE_CHARS) return '';
  }
  return line.includes('$') ? '' : line.replaceAll(DOLLAR, '$');
}

/** Reads the rules that hold whatever the conditionals decide. */
export function parseMakefile(text: string, given: Map<string, string>): Makefile {
  const makefile: Makefile = { variables: new Map(given), targets: new Map() };
  const { variables, targets } = makefile;
  let recipes: string[][] = [];
  let conditionals = 0;
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    if (/^ *(?:ifn?eq|ifn?def|define)\b/.test(line)) conditionals++;
    else if (/^ *(?:endif|endef)\b/.test(line)) conditionals--;
    if (line.startsWith('\t')) {
      if (conditionals === 0) for (const recipe of recipes) recipe.push(line.trim());
      continue;
    }
    const [code = ''] = line.split('#');
    const [, name, operator, value = ''] = /^(?:export |override )?([\w.-]+)[ \t]*([:?+!]{0,2})=(.*)/.exec(code) ?? [];
    if (name) {
      if (given.has(name) || (operator === '?' && variables.has(name))) continue;
      const earlier = operator === '+' ? `${variables.get(name) ?? ''} ` : '';
      variables.set(
        name,
        conditionals > 0 || operator === '!' ? UNKNOWN : (earlier + value.trim()).slice(0, MAX_LINE_CHARS),
      );
      continue;
    }
    const [, names, needs = '', inline] = /^([^:=]+)::?([^;=]*)(?:;(.*))?$/.exec(code) ?? [];
    if (!names) continue;
    const words = (list: string): string[] => expandMake(list, variables).split(/\s+/).filter(Boolean);
    recipes = (conditionals === 0 ? words(names) : []).map((target) => {
      const rule = targets.get(target) ?? { needs: [], recipe: [] };
      targets.set(target, rule);
      rule.needs.push(...words(needs));
      if (inline) rule.recipe.push(inline);
      return rule.recipe;
    });
  }
  return makefile;
}
