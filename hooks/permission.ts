import { auditPermission } from '../src/learn/capture/audit.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ event, project }) => {
  const shell = event.mayBeGranted ? event.tool?.shell : undefined;
  if (shell?.command.includes('setup-autonomous')) {
    const { needsNoPermission } = await import('../src/gate/arm/plain-arming.ts');
    if (needsNoPermission(project, event.session, shell)) return { kind: 'grant' };
  }
  auditPermission(project, event);
  return null;
});
