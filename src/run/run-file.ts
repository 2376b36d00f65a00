import matter from 'gray-matter';
import { stringify } from 'yaml';
import { fillTemplate } from '../project/package.ts';
import type { Project } from '../project/paths.ts';
import { redact } from '../secrets/redact.ts';
import { writeAtomic } from '../system/files.ts';
import type { Run } from './schema.ts';
import { runPath } from './store.ts';
import { checklist } from './ticks.ts';

const RUN_FILE_VERSION = 1;

/** The page that the agent and the user read. Only its ticks are read back. */
export function writeRunFile(project: Project, run: Run, ticks: (boolean | null)[] = []): void {
  const content = fillTemplate('run.md', {
    goal: redact(run.goal),
    tasks: checklist(run.tasks, ticks) || 'None.',
  });
  const frontMatter = {
    version: RUN_FILE_VERSION,
    session: run.session,
    verificationCommand: run.check && redact(run.check.command),
    completionPromise: run.promise,
    armedAt: new Date(run.armedAt).toISOString(),
  };
  // Given a string, gray-matter would parse it, and run any `---js` block in it. One line per value keeps a `---`
  // inside a command from closing the front matter.
  const oneLine = (data: object): string =>
    stringify(data, {
      lineWidth: 0,
      blockQuote: false,
      doubleQuotedAsJSON: true,
      defaultStringType: 'QUOTE_DOUBLE',
      defaultKeyType: 'PLAIN',
    });
  const text = matter.stringify({ content }, frontMatter, {
    engines: { yaml: { parse: () => ({}), stringify: oneLine } },
  });
  writeAtomic(runPath(project, run.key, 'md'), text);
}
