import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findNodeAtLocation, getNodePath, getNodeValue, type Node } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { mainCheckout } from '../../git/worktrees.ts';
import { HOSTS, type HostName, hasPlugin, settingsFiles } from '../../hosts/index.ts';
import type { Problem, RegisteredHook } from '../../hosts/obstacles.ts';
import type { Env, Project } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { findEntries } from '../edit/hook-entries.ts';
import { parseSettings } from '../edit/json-text.ts';
import { openText, refuseAt, type TextFile } from '../edit/text-file.ts';

interface HostSettings {
  hooks: RegisteredHook[];
  /** Settings files that the host will throw away. */
  rejections: Problem[];
  /** Why the host would not run the hooks that it can read. */
  problems: Problem[];
}

function refuseWrongShape(file: TextFile, root: Node, shape: z.ZodMiniType): void {
  const issue = shape.safeParse(getNodeValue(root)).error?.issues[0];
  if (!issue) return;
  const isUnknown = issue.code === 'unrecognized_keys';
  const keys = [...issue.path, ...(isUnknown ? issue.keys.slice(0, 1) : [])].map(String);
  const cause = isUnknown ? 'is not a known key. Remove it' : `must be ${issue.message}. Correct it`;
  refuseAt(file, findNodeAtLocation(root, keys)?.offset ?? 0, `${keys.join('.')} ${cause}`);
}

/** realcheck's entries in one settings file. A file that the host would reject is an error that names its line. */
function registeredHooks(host: HostName, root: string, name: string, shape: z.ZodMiniType): RegisteredHook[] {
  const { accepts } = HOSTS[host];
  const bytes = unlessMissing(() => fs.readFileSync(path.resolve(root, name)));
  const file = openText(name, bytes);
  if (file.text.trim() === '') return [];
  if (file.bom && !accepts.bom) refuseAt(file, 0, 'it starts with a byte order mark. Save it as UTF-8 without one');
  const tree = parseSettings(file, accepts.comments);
  refuseWrongShape(file, tree, shape);
  return findEntries(file, tree).map(({ event, handler }) => {
    const [, , groupIndex, , index] = getNodePath(handler);
    return { ...getNodeValue(handler), event, position: [groupIndex, index] };
  });
}

/** Reads the host's settings as the host would. It starts nothing. */
export async function readHostSettings(
  project: Project,
  host: HostName,
  env: Env,
  clientArgs: string[],
): Promise<HostSettings> {
  const { title, events, settingsFile, loadObstacles } = HOSTS[host];
  const { settingsShape, checkouts, find } = await loadObstacles();
  const root = fs.realpathSync(project.root);
  const mainRoot = mainCheckout(root);
  const rejections: Problem[] = [];
  const unlessRejected = <Item>(read: () => Item[]): Item[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      rejections.push({ problem: `${title} will reject a settings file.`, fix: error.message });
      return [];
    }
  };
  const [source, ...others] = checkouts(root, mainRoot);
  const files = [
    ...settingsFiles(host).map((file) => path.join(source, file)),
    ...others.map((checkout) => path.join(checkout, settingsFile)),
  ];
  const hooks = [...new Set(files)].flatMap((file) =>
    unlessRejected(() => registeredHooks(host, root, path.relative(root, file), settingsShape)),
  );
  const missing = Object.keys(events).filter((event) => !hooks.some((hook) => hook.event === event));
  const userFolder = HOSTS[host].userFolder(env.HOME || os.homedir(), env);
  const problems = unlessRejected(() => find({ root, mainRoot, settingsFile, userFolder, env, clientArgs, hooks }));
  if (missing.length > 0 && rejections.length === 0 && !(hasPlugin(host) && env.REALCHECK_VIA === 'plugin')) {
    problems.unshift({
      problem: `${title} has no realcheck entry for ${missing.join(', ')}.`,
      fix: `Run "realcheck init --host ${host}" in ${source}.`,
    });
  }
  return { hooks, rejections, problems };
}

/** What keeps the host from running realcheck's hooks. `clientArgs` are those it will be started with. */
export async function hookProblems(
  project: Project,
  host: HostName,
  env: Env,
  clientArgs: string[] = [],
): Promise<Problem[]> {
  const { hooks, rejections, problems } = await readHostSettings(project, host, env, clientArgs);
  // A rejected file does no harm if the host's other settings file holds the entries.
  const canLoad = hooks.length > 0 && settingsFiles(host).length > 1;
  return canLoad ? problems : [...rejections, ...problems];
}
