import type { ToolCall } from '../hosts/event.ts';
import { preview } from '../output/sanitize.ts';

export interface AuditedCall {
  sessionId: string;
  tool: string;
  argsPreview: string;
}

/** A tool call as the audit trail names it: by its command, its files, or else its arguments. */
export function auditedCall(session: string, { name, shell, edits, input }: ToolCall): AuditedCall {
  const subject = shell?.command ?? (edits.map(({ path }) => path).join(', ') || JSON.stringify(input));
  return { sessionId: session, tool: name, argsPreview: preview(subject) };
}
