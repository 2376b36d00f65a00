import path from 'node:path';
import { onTestFinished } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { startModel } from './model.ts';
import { openTerminal } from './terminal.ts';

export const HOSTS = Object.keys(CLIENTS);
export const hostModules = path.resolve(import.meta.dirname, '../node_modules');

const prefix = process.env.PACKED_PREFIX;
if (!prefix)
  throw new Error('Start these tests with "npm run test:hosts", which packs realcheck and cuts the network.');
/** realcheck as npm installs it from the packed tarball. */
export const packedRoot = path.join(prefix, 'lib/node_modules/realcheck');
export const packedBin = path.join(prefix, 'bin/realcheck');

/**
 * A sandbox in which `host`'s real client talks to a scripted model. Call it inside a test.
 * The model lives in this process, so whatever starts a client must be awaited: `box.exec` would deadlock.
 */
export async function hostBox(host, files = {}, { init = true, ...sandboxOptions } = {}) {
  const box = sandbox(files, sandboxOptions);
  const model = await startModel(host, box.dir);
  const client = CLIENTS[host];
  Object.assign(box.env, client.env(model.url), {
    SHELL: '/bin/bash',
    PATH: [path.join(hostModules, '.bin'), box.env.PATH].join(path.delimiter),
  });
  for (const [file, content] of Object.entries(client.files(model.url)))
    box.write({ [path.join(box.home, file)]: content });

  const started = [];
  function start(program, args, options) {
    started.push(box.start(program, args, options));
    return started.at(-1);
  }
  onTestFinished(async () => {
    for (const { child } of started) child.kill();
    model.close();
    await Promise.all(started.map(({ done }) => done));
  });

  Object.assign(box, {
    model,
    startRealcheck: (args, options) => start(packedBin, args, options),
    realcheck: (args, options) => box.startRealcheck(args, options).done,
    /** One headless call of the client. `args` are added to the usual ones. */
    agent: (prompt, { args = [], ...options } = {}) => start(host, client.args(prompt, args), options).done,
    /** The client with exactly these arguments. */
    client: (args, options) => start(host, args, options).done,
    /** The client in a terminal, once it takes a prompt. */
    async interactive(...extra) {
      const { files, args, ready } = client.interactive;
      box.write(files(box));
      const terminal = await openTerminal(box, [host, ...args, ...extra]);
      await terminal.shows(ready);
      return terminal;
    },
    runs: async (options) => (await box.realcheck(['status', '--json'], options)).json.runs,
  });

  if (init) {
    const { status, stderr } = await box.realcheck(['init', '--host', host]);
    if (status !== 0) throw new Error(`init failed: ${stderr}`);
  }
  return box;
}
