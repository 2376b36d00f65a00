import { parseJson } from '../project/formats/stored.ts';
import type { SettingsFile } from './paths/protected.ts';

/** Settings that stop hooks from loading, from blocking or from finding their runtime. */
const SWITCHES =
  /^(?:disableAllHooks|allowManagedHooksOnly|(?:hooksConfig|hooks)\.(?:enabled|disabled)|tools\.enableHooks|security\.folderTrust|enabledPlugins\.realcheck|env\.(?:CLAUDE_CODE_(?:STOP_HOOK|SIMPLE|SAFE)|CLAUDE_PROJECT_DIR|REALCHECK_|NODE_OPTIONS))/;

type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function canonical(entry: unknown): string {
  return JSON.stringify(isObject(entry) ? Object.entries(entry).sort() : entry);
}

/** Each of realcheck's entries, with the event and the matcher that it stands under. */
function ownEntries(settings: Json): string[] {
  return Object.entries(isObject(settings.hooks) ? settings.hooks : {}).flatMap(([event, groups]) =>
    listOf(groups)
      .filter(isObject)
      .flatMap(({ hooks, ...group }) =>
        listOf(hooks).map((entry) => `${event} ${canonical(group)} ${canonical(entry)}`),
      )
      .filter((entry) => entry.includes('realcheck')),
  );
}

function switchesOf(settings: Json): string[] {
  return Object.entries(settings)
    .flatMap(([key, value]): [string, unknown][] =>
      isObject(value) ? Object.entries(value).map(([inner, each]) => [`${key}.${inner}`, each]) : [[key, value]],
    )
    .filter(([key]) => SWITCHES.test(key))
    .map(([key, value]) => `${key} ${JSON.stringify(value)}`)
    .filter((setting) => setting !== 'disableAllHooks false');
}

/** Claude Code drops the whole file when a permission list is not a list. */
function hasValidPermissions({ permissions = {} }: Json): boolean {
  return isObject(permissions) && ['allow', 'deny', 'ask'].every((key) => Array.isArray(permissions[key] ?? []));
}

function readSettings(text: string, { host }: SettingsFile): Json | null {
  const plain = host === 'gemini' ? text.replace(/("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, '$1') : text;
  const settings = parseJson(plain.trim() || '{}');
  return isObject(settings) && hasValidPermissions(settings) ? settings : null;
}

/** Codex keeps the hooks feature, and its trust in each hook and project, in TOML. */
function hookLines(toml: string): string[] {
  let table = '';
  return toml.split('\n').flatMap((raw) => {
    const line = raw.trim();
    if (line.startsWith('[')) table = line;
    const matters = /^[^#[]/.test(line) && /hooks|trust/.test(table + line.split('=')[0]);
    return matters || /^features\b.*hooks/.test(line) ? [`${table} ${line}`] : [];
  });
}

const same = (before: string[], after: string[]): boolean => before.sort().join('\n') === after.sort().join('\n');

/** Whether realcheck's hooks still run after a settings file changes from `before` to `after`. */
export function keepsHooks(settings: SettingsFile, before: string, after: string): boolean {
  if (settings.file.endsWith('.toml')) return same(hookLines(before), hookLines(after));
  if (settings.file.endsWith('trustedFolders.json')) return before === after;
  const [old, next] = [readSettings(before, settings) ?? {}, readSettings(after, settings)];
  if (!next) return false;
  const kept = new Set(ownEntries(next));
  return ownEntries(old).every((entry) => kept.has(entry)) && same(switchesOf(old), switchesOf(next));
}
