/** What the scripted model does with one request. A turn may also be a function of the request, and async. */

export const say = (text) => ({ kind: 'say', text });

export const shell = (command) => ({ kind: 'shell', command });

/** Through the client's own edit tool. `file` is relative to the project. */
export const writeFile = (file, content) => ({ kind: 'write', file, content });

/** One client's own tool. A string input is Codex's free-form kind. */
export const tool = (name, input) => ({ kind: 'tool', name, input });

/** Clients retry by themselves, and each retry takes a turn: see `repeat`. */
export const apiError = (status, message = 'Scripted error', extra = {}) => ({
  kind: 'error',
  status,
  message,
  ...extra,
});

/** Never answers. */
export const hang = () => () => new Promise(() => {});

/** Gives `turn` for as long as `condition(request)` holds, then moves on. */
export const repeat = (turn, condition = () => true) => ({ kind: 'repeat', turn, condition });
