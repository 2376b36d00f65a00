import { type Call, type Handler, type Handlers, isListed, type Output } from '../shell/call.ts';
import { BUILTINS } from './builtins.ts';
import { CONTAINERS } from './containers.ts';
import { COPIERS } from './copiers.ts';
import { DATABASE_CLIENTS } from './databases.ts';
import { EDITORS } from './editors.ts';
import { FILE_TOOLS } from './files.ts';
import { FINDERS } from './finders.ts';
import { GIT } from './git.ts';
import { INTERPRETERS } from './interpreters.ts';
import { MAKE } from './make.ts';
import { PACKAGE_MANAGERS } from './package-managers.ts';
import { PRINTERS } from './printers.ts';
import { REALCHECK } from './realcheck.ts';
import { applyToolRules } from './rule-matching.ts';
import { followExecutable, SHELLS } from './shells.ts';
import { SYSTEM_TOOLS } from './system.ts';
import { WRAPPERS } from './wrappers.ts';

const TABLES: Handlers[] = [
  BUILTINS,
  PRINTERS,
  FINDERS,
  GIT,
  PACKAGE_MANAGERS,
  FILE_TOOLS,
  COPIERS,
  EDITORS,
  SHELLS,
  INTERPRETERS,
  WRAPPERS,
  MAKE,
  CONTAINERS,
  DATABASE_CLIENTS,
  SYSTEM_TOOLS,
  REALCHECK,
];

/** A search costs a hook less than building an index for its one or two look-ups. */
function handlerOf(program: string): Handler | undefined {
  for (const table of TABLES) {
    for (const names in table) if (names.includes(program) && isListed(names, program)) return table[names];
  }
  return undefined;
}

/** `python3.12`, `mkfs.ext4` and `vercel@latest` go by their family's name. */
function familyOf(program: string): string {
  return /^(?:python|pip|php|ruby|perl|mkfs|newfs)(?=[\d._]|$)/.exec(program)?.[0] ?? program.replace(/@[^@]*$/, '');
}

export function inspectCall(written: Call): Output {
  const call = { ...written, program: familyOf(written.program) };
  applyToolRules(call);
  const handler = handlerOf(call.program) ?? followExecutable;
  return handler(call) ?? undefined;
}
