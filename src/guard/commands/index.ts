import { entryFor } from '../../system/patterns.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
import { ARCHIVERS } from './archives.ts';
import { BUILTINS } from './builtins.ts';
import { CONTAINERS } from './containers.ts';
import { COPIERS } from './copiers.ts';
import { DATABASE_CLIENTS } from './databases.ts';
import { EDITORS } from './editors.ts';
import { FILE_TOOLS } from './files.ts';
import { FINDERS } from './finders.ts';
import { git } from './git.ts';
import { INTERPRETERS } from './interpreters.ts';
import { powershell } from './powershell.ts';
import { PRINTERS } from './printers.ts';
import { REALCHECK } from './realcheck.ts';
import { applyToolRules, toolRulesOf } from './rule-matching.ts';
import { followExecutable, SHELLS } from './shells.ts';
import { followUnknown, judgeBySigns } from './signs.ts';
import { SYSTEM_TOOLS } from './system.ts';
import { TASK_RUNNERS } from './tasks.ts';
import { WRAPPERS } from './wrappers.ts';

const HANDLERS: Handlers = {
  ...BUILTINS,
  ...PRINTERS,
  ...FINDERS,
  ...TASK_RUNNERS,
  ...FILE_TOOLS,
  ...COPIERS,
  ...ARCHIVERS,
  ...EDITORS,
  ...SHELLS,
  ...INTERPRETERS,
  ...WRAPPERS,
  ...CONTAINERS,
  ...DATABASE_CLIENTS,
  ...SYSTEM_TOOLS,
  ...REALCHECK,
  'git hub': git,
  'pwsh powershell': powershell,
};

/** Packages that `npx` starts under another name. */
const PACKAGE_PROGRAMS: Map<string, string> = new Map([
  ['aws-cdk', 'cdk'],
  ['eas-cli', 'eas'],
  ['firebase-tools', 'firebase'],
  ['netlify-cli', 'netlify'],
  ['microk8s.kubectl', 'kubectl'],
]);

/** `python3.12`, `mkfs.ext4` and `netlify-cli@latest` go by their family's name. */
function familyOf(program: string): string {
  // A case-blind disk finds `RM` and `Git` too.
  if (/^(?:rm|git|realcheck(?:\.cjs)?)$/i.test(program)) return program.toLowerCase();
  const name =
    /^(?:python|pip|php|ruby|perl|mkfs|newfs|typeorm)(?=[\d._-]|$)/.exec(program)?.[0] ??
    program.replace(/@[^@]*$/, '');
  return PACKAGE_PROGRAMS.get(name) ?? name;
}

export function inspectCall(call: Call): Output {
  call.program = familyOf(call.program);
  // Git's handler applies its rules, since they depend on the repository.
  const rules = call.program === 'git' ? [] : toolRulesOf(call.program);
  const handler = entryFor(HANDLERS, call.program);
  applyToolRules(call, rules);
  if (rules.length > 0 || !handler) judgeBySigns(call, rules.length > 0);
  if (!handler) followUnknown(call);
  return (handler ?? followExecutable)(call) ?? undefined;
}
