import { runPass } from '../../src/learn/selfimprove.ts';
import { appendLines } from '../../src/project/events/record.ts';
import { projectAt } from '../../src/project/paths.ts';
import { DAY } from '../../src/system/duration.ts';
import { tempDir } from '../support/sandbox.ts';

const result = (argsPreview, fields) => ({
  type: 'agent.tool_result',
  sessionId: 's1',
  tool: 'Bash',
  argsPreview,
  ...fields,
});

export const failed = (command, error, fields) => result(command, { ok: false, exitCode: 1, error, ...fields });
export const passed = (command, fields) => result(command, { ok: true, ...fields });
export const edited = (file, fields) => passed(file, { tool: 'Edit', ...fields });
export const rejected = (argsPreview, fields) => ({
  type: 'rejection',
  sessionId: 's1',
  tool: 'Bash',
  argsPreview,
  ...fields,
});
export const thrice = (row) => [row, row, row];

let clock = 0;

/** Rows as lines of the bus, each later than the last. */
export function linesOf(rows) {
  const stamp = () => {
    clock = Math.max(clock + 1, Date.now() - 60_000);
    return new Date(clock).toISOString();
  };
  return rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify({ at: stamp(), ...row })}\n`).join('');
}

/** A bus, and passes over it in this process. */
export function bus(rows = [], root = tempDir()) {
  const project = projectAt(root);
  const home = project.dir;
  const add = (more) => appendLines(`${home}/events.jsonl`, linesOf(more));
  add(rows);
  const pass = (options) => runPass({ project, home, windowMs: DAY, dryRun: false, now: Date.now(), ...options });
  return { project, home, add, pass };
}

export const learnFrom = (rows) => bus(rows).pass({ dryRun: true });
