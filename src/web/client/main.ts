import type { LessonView } from '../../learn/lessons/lesson-view.ts';
import { plural } from '../../run/report/wording.ts';
import type { Runs, Ship, Status, Timeline } from '../contracts.ts';
import { byId, dayAndTime, dotted, el, emptyState, show, type Tone } from './dom.ts';
import { lessonCard } from './lessons.ts';
import { runCard } from './runs.ts';
import { isWaiting, shipCard } from './ships.ts';
import { drawTimeline } from './timeline.ts';
import { verdictOf } from './verdict.ts';

const POLL_MS = 2000;
const PAGE = { runs: 20, ships: 5, lessons: 5 };
const EMPTY = {
  runs: emptyState(
    'No runs yet. Ask your agent to work until the tests pass, or start one yourself:',
    "realcheck run --goal 'Make the tests pass' --verification-command 'npm test'",
  ),
  ships: emptyState('Nothing shipped yet. To test, score and commit a change:', 'realcheck ship -m MESSAGE'),
  lessons: emptyState('No lessons yet. A rejection, or a failure seen three times, makes one.'),
};
const OFFLINE = 'realcheck serve is not answering, so this page may be out of date. It reconnects by itself.';

const shown = { ...PAGE };
const opened = new Set<string>();
let hasDrawnRuns = false;
let latest = 0;

class ServerError extends Error {}

async function get<Answer>(path: string): Promise<Answer> {
  const response = await fetch(path);
  const body = await response.json();
  if (!response.ok) throw new ServerError(body.error);
  return body;
}

function showList(list: keyof typeof PAGE, cards: HTMLElement[], total = cards.length): void {
  const hidden = total - shown[list];
  const more = el('button', '', `Show more (${hidden} older)`);
  more.onclick = () => {
    shown[list] += 2 * PAGE[list];
    void update();
  };
  show(byId(list), total === 0 ? [EMPTY[list]] : [...cards.slice(0, shown[list]), ...(hidden > 0 ? [more] : [])]);
}

function showTiles({ runs, total }: Runs, ships: Ship[]): void {
  const count = (...tones: Tone[]): number => runs.filter(({ state }) => tones.includes(verdictOf(state).tone)).length;
  const scope = total > runs.length ? ` of the last ${runs.length}` : '';
  const tile = (value: number, label: string, tone: Tone): HTMLElement =>
    el('div', `card tile ${value > 0 ? tone : 'quiet'}`, el('strong', '', String(value)), el('span', 'meta', label));
  show(byId('tiles'), [
    tile(count('good'), `Verified${scope}`, 'good'),
    tile(count('bad', 'warn', 'quiet'), `Not verified${scope}`, 'bad'),
    tile(count('busy'), 'Running', 'busy'),
    tile(ships.filter(isWaiting).length, 'Ships waiting for you', 'warn'),
  ]);
}

function describeLoop(status: Status): string {
  return dotted(
    status.enabled ? 'Learning is on' : 'Learning is off (REALCHECK_CLOSED_LOOP)',
    status.last_run_logged_at ? `last pass ${dayAndTime(status.last_run_logged_at)}` : 'no pass yet',
    plural(status.signal_file_count, 'signal'),
    plural(status.bus_event_count, 'event'),
  );
}

async function draw(): Promise<string[]> {
  const turn = ++latest;
  const [status, runs, { ships }, { lessons }] = await Promise.all([
    get<Status>('/api/closed-loop/status'),
    get<Runs>(`/api/runs?limit=${shown.runs}`),
    get<{ ships: Ship[] }>('/api/ships'),
    get<{ lessons: LessonView[] }>('/api/lessons'),
  ]);
  if (!hasDrawnRuns && runs.runs[0]) opened.add(runs.runs[0].id);
  hasDrawnRuns ||= runs.total > 0;
  const load = async (id: string) => [id, await get<Timeline>(`/api/timeline?run=${encodeURIComponent(id)}`)] as const;
  const timelines = new Map(await Promise.all([...opened].map(load)));
  if (turn !== latest) return runs.problems;

  document.title = `${runs.project} · realcheck`;
  show(byId('project'), [el('span', '', runs.project)]);
  show(byId('loop'), [el('p', '', describeLoop(status))]);
  showTiles(runs, ships);
  const runCards = runs.runs.map((run) => runCard(run, opened, update));
  showList('runs', runCards, runs.total);
  showList('ships', ships.map(shipCard));
  showList('lessons', lessons.map(lessonCard));
  for (const card of document.querySelectorAll<HTMLElement>('.run')) {
    const timeline = timelines.get(card.dataset.run ?? '');
    if (timeline) show(card.querySelector('.timeline') as Element, drawTimeline(timeline));
  }
  return runs.problems;
}

/** If the server does not answer, the page keeps what it last showed. */
async function update(): Promise<void> {
  const [tone, state, problems] = await draw().then(
    (found): [Tone, string, string[]] => ['good', 'Live', found],
    (error: Error): [Tone, string, string[]] =>
      error instanceof ServerError ? ['bad', 'Error', [error.message]] : ['bad', 'Offline', [OFFLINE]],
  );
  const connection = byId('connection');
  connection.className = tone;
  if (connection.textContent !== state) connection.textContent = state;
  const notices = problems.map((problem) => el('p', 'card toned warn', problem));
  show(byId('problems'), notices);
}

async function poll(): Promise<void> {
  if (!document.hidden || latest === 0) await update();
  setTimeout(poll, POLL_MS);
}

void poll();
