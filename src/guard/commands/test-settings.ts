import path from 'node:path';
import { smallText, statOf } from '../../system/lenient-files.ts';
import { entryFor } from '../../system/patterns.ts';
import type { Call } from '../interpret/call.ts';
import { resolveIn, type Scope } from '../interpret/scope.ts';
import { variable } from '../interpret/variables.ts';

// A framework that is told to use its test environment, and has no settings for one, uses the ordinary database.

/** Where frameworks keep an environment's settings. `NAME` is the environment. */
const OWN_FILES: Record<string, string[]> = {
  artisan: ['.env.NAME'],
  mix: ['config/NAME.exs'],
  prisma: [],
};
const USUAL_FILES = ['.env.NAME', '.env.NAME.local', 'config/NAME.json', 'config/packages/NAME/doctrine.yaml'];
/** These have a section for each environment. */
const SECTIONED_FILES = [
  'config/database.yml',
  'config/packages/doctrine.yaml',
  ...['knexfile', 'config/config', 'config/database'].flatMap((name) =>
    ['js', 'cjs', 'mjs', 'ts', 'json'].map((extension) => `${name}.${extension}`),
  ),
];
const ORDINARY_FILES = ['.env', '.env.local'];
/** These name a test database of their own, unless one of the files beside them says otherwise. */
const SEPARATE_BY_DEFAULT = {
  'rails rake': ['config/database.yml'],
  'console symfony': ['config/packages/doctrine.yaml'],
  mix: ['config/config.exs', 'config/runtime.exs'],
};
/** These have a usual database even where no .env file names it. */
const FRAMEWORK_SIGNS = ['artisan', 'manage.py', 'prisma', ...SECTIONED_FILES];

const DATABASE_SETTING =
  /\b(?:\w*database(?:_ur[il]|_name)?|db_?(?:name|url|connection)(?:_suffix)?|pg_?url|postgres_(?:db|url)|url|connection|filename|storage|name)["']?\s*[:=]\s*[^\s{][^\n,]*/gi;

function settingsIn(text: string): string[] {
  const settings = text.replace(/^\s*(?:#|\/\/).*/gm, '').match(DATABASE_SETTING) ?? [];
  return settings.map((setting) => setting.replace(/["'\s]/g, ''));
}

/** The lines under `name:` that are indented further, and the rest of the file. */
function splitSection(text: string, name: string): [section: string, rest: string] {
  const lines = text.split('\n');
  const indent = (line: string): number => line.search(/\S/);
  const start = lines.findIndex((line) => /^\s*["']?(?:when@)?([\w-]+)["']?\s*:/.exec(line)?.[1] === name);
  if (start < 0) return ['', text];
  const isOutside = (line: string): boolean => indent(line) >= 0 && indent(line) <= indent(lines[start] as string);
  const end = lines.findIndex((line, index) => index > start && isOutside(line));
  return [lines.splice(start, end < 0 ? lines.length : end - start).join('\n'), lines.join('\n')];
}

/** `dotenv -e .env.test` sets the variables that the file holds, and the first file wins. */
export function loadDatabaseSettings(scope: Scope, files: string[]): void {
  const text = files.toReversed().map((file) => smallText(resolveIn(scope, file)) ?? '');
  for (const [, name = '', value = ''] of text.join('\n').matchAll(/^(DATABASE_URL|DB_\w+)=["']?([^\s"']*)/gm))
    scope.variables[name] = [value];
}

/** Whether the environment or Django settings module `name` leads to a database of its own. */
export function hasOwnDatabase({ program, scope }: Call, name: string): boolean {
  const folders = [scope.cwd, scope.inspection.context.root];
  const find = (file: string): string | undefined => folders.map((folder) => path.join(folder, file)).find(statOf);
  const read = (file: string): string => smallText(find(file) ?? '') ?? '';
  const ordinary = settingsIn(ORDINARY_FILES.map(read).join('\n'));
  const differs = (text: string, rest = ''): boolean =>
    settingsIn(text).some((setting) => !ordinary.includes(setting) && !settingsIn(rest).includes(setting));

  const inherited = variable(scope, 'DATABASE_URL');
  const overriding = entryFor(SEPARATE_BY_DEFAULT, program);
  if (!overriding && ordinary.length === 0 && inherited === '' && !FRAMEWORK_SIGNS.some(find)) return true;
  if (/^(?:manage\.py|django)/.test(program)) return /^DATABASES\b/m.test(read(`${name.replaceAll('.', '/')}.py`));
  // Laravel reads no .env file once its configuration is cached.
  if (program === 'artisan' && find('bootstrap/cache/config.php')) return false;
  const files = entryFor(OWN_FILES, program) ?? USUAL_FILES;
  const own = files.map((file) => read(file.replace('NAME', () => name)));
  const sections = files === USUAL_FILES ? SECTIONED_FILES.map((file) => splitSection(read(file), name)) : [];
  if (/^(?:rails|rake)$/.test(program) && !sections.some(([section]) => /^\s*url:/m.test(section))) {
    // DATABASE_URL beats database.yml, in every environment.
    if (inherited !== '') return false;
    if (ordinary.some((setting) => setting.startsWith('DATABASE_URL='))) return own.some((text) => differs(text));
  }
  if (overriding && settingsIn(overriding.map(read).join('\n')).length === 0) return true;
  return own.some((text) => differs(text)) || sections.some(([section, rest]) => differs(section, rest));
}
