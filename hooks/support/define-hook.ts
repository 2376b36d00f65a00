import fs from 'node:fs';
import { type HookEvent, isPayload, type Reply } from '../../src/hosts/event.ts';
import { HOSTS, type HostName, isHostName, renderReply } from '../../src/hosts/index.ts';
import { parseJson } from '../../src/project/formats/stored.ts';
import { packageVersion } from '../../src/project/package.ts';
import { type Env, findProject, type Project, projectAt, strayMarker } from '../../src/project/paths.ts';
import { describeError } from '../../src/system/errors.ts';
import { decodeText } from '../../src/system/files.ts';
import { readChunks, writeFully } from '../../src/system/stdio.ts';

export interface HookCall {
  host: HostName;
  event: HookEvent;
  project: Project;
  env: Env;
}

type Handler = (call: HookCall) => Promise<Reply | null>;

async function answer(handle: Handler, host: string | undefined): Promise<void> {
  const { env } = process;
  if (env.REALCHECK_DOCTOR) writeFully(2, `realcheck ${packageVersion()}\n`);
  if (!isHostName(host)) throw new Error(`unknown host "${host}". Run "realcheck migrate".`);
  const payload = parseJson(decodeText(Buffer.concat([...readChunks(0)])));
  const event = isPayload(payload) ? HOSTS[host].readEvent(payload) : null;
  if (!event) return;
  const project = env.REALCHECK_ROOT ? projectAt(env.REALCHECK_ROOT) : findProject(event.cwd);
  if (fs.existsSync(strayMarker(project))) (await import('../../src/git/stow.ts')).stowCopies(project);
  const reply = await handle({ host, event, project, env });
  if (reply) writeFully(1, JSON.stringify(renderReply(host, event, reply)));
}

/** The `main` of a hook. It always exits 0, since a host reads exit 2 as a block. */
export function defineHook(handle: Handler): (args: string[]) => void {
  return ([host]) => {
    void answer(handle, host)
      .catch((error: unknown) => writeFully(2, `realcheck: ${describeError(error)}\n`))
      // Writing fails if the host has exited.
      .catch(() => {})
      // Exiting at once skips Node's teardown, for which the host would wait.
      .finally(() => process.exit(0));
  };
}
