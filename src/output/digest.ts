import type { Env } from '../store/project.ts';
import { createCollector } from './collector.ts';

/** What the agent is shown of a text: sanitized, and at most `maxChars` long. */
export async function digestText(text: string, maxChars: number, env: Env = process.env): Promise<string> {
  const collector = createCollector({ env, maxChars });
  collector.write(Buffer.from(text), 'stdout');
  return (await collector.finish()).digest;
}
