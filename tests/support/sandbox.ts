import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const repoRoot = path.resolve(import.meta.dirname, '../..');
export const cliPath = path.join(repoRoot, 'dist/realcheck.cjs');

/** Stand-ins that hide any real client on this machine. */
export const noClients = path.join(import.meta.dirname, 'no-clients');

const created = [];

export function removeSandboxes() {
  for (const dir of created.splice(0)) fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
}

export function tempDir() {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'realcheck-test-')));
  created.push(dir);
  return dir;
}

function withJson(result) {
  return Object.defineProperty(result, 'json', { get: () => JSON.parse(result.stdout) });
}

/** A project in a temporary folder, with its own HOME and TMPDIR and a clean environment. */
export function sandbox(files = {}, { git = true, name = 'project' } = {}) {
  const base = tempDir();
  const home = path.join(base, 'home');
  const dir = path.join(home, name);
  const tmp = path.join(base, 'tmp');
  for (const folder of [dir, tmp]) fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(
    path.join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n',
  );
  const env = {
    PATH: [noClients, path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(path.delimiter),
    HOME: home,
    TMPDIR: tmp,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_update_notifier: 'false',
  };
  const spawnOptions = (options) => ({
    cwd: path.resolve(dir, options.cwd ?? '.'),
    env: { ...env, ...options.env },
  });

  const box = {
    base,
    home,
    dir,
    env,
    path: (...parts) => path.resolve(dir, ...parts),
    read: (file) => fs.readFileSync(box.path(file), 'utf8'),
    exists: (file) => fs.existsSync(box.path(file)),
    /** `null` deletes; an object is written as JSON; a `#!` file is executable. */
    write(entries) {
      for (const [file, content] of Object.entries(entries)) {
        const target = box.path(file);
        if (content === null) {
          fs.rmSync(target, { recursive: true, force: true });
          continue;
        }
        const isBytes = typeof content === 'string' || Buffer.isBuffer(content);
        const data = isBytes ? content : `${JSON.stringify(content, null, 2)}\n`;
        fs.mkdirSync(path.dirname(target), { recursive: true });
        fs.writeFileSync(target, data, { mode: String(data).startsWith('#!') ? 0o755 : 0o644 });
      }
    },
    exec(program, args, options = {}) {
      const { status, signal, stdout, stderr } = spawnSync(program, args, {
        ...spawnOptions(options),
        input: options.input ?? '',
        encoding: 'utf8',
        maxBuffer: 256 << 20,
        timeout: options.timeout ?? 110_000,
      });
      return withJson({ status, signal, stdout, stderr });
    },
    /** Starts a process without waiting: `{child, done}`. */
    start(program, args, options = {}) {
      const child = spawn(program, args, { ...spawnOptions(options), detached: options.detached });
      const seen = { stdout: '', stderr: '' };
      for (const stream of ['stdout', 'stderr']) {
        child[stream].setEncoding('utf8').on('data', (text) => {
          seen[stream] += text;
        });
      }
      child.stdin.on('error', () => {}).end(options.input ?? '');
      const done = new Promise((resolve) =>
        child.on('close', (status, signal) => resolve(withJson({ status, signal, ...seen }))),
      );
      return { child, done, seen };
    },
    cli: (args, options) => box.exec(process.execPath, [cliPath, ...args], options),
    startCli: (args, options) => box.start(process.execPath, [cliPath, ...args], options),
    git(...args) {
      const result = box.exec('git', args);
      if (result.status !== 0) throw new Error(`git ${args.join(' ')}: ${result.stderr}`);
      return result.stdout.trim();
    },
    commit(message = 'Change') {
      box.git('add', '-A');
      box.git('commit', '-q', '--allow-empty', '-m', message);
    },
    events: () =>
      (box.exists('.realcheck/events.jsonl') ? box.read('.realcheck/events.jsonl') : '')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };

  box.write(files);
  if (git) {
    box.git('init', '-q', '--template=');
    box.commit('Start');
  }
  return box;
}

/** Waits for a condition that another process brings about. */
export async function until(condition, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Still false after ${timeoutMs} ms: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
