import path from 'node:path';
import { parseJson } from '../store/stored.ts';
import type { Inspection } from './inspection.ts';
import { readLive } from './live-text.ts';
import { roleWhenNamed } from './roles.ts';

/** What the check's command leads to, through package scripts, make targets and shell scripts. */
export interface Reach {
  /** Every word on the way; script names are among them. */
  words: Set<string>;
  /** The words as paths from the top of the repository. */
  files: Set<string>;
  /** Shell scripts whose exit code is the check's own. */
  scripts: Set<string>;
}

const MAX_WORDS = 2000;
const SHELL_SCRIPT = /\.(?:ba|z)?sh$/;

export function scriptsOf(manifest: string | null): Map<string, string> {
  const scripts = (parseJson(manifest ?? '') as { scripts?: object } | null | undefined)?.scripts;
  return new Map(Object.entries(scripts ?? {}).map(([name, command]) => [name, String(command)]));
}

/** `npm t` means `test`, a script brings its pre and post hooks, and `run-s test:*` names several. */
export function runsScript(word: string, script: string): boolean {
  const name = word === 't' ? 'test' : word.replace(/^npm:/, '');
  if (name.endsWith(':*')) return script.startsWith(name.slice(0, -1));
  return [name, `pre${name}`, `post${name}`].includes(script);
}

function recipeOf(makefile: string, target: string): string {
  return makefile.split(/^(?=[^\s#])/m).find((rule) => rule.startsWith(`${target}:`)) ?? '';
}

export function readReach({ check, tree }: Pick<Inspection, 'check' | 'tree'>): Reach {
  const reach: Reach = { words: new Set(), files: new Set(), scripts: new Set() };
  const scripts = [...scriptsOf(readLive(check.cwd, 'package.json'))];
  const makefile = /\bmake\b/.test(check.command) ? (readLive(check.cwd, 'Makefile') ?? '') : '';
  const commands = [check.command];
  for (const command of commands) {
    for (const [word] of command.matchAll(/[^\s'"`;&|<>()=,]+/g)) {
      if (reach.words.has(word) || reach.words.size >= MAX_WORDS) continue;
      const file = path.relative(tree.top, path.resolve(check.cwd, word)).replaceAll(path.sep, '/');
      reach.words.add(word);
      reach.files.add(file);
      commands.push(recipeOf(makefile, word));
      for (const [name, text] of scripts) if (runsScript(word, name)) commands.push(text);
      if (!SHELL_SCRIPT.test(file)) continue;
      // A script whose output is piped or captured is what is being tried.
      if (roleWhenNamed(file) === 'source' && (command !== check.command || /[|`]|\$\(/.test(command))) continue;
      reach.scripts.add(file);
      commands.push(readLive(tree.top, file) ?? '');
    }
  }
  return reach;
}
