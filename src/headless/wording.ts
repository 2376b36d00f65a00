import { describeEnding } from '../check/result.ts';
import { HOSTS } from '../hosts/index.ts';
import { sanitize } from '../output/sanitize.ts';
import { brief } from '../run/report/wording.ts';
import { shellQuote } from '../system/shell-quote.ts';
import type { Launch } from './client/launch.ts';
import type { ClientSetup } from './client/setup.ts';

/** The client as a user would type it, without the flags for its session and output. */
export function describeClient({ host, permissions, userArgs }: ClientSetup): string {
  return sanitize([host, ...permissions, ...userArgs].map(shellQuote).join(' '));
}

export function describeEarlyEnd({ host }: ClientSetup, { failure, ending }: Launch): string {
  const { title } = HOSTS[host];
  if (failure) return `${title} failed: ${brief(sanitize(failure.message), 300).replace(/\.$/, '')}`;
  const isClean = ending.kind === 'exit' && ending.code === 0;
  return `${title} ${isClean ? 'ended before the run did' : describeEnding(ending)}`;
}

/** The cause and the fix, for a client that cannot work as it is set up. */
export function describeUnusable(setup: ClientSetup, launch: Launch): string {
  const end = describeEarlyEnd(setup, launch);
  if (launch.failure?.kind === 'login')
    return `${end}\nIt is not logged in. ${setup.client.loginFix} Or choose another agent with --host.`;
  if (launch.failure) return `${end}\nName a model that you can use: -- --model NAME`;
  const advice = `Check that "${setup.host}" starts by itself, and any arguments after "--".`;
  return [`${end}, without starting a session.`, launch.stderr, advice].filter(Boolean).join('\n');
}
