import { type CheckSpec, checkSpec, pinnedParts } from '../check/spec.ts';
import { pathsOf } from '../git/diff.ts';
import { previewCommit } from '../git/index-file.ts';
import { requireQuietRepository } from '../git/repository.ts';
import { configHome } from '../git/worktrees.ts';
import { callingAgent } from '../hosts/index.ts';
import type { Module, ModuleTest } from '../modules/modules.ts';
import { loadConfig } from '../project/config/load.ts';
import type { Config } from '../project/config/schema.ts';
import { nameFiles, plural } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import type { RunName } from '../run/select.ts';
import { detectChecks } from '../runners/detect.ts';
import { findSecrets } from '../secrets/scan.ts';
import { UsageError } from '../system/errors.ts';
import { commitShipment } from './commit/commit.ts';
import { closeShipment } from './commit/journal.ts';
import { cleanMessage } from './commit/message.ts';
import { withRecovery } from './commit/recovery.ts';
import { assess, findTouched } from './score/assess.ts';
import { countChangedLines } from './score/changed-lines.ts';
import { isAutomatic } from './score/score.ts';
import { findWeakenedTests } from './score/weakened-tests.ts';
import { findNamedRun, findOwnRun, snapshotFor } from './select/own-run.ts';
import { NothingToShip, readWorkingTree, selectFiles } from './select/select-files.ts';
import { checksFromConfig, type ShipChecks } from './ship-checks.ts';
import type { Shipment } from './shipment.ts';
import { checkWorkingTree } from './stages/pipeline.ts';
import { checkWithoutOthersWork } from './stages/without-others-work.ts';
import { rollBack } from './undo/rollback.ts';
import { newShipId, workingState } from './undo/saved-files.ts';
import { vetShipChecks } from './vet-checks.ts';
import { describeLeftOut, describeScore } from './wording.ts';
import type { Workspace } from './workspace.ts';

export interface ShipRequest {
  message: string;
  /** Absolute. With none, the change is that of the session's run. */
  paths: string[];
  runName: RunName;
  tests: ModuleTest[];
  rollback: boolean;
  dryRun: boolean;
  /** A run that the gate has verified this moment, so that its tests need no second inspection. */
  verifiedRun?: Run;
}

/** The message goes into the commit, and the tests into the shipment's record. */
function vetRequest({ message, tests }: ShipRequest): void {
  if (message.trim() === '') throw new UsageError('The commit message is empty. Say what the change does with -m.');
  const [secret] = findSecrets(message, 'message');
  if (secret)
    throw new UsageError(`The commit message holds a secret (${secret.kind}) on line ${secret.line}. Remove it.`);
  const [inTest] = findSecrets(tests.flatMap(Object.values).join('\n'), 'tests');
  if (inTest)
    throw new UsageError(`A --test or --expect holds a secret (${inTest.kind}). Pass it by verification.passEnv.`);
}

/** A run's check may be narrower than the project's, so both must pass, in the environment that the run pinned. */
function chooseVerification(
  { project }: Workspace,
  config: Config,
  detected: string | undefined,
  own: CheckSpec | null,
): Pick<ShipChecks, 'check' | 'ownCheck'> {
  const command = config.verification.command ?? detected;
  const check = command === undefined ? null : checkSpec(config, command, project.root);
  if (!own) return { check };
  if (!check || (check.command === own.command && check.cwd === own.cwd)) return { check: own };
  return { check: { ...check, ...pinnedParts(own) }, ownCheck: own };
}

function shipChecksFor(
  workspace: Workspace,
  config: Config,
  request: ShipRequest,
  run: Run | null,
  modules: Module[],
  detected?: string,
): ShipChecks {
  const checks = checksFromConfig(workspace, config);
  const extraTests = new Map(request.tests.map((test) => [JSON.stringify(test), { ...test, label: '--test' }]));
  return {
    ...checks,
    // A host may start its hooks with less of a PATH than the run was armed with.
    shell: { ...checks.shell, ...(request.verifiedRun?.check && pinnedParts(request.verifiedRun.check)) },
    ...chooseVerification(workspace, config, detected, run?.check ?? null),
    moduleTests: modules.flatMap(({ name, tests }) => tests.map((test) => ({ ...test, label: name }))),
    extraTests: [...extraTests.values()],
    outputs: run?.outputs ?? [],
    toleration: run ? tolerationFields(run) : undefined,
  };
}

