import * as z from 'zod/mini';
import { HOST_NAMES } from '../hosts/index.ts';
import { defineFormat, readUnlessDamaged } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';

const texts = z.record(z.string(), z.string());
const hosts = z.array(z.enum(HOST_NAMES));

const manifestSchema = z.object({
  /** The version of the package that last finished installing. */
  release: z.nullable(z.string()),
  /** Hosts with hooks, instructions and skills. */
  hosts,
  /** Hosts that arming gave hooks and nothing else. */
  hooksOnly: hosts,
  shared: z.boolean(),
  /** What was last written to each file or `file#section`, which tells a user's edit from an old version. */
  hashes: texts,
  /** For each settings file, the white space of the empty objects and lists that now hold entries. */
  blanks: z.record(z.string(), texts),
  /** Files that held only white space, and folders that held nothing: uninstalling leaves them so. */
  emptyFiles: texts,
  emptyFolders: z.array(z.string()),
});

/** What was installed on this machine, and what uninstalling needs to restore the user's files. */
export type Manifest = z.output<typeof manifestSchema>;

export const manifestFormat = defineFormat(manifestSchema);

export function manifestPath(project: Project): string {
  return statePath(project, 'install.json');
}

export function emptyManifest(): Manifest {
  return {
    release: null,
    hosts: [],
    hooksOnly: [],
    shared: false,
    hashes: {},
    blanks: {},
    emptyFiles: {},
    emptyFolders: [],
  };
}

/** A damaged manifest counts as missing, as in a fresh clone: the files say most of what it does. */
export function readManifest(project: Project): Manifest | null {
  return readUnlessDamaged(manifestPath(project), manifestFormat);
}

/** Every file that holds something of realcheck's. */
export function recordedFiles({ hashes, blanks }: Manifest): string[] {
  return [...Object.keys(hashes).map((key) => key.replace(/#[\w-]+$/, '')), ...Object.keys(blanks)];
}
