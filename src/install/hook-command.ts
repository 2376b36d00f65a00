import type { HookHandler } from '../hosts/host.ts';
import { STOP_HOOK_TIMEOUT_MS } from '../hosts/host.ts';
import { ALL_HOSTS, HOST_NAMES, HOSTS, type HostName, hasPlugin } from '../hosts/index.ts';
import { LAUNCHER } from '../project/paths.ts';

/** A linked worktree outside the main one has no launcher above it. Its `.git` file leads to the main one's. */
const TO_MAIN_WORKTREE =
  '[ -f "$_d/.git" ] && read -r _g _g <"$_d/.git" && _g=${_g%/.git/worktrees/*} && [ -f "$_g$_f" ] && _d=$_g && break; ';

/**
 * Walks up to the launcher and sources it, with no fork or exec; without one it exits 0 in silence.
 * A host may tie its trust to these bytes, so a change here makes every user trust the hooks again.
 * The underscores keep a host from filling in an environment variable of the same name.
 */
function hookScript(host: HostName, event: string): string {
  return [
    `_d=${HOSTS[host].startFolder} _f=/${LAUNCHER}`,
    `until [ -f "$_d$_f" ]; do ${HOSTS[host].reachesMainWorktree ? TO_MAIN_WORKTREE : ''}[ "$_d" = "\${_d%/*}" ] && exit 0; _d=\${_d%/*}; done`,
    `set -- hook ${host} ${event} "$_d"`,
    '. "$_d$_f"',
  ].join('; ');
}

/** The entry for an event, named as in `hooks/`: `stop`, `pre-tool` and so on. */
function hookHandler(host: HostName, event: string): HookHandler {
  const { handler, timeoutUnitMs, showsStatus, promptTimeoutMs } = HOSTS[host];
  const runsCheck = event === 'stop' || (event === 'prompt' && !promptTimeoutMs);
  const timeout = runsCheck && { timeout: STOP_HOOK_TIMEOUT_MS / timeoutUnitMs };
  const status = event === 'stop' && showsStatus && { statusMessage: "realcheck is running the project's check" };
  return { type: 'command', ...handler(hookScript(host, event), event), ...timeout, ...status };
}

/** An entry as the first release wrote it: with no status line, no way out of a worktree, and no timeout but the stop's. */
export function asFirstReleased({ statusMessage: _, timeout, ...current }: HookHandler): HookHandler {
  const handler = { ...current, command: current.command.replace(TO_MAIN_WORKTREE, '') };
  return handler.command.includes(' stop "$_d"') ? { ...handler, timeout } : handler;
}

export const hookCommand = (host: HostName, event: string): string => hookHandler(host, event).command;

/** The host's entries, by its own names for the events. */
export function hookHandlers(host: HostName): Map<string, HookHandler> {
  return new Map(Object.entries(HOSTS[host].events).map(([name, event]) => [name, hookHandler(host, event)]));
}

/** A user's own hook that calls another realcheck command, such as `status`, is not ours. */
export function isOurCommand(command: unknown): command is string {
  return (
    typeof command === 'string' &&
    command.includes(LAUNCHER) &&
    HOST_NAMES.some((host) => command.includes(` hook ${host} `))
  );
}

function idleRule(call: string, when: true | string): string {
  const test = when === true ? 'true' : `payload=$(cat); case $payload in ${when}) true ;; *) false ;; esac`;
  return `${call}) ${test} ;;`;
}

/** `hooks/launcher.sh`, with the hosts' own rules filled in. */
export function fillLauncher(template: string): string {
  const rules = HOST_NAMES.flatMap((host) =>
    Object.entries(HOSTS[host].needsNodeWhenIdle ?? {}).map(([event, when]) => idleRule(`${host}:${event}`, when)),
  );
  const sessions = ALL_HOSTS.flatMap(({ pluginSessionVariable: name }) => (name ? `$${name}` : []));
  return template
    .replace('@IDLE_RULES@', () => rules.join('\n    '))
    .replace('@PLUGIN_HOST@', () => HOST_NAMES.filter(hasPlugin).join(''))
    .replaceAll('@PLUGIN_SESSION@', () => sessions.join(''));
}
