import { onTestFinished } from 'vitest';
import { until } from '../support/sandbox.ts';

/** Starts `serve` for the length of a test. */
export async function serve(box, { env, port = '0' } = {}) {
  const { child, done, seen } = box.startCli(['serve', '--port', port], { env });
  const stop = () => {
    child.kill();
    return done;
  };
  onTestFinished(stop);
  await until(() => seen.stdout.endsWith('\n') || child.exitCode !== null);
  const [url] = seen.stdout.match(/http:\/\/127\.0\.0\.1:\d+/);
  return { url, seen, stop, get: async (path) => (await fetch(url + path)).json() };
}

export const LOOP_OFF = { env: { REALCHECK_CLOSED_LOOP: 'false' } };
