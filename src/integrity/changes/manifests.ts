import path from 'node:path';
import type { ParseError } from 'jsonc-parser';
import { anyRunner } from '../../runners/runners.ts';
import { assignedVariable, makeSections, programVariables } from '../../shell/tasks/makefile.ts';
import { namesScript } from '../../shell/tasks/package-scripts.ts';
import { anyOf } from '../../system/patterns.ts';
import type { CheckInputs } from './check-inputs.ts';
import type { Edit } from './edits.ts';

// A manifest also lists dependencies and build steps, which new source needs. Only what steers the check is put back.

/** The part of a manifest that steers the check, by name, and a way to write the file with another such part. */
interface Split {
  settings: Map<string, string>;
  rebuild(settings: Map<string, string>): string;
}

const RUNNER_KEYS = anyOf(anyRunner('manifestSections'), /^(?:c8|nyc|config|eslintConfig|eslintIgnore)$/);
const STRICTNESS_KEYS =
  /^(?:strict\w*|no(?!Emit)[A-Z]\w*|checkJs|exactOptionalPropertyTypes|useUnknownInCatchVariables)$/;
const PLACEHOLDER_SCRIPT = /no test specified/;
const RUNNER_SECTION = anyOf(
  anyRunner('manifestSections'),
  /^\[{1,2}(?:(?:tool[.:])?(?:coverage|mypy|ruff|pyright|pylint|flake8)\b|(?:workspace\.)?lints)/,
);
const CARGO_SWITCH = /^(?:test|doctest|harness|autotests|default-members) ?=.*[^[\n]$/gm;
const CHECKING_TARGET =
  /^(?:\.IGNORE|\.?SHELL\w*|(?:[\w-]{1,40} ){0,8}(?:[\w-]{0,40}[-_])?(?:tests?|check|lint|verify|ci)(?:[-_][\w%-]{0,40})?(?: [\w-]{1,40}){0,8}) *[:=]/;

function parseObject(text: string): Record<string, unknown> {
  // Required here, so that a stop without a changed manifest does not load it.
  const { parse }: typeof import('jsonc-parser') = require('jsonc-parser');
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 && typeof value === 'object' ? { ...value } : {};
}

/** The settings are the chosen keys at the top and inside `group`. */
function splitJson(text: string, group: string, atTop: RegExp, inGroup: (key: string) => boolean): Split {
  const json = parseObject(text);
  const top = Object.entries(json);
  const inner = Object.entries(json[group] ?? {}).filter(([, value]) => !PLACEHOLDER_SCRIPT.test(String(value)));
  const chosen = [
    ...top.filter(([key]) => atTop.test(key)),
    ...inner.filter(([key]) => inGroup(key)).map(([key, value]) => [`/${key}`, value] as const),
  ];
  return {
    settings: new Map(chosen.map(([key, value]) => [key, JSON.stringify(value)])),
    rebuild(settings) {
      const [newTop, newInner] = [top.filter(([key]) => !atTop.test(key)), inner.filter(([key]) => !inGroup(key))];
      for (const [key, value] of settings) {
        (key.startsWith('/') ? newInner : newTop).push([key.replace(/^\//, ''), JSON.parse(value)]);
      }
      const indent = /^[ \t]+/m.exec(text)?.[0] ?? 2;
      const rebuilt = { ...Object.fromEntries(newTop), [group]: Object.fromEntries(newInner) };
      return `${JSON.stringify(rebuilt, null, indent)}\n`;
    },
  };
}

/** A section goes back to its place, since make's default target is the first. */
function splitSections(bodies: string[], steersCheck: (body: string) => boolean): Split {
  const sections = bodies.map((body) => ({ body, name: steersCheck(body) && /^[^\n:=]*/.exec(body)?.[0] }));
  const settings = new Map<string, string>();
  for (const { name, body } of sections) if (name) settings.set(name, `${settings.get(name) ?? ''}${body.trimEnd()}\n`);
  return {
    settings,
    rebuild(wanted) {
      const unplaced = new Map(wanted);
      const placed = sections.map(({ name, body }) => {
        const replacement = name ? (unplaced.get(name) ?? '') : body;
        if (name) unplaced.delete(name);
        return replacement;
      });
      return [placed.join(''), ...unplaced.values()].join('\n');
    },
  };
}

/** The checking targets steer the check, and so do the variables that name what they run. */
function splitMakefile(text: string): Split {
  const sections = makeSections(text);
  const variables = programVariables(sections.filter((section) => CHECKING_TARGET.test(section)).join(''));
  return splitSections(sections, (body) => CHECKING_TARGET.test(body) || variables.includes(assignedVariable(body)));
}

/** Cargo's switches, such as `test = false`, share sections with the product's keys, so they are settings by the line. */
function splitToml(text: string): Split {
  const { settings, rebuild } = splitSections(text.split(/^(?=\[)/m), (body) => RUNNER_SECTION.test(body));
  const switches = new Set(rebuild(new Map()).match(CARGO_SWITCH));
  for (const line of switches) if (/false$/.test(line)) settings.set(line, '');
  return {
    settings,
    rebuild: (wanted) =>
      rebuild(wanted).replace(CARGO_SWITCH, (line) => (settings.has(line) && !wanted.has(line) ? '' : line)),
  };
}

function split(file: string, text: string, inputs: CheckInputs): Split {
  const name = path.posix.basename(file);
  const words = [...inputs.words];
  if (name === 'package.json') {
    // A bare `*` is a glob of files, and names no script.
    const isNamed = (script: string): boolean =>
      words.some((word) => /^[^*?[]/.test(word) && namesScript(word, script));
    const isRun = (script: string): boolean => isNamed(script) || isNamed(script.replace(/^(?:pre|post)/, ''));
    return splitJson(text, 'scripts', RUNNER_KEYS, isRun);
  }
  if (name.endsWith('.json')) {
    return splitJson(text, 'compilerOptions', /^(?:include|exclude|files)$/, (key) => STRICTNESS_KEYS.test(key));
  }
  if (/\.(?:toml|cfg)$/.test(name)) return splitToml(text);
  if (inputs.makefiles.has(file) || /^(?:gnu)?makefile$|^justfile$/i.test(name)) return splitMakefile(text);
  const isAllSettings = name.startsWith('vite.') && /\btest:/.test(text);
  return { settings: new Map(isAllSettings ? [[name, text]] : []), rebuild: (wanted) => wanted.get(name) ?? '' };
}

/** The text of the settings that steer the check. */
export function runnerSettings(file: string, text: string | null, inputs: CheckInputs): string {
  const { settings } = split(file, text ?? '', inputs);
  return [...settings].map(([name, value]) => value || name).join('\n');
}

/** The manifest as it is now with the check's settings as they were, or null if those did not change. */
export function graftSettings({ file, before, after }: Edit, inputs: CheckInputs, keepAdded: boolean): string | null {
  if (after === null) return runnerSettings(file, before, inputs) ? before : null;
  const [old, now] = [split(file, before ?? '', inputs), split(file, after, inputs)];
  // A script that did not exist made no check easier, unless npm runs it unasked.
  const isNewScript = (key: string): boolean => file.endsWith('package.json') && /^\/(?!pre|post)/.test(key);
  // Beside another makefile, a new one can replace that one's targets.
  const mayOverride = inputs.makefiles.has(file) && inputs.makefiles.size > 1;
  const kept = [...now.settings].filter(([key]) => (keepAdded && !mayOverride) || isNewScript(key));
  const wanted = new Map([...kept, ...old.settings]);
  const isSame =
    wanted.size === now.settings.size && [...wanted].every(([key, text]) => now.settings.get(key) === text);
  return isSame ? null : now.rebuild(wanted) || (before ?? 'export default {};\n');
}
