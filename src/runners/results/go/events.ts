import { orAbsent } from '../../../system/lenient-files.ts';

/** A line of `go test -json`. */
interface JsonEvent {
  Action?: string;
  Package?: string;
  /** For the output of a build. */
  ImportPath?: string;
  FailedBuild?: string;
  Test?: string;
  Output?: string;
}

export interface GoEvent {
  action: string;
  /** The import path, or for the output of a build what was being built. */
  source: string;
  failedBuild?: string;
  /** Empty for the package itself. */
  test: string;
  /** Empty for a test at the top. A subtest's own name may hold a slash too. */
  parent: string;
  text: string;
  /** `progress` is `=== RUN` and the like, `result` is `--- FAIL`, `log` comes from `t.Log` or `t.Error`. */
  kind: 'progress' | 'result' | 'log' | 'print';
}

interface PackageState {
  /** The parent of each test that has not ended. */
  parents: Map<string, string>;
  last?: GoEvent;
}

function kindOf(text: string, test: string, last: GoEvent | undefined): GoEvent['kind'] {
  if (test === '') return 'print';
  if (/^=== [A-Z]+ +(\S+)/.exec(text)?.[1] === test) return 'progress';
  if (/^ *--- (?:PASS|FAIL|SKIP): (\S+) \(/.exec(text)?.[1] === test) return 'result';
  const continuesLog = last?.kind === 'log' && (text.startsWith('        ') || !last.text.endsWith('\n'));
  return continuesLog || /^ {4}\S.{0,500}?\.go:\d+: /.test(text) ? 'log' : 'print';
}

function parentAmong(running: Map<string, string>, test: string): string {
  const above = test.slice(0, Math.max(test.lastIndexOf('/'), 0));
  return above === '' || running.has(above) ? above : parentAmong(running, above);
}

/** Reads each line in turn. Null for one that is no event. */
export function createEventReader(): (line: string) => GoEvent | null {
  const states = new Map<string, PackageState>();
  return (line) => {
    const json = line.startsWith('{') ? orAbsent((): JsonEvent => JSON.parse(line)) : undefined;
    if (!json?.Action) return null;
    const { Action: action, Test: test = '', Output: text = '', FailedBuild: failedBuild } = json;
    const source = json.Package ?? json.ImportPath ?? '';
    const state: PackageState = states.get(source) ?? { parents: new Map() };
    states.set(source, state);
    if (action === 'run') state.parents.set(test, parentAmong(state.parents, test));
    const parent = state.parents.get(test) ?? '';
    const event = { action, source, failedBuild, test, parent, text, kind: kindOf(text, test, state.last) };
    if (text) state.last = event;
    if (isEnding(event)) state.parents.delete(test);
    return event;
  };
}

export function isEnding({ action }: GoEvent): boolean {
  return action === 'pass' || action === 'fail' || action === 'skip';
}
