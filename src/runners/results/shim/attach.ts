import fs from 'node:fs';
import path from 'node:path';
import { packagePath } from '../../../project/package.ts';
import { isInside } from '../../../system/files.ts';
import { orAbsent, statOf } from '../../../system/lenient-files.ts';
import { platform } from '../../../system/process/platform.ts';
import { findProgram } from '../../../system/process/programs.ts';
import { shellQuote } from '../../../system/shell-quote.ts';
import type { Adapter } from '../adapter.ts';

/** Holds the user's NODE_OPTIONS while the shim's own Node starts. */
export const SAVED_OPTIONS = 'REALCHECK_NODE_OPTIONS';
const SEARCH_DEPTH = 3;
const NOT_THE_PROJECT = /^(?:\.|node_modules$|vendor$|target$)/;

function holds(folder: string, manifest: string, depth: number): boolean {
  if (statOf(path.join(folder, manifest))) return true;
  const entries = depth > 0 ? orAbsent(() => fs.readdirSync(folder, { withFileTypes: true })) : [];
  return (entries ?? [])
    .filter((entry) => entry.isDirectory() && !NOT_THE_PROJECT.test(entry.name))
    .some(({ name }) => holds(path.join(folder, name), manifest, depth - 1));
}

function usesManifest(top: string, folder: string, manifest: string): boolean {
  if (folder === top || !isInside(top, folder)) return holds(top, manifest, SEARCH_DEPTH);
  return holds(folder, manifest, 0) || usesManifest(top, path.dirname(folder), manifest);
}

/** Takes the shims off PATH first, so that the program and its tests get the PATH that they would have had. */
function scriptFor(program: string, bin: string): string {
  const [node, bundle] = [process.execPath, packagePath('dist/bundles/shim.cjs')].map(shellQuote);
  return `#!/bin/sh
realcheck_bin=${shellQuote(`:${bin}:`)}
PATH=:$PATH:
while case $PATH in *"$realcheck_bin"*) ;; *) false ;; esac; do
  PATH=\${PATH%%"$realcheck_bin"*}:\${PATH#*"$realcheck_bin"}
done
PATH=\${PATH#:}
PATH=\${PATH%:}
case " $* " in *' test '*) ;; *) exec ${program} "$@" ;; esac
[ -x ${node} ] && [ -r ${bundle} ] || exec ${program} "$@"
[ -z "\${NODE_OPTIONS+set}" ] || export ${SAVED_OPTIONS}="$NODE_OPTIONS"
unset NODE_OPTIONS
exec ${node} ${bundle} ${program} "$@"
`;
}

/** Puts a stand-in for `program` first on PATH, in a project that has its manifest. */
export function shimAdapter(program: string, manifest: string): Adapter {
  return {
    attach(env, { folder, top, cwd }) {
      const bin = path.join(folder, 'bin');
      const canStandIn = platform.hasGroups && !bin.includes(':') && findProgram(program, env.PATH);
      if (!canStandIn || !usesManifest(top, cwd, manifest)) return env;
      fs.mkdirSync(bin, { recursive: true });
      fs.writeFileSync(path.join(bin, program), scriptFor(program, bin), { mode: 0o700 });
      return { ...env, PATH: `${bin}:${env.PATH}` };
    },
  };
}
