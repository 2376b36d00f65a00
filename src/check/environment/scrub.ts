import path from 'node:path';
import type { Env } from '../../project/paths.ts';
import { isSecretName } from '../../secrets/names.ts';
import { isSecretVariable } from '../../secrets/variables.ts';
import { joinPaths } from '../../system/process/programs.ts';
import type { CheckSpec } from '../spec.ts';
import { withoutHostDotenv } from './host-dotenv.ts';
import { definedEntries, isPinnedSteering } from './pinned.ts';
import { unusedVariables } from './unused-variables.ts';
import { belongsToService, isHostVariable, isTerminalSetting, redirects, steersTools } from './variables.ts';

/** The secrets that the check has no use for: they select no service, and the project does not name them. */
function withheldSecrets(source: Env, spec: CheckSpec): string[] {
  const entries = definedEntries(source);
  const isWanted = (name: string): boolean => spec.passEnv.includes(name) || (steersTools(name) && !isSecretName(name));
  const secrets = entries.filter(([name, value]) => !isWanted(name) && isSecretVariable(name, value));
  const ofHost = secrets.map(([name]) => name).filter(isHostVariable);
  const loose = secrets.filter(([name, value]) => !isHostVariable(name) && !belongsToService(name, value, entries));
  const looseNames = loose.map(([name]) => name);
  return [...ofHost, ...unusedVariables(looseNames, spec)].sort();
}

/** The check's environment, and the names of the secrets left out of it. */
export function scrubEnv(source: Env, spec: CheckSpec): { env: Env; withheld: string[] } {
  const { passEnv, toolchain, steering, terminal } = spec;
  const withheld = withheldSecrets(source, spec);
  const isLeftOut = (name: string, value: string): boolean =>
    isHostVariable(name) ||
    redirects(name, value) ||
    withheld.includes(name) ||
    (Boolean(terminal) && isTerminalSetting(name)) ||
    (steering !== null && isPinnedSteering(name, value));
  const users = withoutHostDotenv(source, spec.cwd, [...passEnv, ...Object.keys(spec.services)]);
  const kept = definedEntries(users).filter(([name, value]) => passEnv.includes(name) || !isLeftOut(name, value));
  const env = {
    // Python trusts cached bytecode for an edit of the same size within a second, which would be a stale result.
    PYTHONDONTWRITEBYTECODE: '1',
    ...steering,
    ...terminal,
    ...Object.fromEntries(kept),
    ...toolchain,
    PATH: joinPaths(toolchain.PATH, source.PATH, path.dirname(process.execPath)),
    ...(!passEnv.includes('CI') && { CI: 'true' }),
  };
  return { env, withheld };
}

/** For the user, before the first check runs. Null when nothing is withheld. */
export function describeWithheld(spec: CheckSpec, source: Env): string | null {
  const names = withheldSecrets(source, spec).join(', ');
  return names ? `Secrets withheld from the check: ${names}. verification.passEnv or --pass-env passes one on.` : null;
}
