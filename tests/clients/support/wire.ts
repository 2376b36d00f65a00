import path from 'node:path';

/** The tokens that every reply reports. */
export const TOKENS = { input: 100, output: 20 };

const event = (type, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const stream = (...events) => ({ type: 'text/event-stream', text: events.join('') });
const json = (value) => ({ type: 'application/json', text: JSON.stringify(value) });

/** In a terminal, a client has the model name the session. That request takes no turn of the script. */
const titleFor = (pattern) => (body) => (pattern.test(JSON.stringify(body)) ? { text: '{"title":"Work"}' } : null);

const claude = {
  aside: titleFor(/<\/session>\\n\\nWrite the title/),
  endpoint: /\/v1\/messages$/,
  history: (body) => body.messages,
  isOwn: (entry) => entry.role === 'assistant',
  shell: ({ command }) => ({ name: 'Bash', input: { command } }),
  write: ({ file, content }, dir) => ({ name: 'Write', input: { file_path: path.resolve(dir, file), content } }),
  error: ({ status, message, type = status === 429 ? 'rate_limit_error' : 'api_error' }) =>
    json({ type: 'error', error: { type, message } }),
  reply({ text, name, input }, { id, body }) {
    const block = name ? { type: 'tool_use', id: `toolu_${id}`, name, input: {} } : { type: 'text', text: '' };
    const delta = name
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text };
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage };
    const stop_reason = name ? 'tool_use' : 'end_turn';
    if (!body.stream)
      return json({ ...message, stop_reason, content: [{ ...block, ...(name ? { input } : { text }) }] });
    return stream(
      event('message_start', { message }),
      event('content_block_start', { index: 0, content_block: block }),
      event('content_block_delta', { index: 0, delta }),
      event('content_block_stop', { index: 0 }),
      event('message_delta', { delta: { stop_reason }, usage }),
      event('message_stop'),
    );
  },
};

function codexItem({ text, name, namespace, input }, id) {
  if (!name) return { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  const call = { call_id: `call_${id}`, name, namespace };
  if (typeof input === 'string') return { type: 'custom_tool_call', ...call, input };
  return { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}

const codex = {
  aside: titleFor(/Do not answer the request\.\\n\\nUser prompt:/),
  endpoint: /\/v1\/responses$/,
  history: (body) => body.input,
  isOwn: (entry) => entry.role === 'assistant' || entry.type?.endsWith('_call'),
  shell: ({ command }) => ({ name: 'exec_command', input: { cmd: command } }),
  write({ file, content }) {
    const added = content.replace(/\n$/, '').replace(/^/gm, '+');
    return { name: 'apply_patch', input: `*** Begin Patch\n*** Add File: ${file}\n${added}\n*** End Patch\n` };
  },
  error: ({ message, type = 'api_error' }) => json({ error: { type, message } }),
  reply(turn, { id }) {
    const usage = {
      input_tokens: TOKENS.input,
      output_tokens: TOKENS.output,
      total_tokens: TOKENS.input + TOKENS.output,
    };
    return stream(
      event('response.created', { response: { id: `resp_${id}` } }),
      event('response.output_item.done', { item: codexItem(turn, id) }),
      event('response.completed', { response: { id: `resp_${id}`, usage } }),
    );
  },
};

const gemini = {
  endpoint: /:(streamG|g)enerateContent$/,
  history: (body) => body.contents,
  isOwn: (entry) => entry.role === 'model',
  shell: ({ command }) => ({ name: 'run_shell_command', input: { command } }),
  write: ({ file, content }, dir) => ({ name: 'write_file', input: { file_path: path.resolve(dir, file), content } }),
  error: ({ status, message }) => json({ error: { code: status, message } }),
  /** Gemini asks a second model whether the first one is looping. */
  aside: (body) =>
    JSON.stringify(body.generationConfig ?? {}).includes('unproductive_state')
      ? { text: JSON.stringify({ unproductive_state_analysis: '', unproductive_state_confidence: 0 }) }
      : null,
  reply({ text, name, input }, { url }) {
    const part = name ? { functionCall: { name, args: input } } : { text };
    const answer = {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: TOKENS.input,
        candidatesTokenCount: TOKENS.output,
        totalTokenCount: TOKENS.input + TOKENS.output,
      },
    };
    return url.includes(':stream') ? stream(`data: ${JSON.stringify(answer)}\n\n`) : json(answer);
  },
};

export const WIRES = { claude, codex, gemini };
