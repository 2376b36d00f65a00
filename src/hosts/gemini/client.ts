import { byType, type Client, type ClientEvent, type Failure, type Line, tokensSpent, toolEvent } from '../client.ts';
import { fieldsOf, textOf } from '../event.ts';

const JSON_LINES = ['--output-format', 'stream-json'];
/** 41 is Gemini's own code for missing credentials. After an HTTP error it exits with the status. */
const LOGGED_OUT_CODES = [41, 401, 401 % 256];
// Google answers a wrong key with a 400.
const WRONG_KEY = /API key (?:not valid|expired)|API_KEY_INVALID/;
const NO_SUCH_MODEL = /(?:model|entity)\b[^\n]{0,100}not found/i;

function failureKind(message: string): Failure['kind'] | undefined {
  if (!message.startsWith('[API Error')) return undefined;
  if (WRONG_KEY.test(message)) return 'login';
  return NO_SUCH_MODEL.test(message) ? 'model' : 'api';
}

function readResult(line: Line): ClientEvent[] {
  const spend = tokensSpent(line.stats);
  const message = textOf(fieldsOf(line.error).message) ?? '';
  const kind = failureKind(message);
  return kind ? [spend, { kind: 'failure', failure: { kind, message } }] : [spend];
}

export const geminiClient: Client = {
  npmPackage: '@google/gemini-cli',
  loginFix: 'Run "gemini" once and sign in, or set GEMINI_API_KEY.',
  permissions: [
    { args: ['--approval-mode', 'auto_edit'], replacedBy: ['--approval-mode', '--yolo', '-y'] },
    { args: ['--allowed-tools', 'run_shell_command'], replacedBy: ['--allowed-tools', '--policy', '--yolo', '-y'] },
  ],
  reservedFlags: [
    ...['--session-id', '--session-file', '--resume', '-r', '--output-format', '-o'],
    ...['--prompt-interactive', '-i', '--worktree', '-w', '--acp'],
  ],
  acceptsSessionId: true,
  spendIsCumulative: false,
  args: ({ id, resume }, extra) => [...JSON_LINES, resume ? '--resume' : '--session-id', id, ...extra],
  readLine: byType({
    init: (line) => [{ kind: 'session', id: textOf(line.session_id) ?? '' }],
    tool_use: (line) => [toolEvent(line.tool_name, fieldsOf(line.parameters))],
    message: ({ role, content }) =>
      role === 'assistant' ? [{ kind: 'message', text: textOf(content) ?? '', partial: true }] : [],
    result: readResult,
  }),
  failureOfExit: (code) => (LOGGED_OUT_CODES.includes(code) ? 'login' : undefined),
};
