import { isObject, listOf } from '../hosts/event.ts';
import { ALL_HOSTS } from '../hosts/index.ts';
import { parseJson } from '../project/formats/stored.ts';
import type { SettingsFile } from './paths/protected.ts';

/** The switches that any host has. */
const SWITCHES = /^(?:hooks\.(?:enabled|disabled)|env\.(?:REALCHECK_|NODE_OPTIONS))/;

type Json = Record<string, unknown>;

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
    .map(([key, value]) => `${key} ${JSON.stringify(value)}`)
    .filter((setting) => SWITCHES.test(setting) || ALL_HOSTS.some(({ hookSwitches }) => hookSwitches?.test(setting)));
}

function readSettings(text: string, { host }: SettingsFile): Json | null {
  const plain = host.accepts.comments
    ? text.replace(/("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, '$1')
    : text;
  const settings = parseJson(plain.trim() || '{}');
  return isObject(settings) && !host.rejectsSettings?.(settings) ? settings : null;
}

const same = (before: string[], after: string[]): boolean => before.sort().join('\n') === after.sort().join('\n');

/** Whether realcheck's hooks still run after a settings file changes from `before` to `after`. */
export function keepsHooks(settings: SettingsFile, before: string, after: string): boolean {
  const partThatCounts = settings.host.trustFiles?.[settings.name];
  if (partThatCounts) return partThatCounts(before) === partThatCounts(after);
  const [old, next] = [readSettings(before, settings) ?? {}, readSettings(after, settings)];
  if (!next) return false;
  const kept = new Set(ownEntries(next));
  return ownEntries(old).every((entry) => kept.has(entry)) && same(switchesOf(old), switchesOf(next));
}
