import { isBuiltin } from 'node:module';
import path from 'node:path';
import { parseJson } from '../../../project/formats/stored.ts';
import type { Resolver, SourceIndex } from '../../language.ts';

const { join } = path.posix;

const SPECIFIER = /(?<=['"`])[^'"`]+/;
const BUILD_FOLDER = /(^|\/)(?:dist|build|out|lib)(?:\/(?:esm|cjs))?(?=\/|$)/;
const ALIAS_HEAD = /^(?:[@~#$][\w-]*\/|#)/;

type Manifest = Record<string, unknown>;

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function dependenciesOf({ dependencies, devDependencies }: Manifest): string[] {
  return Object.keys({ ...Object(dependencies), ...Object(devDependencies) });
}

export function resolver(index: SourceIndex): Resolver {
  const { stemOf } = index;
  const readManifest = (folder: string): Manifest => Object(parseJson(index.read(join(folder, 'package.json'))));
  const manifests = new Map(Array.from(index.packages, (folder) => [folder, readManifest(folder)]));
  const folders = new Map(Array.from(manifests, ([folder, { name }]) => [name, folder]));
  const dependencies = new Set([...manifests.values()].flatMap(dependenciesOf));

  // Tests of a compiled package import its build output, which stands for the source of the same name.
  const sourcesAt = (target: string): string[] => {
    const direct = index.at(stemOf(target));
    return direct.length > 0 ? direct : index.at(stemOf(target).replace(BUILD_FOLDER, '$1src'));
  };
  const resolvePath = (target: string): string[] => {
    const folder = stemOf(target);
    const manifest = manifests.get(folder);
    if (!manifest) return sourcesAt(target);
    const entries = [...stringsIn([manifest.main, manifest.module, manifest.exports]), 'index', 'src'];
    return entries.flatMap((entry) => sourcesAt(join(folder, entry)));
  };
  const resolve = (file: string, specifier: string): string[] => {
    if (specifier.startsWith('.')) return resolvePath(join(file, '..', specifier));
    const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
    const folder = folders.get(name);
    if (folder !== undefined) {
      const subpath = `.${specifier.slice(name.length)}`;
      const exported = stringsIn(Object(manifests.get(folder)?.exports)[subpath]);
      return [subpath, ...exported].flatMap((entry) => resolvePath(join(folder, entry)));
    }
    if (isBuiltin(specifier) || dependencies.has(name)) return [];
    // What is neither relative nor a package is an alias, wherever the project's tools define it.
    return index.endingIn(stemOf(specifier.replace(ALIAS_HEAD, '')));
  };
  return (file, imports) => imports.flatMap((text) => resolve(file, SPECIFIER.exec(text)?.[0] ?? ''));
}
