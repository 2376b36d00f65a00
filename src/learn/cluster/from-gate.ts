import { fieldsOf, listOf, textOf } from '../../hosts/event.ts';
import type { BusRow } from '../../project/events/read.ts';
import { TESTS_IN_A_ROW } from '../../project/events/record.ts';
import type { TestId } from '../../runners/results/test-report.ts';
import { remember } from '../lessons/follow-up.ts';
import { type Cluster, REPEATS } from '../types.ts';
import { type Call, callOf } from './detect.ts';
import { shortHash } from './hash.ts';
import { occur } from './occur.ts';
import { isSameReason } from './reasons.ts';
import type { Tally } from './tally.ts';

// What the gate finds out about a project: its known failures, its flaky tests, and what the review objects to.

const MAX_TEXT_CHARS = 1000;
const MAX_REASONS = 10;

const bounded = (value: unknown): string => (textOf(value) ?? '').slice(0, MAX_TEXT_CHARS);
const nameOf = ({ file, name }: TestId): string => [file, name].filter(Boolean).join(' > ');

function testsIn(value: unknown): TestId[] {
  const given = listOf(value).slice(0, TESTS_IN_A_ROW).map(fieldsOf);
  return given.map(({ file, name }) => ({ file: bounded(file), name: bounded(name) })).filter(nameOf);
}

function occurWith(tally: Tally, kind: Cluster['kind'], id: string, call: Call, tests: TestId[]): void {
  const cluster = occur(tally, kind, call, { id, headline: tests.map(nameOf).join(', '), nature: 'other' });
  Object.assign(cluster, { tests, ripe: true });
}

/** A tolerated check names the known failures. Any other whole check can only show that some are mended. */
function addKnownFailures(tally: Tally, call: Call, failing: TestId[], isTolerated: boolean): void {
  const id = shortHash(`known-failure\n${call.args}`);
  const earlier = tally.clusters.get(id);
  const names = new Set(failing.map(nameOf));
  const left = earlier?.gone ? [] : (earlier?.tests ?? []).filter((test) => names.has(nameOf(test)));
  const tests = isTolerated ? failing : left;
  if (tests.length > 0) occurWith(tally, 'known-failure', id, call, tests);
  else if (earlier) retire(earlier, call.at);
}

function retire(cluster: Cluster, at: number): void {
  if (!cluster.gone) Object.assign(cluster, { gone: true, sessions: [], changedAt: Math.max(cluster.changedAt, at) });
}

const sendBacksIn = (tally: Tally): Cluster[] =>
  [...tally.clusters.values()].filter(({ kind }) => kind === 'send-back');

/** A reason that one run is given twice is about that run, so runs are counted. */
function addSendBack(tally: Tally, call: Call, run: string, reason: string): void {
  const id =
    sendBacksIn(tally).find(({ error }) => isSameReason(error, reason))?.id ?? shortHash(`send-back\n${reason}`);
  if (tally.clusters.get(id)?.sessions.includes(run)) return;
  const cluster = occur(tally, 'send-back', { ...call, tool: 'review' }, { id, headline: reason, nature: 'other' });
  remember(cluster.sessions, run, REPEATS);
  if (cluster.sessions.length > 1) cluster.ripe = true;
}

export function tallyGateRow(tally: Tally, row: BusRow, at: number): void {
  if (row.type === 'gate.check' && Array.isArray(row.failing)) {
    addKnownFailures(tally, callOf(row, at), testsIn(row.failing), row.tolerated === true);
  } else if (row.type === 'gate.flaky') {
    for (const test of testsIn(row.tests))
      occurWith(tally, 'flake', shortHash(`flake\n${nameOf(test)}`), { ...callOf(row, at), tool: 'test' }, [test]);
  } else if (row.type === 'gate.review') {
    for (const reason of listOf(row.reasons).slice(0, MAX_REASONS).map(bounded).filter(Boolean))
      addSendBack(tally, callOf(row, at), bounded(row.runId), reason);
  } else if (row.type === 'approval' && row.tool === 'approve') {
    // A person has overruled the reviewer.
    const waived = bounded(row.argsPreview);
    for (const cluster of sendBacksIn(tally)) if (waived.includes(cluster.error.slice(0, 60))) retire(cluster, at);
  }
}
