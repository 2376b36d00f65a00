import { describeFinding, plural, unlistedFiles } from '../../run/report/wording.ts';
import { formatDuration } from '../../system/duration.ts';
import type { RunView } from '../contracts.ts';
import { type Child, commandBox, dayAndTime, dotted, el, titleRow, withCode } from './dom.ts';
import { verdictOf } from './verdict.ts';

const FILES_SHOWN = 12;

function part(heading: string, ...content: Child[]): HTMLElement {
  return el('div', '', el('h3', '', heading), ...content);
}

function listPart(heading: string, rows: Child[][]): Child {
  return rows.length > 0 && part(heading, el('ul', '', ...rows.map((row) => el('li', '', ...row))));
}

function factsOf(run: RunView): string {
  const done = run.tasks.filter((task) => task.done).length;
  const cost = run.usage?.costUsd;
  return dotted(
    dayAndTime(run.armedAt),
    run.endedAt && formatDuration(Date.parse(run.endedAt) - Date.parse(run.armedAt)),
    run.host,
    plural(run.iteration, 'blocked stop'),
    run.tasks.length > 0 && `${done} of ${plural(run.tasks.length, 'task')}`,
    run.filesChanged > 0 && plural(run.filesChanged, 'file'),
    typeof cost === 'number' && `$${cost.toFixed(2)}`,
  );
}

function changeRows({ diffstat, filesChanged }: RunView): Child[][] {
  const rows = diffstat.slice(0, FILES_SHOWN).map(({ file, from, added, deleted }): Child[] => {
    const lines =
      added === null
        ? ['binary']
        : [el('span', 'toned good', `+${added}`), ' ', el('span', 'toned bad', `−${deleted}`)];
    return [el('div', 'row', el('span', '', from ? `${from} → ${file}` : file), el('span', 'meta', ...lines))];
  });
  const more = unlistedFiles(filesChanged, diffstat.slice(0, FILES_SHOWN));
  return rows.length > 0 && more > 0 ? [...rows, [el('span', 'meta', `and ${more} more`)]] : rows;
}

function drawBody(run: RunView): HTMLElement {
  return el(
    'div',
    'run-body',
    part('Next', el('p', '', ...withCode(run.nextStep))),
    run.verificationCommand && part('Check', commandBox(run.verificationCommand)),
    listPart(
      'Findings',
      run.findings.map((finding) => [el('span', 'toned warn', describeFinding(finding))]),
    ),
    listPart(
      'Tasks',
      run.tasks.map(({ text, done }) => [el('span', `toned ${done ? 'good' : 'quiet'}`, done ? '✓ ' : '○ '), text]),
    ),
    listPart('Changes', changeRows(run)),
    listPart('Notes', run.notes.map(withCode)),
    part('Timeline', el('ol', 'timeline')),
    run.session && el('p', 'meta', 'Every tool call: ', el('code', '', `realcheck log --run ${run.id}`)),
  );
}

/** `opened` holds the ids of the runs that the reader has open, so that a redraw keeps them open. */
export function runCard(run: RunView, opened: Set<string>, onOpen: () => void): HTMLElement {
  const { tone, label } = verdictOf(run.state);
  const summary = el(
    'summary',
    '',
    titleRow(run.goal, label),
    run.why && !run.verified && el('span', '', ...withCode(run.why.charAt(0).toUpperCase() + run.why.slice(1))),
    el('span', 'meta', factsOf(run)),
  );
  const card = el('details', `card run ${tone}`, summary, drawBody(run));
  card.dataset.run = run.id;
  card.open = opened.has(run.id);
  card.ontoggle = () => {
    if (!card.open) opened.delete(run.id);
    else if (!opened.has(run.id)) {
      opened.add(run.id);
      onOpen();
    }
  };
  return card;
}
