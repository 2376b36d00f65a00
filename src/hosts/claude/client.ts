import { SECOND } from '../../system/duration.ts';
import { byType, type Client, type ClientEvent, countOf, type Failure, type Line, toolEvent } from '../client.ts';
import { fieldsOf, listOf, textOf } from '../event.ts';

function readAssistant(line: Line): ClientEvent[] {
  // The client words its own errors as assistant messages; the result repeats them.
  if (line.error) return [];
  return listOf(fieldsOf(line.message).content)
    .map(fieldsOf)
    .flatMap((block): ClientEvent[] => {
      if (block.type === 'tool_use') return [toolEvent(block.name, fieldsOf(block.input))];
      const text = textOf(block.text);
      return text && !line.parent_tool_use_id ? [{ kind: 'message', text }] : [];
    });
}

/** `modelUsage` covers subagents and earlier starts of the session, as the cost does; `usage` covers neither. */
function readSpend(line: Line): ClientEvent {
  const models = Object.values(fieldsOf(line.modelUsage)).map(fieldsOf);
  const total = (field: string): number => models.reduce((sum, model) => sum + countOf(model[field]), 0);
  const inputTokens = total('inputTokens') + total('cacheReadInputTokens') + total('cacheCreationInputTokens');
  const costUsd = countOf(line.total_cost_usd) || null;
  return { kind: 'spend', spend: { inputTokens, outputTokens: total('outputTokens'), costUsd } };
}

function failureKind(line: Line): Failure['kind'] | undefined {
  if (line.subtype === 'error_max_budget_usd') return 'budget';
  if (line.api_error === 'no_credential' || line.api_error_status === 401) return 'login';
  if (line.api_error_status === 404) return 'model';
  return line.is_error && line.subtype === 'success' ? 'api' : undefined;
}

function readResult(line: Line): ClientEvent[] {
  const spend = readSpend(line);
  const kind = failureKind(line);
  const message = textOf(line.result) ?? textOf(listOf(line.errors)[0]) ?? '';
  return kind ? [spend, { kind: 'failure', failure: { kind, message } }] : [spend];
}

function readSystem(line: Line): ClientEvent[] {
  if (line.subtype === 'init') return [{ kind: 'session', id: textOf(line.session_id) ?? '' }];
  return line.subtype === 'api_retry' ? [{ kind: 'retry', text: textOf(line.error) ?? 'API error' }] : [];
}

function readLimit(line: Line): ClientEvent[] {
  const { status, resetsAt } = fieldsOf(line.rate_limit_info);
  return status === 'rejected' ? [{ kind: 'limit', resetsAt: countOf(resetsAt) * SECOND }] : [];
}

export const claudeClient: Client = {
  npmPackage: '@anthropic-ai/claude-code',
  loginFix: 'Run "claude auth login", or set ANTHROPIC_API_KEY.',
  permissions: [
    { args: ['--permission-mode', 'acceptEdits'], replacedBy: ['--permission-mode', '--dangerously-skip-permissions'] },
    { args: ['--allowedTools', 'Bash'], replacedBy: ['--allowedTools', '--allowed-tools'] },
  ],
  reservedFlags: [
    ...['--session-id', '--resume', '-r', '--continue', '-c', '--fork-session', '--no-session-persistence'],
    ...['--output-format', '--input-format', '--worktree', '-w', '--bg', '--background', '--cloud'],
  ],
  acceptsSessionId: true,
  spendIsCumulative: true,
  args: ({ id, resume }, extra) => [
    ...['-p', '--output-format', 'stream-json', '--verbose', resume ? '--resume' : '--session-id', id],
    ...extra,
  ],
  readLine: byType({ system: readSystem, assistant: readAssistant, rate_limit_event: readLimit, result: readResult }),
};
