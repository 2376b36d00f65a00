import { preview } from '../store/events.ts';
import { callSubject, type ToolCall } from './event.ts';

export interface AuditedCall {
  sessionId: string;
  tool: string;
  argsPreview: string;
}

/** A tool call as the audit trail names it. */
export async function auditedCall(session: string, tool: ToolCall): Promise<AuditedCall> {
  return { sessionId: session, tool: tool.name, argsPreview: await preview(callSubject(tool)) };
}
