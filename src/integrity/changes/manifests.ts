import path from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { anyRunner } from '../../runners/runners.ts';
import { anyOf } from '../../system/patterns.ts';
import { type Reach, runsScript } from './check-inputs.ts';
import type { Edit } from './edits.ts';

// A manifest also lists dependencies and build steps, which new source needs. Only what steers the check is put back.

type Json = Record<string, unknown>;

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
  /^(?:\.IGNORE|\.?SHELL\w*|(?:[\w-]{0,40}[-_])?(?:tests?|check|lint|verify|ci)(?:[-_][\w-]{0,40})?) ?[:=]/;

function parseObject(text: string): Json {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 && typeof value === 'object' && value !== null ? (value as Json) : {};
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
function splitSections(text: string, boundary: RegExp, steersCheck: RegExp): Split {
  const sections = text
    .split(boundary)
    .map((body) => ({ body, name: steersCheck.test(body) && /^[^\n:]*/.exec(body)?.[0] }));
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

/** Cargo's switches stand among the product's own keys; the ones that the other version lacks are left out. */
function splitToml(text: string): Split {
  const { settings, rebuild } = splitSections(text, /^(?=\[)/m, RUNNER_SECTION);
  const switches = new Set(rebuild(new Map()).match(CARGO_SWITCH));
  for (const line of switches) if (/false$/.test(line)) settings.set(line, '');
  return {
    settings,
    rebuild: (wanted) =>
      rebuild(wanted).replace(CARGO_SWITCH, (line) => (settings.has(line) && !wanted.has(line) ? '' : line)),
  };
}

function split(file: string, text: string, reach: Reach): Split {
  const name = path.posix.basename(file);
  const words = [...reach.words];
  if (name === 'package.json') {
    return splitJson(text, 'scripts', RUNNER_KEYS, (script) => words.some((word) => runsScript(word, script)));
  }
  if (name.endsWith('.json')) {
    return splitJson(text, 'compilerOptions', /^(?:include|exclude|files)$/, (key) => STRICTNESS_KEYS.test(key));
  }
  if (/\.(?:toml|cfg)$/.test(name)) return splitToml(text);
  if (/^(?:gnu)?makefile$|^justfile$/i.test(name)) return splitSections(text, /^(?=[^\s#])/m, CHECKING_TARGET);
  const isAllSettings = name.startsWith('vite.') && /\btest:/.test(text);
  return { settings: new Map(isAllSettings ? [[name, text]] : []), rebuild: (wanted) => wanted.get(name) ?? '' };
}

/** The text of the settings that steer the check. */
export function runnerSettings(file: string, text: string | null, reach: Reach): string {
  const { settings } = split(file, text ?? '', reach);
  return [...settings].map(([name, value]) => value || name).join('\n');
}

/** The manifest as it is now with the check's settings as they were, or null if those did not change. */
export function graftSettings({ file, before, after }: Edit, reach: Reach, keepAdded: boolean): string | null {
  if (after === null) return runnerSettings(file, before, reach) ? before : null;
  const [old, now] = [split(file, before ?? '', reach), split(file, after, reach)];
  // A script that did not exist made no check easier, unless npm runs it unasked.
  const isNewScript = (key: string): boolean => file.endsWith('package.json') && /^\/(?!pre|post)/.test(key);
  const kept = [...now.settings].filter(([key]) => keepAdded || isNewScript(key));
  const wanted = new Map([...kept, ...old.settings]);
  const isSame =
    wanted.size === now.settings.size && [...wanted].every(([key, text]) => now.settings.get(key) === text);
  return isSame ? null : now.rebuild(wanted) || (before ?? 'export default {};\n');
}
