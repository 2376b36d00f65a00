import path from 'node:path';
import { groupBy } from '../../../system/group-by.ts';
import type { Recording } from '../javascript/recording.ts';
import { fileOfTest } from './modules.ts';
import type { CargoOutput, Launch, Suite } from './output.ts';
import type { Workspace } from './workspace.ts';

const DOCTEST = /^(.+?) - (.*?) ?\(line (\d+)\)$/;
/** The hint about backtraces, and the frames of Rust's own library. */
const BACKTRACE_NOISE = /^note: .*`RUST_BACKTRACE=.*\n|^ +\d+: .*\n +at \/rustc\/.*\n/gm;

interface Place {
  file: string;
  titles: string[];
  line?: number;
}

/** A doctest's line moves with every edit above it, so those of one item are numbered instead. */
function placeDoctests(ids: string[], { folder }: Workspace): Map<string, Place> {
  const parsed = ids.flatMap((id) => {
    const [, file, item, line] = DOCTEST.exec(id) ?? [];
    return file ? { id, file: path.resolve(folder, file), item: `doctest ${item}`.trim(), line: Number(line) } : [];
  });
  const byItem = groupBy(
    parsed.sort((a, b) => a.line - b.line),
    ({ file, item }) => `${file}\0${item}`,
  );
  const numbered = [...byItem.values()].flatMap((examples) =>
    examples.map(({ id, file, item, line }, at): [string, Place] => [
      id,
      { file, line, titles: [at ? `${item} #${at + 1}` : item] },
    ]),
  );
  return new Map(numbered);
}

function lineOfPanic(message: string, file: string, { folder }: Workspace): number | undefined {
  const places = Array.from(message.matchAll(/(?:panicked at|^ +at) (.+?):(\d+):\d+/gm));
  const line = places.find(([, name = '']) => path.resolve(folder, name) === file)?.[2];
  return line ? Number(line) : undefined;
}

/** With a pipe for each stream only the order tells which binary printed which suite. Doctests come last. */
function pairByOrder({ launches, suites }: CargoOutput, workspace: Workspace): void {
  const ownHarnesses = new Set(workspace.targets.flatMap(({ root, hasHarness }) => (hasHarness ? [] : root)));
  const binaries = launches.filter(({ binary }) => binary && !ownHarnesses.has(workspace.rootOf(binary) ?? ''));
  for (const [at, suite] of suites.entries()) suite.launch = binaries[at];
}

/** Reports the tests of one `cargo test`. True if every failure that cargo saw is one of them. */
export function reportCargoTests(
  output: CargoOutput,
  isMerged: boolean,
  workspace: Workspace,
  recording: Recording,
): boolean {
  if (!isMerged) pairByOrder(output, workspace);
  const rootOf = (launch?: Launch): string | undefined => launch?.binary && workspace.rootOf(launch.binary);
  const hasFailure = ({ outcomes }: Suite): boolean => [...outcomes.values()].includes('failed');
  const docSuites = output.suites.filter(({ launch }) => !launch?.binary);
  const doctests = placeDoctests(
    docSuites.flatMap(({ outcomes }) => [...outcomes.keys()]),
    workspace,
  );
  let isClean = output.suites.every(({ isWhole }) => isWhole);

  for (const { launch, outcomes, messages } of output.suites) {
    const root = rootOf(launch);
    for (const [id, outcome] of outcomes) {
      const inModule = root ? fileOfTest(workspace.modulesOf(root), id) : '';
      const place: Place = doctests.get(id) ?? { file: inModule, titles: id.split('::') };
      isClean &&= place.file !== '';
      const message = (messages.get(id) ?? output.panics.get(id) ?? '').replace(BACKTRACE_NOISE, '').trim();
      // A doctest's panic names a line of the program that rustdoc made of it.
      const own = place.line ? `At ${place.file}:${place.line}\n${message}` : message;
      recording.add({
        ...place,
        outcome,
        line: place.line ?? lineOfPanic(message, place.file, workspace),
        message: own,
      });
    }
  }

  const suitesOf = groupBy(output.suites, ({ launch }) => launch);
  const hasFailedDoctest = docSuites.some(hasFailure);
  for (const launch of output.launches.filter(({ hasFailed }) => hasFailed)) {
    const suites = suitesOf.get(launch) ?? [];
    const isExplained = launch.binary || isMerged ? suites.some(hasFailure) : hasFailedDoctest;
    if (isExplained && !launch.hasCrashed && suites.every(({ isWhole }) => isWhole)) continue;
    recording.add({ file: rootOf(launch) ?? '', titles: [], outcome: 'failed', message: launch.tail.trim() });
    isClean = false;
  }
  const failedCrates = output.launches.filter(({ binary, hasFailed }) => !binary && hasFailed);
  return isClean && failedCrates.length <= docSuites.filter(hasFailure).length;
}
