import { preview } from '../store/events.ts';
import type { ToolCall } from './event.ts';

export interface AuditedCall {
  sessionId: string;
  tool: string;
  argsPreview: string;
}

/** A tool call as the audit trail names it: by its command, else its files, else its input. */
export async function auditedCall(session: string, tool: ToolCall): Promise<AuditedCall> {
  const subject = tool.shell?.command ?? (tool.edits.map(({ path }) => path).join(', ') || JSON.stringify(tool.input));
  return { sessionId: session, tool: tool.name, argsPreview: await preview(subject) };
}
