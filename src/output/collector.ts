import type { Env } from '../project/paths.ts';
import { createCounter } from '../runners/counting/counter.ts';
import type { TestCounts } from '../runners/counting/test-counts.ts';
import { findPrivateKeys, startOfUnfinishedKey } from '../secrets/private-keys.ts';
import { redact } from '../secrets/redact.ts';
import { mask } from '../secrets/span.ts';
import { keepHeapSmall } from '../system/heap.ts';
import { clean, redraws } from './clean.ts';
import { startOfLine } from './cut.ts';
import { excerpt } from './excerpt.ts';
import { createLineBuffer } from './line-buffer.ts';
import { withProjectSecrets } from './project-secrets.ts';
import { createRetention } from './retention.ts';

/** Output is worked on in batches of about this size, whatever the size of its chunks. */
const BATCH_SIZE = 32 * 1024;
/** How much a live display may still erase. */
const SCREEN_CHARS = 8 * 1024;

const FLOOD_BYTES = 128 * 1024;

interface Collected {
  digest: string;
  /** Sanitized, and whole up to about a megabyte. */
  log: string;
  counts: TestCounts | null;
}

export interface Collector {
  /** The secrets that it masks. */
  env: Env;
  write(chunk: Buffer, stream: 'stdout' | 'stderr'): void;
  finish(): Collected;
}

/** Cleans a batch, and splits off the end whose meaning depends on what comes next. */
function settle(batch: string): [settled: string, waiting: string] {
  const text = clean(batch);
  const screen = redraws(batch) ? startOfLine(text, text.length - SCREEN_CHARS) : text.length;
  const end = startOfLine(text, startOfUnfinishedKey(text.slice(0, screen)));
  return [text.slice(0, end), text.slice(end)];
}

interface CollectorInputs {
  /** The values of its secret variables are masked. */
  env: Env;
  /** Where the command runs. What that project's credentials files hold is masked too. */
  cwd?: string;
  maxChars: number;
}

/** Drains a command's output in bounded memory. */
export function createCollector({ env: variables, cwd, maxChars }: CollectorInputs): Collector {
  const env = cwd ? withProjectSecrets(variables, cwd) : variables;
  const buffers = { stdout: createLineBuffer(env), stderr: createLineBuffer(env) };
  const counter = createCounter();
  const retention = createRetention();
  let waiting = '';
  let batch = '';
  let bytes = 0;

  function take(text: string): void {
    counter.read(text);
    // Retention cuts between lines, so keys are masked first. Every other secret is known by its line alone.
    retention.add(mask(text, findPrivateKeys(text)));
  }

  function drain(): void {
    const [settled, rest] = settle(waiting + batch);
    waiting = rest;
    batch = '';
    take(settled);
  }

  return {
    env,
    write(chunk, stream) {
      if (bytes < FLOOD_BYTES && bytes + chunk.length >= FLOOD_BYTES) keepHeapSmall();
      bytes += chunk.length;
      for (let start = 0; start < chunk.length; start += BATCH_SIZE) {
        batch += buffers[stream].push(chunk.subarray(start, start + BATCH_SIZE));
        if (batch.length >= BATCH_SIZE / 2) drain();
      }
    },
    finish() {
      take(clean(waiting + batch + buffers.stdout.end() + buffers.stderr.end()));
      const log = redact(retention.text(), env);
      return { log, digest: excerpt(log, maxChars), counts: counter.total() };
    },
  };
}
