import fs from 'node:fs';
import { parseJson } from '../../project/formats/stored.ts';
import { orAbsent } from '../../system/lenient-files.ts';
import { valueAt } from '../../system/parse-data.ts';
import { readTail } from '../../system/read-tail.ts';
import { sleepSync } from '../../system/stdio.ts';
import { fieldsOf, type HookEvent, type ToolResult, textOf } from '../event.ts';

const TAIL_BYTES = [128 * 1024, 8 * 1024 * 1024] as const;
/** The client writes its transcript from another thread, and may be a moment behind its hook. */
const WAITS_MS = [0, 5, 20];

function exitCodeIn(tail: string, callId: string): number | null {
  const id = `"id":${JSON.stringify(callId)}`;
  const rows = tail.split('\n').filter((line) => line.includes(id));
  const items = rows.map((row) => fieldsOf(valueAt(parseJson(row), 'payload', 'item')));
  const codes = items.flatMap((item) => (item.type === 'CommandExecution' && item.id === callId ? item.exit_code : []));
  return codes.findLast((code) => typeof code === 'number') ?? null;
}

function findExitCode(transcript: string, callId: string): number | null {
  for (const wait of WAITS_MS) {
    sleepSync(wait);
    for (const bytes of TAIL_BYTES) {
      const tail = readTail(transcript, bytes);
      const exitCode = exitCodeIn(tail, callId);
      if (exitCode !== null || tail === '') return exitCode;
      // The call's own row comes before its result, so there is no need to look further back.
      if (tail.includes(`"call_id":${JSON.stringify(callId)}`)) break;
    }
  }
  return null;
}

/** A hook is given only a command's text. The transcript also has its folder, and whether it gets a terminal. */
export function recordedArguments({ tool, transcript }: HookEvent): Record<string, unknown> {
  if (!tool?.id || !transcript) return {};
  const id = `"call_id":${JSON.stringify(tool.id)}`;
  for (const wait of WAITS_MS) {
    sleepSync(wait);
    const tail = readTail(transcript, TAIL_BYTES[0] + 2 * JSON.stringify(tool.input).length);
    if (tail === '') break;
    const row = tail.split('\n').findLast((line) => line.includes(id) && line.includes('"function_call"'));
    if (row) return fieldsOf(parseJson(textOf(valueAt(parseJson(row), 'payload', 'arguments')) ?? ''));
  }
  return {};
}

/** Codex's payload has no exit code for a command. Its transcript has, and a patch's result starts with one. */
export function withExitCode({ tool, transcript }: HookEvent, result: ToolResult): ToolResult {
  const stated = tool?.shell ? undefined : /^Exit code: (\d+)\n/.exec(result.output)?.[1];
  const recorded = tool?.shell && tool.id && transcript ? findExitCode(transcript, tool.id) : null;
  const exitCode = stated ? Number(stated) : recorded;
  return exitCode === null ? result : { ...result, exitCode, failed: exitCode !== 0 };
}

/** The provider of a session's model, from the first row of its transcript. */
export function recordedProvider(transcript: string | undefined): string | undefined {
  const descriptor = transcript ? orAbsent(() => fs.openSync(transcript, 'r')) : undefined;
  if (descriptor === undefined) return undefined;
  try {
    const head = Buffer.alloc(TAIL_BYTES[0]);
    return /"model_provider":"([^"\\]+)"/.exec(head.toString('utf8', 0, fs.readSync(descriptor, head)))?.[1];
  } finally {
    fs.closeSync(descriptor);
  }
}
