import { sanitize } from '../output/sanitize.ts';
import { brief, describeCheck } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import { formatDuration, SECOND } from '../system/duration.ts';

const LINE_CHARS = 400;
const STEP_CHARS = 160;
const REDRAW_MS = 200;
const ERASE_LINE = '\r\x1b[2K';
/** With wrapping off, the terminal cuts a long line itself, so no width has to be measured. */
const WRAP_OFF = '\x1b[?7l';
const WRAP_ON = '\x1b[?7h';
const FRAMES = '|/-\\';

export interface Progress {
  /** Prints a line that is not redrawn. */
  say(text: string): void;
  /** What the agent is doing. At a terminal the next step replaces it. */
  step(text: string): void;
  update(run: Run): void;
  close(): void;
}

/** Live at a terminal, plain lines elsewhere. */
export function startProgress(armed: Run, write: (text: string) => void, isLive: boolean): Progress {
  const startedAt = Date.now();
  let run = armed;
  let activity = '';
  let frame = 0;

  function draw(): void {
    const elapsed = formatDuration(Math.max(1, Math.round((Date.now() - startedAt) / SECOND)) * SECOND);
    const stops = `${run.iteration}/${run.limits.maxIterations} blocked stops`;
    write(`${ERASE_LINE}${WRAP_OFF}${FRAMES[frame++ % FRAMES.length]} ${elapsed}  ${stops}  ${activity}${WRAP_ON}`);
  }
  const timer = isLive ? setInterval(draw, REDRAW_MS) : undefined;

  function show(text: string, maxChars: number, stays: boolean): void {
    activity = brief(sanitize(text), maxChars);
    if (stays) write(`${isLive ? ERASE_LINE : ''}${new Date().toTimeString().slice(0, 8)} ${activity}\n`);
  }

  return {
    say: (text) => show(text, LINE_CHARS, true),
    step: (text) => show(text, STEP_CHARS, !isLive),
    update(next) {
      const check = next.lastCheck ? ` The last check ${describeCheck(next.lastCheck)}.` : '';
      const line = `Blocked stop ${next.iteration} of ${next.limits.maxIterations}.${check}`;
      if (next.iteration > run.iteration) show(line, LINE_CHARS, true);
      run = next;
    },
    close() {
      clearInterval(timer);
      if (isLive) write(ERASE_LINE);
    },
  };
}
