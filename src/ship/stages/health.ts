import { type Plan, specFor } from '../ship-checks.ts';
import { type Outcome, type Probe, runWatched } from './probes.ts';
import { failureOf, type ShipSite } from './ship-site.ts';

const POLL_MS = 100;
const CONNECT_MS = 5000;
const PASSED: Outcome = { failure: null, runtimeErrors: [] };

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

async function runCommand(plan: Plan, site: ShipSite, signal?: AbortSignal): Promise<Outcome> {
  const { command } = plan.health;
  if (!command) return PASSED;
  // A server, which has a signal to stop it, is not started twice.
  const retries = signal ? 0 : plan.retries;
  const [result, runtimeErrors] = await runWatched(site, specFor(plan, command), { signal, retries });
  return { failure: result.ending.kind === 'aborted' ? null : failureOf(command, result), runtimeErrors };
}

function combine(first: Outcome, second: Outcome): Outcome {
  return { failure: first.failure ?? second.failure, runtimeErrors: [...first.runtimeErrors, ...second.runtimeErrors] };
}

/** Nothing listens yet, so the health command is the server: it runs for as long as the page is watched. */
async function serveAndObserve(plan: Plan, url: string, site: ShipSite): Promise<Outcome> {
  const { observePage } = await import('./browser.ts');
  const stop = new AbortController();
  let ended = false;
  const server = runCommand(plan, site, stop.signal).finally(() => {
    ended = true;
  });
  const failure = `nothing answers at ${url}. Start the app, or make ship.health.command start it`;
  let page: Outcome = { failure, runtimeErrors: [] };
  try {
    while (!ended && !(await isListening(url))) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (await isListening(url)) page = await observePage(plan, url);
  } finally {
    stop.abort();
  }
  return combine(await server, page);
}

/** The user's own server shows the working tree, which is no evidence about a commit. */
async function observeRunningApp(
  plan: Plan,
  url: string,
  site: ShipSite,
  change: { top: string; files: string[] },
): Promise<Outcome> {
  if (site.role === 'commit') return PASSED;
  if (site.role === 'live') return (await import('./browser.ts')).observePage(plan, url);
  return (await import('./page-at-base.ts')).observePageAtBase(plan, url, { ...change, base: site.top });
}

export function healthProbes(plan: Plan, change: { top: string; files: string[] }): Probe[] {
  const { command, url } = plan.health;
  if (!command && !url) return [];
  const run = async (site: ShipSite): Promise<Outcome> => {
    if (!url) return runCommand(plan, site);
    if (!(await isListening(url)))
      return !command && site.role === 'commit' ? PASSED : serveAndObserve(plan, url, site);
    return combine(await runCommand(plan, site), await observeRunningApp(plan, url, site, change));
  };
  return [{ stage: 'health', label: [command, url].filter(Boolean).join(', '), run }];
}
