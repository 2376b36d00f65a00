import path from 'node:path';
import { parse } from 'smol-toml';
import { readText } from '../../../system/files.ts';
import { ask } from '../shim/child.ts';
import { type CargoCommand, wordsOf } from './arguments.ts';
import { type Modules, readModules } from './modules.ts';

const KINDS = ['bin', 'test', 'example', 'bench'] as const;

export interface Target {
  kind: 'lib' | (typeof KINDS)[number];
  name: string;
  root: string;
  /** Whether `cargo test` runs it, and its doctests, when it names no target. */
  isTested: boolean;
  hasDoctests: boolean;
  /** False for `harness = false`. */
  hasHarness: boolean;
}

export interface Workspace {
  /** rustc and rustdoc name files from here. */
  folder: string;
  targets: Target[];
  modulesOf(root: string): Modules;
  /** The crate root of a test binary. */
  rootOf(binary: string): string | undefined;
}

interface Metadata {
  workspace_root: string;
  packages: {
    manifest_path: string;
    targets: { kind: string[]; name: string; src_path: string; test: boolean; doctest: boolean }[];
  }[];
}

type Sections = Record<string, Section | Section[] | undefined>;
type Section = { name?: string; harness?: boolean };

function targetsOf({ manifest_path, targets }: Metadata['packages'][number]): Target[] {
  const manifest = parse(readText(manifest_path) ?? '') as Sections;
  return targets
    .filter(({ kind }) => !kind.includes('custom-build'))
    .map(({ kind: kinds, name, src_path: root, test: isTested, doctest: hasDoctests }) => {
      const kind = KINDS.find((known) => kinds.includes(known)) ?? 'lib';
      const section = [manifest[kind]].flat().find((own) => kind === 'lib' || own?.name === name);
      return { kind, name, root, isTested, hasDoctests, hasHarness: section?.harness !== false };
    });
}

export function readWorkspace({ toolchain, options }: CargoCommand): Workspace {
  const shared = wordsOf(options.filter(({ name }) => /^(?:--manifest-path|--config|-Z)$/.test(name)));
  const question = [...toolchain, 'metadata', '--no-deps', '--offline', '--format-version=1', ...shared];
  const { workspace_root: folder, packages }: Metadata = JSON.parse(ask('cargo', question));
  const crates = new Map<string, Modules>();
  return {
    folder,
    targets: packages.flatMap(targetsOf),
    modulesOf(root) {
      const modules = crates.get(root) ?? readModules(root);
      crates.set(root, modules);
      return modules;
    },
    rootOf(binary) {
      // The list of sources that rustc leaves beside a binary starts with the root.
      const first = /: ((?:\\ |\S)+)/.exec(readText(`${binary}.d`) ?? '')?.[1];
      return first && path.resolve(folder, first.replaceAll('\\ ', ' '));
    },
  };
}
