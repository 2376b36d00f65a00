import { ALL_HOSTS } from '../../hosts/index.ts';
import { clean } from '../../output/clean.ts';
import { cutAtWord } from '../../output/cut.ts';
import type { BusRow } from '../../project/events/read.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { valueAt } from '../../system/parse-data.ts';
import { type Step, stepsOf } from './command.ts';

const MAX_COMMAND_CHARS = 2000;
const MAX_OUTPUT_CHARS = 32_000;
const SHELL_TOOL = /bash|shell|exec|command|terminal|^sh$/i;
const EDIT_TOOLS = new Set(ALL_HOSTS.flatMap(({ editTools }) => editTools));

export interface Call {
  session: string;
  at: number;
  tool: string;
  /** The command, or the file or arguments of another tool. */
  args: string;
  isShell: boolean;
  cwd: string | undefined;
}

export interface Failure {
  kind: 'failure';
  call: Call;
  output: string;
  exitCode: number | null;
  /** The gate ran it, and has shown the agent this failure already. */
  gated: boolean;
  /** Source files changed since the same failure, by means that no hook saw. */
  afterEdit: boolean;
}

export interface Refusal {
  kind: 'rejection' | 'abort';
  call: Call;
  by: string;
  reason: string;
}

export type Observation = Failure | Refusal | { kind: 'success' | 'edit' | 'approval' | 'gave-up'; call: Call };

export function stepsOfCall({ isShell, args }: Call): Step[] {
  return isShell ? stepsOf(args) : [];
}

const text = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Other tools write a call's arguments as an object, or as its JSON. */
function argsOf(row: BusRow): string {
  const given = row.argsPreview ?? row.command ?? row.args;
  const value = typeof given === 'string' && given.startsWith('{"') ? (parseJson(given) ?? given) : given;
  if (typeof value !== 'object' || value === null) return text(value);
  const { command, file_path } = value as Record<string, unknown>;
  return text(command) || text(file_path) || JSON.stringify(value);
}

export function callOf(row: BusRow, at: number): Call {
  const tool = text(row.tool).slice(0, 100);
  return {
    session: text(row.sessionId),
    at,
    tool,
    args: cutAtWord(clean(argsOf(row)), MAX_COMMAND_CHARS),
    isShell: tool === '' || (SHELL_TOOL.test(tool) && !tool.startsWith('mcp_')),
    cwd: text(row.cwd) || undefined,
  };
}

function exitCodeOf(row: BusRow): number | null {
  const code = row.exitCode ?? row.exit_code;
  return typeof code === 'number' ? code : null;
}

/** Null when the row does not say. */
export function hasFailed(row: BusRow): boolean | null {
  const ok = row.ok ?? row.success ?? row.passed;
  if (typeof ok === 'boolean') return !ok;
  const failed = row.failed ?? row.isError ?? row.is_error;
  if (typeof failed === 'boolean') return failed;
  const exitCode = exitCodeOf(row);
  if (exitCode !== null) return exitCode !== 0;
  return row.error || /^(?:fail|error)/.test(text(row.status)) ? true : null;
}

function outputOf(row: BusRow): string {
  const error = text(row.error) || text(valueAt(row.error, 'message'));
  const output = error || text(row.digest) || text(row.stderr) || text(row.output) || text(row.resultPreview);
  if (output.length <= MAX_OUTPUT_CHARS) return output;
  return `${output.slice(0, MAX_OUTPUT_CHARS / 2)}\n${output.slice(-MAX_OUTPUT_CHARS / 2)}`;
}

function resultOf(row: BusRow, at: number): Observation | null {
  const failed = hasFailed(row);
  if (failed === null || row.interrupted === true || row.tolerated === true) return null;
  const call = callOf(row, at);
  if (!failed) return { kind: EDIT_TOOLS.has(call.tool) ? 'edit' : 'success', call };
  const output = clean(outputOf(row));
  const stated = output.startsWith('Exit code ') ? Number.parseInt(output.slice(10), 10) : null;
  const exitCode = exitCodeOf(row) ?? stated;
  const gated = row.type === 'gate.check';
  return { kind: 'failure', call, output, exitCode, gated, afterEdit: row.afterEdit === true };
}

/** DETECT: what a row means for learning. A decision is written twice, so its `agent.approval` row is ignored. */
export function detect(row: BusRow, at: number): Observation | null {
  switch (row.type) {
    case 'agent.tool_result':
    case 'gate.check':
      return resultOf(row, at);
    case 'agent.tool_call':
      return EDIT_TOOLS.has(text(row.tool)) ? { kind: 'edit', call: callOf(row, at) } : null;
    case 'rejection':
    case 'abort':
      return { kind: row.type, call: callOf(row, at), by: text(row.by), reason: cutAtWord(text(row.reason), 500) };
    case 'approval':
      return { kind: 'approval', call: callOf(row, at) };
    case 'run.state':
      return ['stuck', 'expired', 'blocked'].includes(text(row.state))
        ? { kind: 'gave-up', call: callOf(row, at) }
        : null;
    default:
      return null;
  }
}
