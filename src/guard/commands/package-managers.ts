import path from 'node:path';
import { nearestPackage, type Package, readPackage, workspacesOf } from '../../shell/tasks/package-scripts.ts';
import { isListed } from '../../system/patterns.ts';
import { shellQuote } from '../../system/shell-quote.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
import { readOptions } from '../interpret/options.ts';
import { followOnce, fork, resolveIn, spend } from '../interpret/scope.ts';
import { matchesWildcard } from '../interpret/wildcard.ts';
import { storedText } from '../paths/contents.ts';
import { inspectCode } from './inline-code.ts';
import { unwrap } from './wrappers.ts';

const FOLDER_FLAGS = '--prefix -C --dir --cwd';
const WORKSPACE_FLAGS = '--workspace --filter -F --scope';
const NPX = { values: '-p --package --workspace -w', script: '-c --call' };
/** Subcommands that are the manager's own, even if a script has the same name. */
const OWN_COMMANDS =
  'install i ci add remove rm uninstall update up link unlink init pack version audit why info list ls';
const MANIFEST_WORK = 50;

/** Follows the scripts that `pattern` names, each with its pre and post script. False when there is none. */
function runScripts(call: Call, owner: Package, pattern: string, args: string[]): boolean {
  const asRead = call.scope.inspection.collectedResets
    ? readPackage(owner.dir, owner.manifest, (file) => storedText(call.scope, file))
    : owner;
  const scripts = asRead?.scripts ?? new Map<string, string>();
  const names = [...scripts.keys()].filter((name) => matchesWildcard(pattern.slice(0, 256), name));
  for (const name of names) {
    for (const step of [`pre${name}`, name, `post${name}`]) {
      const script = scripts.get(step);
      if (script === undefined) continue;
      const text = [script, ...(step === name ? args.map(shellQuote) : [])].join(' ');
      const scope = fork(call.scope, { cwd: owner.dir, origin: `the package script "${step}"` });
      followOnce(scope, `${owner.dir} ${step}`, () => call.shell(text, scope));
    }
  }
  return names.length > 0;
}

function selectPackages(root: Package, filters: string[], all: boolean): Package[] {
  if (filters.length === 0 && !all) return [root];
  const isChosen = ({ name, dir }: Package): boolean =>
    filters.some((filter) => {
      const pattern = filter.slice(0, 256).replace(/^\.\/|\.\.\.|\/$/g, '');
      return [name, path.basename(name), path.relative(root.dir, dir)].some((each) => matchesWildcard(pattern, each));
    });
  return workspacesOf(root).filter((each) => filters.length === 0 || isChosen(each));
}

function packageManager(call: Call): Output {
  const { program, scope } = call;
  const workspaceFlags = program === 'npm' ? `${WORKSPACE_FLAGS} -w` : WORKSPACE_FLAGS;
  const valued = `${FOLDER_FLAGS} ${workspaceFlags} --loglevel --registry`;
  const leading = readOptions(call.args, valued, true);
  const [action = '', ...rest] = leading.operands;
  if (program === 'bun' && leading.has('-e --eval')) return void inspectCode(call, action);
  if (isListed('exec x dlx', action)) return unwrap(call, NPX, rest);
  if (isListed(OWN_COMMANDS, action)) return undefined;
  if (action === 'workspace') return call.start([program, '--filter', ...rest]);
  if (action === 'workspaces')
    return call.start([program, '-r', ...readOptions(rest).operands.filter((word) => word !== 'foreach')]);

  const options = readOptions(
    call.args.map((arg) => (arg === '-ws' ? '-r' : arg)),
    valued,
  );
  const [name = '', ...args] = options.operands.slice(isListed('run run-script', action) ? 1 : 0);
  spend(scope, MANIFEST_WORK);
  const root =
    scope.machine.kind === 'local' && nearestPackage(resolveIn(scope, options.values(FOLDER_FLAGS)[0] ?? '.'));
  const packages = root
    ? selectPackages(root, options.values(workspaceFlags), options.has('-r --recursive --workspaces'))
    : [];
  const found = packages.filter((each) => runScripts(call, each, name === 't' ? 'test' : name, args));
  // The others start an installed program when no script has the name.
  if (found.length > 0 || program === 'npm') return undefined;
  return call.start(action === 'run' ? rest : leading.operands);
}

/** Runners whose operands are script names. `across` also runs them in each workspace. */
function scriptRunner(across: boolean): (call: Call) => void {
  return (call) => {
    spend(call.scope, MANIFEST_WORK);
    if (call.args[0] === 'exec') unwrap(call, { after: 'exec', dashes: true });
    const root = nearestPackage(call.scope.cwd);
    if (!root) return;
    const options = readOptions(call.args, WORKSPACE_FLAGS);
    for (const owner of selectPackages(root, options.values(WORKSPACE_FLAGS), across)) {
      for (const operand of options.operands) runScripts(call, owner, operand.split(' ')[0] ?? '', []);
    }
  };
}

function composer(call: Call): void {
  const { operands } = readOptions(call.args);
  const owner = readPackage(call.scope.cwd, 'composer.json');
  if (owner) runScripts(call, owner, operands[isListed('run run-script', operands[0] ?? '') ? 1 : 0] ?? '', []);
}

export const PACKAGE_MANAGERS: Handlers = {
  'npm pnpm yarn bun': packageManager,
  'npx pnpx bunx': (call) => unwrap(call, NPX),
  'npm-run-all npm-run-all2 run-s run-p nr': scriptRunner(false),
  'turbo lerna': scriptRunner(true),
  composer,
};
