import { describeCounts, plural } from '../../run/report/wording.ts';
import { formatDuration } from '../../system/duration.ts';
import type { Moment, Timeline } from '../contracts.ts';
import { dotted, el, emptyState, type Tone, timeOfDay } from './dom.ts';
import { verdictOf } from './verdict.ts';

const CHECK_NAMES: Record<string, string> = { baseline: 'Baseline', verify: 'Check on request' };
const BLOCK_CAUSES: Record<string, string> = {
  failed: 'the check failed',
  findings: 'the tests were weakened',
  unchanged: 'no file changed',
};

function describe(moment: Moment): { tone: Tone; title: string; detail?: string | null } {
  const { type, trigger, passed, ending, durationMs, counts, cause } = moment;
  if (type === 'gate.check') {
    const name = moment.partial ? 'Part of the check' : (CHECK_NAMES[trigger ?? ''] ?? 'Check');
    const title = `${name} ${moment.tolerated ? 'had no new failures' : passed ? 'passed' : (ending ?? 'failed')}`;
    const detail = dotted(durationMs !== null && formatDuration(durationMs), counts && describeCounts(counts));
    return { tone: passed || moment.tolerated ? 'good' : 'bad', title, detail };
  }
  if (type === 'gate.block') {
    const detail = BLOCK_CAUSES[cause ?? ''] ?? cause?.replaceAll('-', ' ');
    return { tone: 'quiet', title: `Stop ${moment.iteration ?? ''} blocked`, detail };
  }
  if (type === 'run.state') {
    const { tone, label } = verdictOf(moment.state ?? '');
    return { tone, title: label, detail: moment.why };
  }
  if (type === 'rejection')
    return { tone: 'warn', title: `Call refused${moment.by ? ` by the ${moment.by}` : ''}`, detail: moment.reason };
  if (type === 'gate.breaker')
    return { tone: 'warn', title: 'Breaker opened', detail: 'no more checks until a file changes' };
  return { tone: 'busy', title: 'Run armed' };
}

function digestOf({ digest, headline }: Moment, isOpen: boolean): HTMLElement {
  const details = el('details', '', el('summary', 'meta headline', headline || 'Output'), el('pre', '', digest));
  details.open = isOpen;
  return details;
}

function drawMoment(moment: Moment, isOpen: boolean): HTMLElement {
  const { tone, title, detail } = describe(moment);
  const what = el('span', '', title, detail && el('span', 'meta detail', detail));
  const extra = moment.digest ? digestOf(moment, isOpen) : moment.argsPreview && el('code', '', moment.argsPreview);
  return el('li', `moment ${tone}`, el('div', 'row', what, el('span', 'meta', timeOfDay(moment.at))), extra);
}

/** The last check's output starts open, since it shows how the run ended. */
export function drawTimeline({ events, omitted }: Timeline): HTMLElement[] {
  if (events.length === 0) return [emptyState('The event log holds nothing about this run.')];
  const lastOutput = events.findLast(({ digest }) => digest);
  const moments = events.map((moment) => drawMoment(moment, moment === lastOutput));
  const earlier = el('li', 'moment quiet meta', `${plural(omitted, 'earlier event')}: see realcheck log`);
  return omitted > 0 ? [earlier, ...moments] : moments;
}
