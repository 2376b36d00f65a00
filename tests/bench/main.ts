import os from 'node:os';
import { parseArgs } from 'node:util';
import { removeSandboxes } from '../support/sandbox.ts';
import { commandCases } from './command-cases.ts';
import { SUITES } from './equal-suites.ts';
import { hookCases } from './hook-cases.ts';
import { medians, peakMemory } from './measure.ts';
import { printShares, proofCases } from './suite-cases.ts';

const { values: options } = parseArgs({
  options: { against: { type: 'string' }, only: { type: 'string' }, rounds: { type: 'string', default: '41' } },
});

const ratio = (value) => `${value.toFixed(value < 10 ? 2 : 0)}×`;

/** Another tool's hook, given the same payload in the same project. */
function rival(job) {
  if (!options.against || job.call[0] !== '/bin/sh') return {};
  return { against: { box: job.box, before: job.before, call: ['/bin/sh', ['-c', options.against], job.call[2]] } };
}

function measure(benchCase) {
  const job = benchCase.job();
  const { box } = job;
  box.write({ '../empty.cjs': '' });
  const floor = { box, call: [process.execPath, [box.path('../empty.cjs')]] };
  const sh = { box, call: ['/bin/sh', ['-c', ':']] };
  // Beside Node, a shell's start is mostly the cost of refilling the processor's caches.
  const units = benchCase.unit === 'sh' ? { sh } : { floor };
  const rounds = (benchCase.rounds ?? Number(options.rounds)) * (benchCase.unit === 'sh' ? 10 : 1);
  const times = medians({ ours: job, ...units, ...job.beside, ...rival(job) }, rounds);
  const ms = { ...times, ...benchCase.derive?.(times) };
  const memory = peakMemory(job);

  const targets = Object.entries(benchCase.target ?? {}).map(([unit, most]) => {
    if (unit === 'MiB') return { met: memory !== null && memory < most, text: `under ${most} MiB` };
    const measured = ms.ours / ms[unit];
    return {
      met: measured <= most,
      text: unit in units ? `${most}×` : `${ratio(measured)} of ${unit}, at most ${most}×`,
    };
  });
  const [unit] = Object.keys(units);
  const cells = [
    benchCase.name,
    ms.ours.toFixed(1),
    `${ratio(ms.ours / ms[unit])} ${unit}`,
    memory?.toFixed(0) ?? 'n/a',
    targets.map(({ met, text }) => `${text}${met ? '' : ' **missed**'}`).join('; '),
    ...(options.against ? [ms.against ? `${ratio(ms.against / ms[unit])} ${unit}` : ''] : []),
  ];
  console.log(`| ${cells.join(' | ')} |`);
  return targets.every(({ met }) => met);
}

console.log(
  `Node ${process.version}, ${os.type()} ${os.arch()}, ${os.availableParallelism()} × ${os.cpus()[0]?.model}`,
);
try {
  const isChosen = (name) => new RegExp(options.only ?? '').test(name);
  const runners = Object.keys(SUITES).filter((runner) => isChosen(`share of ${runner}`));
  const overShare = printShares(runners);
  console.log('\nMedians of interleaved runs. "floor" is an empty Node script and "sh" is `sh -c :`.\n');
  const headings = ['Call', 'ms', 'Ratio', 'Peak MiB', 'Target', ...(options.against ? ['The other hook'] : [])];
  console.log(`| ${headings.join(' | ')} |\n|${'---|'.repeat(headings.length)}`);
  const chosen = [...proofCases, ...hookCases, ...commandCases].filter(({ name }) => isChosen(name));
  const missed = overShare.length + chosen.filter((benchCase) => !measure(benchCase)).length;
  console.log(`\n${runners.length + chosen.length} rows measured, ${missed} with a missed target.`);
  process.exitCode = missed > 0 ? 1 : 0;
} finally {
  removeSandboxes();
}
