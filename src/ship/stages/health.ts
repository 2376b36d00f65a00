import { inTurn } from '../../check/queue.ts';
import { requireStarted } from '../../check/result.ts';
import { type ShipChecks, specFor } from '../ship-checks.ts';
import { observePage } from './browser.ts';
import { observePageAtBase } from './page-at-base.ts';
import type { Probe, ProbeResult } from './probes.ts';
import { failureOf, type ShipSite } from './ship-site.ts';

const POLL_MS = 100;
const CONNECT_MS = 5000;
const PASSED: ProbeResult = { failure: null, runtimeErrors: [] };

function isListening(url: string): Promise<boolean> {
  const { hostname, port, protocol } = new URL(url);
  const address = { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || (protocol === 'https:' ? 443 : 80)) };
  return new Promise((resolve) => {
    const socket = process.getBuiltinModule('node:net').connect({ ...address, timeout: CONNECT_MS });
    const answer = (listening: boolean) => (): void => {
      socket.destroy();
      resolve(listening);
    };
    socket.on('connect', answer(true)).on('error', answer(false)).on('timeout', answer(false));
  });
}

async function runCommand(checks: ShipChecks, site: ShipSite, signal?: AbortSignal): Promise<ProbeResult> {
  const { command } = checks.health;
  if (!command) return PASSED;
  // A server, which has a signal to stop it, is not started twice.
  const retries = signal ? 0 : checks.retries;
  const options = { signal, retries, keepsAllErrors: true };
  const result = requireStarted(command, await site.run(specFor(checks, command), options));
  const { runtimeErrors } = result;
  return { failure: result.ending.kind === 'aborted' ? null : failureOf(command, result), runtimeErrors };
}

function combine(first: ProbeResult, second: ProbeResult): ProbeResult {
  return { failure: first.failure ?? second.failure, runtimeErrors: [...first.runtimeErrors, ...second.runtimeErrors] };
}

/** Nothing listens yet, so the health command is the server: it runs for as long as the page is watched. */
async function serveAndObserve(checks: ShipChecks, url: string, site: ShipSite): Promise<ProbeResult> {
  const stop = new AbortController();
  let ended = false;
  const server = runCommand(checks, site, stop.signal).finally(() => {
    ended = true;
  });
  const failure = `nothing answers at ${url}. Start the app, or make ship.health.command start it`;
  let page: ProbeResult = { failure, runtimeErrors: [] };
  try {
    while (!ended && !(await isListening(url))) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (await isListening(url)) page = await observePage(checks, url);
  } finally {
    stop.abort();
  }
  return combine(await server, page);
}

export function healthProbes(checks: ShipChecks, change: { top: string; files: string[] }): Probe[] {
  const { command, url } = checks.health;
  if (!command && !url) return [];
  const probe = async (site: ShipSite): Promise<ProbeResult> => {
    if (!url) return runCommand(checks, site);
    if (!(await isListening(url)))
      return !command && site.role === 'commit' ? PASSED : serveAndObserve(checks, url, site);
    const result = await runCommand(checks, site);
    // The user's own server shows the working tree, which is no evidence about a commit.
    if (site.role === 'commit') return result;
    if (site.role === 'live') return combine(result, await observePage(checks, url));
    return combine(result, await observePageAtBase(checks, url, { ...change, base: site.top }));
  };
  // The turn begins before the port is tried, or another worktree's server could answer.
  const run = (site: ShipSite): Promise<ProbeResult> =>
    inTurn(specFor(checks, command ?? url ?? ''), undefined, () => probe(site));
  return [{ stage: 'health', label: [command, url].filter(Boolean).join(', '), run }];
}
