import { plural } from '../../run/report/wording.ts';
import type { Ship } from '../contracts.ts';
import { commandBox, dayAndTime, dotted, el, type Tone, titleRow } from './dom.ts';

export function isWaiting({ humanApprovalRequired, commit, rejected }: Ship): boolean {
  return humanApprovalRequired === true && !commit && !rejected;
}

function outcomeOf(ship: Ship): [Tone, string] {
  if (ship.reverted) return ['bad', 'Reverted'];
  if (ship.rejected) return ['quiet', 'Rejected'];
  if (ship.commit)
    return ship.decision === 'auto-commit-logged' ? ['warn', 'Committed · take a look'] : ['good', 'Committed'];
  return isWaiting(ship) ? ['warn', 'Waiting for you'] : ['bad', 'Not committed'];
}

function scoreBar(score: number): HTMLElement {
  const fill = el('div', '');
  fill.style.width = `${Math.max(0, Math.min(100, score))}%`;
  return el('div', 'score', fill);
}

export function shipCard(ship: Ship): HTMLElement {
  const [tone, label] = outcomeOf(ship);
  const { confidence, files, errors } = ship;
  const factors = (ship.factors ?? []).map(({ reason, points }) =>
    el(
      'li',
      'row',
      el('span', '', reason),
      el('span', `toned ${points < 0 ? 'bad' : 'good'}`, `${points < 0 ? '−' : '+'}${Math.abs(points)}`),
    ),
  );
  return el(
    'article',
    `card item ship ${tone}`,
    titleRow(ship.message ?? 'A change', label),
    el('p', 'meta', dotted(dayAndTime(ship.at), files && plural(files.length, 'file'), ship.commit?.slice(0, 7))),
    el(
      'div',
      'row meta',
      el('span', '', ship.decision),
      confidence !== null && el('strong', 'toned', `${confidence} / 100`),
    ),
    confidence !== null && scoreBar(confidence),
    factors.length > 0 && el('ul', '', ...factors),
    ...(isWaiting(ship) ? (ship.holds ?? []) : []).map((hold) => el('p', 'meta toned', hold)),
    errors !== null && errors.length > 0 && el('pre', '', errors.join('\n\n')),
    isWaiting(ship) && /^[\w-]+$/.test(ship.id ?? '') && commandBox(`realcheck approve ${ship.id}`),
  );
}
