import type { Env } from '../store/project.ts';
import { countTests, type TestCounts } from './counts.ts';
import { sanitize } from './sanitize.ts';

export interface Collected {
  digest: string;
  log: string;
  counts: TestCounts | null;
}

export interface Collector {
  write(chunk: Buffer, stream: 'stdout' | 'stderr'): void;
  finish(): Promise<Collected>;
}

export function createCollector({ env, maxChars }: { env: Env; maxChars: number }): Collector {
  const chunks: Buffer[] = [];
  return {
    write(chunk) {
      if (chunks.push(chunk) > 200) chunks.splice(100, 1);
    },
    async finish() {
      const log = await sanitize(Buffer.concat(chunks).toString(), env);
      return { log, digest: log.trimEnd().slice(-maxChars), counts: countTests(log) };
    },
  };
}
