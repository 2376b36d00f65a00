import { modelFlag, type Reviewer } from '../reviewer.ts';

/** `--safe-mode` drops hooks, plugins and CLAUDE.md. `--bare` would too, but it ignores a subscription's login. */
export const claudeReviewer: Reviewer = async ({ system, model }) => ({
  args: [
    ...['-p', '--safe-mode', '--tools', '', '--strict-mcp-config', '--disable-slash-commands'],
    ...['--no-session-persistence', '--system-prompt', system.text, '--output-format', 'stream-json', '--verbose'],
    ...modelFlag(model),
  ],
});
