import { isAccepted } from '../../check/result.ts';
import { fenceAsData } from '../../output/fence.ts';
import { sanitize } from '../../output/sanitize.ts';
import { fillTemplate } from '../../project/package.ts';
import type { Project } from '../../project/paths.ts';
import { type Review, SENT_BACK } from '../../review/schema.ts';
import { formatDuration } from '../../system/duration.ts';
import { knownFailuresOf } from '../known-failures.ts';
import type { Run } from '../schema.ts';
import { endedInPass } from '../states.ts';
import { checklist, readTicks } from '../ticks.ts';
import { describeWaiver } from '../waiver.ts';
import { diffOfTests } from './test-diff.ts';
import { describeTrust, reviewUsage } from './trust.ts';
import {
  brief,
  describeCheck,
  describeFinding,
  describeTest,
  firstFew,
  nextStep,
  plural,
  unlistedFiles,
  verdictOf,
  worktreeNotes,
} from './wording.ts';

const LISTED = 30;
const REVIEWS_SHOWN = 4;

/** The report is shown as Markdown, as in a CI job's summary, where a goal or a file's name must stay text. */
function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~]/g, '\\$&');
}

function section(title: string, body: string): string {
  return body ? `\n## ${title}\n\n${body}\n` : '';
}

function bullets(lines: string[]): string {
  return firstFew(lines, LISTED)
    .map((line) => `- ${plain(line)}`)
    .join('\n');
}

function describeUsage(usage: NonNullable<Run['usage']>): string {
  const tokens = (count: number | null, way: string) =>
    count !== null && `${count.toLocaleString('en-US')} tokens ${way}`;
  const cost = usage.costUsd !== null && `$${usage.costUsd.toFixed(usage.costUsd < 0.1 ? 4 : 2)}`;
  return [tokens(usage.inputTokens, 'in'), tokens(usage.outputTokens, 'out'), cost].filter(Boolean).join(', ');
}

function facts(run: Run): string {
  const spentOnReview = reviewUsage(run);
  const hasAgent = run.origin !== 'verify';
  const rows = {
    Run: hasAgent && run.id,
    Session: run.session && `${run.session}${run.host ? ` (${run.host})` : ''}`,
    Check: run.check ? brief(sanitize(run.check.command), 500) : 'none declared',
    Baseline: run.baseline && describeCheck(run.baseline),
    'Last check': run.lastCheck && describeCheck(run.lastCheck),
    Shown: run.lastCheck && isAccepted(run.lastCheck) && describeTrust(run),
    'Blocked stops': hasAgent && `${run.iteration} of ${run.limits.maxIterations}`,
    Time: formatDuration((run.stoppedAt ?? Date.now()) - run.armedAt),
    Usage: run.usage && describeUsage(run.usage),
    'Review usage': spentOnReview && describeUsage(spentOnReview),
  };
  return Object.entries(rows)
    .flatMap(([name, value]) => (value ? `| ${name} | ${plain(value)} |` : []))
    .join('\n');
}

function changes(run: Run): string {
  if (!run.snapshot) return 'Unknown without git.';
  if (run.changed.length === 0) return 'No file changed.';
  const rows = run.diffstat.map(
    ({ file, from, added, deleted }) =>
      `${from ? `${from} → ` : ''}${file} | ${added === null ? 'binary' : `+${added} -${deleted}`}`,
  );
  const unlisted = unlistedFiles(run.changed.length, run.diffstat);
  return fenceAsData(
    [...rows, `${plural(run.changed.length, 'file')} changed${unlisted ? `, ${unlisted} not listed` : ''}`].join('\n'),
  );
}

function failures(run: Run): string {
  const { lastCheck, baseline } = run;
  const check = lastCheck ?? baseline;
  if (!check || isAccepted(check) || endedInPass(run)) return '';
  const when = lastCheck ? '' : 'From the baseline; the check has not run since.\n\n';
  return `${when}${fenceAsData(check.digest)}${check.logPath ? `\n\nFull log: ${plain(check.logPath)}` : ''}`;
}

function describeReview({ by, verdict, whyNot, reasons }: Review): string {
  if (!verdict) return plain(`Not reviewed: ${whyNot}`);
  if (verdict === 'ok') return plain(`Accepted by ${by}.`);
  const lines = reasons.map(({ text, ...place }) => describeFinding({ ...place, kind: SENT_BACK, message: text }));
  return `${plain(`Sent back by ${by}:`)}\n\n${fenceAsData(lines.join('\n'))}`;
}

/** The last reviews in their order, and what the very last one was not shown. */
function reviews(run: Run): string {
  const { unread = [], unreadCount = 0 } = run.reviews.at(-1) ?? {};
  const named = unread.slice(0, LISTED).map(({ file, why }) => `${file} (${why})`);
  const more = unreadCount > named.length ? [`and ${unreadCount - named.length} more`] : [];
  const notRead = named.length > 0 ? [`Not read:\n\n${fenceAsData([...named, ...more].join('\n'))}`] : [];
  return [...run.reviews.slice(-REVIEWS_SHOWN).map(describeReview), ...notRead].join('\n\n');
}

function testEdits(project: Project, run: Run): string {
  const diff = diffOfTests(project, run);
  const waiver = run.testEdits.length > 0 && plain(describeWaiver(run));
  return [waiver, bullets(run.testEdits), diff && fenceAsData(diff)].filter(Boolean).join('\n\n');
}

export function renderReport(project: Project, run: Run): string {
  const ticks = readTicks(project, run);
  const why = brief(sanitize(run.why ?? 'it has not ended'), 1000);
  const sections = [
    section('Tasks', checklist(run.tasks.map(plain), ticks)),
    section('Changes', changes(run)),
    section('Remaining failures', failures(run)),
    section('Known failures', bullets(knownFailuresOf(run).map(describeTest))),
    section('Flaky tests', bullets(run.flaky.map(describeTest))),
    section('Findings', bullets(run.findings.filter(({ kind }) => kind !== SENT_BACK).map(describeFinding))),
    section('Review', reviews(run)),
    section('Test edits', testEdits(project, run)),
    section('Notes', bullets([...worktreeNotes(run), ...run.notes])),
    section('Why nothing was committed', run.shipLog ? fenceAsData(run.shipLog) : ''),
  ];
  return fillTemplate('report.md', {
    verdict: `realcheck: ${verdictOf(run)}`,
    why: plain(`${why.charAt(0).toUpperCase()}${why.slice(1).replace(/\.?$/, '.')}`),
    goal: `**${run.origin === 'always' ? 'Prompt' : 'Goal'}:** ${plain(brief(sanitize(run.goal), 1000))}`,
    facts: facts(run),
    sections: sanitize(sections.join('')),
    next: nextStep(run),
  });
}
