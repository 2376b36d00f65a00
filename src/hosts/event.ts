import path from 'node:path';
import type { FileEdit } from '../system/file-edit.ts';

export interface ToolCall {
  name: string;
  id: string | undefined;
  input: Record<string, unknown>;
  /** Set for the shell tool. */
  shell?: { command: string; cwd: string; powershell?: boolean; takesTyping?: boolean };
  /** What an edit tool would do. */
  edits: FileEdit[];
  /** It only reads, plans or starts a subagent, whose own calls reach the hooks. */
  writesNothing?: boolean;
  /** It asks the user a question, so a "no" is not a refused permission. */
  isDialogue?: boolean;
  /** Its command may go on after this hook, with no later one to tell of its end. */
  lingers?: boolean;
}

export interface ToolResult {
  /** Null when the host does not say. */
  failed: boolean | null;
  exitCode: number | null;
  output: string;
  interrupted: boolean;
}

/** A hook's payload, in terms that are the same on every host. */
export interface HookEvent {
  /** The host's own name for the event. */
  name: string;
  session: string;
  cwd: string;
  transcript?: string;
  /** The session's model, where the payload names it. */
  model?: string;
  /** How a session started: startup, resume, compact, fork or clear. */
  source?: string;
  /** The agent's final message. */
  message: string;
  /** Why a call was denied, a turn failed or a session ended. */
  reason?: string;
  /** The user's prompt. */
  prompt?: string;
  /** The same in all events of one turn. */
  turn?: string;
  /** The settings file that changed. */
  file?: string;
  /** A subagent or a workflow is still at work. */
  waitsForSubagent: boolean;
  bySubagent?: boolean;
  endsSession: boolean;
  /** The host has refused the call, rather than asking the user. */
  wasDenied?: boolean;
  /** The host is about to ask the user, and a hook's yes would let the call run as any other does. */
  mayBeGranted?: boolean;
  tool?: ToolCall;
  result?: ToolResult;
}

export type Reply =
  | { kind: 'block'; reason: string; notice?: string }
  /** For the user alone; the model never sees it. */
  | { kind: 'notice'; text: string }
  /** For the model. */
  | { kind: 'context'; text: string; notice?: string }
  | { kind: 'deny'; reason: string }
  | { kind: 'grant' }
  | { kind: 'rewrite'; input: Record<string, unknown> };

export const SESSION_ID: RegExp = /^\w[\w.-]{0,127}$/;

export interface Payload extends Record<string, unknown> {
  session_id: string;
}

/**
 * Hosts add and change fields between releases, so only the session is required, and each other field is checked where
 * it is read.
 */
export function isPayload(value: unknown): value is Payload {
  return SESSION_ID.test(textOf(fieldsOf(value).session_id) ?? '');
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields that all hosts name alike. */
export function commonEvent(payload: Payload): HookEvent {
  const name = textOf(payload.tool_name);
  return {
    name: textOf(payload.hook_event_name) ?? '',
    session: payload.session_id,
    cwd: textOf(payload.cwd) ?? process.cwd(),
    transcript: textOf(payload.transcript_path),
    model: textOf(payload.model),
    turn: textOf(payload.prompt_id) ?? textOf(payload.turn_id),
    source: textOf(payload.source),
    message: textOf(payload.last_assistant_message) ?? '',
    reason: textOf(payload.reason),
    prompt: textOf(payload.prompt),
    waitsForSubagent: false,
    bySubagent: textOf(payload.agent_id) !== undefined,
    endsSession: payload.hook_event_name === 'SessionEnd',
    tool: name ? { name, id: textOf(payload.tool_use_id), input: fieldsOf(payload.tool_input), edits: [] } : undefined,
  };
}

/** The edit in a call of a write or replace tool. Claude Code and Gemini CLI name these fields alike. */
export function editsOf(input: Record<string, unknown>, cwd: string): FileEdit[] {
  const file = textOf(input.file_path) ?? textOf(input.notebook_path);
  if (file === undefined) return [];
  const target = path.resolve(cwd, file);
  const content = textOf(input.content) ?? textOf(input.new_source);
  if (content !== undefined) return [{ path: target, kind: 'write', content }];
  const replacements = (Array.isArray(input.edits) ? input.edits : [input])
    .map(fieldsOf)
    .map((edit) => ({ from: textOf(edit.old_string) ?? '', to: textOf(edit.new_string) ?? '' }));
  return [{ path: target, kind: 'replace', replacements }];
}
