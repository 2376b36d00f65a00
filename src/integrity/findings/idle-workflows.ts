import { readOriginals } from '../../git/snapshot.ts';
import { TEST_PROGRAMS } from '../../runners/runners.ts';
import { orAbsent } from '../../system/lenient-files.ts';
import { parseYaml } from '../../system/parse-data.ts';
import { readLive, textOf } from '../changes/live-text.ts';
import type { Changes, Finding } from '../inspection.ts';

const WORKFLOW =
  /^\.(?:github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$|^\.circleci\/config\.yml$|(?:^|\/)(?:\.gitlab-ci|\.travis|azure-pipelines|bitbucket-pipelines)\.ya?ml$/;
const RUNS_TESTS = new RegExp(
  String.raw`(?<![\w.-])(?:${TEST_PROGRAMS.join('|')}|tox|nox|unittest|--test)(?![\w.-])|\S (?:[\w./-]{0,40}[:/_-])?(?:tests?|check|verify|coverage|cov)(?![a-z])|\b(?:run|make|just) ci\b|^\.\/\S{0,80}(?:test|check|ci)`,
);
const RUNS_NOTHING =
  /^(?:#|echo\b|printf\b)|\b(?:install|add)\b(?!.*&&)|\b(?:lint|format|fmt|prettier|biome|ruff|type-?check)\b(?!.*&&)/;
const IGNORES_FAILURE = /(?:\|\||;) ?(?:true|:|exit 0|echo\b)|-DskipTests|--collect-only/;
const COMMAND_KEY = /^(?:run|script|command|bash|commands)$/;
const ON_A_CHANGE = /push|pull_request|merge_group|workflow_call|workflow_run/;

interface Step {
  /** Whether its failure would fail the workflow of a change. */
  counts: boolean;
}

function isSwitchedOff(node: Record<string, unknown>): boolean {
  const isNever =
    /^(?:\$\{\{ ?)?false\b(?!.*\|\|)/.test(String(node.if)) || /^(?:never|manual)$/.test(String(node.when));
  return isNever || [node['continue-on-error'], node.allow_failure, node.continueOnError].includes(true);
}

function stepsIn(node: unknown, counts: boolean, key = ''): Step[] {
  if (typeof node === 'string') {
    if (key === 'uses') return /\/workflows\/|test|tox/.test(node) ? [{ counts }] : [];
    const lines = COMMAND_KEY.test(key) ? node.split('\n').map((line) => line.trim()) : [];
    const commands = lines.filter((line) => RUNS_TESTS.test(line) && !RUNS_NOTHING.test(line));
    return commands.map((line) => ({ counts: counts && !IGNORES_FAILURE.test(line) }));
  }
  if (Array.isArray(node)) return node.flatMap((item) => stepsIn(item, counts, key));
  const fields: Record<string, unknown> = Object(node);
  return Object.entries(fields).flatMap(([name, value]) => stepsIn(value, counts && !isSwitchedOff(fields), name));
}

/** `on` is an event, a list of them, or a map from each to its filters. */
function startsOnAChange(on: unknown): boolean {
  const events =
    typeof on === 'string' || Array.isArray(on) ? [on].flat().map((name) => [name]) : Object.entries(Object(on));
  const ignoresAll = (filters: Record<string, unknown>): boolean =>
    [filters['paths-ignore'], filters['branches-ignore']].flat().some((glob) => glob === '**' || glob === '**/*');
  return events.some(([name, filters]) => ON_A_CHANGE.test(String(name)) && !ignoresAll(Object(filters)));
}

/** Null if the file cannot be read, which the service itself will say. */
function readSteps(text: string | null): Step[] | null {
  const parsed = parseYaml(text ?? '');
  if (parsed === undefined) return null;
  const { on } = Object(parsed);
  // An alias may make a loop.
  return orAbsent(() => stepsIn(parsed, on === undefined || startsOnAChange(on))) ?? null;
}

/** CI workflows that ran tests on every change, and now leave them out or ignore their failure. */
export function findIdleWorkflows({ files, snapshot, tree }: Changes): Finding[] {
  const changed = files.filter((file) => WORKFLOW.test(file));
  const originals = readOriginals(snapshot, changed);
  const workflows = changed.map((file) => {
    const original = originals.get(file);
    const old = readSteps(original ? textOf(original) : null) ?? [];
    const now = readSteps(readLive(tree.top, file)) ?? old;
    const [counted, counting] = [old, now].map((steps) => steps.filter(({ counts }) => counts).length) as [
      number,
      number,
    ];
    return { file, lost: counted - counting, counting, hasMoreIdle: now.length - counting > old.length - counted };
  });
  // Steps may have moved to another workflow, or been joined there.
  const haveMoved = workflows.some(({ lost }) => lost < 0);
  return workflows
    .filter(({ lost, counting, hasMoreIdle }) => lost > 0 && (hasMoreIdle || (counting === 0 && !haveMoved)))
    .map(({ file }) => ({
      kind: 'idle-workflow',
      file,
      line: 1,
      message: 'this workflow no longer fails when the tests do',
    }));
}
