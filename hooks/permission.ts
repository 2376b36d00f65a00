import { auditPermission } from '../src/learn/capture/audit.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ event, project }) => {
  auditPermission(project, event);
  return null;
});
