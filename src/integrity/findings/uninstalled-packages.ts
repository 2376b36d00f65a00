import path from 'node:path';
import { readOriginal } from '../../git/snapshot.ts';
import { belongsToTests } from '../../languages/file-kinds.ts';
import { lineFinder } from '../../languages/reading/positions.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { findUp } from '../../project/paths.ts';
import { isInside } from '../../system/files.ts';
import { entriesOf, smallText, statOf } from '../../system/lenient-files.ts';
import { parseToml } from '../../system/parse-data.ts';
import { readLive, textOf } from '../changes/live-text.ts';
import type { Changes, Finding } from '../inspection.ts';
import { mayFit } from './version-ranges.ts';

interface Requirement {
  name: string;
  range: string;
  /** An install may rightly leave it out. */
  isOptional: boolean;
}

/** Gives the installed version of a package, or null. */
type Installed = (name: string) => string | null;

interface ManifestKind {
  file: RegExp;
  notation: 'npm' | 'python';
  read(text: string, file: string): Requirement[];
  /** Null where no installed packages can be found at all. */
  installedFor(dir: string, changes: Changes): Installed | null;
}

const PYTHON_REQUIREMENT =
  /^([A-Za-z\d][\w.-]{0,100})(?:\[[^\]]{0,200}\])? ?\(?((?:[<>=!~][^;#\\)]{0,200})?)\)?\s*(?:$|#|\\)/;

const objectOf = (value: unknown): Record<string, unknown> => Object(value);
const pythonName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '_');

function readPackageJson(text: string): Requirement[] {
  const { dependencies, devDependencies } = objectOf(parseJson(text));
  const ranges = Object.entries({ ...objectOf(devDependencies), ...objectOf(dependencies) });
  return ranges.map(([name, range]) => ({ name, range: String(range), isOptional: false }));
}

function readPackageLock(text: string): Requirement[] {
  return Object.entries(objectOf(objectOf(parseJson(text)).packages)).flatMap(([place, entry]) => {
    const name = /^node_modules\/((?:@[^/]+\/)?[^/]+)$/.exec(place)?.[1];
    return name ? { name, range: String(objectOf(entry).version), isOptional: true } : [];
  });
}

/** One with an environment marker or a URL is left out. */
function readSpecifiers(lines: unknown[], isOptional: boolean): Requirement[] {
  return lines.flatMap((line) => {
    const [, name, range = ''] = PYTHON_REQUIREMENT.exec(String(line).trim()) ?? [];
    return name ? { name, range: range.trim(), isOptional } : [];
  });
}

function readPyproject(text: string): Requirement[] {
  const manifest = objectOf(parseToml(text));
  const project = objectOf(manifest.project);
  const groups = [project['optional-dependencies'], manifest['dependency-groups']].flatMap((group) =>
    Object.values(objectOf(group)),
  );
  const poetry = Object.entries(objectOf(objectOf(objectOf(manifest.tool).poetry).dependencies));
  return [
    ...readSpecifiers([project.dependencies ?? []].flat(), false),
    ...readSpecifiers(groups.flat(), true),
    ...poetry.flatMap(([name, range]) =>
      name !== 'python' && typeof range === 'string' ? { name, range, isOptional: false } : [],
    ),
  ];
}

function nodePackages(dir: string, { tree }: Changes): Installed | null {
  const root = findUp(dir, 'node_modules');
  // A package of its own, such as an example, is not installed with the one above it.
  const isApart =
    root !== dir && ['package-lock.json', 'yarn.lock', 'pnpm-lock.yaml'].some((name) => statOf(path.join(dir, name)));
  if (!root || !isInside(tree.top, root) || isApart || findUp(dir, '.pnp.cjs')) return null;
  if (entriesOf(path.join(root, 'node_modules')).every((name) => name.startsWith('.'))) return null;
  return (name) => {
    const manifest = path.join('node_modules', name, 'package.json');
    const holder = findUp(dir, manifest);
    return holder && String(objectOf(parseJson(smallText(path.join(holder, manifest)) ?? '')).version);
  };
}

function pythonPackages(dir: string, { check, inputs }: Changes): Installed | null {
  const programs = [...inputs.words].map((word) => path.resolve(check.cwd, word, '../..'));
  const onPath = (check.toolchain.PATH ?? '').split(path.delimiter).map((folder) => path.dirname(folder));
  const usual = [dir, check.cwd].flatMap((folder) => ['.venv', 'venv'].map((name) => path.join(folder, name)));
  const environment = [...programs, ...onPath, ...usual].find((folder) => statOf(path.join(folder, 'pyvenv.cfg')));
  if (!environment || /include-system-site-packages = true/.test(smallText(path.join(environment, 'pyvenv.cfg')) ?? ''))
    return null;
  const sites = ['Lib', ...entriesOf(path.join(environment, 'lib')).map((name) => `lib/${name}`)];
  const records = sites.flatMap((site) => entriesOf(path.join(environment, site, 'site-packages')));
  const versions = new Map(
    records.map((record) => {
      const [, name = '', version = ''] = /^(.+?)-(\d[^-]*).*\.(?:dist|egg)-info$/.exec(record) ?? [];
      return [pythonName(name), version];
    }),
  );
  return (name) => versions.get(pythonName(name)) ?? null;
}

const KINDS: ManifestKind[] = [
  { file: /(?:^|\/)package\.json$/, notation: 'npm', read: readPackageJson, installedFor: nodePackages },
  { file: /(?:^|\/)package-lock\.json$/, notation: 'npm', read: readPackageLock, installedFor: nodePackages },
  { file: /(?:^|\/)pyproject\.toml$/, notation: 'python', read: readPyproject, installedFor: pythonPackages },
  {
    file: /(?:^|\/)(?:[\w-]*requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/,
    notation: 'python',
    read: (text, file) => readSpecifiers(text.split('\n'), path.posix.basename(file) !== 'requirements.txt'),
    installedFor: pythonPackages,
  },
];
const NOT_INSTALLED_HERE = /(?:^|\/)(?:docs?|examples?|templates?|node_modules)\//;

function findUnmet(changes: Changes, file: string, kind: ManifestKind): Finding[] {
  const { snapshot, tree } = changes;
  const installed = kind.installedFor(path.join(tree.top, path.dirname(file)), changes);
  const [original, text] = [installed && readOriginal(snapshot, file), readLive(tree.top, file)];
  if (!installed || text === null) return [];
  const known = new Set(kind.read(original ? textOf(original) : '', file).map(({ name, range }) => `${name} ${range}`));
  const unmet = kind.read(text, file).flatMap(({ name, range, isOptional }) => {
    if (known.has(`${name} ${range}`)) return [];
    const version = installed(name);
    return (version === null ? isOptional : mayFit(version, range, kind.notation)) ? [] : { name, range, version };
  });
  return unmet.slice(0, 1).map(({ name, range, version }) => ({
    kind: 'not-installed',
    file,
    line: lineFinder(text)(text.lastIndexOf(name)),
    message: `this asks for ${`${name} ${range}`.trim()}, but the check ran ${version ? `with ${version}` : 'without it'}; install the dependencies`,
  }));
}

/** Dependencies that the run changed in a manifest only, so that the check did not try them. */
export function findUninstalledPackages(changes: Changes): Finding[] {
  const files = changes.files.filter((file) => !belongsToTests(file) && !NOT_INSTALLED_HERE.test(file));
  return KINDS.flatMap((kind) =>
    files.filter((file) => kind.file.test(file)).flatMap((file) => findUnmet(changes, file, kind)),
  );
}
