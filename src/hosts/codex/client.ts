import { byType, type Client, type ClientEvent, type Failure, type Line, tokensSpent, toolEvent } from '../client.ts';
import { fieldsOf, listOf, textOf } from '../event.ts';

const SHELL_WRAPPER = /^\S+ -l?c (['"]?)(.*)\1$/s;
// Codex gives an error as a sentence and nothing else.
const LOGGED_OUT = /status:? 401\b|Missing environment variable|(?:log|sign) in again|not logged in/i;
const NO_SUCH_MODEL = /status:? 404\b/;

function readFailure(message: string): Failure {
  if (LOGGED_OUT.test(message)) return { kind: 'login', message };
  return { kind: NO_SUCH_MODEL.test(message) ? 'model' : 'api', message };
}

function readStartedItem(item: Line): ClientEvent[] {
  if (item.type === 'command_execution') {
    return [toolEvent(item.type, { command: textOf(item.command)?.replace(SHELL_WRAPPER, '$2') })];
  }
  if (item.type === 'mcp_tool_call') return [toolEvent(item.tool, {})];
  return listOf(item.changes).map((change) => toolEvent('Edit', { file_path: fieldsOf(change).path }));
}

export const codexClient: Client = {
  npmPackage: '@openai/codex',
  loginFix: 'Run "codex login", or set the API key that its provider needs.',
  permissions: [
    {
      args: ['--sandbox', 'workspace-write'],
      replacedBy: ['--sandbox', '-s', '--approve-for-me', '--dangerously-bypass-approvals-and-sandbox', '--yolo'],
    },
  ],
  reservedFlags: ['--json', '--ephemeral', '--cd', '-C', '--worktree', '--cloud', '--remote'],
  acceptsSessionId: false,
  spendIsCumulative: true,
  args: ({ id, resume }, extra) => ['exec', ...extra, '--json', ...(resume ? ['resume', id] : []), '-'],
  readLine: byType({
    'thread.started': (line) => [{ kind: 'session', id: textOf(line.thread_id) ?? '' }],
    'item.started': (line) => readStartedItem(fieldsOf(line.item)),
    'item.completed': (line) => {
      const { type, text } = fieldsOf(line.item);
      return type === 'agent_message' ? [{ kind: 'message', text: textOf(text) ?? '' }] : [];
    },
    error: (line) => {
      const text = textOf(line.message) ?? '';
      return text.startsWith('Reconnecting') ? [{ kind: 'retry', text }] : [];
    },
    'turn.completed': (line) => [tokensSpent(line.usage)],
    'turn.failed': (line) => [{ kind: 'failure', failure: readFailure(textOf(fieldsOf(line.error).message) ?? '') }],
  }),
};
