import { withExitCode } from '../src/hosts/codex/transcript.ts';
import { auditResult } from '../src/learn/audit.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  if (!event.result || env.REALCHECK_DOCTOR) return null;
  const result = host === 'codex' ? withExitCode(event, event.result) : event.result;
  const text = await auditResult(project, event, result, env);
  return text ? { kind: 'context', text } : null;
});
