import fs from 'node:fs';
import { hookCommand } from '../../src/install/hook-command.ts';
import { sandbox } from './sandbox.ts';

const EVENT_NAMES = {
  claude: { prompt: 'UserPromptSubmit', 'pre-tool': 'PreToolUse', 'post-tool': 'PostToolUse', stop: 'Stop' },
  gemini: { prompt: 'BeforeAgent', 'pre-tool': 'BeforeTool', 'post-tool': 'AfterTool', stop: 'AfterAgent' },
  any: {
    'session-start': 'SessionStart',
    'tool-failure': 'PostToolUseFailure',
    interrupt: 'StopFailure',
    'config-change': 'ConfigChange',
  },
};

function withReply(result) {
  const reply = result.stdout ? JSON.parse(result.stdout) : {};
  return { ...result, reply, blocked: reply.decision === 'block', reason: reply.reason, notice: reply.systemMessage };
}

/** Adds ways to call the registered hooks as a host does, to a sandbox where `init` has run. */
export function withHooks(box) {
  function hookCall(event, payload = {}, { host = 'claude', input, ...options } = {}) {
    const name = EVENT_NAMES[host === 'gemini' ? host : 'claude'][event] ?? EVENT_NAMES.any[event];
    const cwd = box.path(options.cwd ?? '.');
    const env = { ...(host !== 'codex' && { CLAUDE_PROJECT_DIR: box.dir }), ...options.env };
    const stdin = input ?? JSON.stringify({ session_id: 's1', cwd, hook_event_name: name, ...payload });
    return [options.shell ?? '/bin/sh', ['-c', hookCommand(host, event)], { ...options, env, input: stdin }];
  }
  return Object.assign(box, {
    hookCall,
    hook: (...args) => withReply(box.exec(...hookCall(...args))),
    startHook(...args) {
      const { child, done } = box.start(...hookCall(...args));
      return { child, done: done.then(withReply) };
    },
    stop: (payload, options) => box.hook('stop', { last_assistant_message: 'Done.', ...payload }, options),
    /** Arms session s1, unless the flags name another. */
    arm(command, flags = [], options = {}) {
      const session = flags.includes('--session') ? [] : ['--session', 's1'];
      const check = command === null ? [] : ['--verification-command', command];
      const result = box.cli(['setup-autonomous', '--goal', 'Fix it', ...check, ...session, ...flags], options);
      if (result.status !== 0) throw new Error(`Arming failed: ${result.stderr}`);
      return result;
    },
    /** The stored state of a session's run. */
    state: (session = 's1') => JSON.parse(box.read(`.realcheck/runs/${session}.state.json`)),
    /** How often `countedCheck` has run. */
    checksRun: () => (fs.existsSync(`${box.base}/tmp/runs`) ? fs.statSync(`${box.base}/tmp/runs`).size : 0),
  });
}

/** A sandbox with realcheck installed and committed. */
export function installed(files = {}, { config, hosts = 'claude', ...options } = {}) {
  const box = sandbox(files, options);
  const result = box.cli(['init', '--host', hosts]);
  if (result.status !== 0) throw new Error(`init failed: ${result.stderr}`);
  if (config !== undefined) box.write({ '.realcheck/config.yaml': config });
  if (options.git !== false) box.commit('Install');
  return withHooks(box);
}

/** A project whose check, `sh check.sh`, is red until `fix` is written. It counts its runs outside the project. */
export const countedCheck = {
  'check.sh': 'printf . >> "$TMPDIR/runs"\ngrep -q right answer.txt || { echo "FAIL: expected right"; exit 1; }\n',
  'answer.txt': 'wrong\n',
};
export const CHECK = 'sh check.sh';
export const fix = { 'answer.txt': 'right\n' };

/** Makes the hook's Node load `source` first, from outside the product. */
export function preload(box, source) {
  box.write({
    '../preload.cjs': source,
    '../node': `#!/bin/sh\nexec '${process.execPath}' -r '${box.path('../preload.cjs')}' "$@"\n`,
  });
  box.write({ '.realcheck/runtime/node-path': `${box.path('../node')}\n` });
}