/** Once a run's check has passed in full, no failure is a known one any more. */
function tolerationFields({ allowKnownFailures, mustPass, baseline, lastCheck }: Run): ShipChecks['toleration'] {
  return allowKnownFailures && !lastCheck?.passed ? { allowKnownFailures, mustPass, baseline } : undefined;
}

/** Runs every stage and scores the change. Nothing is written. */
async function scoreChange(workspace: Workspace, request: ShipRequest): Promise<Shipment> {
  const { project, top, say } = workspace;
  const config = loadConfig(configHome(project));
  requireQuietRepository(workspace);
  const tree = readWorkingTree(workspace);
  const named = request.verifiedRun ?? findNamedRun(workspace, request.runName, request.paths.length > 0);
  const { files: selected, leftOut } = selectFiles(workspace, tree, request.paths, named);
  const preview = await previewCommit(workspace, tree.head, selected);
  const files = pathsOf(preview.deltas);
  if (files.length === 0) {
    const why =
      leftOut.length > 0 ? `.${describeLeftOut(leftOut)}` : ': these files are as in HEAD, or git ignores them.';
    throw new NothingToShip(`Nothing to ship${why} See "git status".`);
  }
  const states = Object.fromEntries(files.map((file) => [file, workingState(top, file)]));
  const run = findOwnRun(workspace, named, files, tree.head);
  const touched = findTouched(workspace, config, preview);
  // A named run's check may stand in for the usual command on purpose, but only if it was seen to run tests.
  const [detected] = named && (run?.lastCheck ?? run?.baseline)?.counts ? [] : detectChecks(project.root);
  const checks = shipChecksFor(workspace, config, request, run, touched.modules, detected);
  vetShipChecks(workspace, checks, run ?? named);

  say(`Checking ${plural(files.length, 'file')}: ${nameFiles(files)}`);
  const report = await checkWorkingTree(workspace, { checks, base: tree.head, texts: preview.texts });
  const inspects = report.errors.length === 0 && !request.verifiedRun;
  const weakened = inspects ? await findWeakenedTests(workspace, checks, tree, files, run, report.tests) : [];
  // Nobody is watching a run's own ship, so a green check alone is not enough.
  const isUnshown = request.verifiedRun && !request.verifiedRun.proven && !request.verifiedRun.reviewed;
  const findings = isUnshown ? ['the change is neither proven nor reviewed'] : weakened;
  const changedLines = await countChangedLines(workspace, preview.texts);
  const proven = run?.proven === true && files.every((file) => run.changed.includes(file));
  const assessment = assess(config, { preview, changedLines, checks, touched, report, findings, proven });
  for (const line of describeScore(assessment)) say(line);
  return {
    ...assessment,
    id: newShipId(),
    at: Date.now(),
    state: 'scored',
    sessionId: run?.session ?? callingAgent(process.env)?.session ?? null,
    runId: run?.id,
    message: request.message,
    plan: { ...checks, selectable: report.selectable ?? [] },
    rollback: request.rollback,
    base: tree.head,
    files: states,
    leftOut,
    deltas: preview.deltas,
    snapshot: snapshotFor(workspace, run),
    errors: report.errors,
    syntaxError: report.syntaxError,
    approvedByPerson: false,
    addedByHooks: [],
    index: {},
    bystanders: [],
    bystanderStates: {},
    commit: null,
    reverted: false,
    unchecked: null,
    restorable: false,
  };
}

async function actOn(workspace: Workspace, scored: Shipment): Promise<Shipment> {
  const shipment = await checkWithoutOthersWork(workspace, scored);
  if (shipment.state === 'failed') return closeShipment(workspace, shipment);
  if (isAutomatic(shipment.decision)) return commitShipment(workspace, shipment);
  if (shipment.errors.length === 0) return closeShipment(workspace, { ...shipment, state: 'waiting' });
  return (shipment.rollback ? rollBack : closeShipment)(workspace, { ...shipment, state: 'failed' });
}

/** Checks and scores a change, and commits it if the score allows. */
export async function ship(workspace: Workspace, asked: ShipRequest): Promise<Shipment> {
  const request = { ...asked, message: cleanMessage(asked.message) };
  vetRequest(request);
  if (request.dryRun) return scoreChange(workspace, request);
  return withRecovery(workspace, async (recovered) => {
    try {
      return await actOn(workspace, await scoreChange(workspace, request));
    } catch (error) {
      // This call repeats one that was killed, and finishing that one has left nothing to do.
      if (error instanceof NothingToShip && recovered?.message === request.message) return recovered;
      throw error;
    }
  });
}
