import tty from 'node:tty';

/** Turns the signals that would end this process into an abort whose reason is the signal's name. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) process.on(name, () => controller.abort(name));
  // Node undoes what `nohup` does, so a run that writes to no terminal ignores the hang-up itself.
  const hasTerminal = tty.isatty(1) || tty.isatty(2);
  process.on('SIGHUP', () => hasTerminal && controller.abort('SIGHUP'));
  return controller.signal;
}
