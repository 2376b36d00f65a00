import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { until } from '../../support/sandbox.ts';

const PATIENCE_MS = 90_000;
/** Too narrow for a side panel, and so tall that nothing scrolls away. */
const SIZE = ['-x', '100', '-y', '500'];

/** Clients wrap and indent long lines, so texts are compared with their white space made single. */
const flat = (text) => text.replace(/\s+/g, ' ');

/** Starts a program in a terminal of its own: a tmux server on a socket in the sandbox. Call it inside a test. */
export async function openTerminal(box, command) {
  const server = ['-u', '-f', '/dev/null', '-S', path.join(box.base, 'tmux')];
  const tmux = async (...args) =>
    (await promisify(execFile)('tmux', [...server, ...args], { cwd: box.dir, env: box.env })).stdout;
  const pid = Number(await tmux('new-session', '-d', '-P', '-F', '#{pane_pid}', ...SIZE, ...command));
  onTestFinished(async () => {
    await tmux('kill-server').catch(() => {});
    // The client writes to its HOME as it ends, and that folder is about to be removed.
    await until(() => box.exec('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.match(/^\s*(?:Z|$)/));
  });

  const screen = async () => (await tmux('capture-pane', '-p', '-J', '-S', '-')).replace(/ *\n\s*\n/g, '\n').trim();
  async function waitUntil(what, holds) {
    let last = '';
    await until(async () => {
      last = await screen();
      return holds(flat(last));
    }, PATIENCE_MS).catch((cause) => {
      throw new Error(`The screen never ${what}:\n${last}`, { cause });
    });
    return flat(last);
  }
  const has = (text, wanted) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text));

  return {
    screen,
    /** Waits for a text or a pattern, and gives the screen as one line. */
    shows: (wanted) => waitUntil(`showed ${wanted}`, (text) => has(text, wanted)),
    drops: (unwanted) => waitUntil(`dropped ${unwanted}`, (text) => !has(text, unwanted)),
    press: (key) => tmux('send-keys', key),
    /** As a paste, since a client takes an Enter that follows fast typing for a new line. */
    async send(text) {
      const count = (shown) => shown.split(text).length;
      const before = count(flat(await screen()));
      await tmux('set-buffer', '--', text);
      await tmux('paste-buffer', '-p');
      await waitUntil(`showed the typed "${text}"`, (shown) => count(shown) > before);
      await tmux('send-keys', 'Enter');
    },
  };
}
