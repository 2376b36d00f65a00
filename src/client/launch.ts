import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Client, ClientEvent, Failure, Spend } from '../hosts/client.ts';
import { fieldsOf, SESSION_ID } from '../hosts/event.ts';
import { HOSTS, type HostName } from '../hosts/index.ts';
import { createCollector } from '../output/collector.ts';
import { parseJson } from '../project/formats/stored.ts';
import type { Env } from '../project/paths.ts';
import type { Ending } from '../system/process/ladder.ts';
import { platform } from '../system/process/platform.ts';
import { MARK_VARIABLE, superviseTree } from '../system/process/strays.ts';

const STDERR_CHARS = 800;
const MESSAGE_CHARS = 1_000_000;

/** A host's client that was found on PATH. */
export interface FoundClient {
  host: HostName;
  client: Client;
  program: string;
  env: Env;
}

export interface LaunchRequest {
  args: string[];
  prompt: string;
  cwd: string;
  env: Env;
  /** Ends the client. */
  signal: AbortSignal;
  onEvent(event: ClientEvent): void;
}

/** What one start of the client said. */
class ClientReport {
  /** Null if it never got as far as a session. */
  session: string | null = null;
  /** The model replied at least once. */
  answered = false;
  /** The agent's words since its last tool call. */
  message = '';
  spend: Spend | null = null;
  failure: Failure | null = null;
  resetsAt: number | null = null;
}

export interface Launch extends ClientReport {
  startedAt: number;
  ending: Ending;
  /** Sanitized and digested. */
  stderr: string;
}

/** A longer line is a tool's output or a whole file, and says nothing that the driver needs. */
const MAX_LINE_CHARS = 16 * 1024 * 1024;

/** Calls `onLine` for each line of the chunks written, in bounded memory. */
export function splitLines(onLine: (line: string) => void, maxChars = MAX_LINE_CHARS): (chunk: string) => void {
  let open: string | null = '';
  const extend = (text: string): void => {
    open = open !== null && open.length + text.length <= maxChars ? open + text : null;
  };
  return (chunk) => {
    const parts = chunk.split('\n');
    const rest = parts.pop() ?? '';
    for (const part of parts) {
      extend(part);
      if (open) onLine(open);
      open = '';
    }
    extend(rest);
  };
}

function withEvent(report: ClientReport, event: ClientEvent): ClientReport {
  switch (event.kind) {
    case 'session':
      return { ...report, session: event.id };
    case 'tool':
      return { ...report, answered: true, message: '', failure: null };
    case 'message': {
      const message = event.partial ? report.message + event.text : event.text;
      return { ...report, answered: true, message: message.slice(-MESSAGE_CHARS), failure: null };
    }
    case 'spend':
      return { ...report, spend: event.spend };
    case 'limit':
      return { ...report, resetsAt: event.resetsAt };
    case 'failure':
      return { ...report, failure: event.failure };
    case 'retry':
      return report;
  }
}

/** Starts the client once and waits for it. Nothing that it started outlives the call. */
export async function launchClient(setup: FoundClient, request: LaunchRequest): Promise<Launch> {
  const { client } = setup;
  const startedAt = Date.now();
  const mark = randomUUID();
  const child = spawn(setup.program, request.args, {
    cwd: request.cwd,
    env: { ...setup.env, ...request.env, [MARK_VARIABLE]: mark },
    detached: platform.hasGroups,
    windowsHide: true,
  });

  let report = new ClientReport();
  const write = splitLines((line) => {
    for (const event of client.readLine(fieldsOf(parseJson(line)))) {
      // The id becomes a file name, so an unsafe one is ignored.
      if (event.kind === 'session' && !SESSION_ID.test(event.id)) continue;
      report = withEvent(report, event);
      request.onEvent(event);
    }
  });
  const errors = createCollector({ env: setup.env, maxChars: STDERR_CHARS });
  child.stdout.setEncoding('utf8').on('data', write);
  child.stderr.on('data', (chunk: Buffer) => errors.write(chunk, 'stderr'));
  // A client that exits without reading its prompt is judged by how it ended.
  child.stdin.on('error', () => {});
  child.stdin.end(HOSTS[setup.host].escapePrompt?.(request.prompt) ?? request.prompt);

  const ending = await superviseTree(child, mark, request.signal);
  write('\n');
  const stderr = (await errors.finish()).digest;
  const kind = ending.kind === 'exit' ? client.failureOfExit?.(ending.code) : undefined;
  const failure = kind ? { kind, message: report.failure?.message ?? stderr } : report.failure;
  return { ...report, failure, startedAt, ending, stderr };
}
