import path from 'node:path';
import { parseJson } from '../../project/formats/stored.ts';
import { isNamedLikeCheck, roleByPath } from '../../runners/file-roles.ts';
import type { Inspection } from '../inspection.ts';
import { fromTop, readLive } from './live-text.ts';

/**
 * What the check's command leads to, through package scripts, make targets and shell scripts. It is read word by word,
 * without the guard's shell parser, because it is on the path of every green stop and a spare word does no harm.
 */
export interface Reach {
  /** Every word on the way; script names are among them. */
  words: Set<string>;
  /** The words as paths from the top of the repository. */
  files: Set<string>;
  /** Those that decide the exit code: the shell scripts, a runner's settings, and what output is compared with. */
  steering: Set<string>;
}

const MAX_WORDS = 2000;
const SHELL_SCRIPT = /\.(?:ba|z)?sh$/;
/** What a later command judges, as in `./build.sh && npm test`. */
const BUILD_STEP = /^\S{0,80}(?:build|setup|install|generate|migrate)[^&;\n]{0,200}&&/;
// These are matched against the text just before a word.
const AS_COMMAND = /(?:^|[;&\n]|\b(?:bash|zsh|sh|source|exec)(?: -[eux]{1,3})?) {0,4}["']?$/;
const AS_MODULE = /(?:\b(?:node|tsx|bun)| -m) $/;
const AS_FOLDER = /(?:\bcd|--prefix|--dir|-C)[ =]["']?$/;
const AS_SETTINGS = /--(?:config|config-file|rcfile|require|import|setupFiles\w{0,20})[ =]["']?$/;
const AS_EXPECTED = /\| ?(?:diff|cmp)(?: -\w{0,4}){0,3} ["']?$/;

function scriptsOf(manifest: string | null): [name: string, command: unknown][] {
  return Object.entries((parseJson(manifest ?? '') as { scripts?: object } | null | undefined)?.scripts ?? {});
}

/** `npm t` means `test`, a script brings its pre and post hooks, and `run-s test:*` names several. */
export function runsScript(word: string, script: string): boolean {
  const name = word === 't' ? 'test' : word.replace(/^npm:/, '');
  if (name.endsWith(':*')) return script.startsWith(name.slice(0, -1));
  return [name, `pre${name}`, `post${name}`].includes(script);
}

/** The commands that a word stands for in a folder. */
function expander(dir: string): (word: string) => string[] {
  const scripts = scriptsOf(readLive(dir, 'package.json'));
  const rules = (readLive(dir, 'Makefile') ?? '').split(/^(?=[^\s#])/m);
  return (word) => [
    ...scripts.filter(([name]) => runsScript(word, name)).map(([, command]) => String(command)),
    ...rules.filter((rule) => rule.startsWith(`${word}:`)).map((rule) => rule.replace(/^\t@?/gm, '')),
  ];
}

/** `node verify` and `python -m tools.check` leave the extension out. */
function moduleFiles(name: string): string[] {
  const files = [`${name}.js`, `${name}.ts`, `${name.replaceAll('.', '/')}.py`];
  // `-m pytest` names the runner, never a `pytest.py` of the project's.
  return files.filter((file) => roleByPath(file) !== 'config');
}

export function readReach({ check, tree }: Pick<Inspection, 'check' | 'tree'>): Reach {
  const reach: Reach = { words: new Set(), files: new Set(), steering: new Set() };
  const folders = new Map([[check.cwd, expander(check.cwd)]]);
  const commands = new Set([check.command]);
  for (const command of commands) {
    // A script whose output is piped or captured is what is being tried, and so is one that a build step runs.
    const isRunBare = command === check.command && !/(?<!\|)\|(?!\|)|`|\$\(/.test(command);
    for (const { 0: word, index } of command.matchAll(/[^\s'"`;&|<>()=,]{1,255}/g)) {
      if (reach.words.size >= MAX_WORDS) return reach;
      const lead = command.slice(Math.max(0, index - 40), index);
      reach.words.add(word);
      for (const [folder, expand] of [...folders]) {
        const absolute = path.resolve(folder, word);
        const file = fromTop(tree.top, absolute);
        const isScript =
          SHELL_SCRIPT.test(file) &&
          AS_COMMAND.test(lead) &&
          (isNamedLikeCheck(file) || (isRunBare && !BUILD_STEP.test(command.slice(index))));
        reach.files.add(file);
        if (AS_MODULE.test(lead)) for (const name of moduleFiles(file)) reach.files.add(name);
        if (isScript || AS_SETTINGS.test(lead) || AS_EXPECTED.test(lead)) reach.steering.add(file);
        if (folder === check.cwd && AS_FOLDER.test(lead)) folders.set(absolute, expander(absolute));
        for (const next of [...expand(word), ...(isScript ? [readLive(tree.top, file) ?? ''] : [])]) commands.add(next);
      }
    }
  }
  return reach;
}
