import fs from 'node:fs';
import path from 'node:path';
import { CHECK, checkpoint, repository, SILENT, writeBus } from './projects.ts';

const SHELL_TOOL = { claude: 'Bash', codex: 'Bash', gemini: 'run_shell_command' };
const RESPONSE = { claude: { stdout: 'ok', stderr: '' }, codex: 'ok\n', gemini: { llmContent: 'Output: ok' } };
const ALWAYS = `verification: { command: ${CHECK} }\ngate: { always: true }\n`;
const BLOCKED = /"decision":"block"/;

const HARMLESS = 'git status --short && ls -la src | head';
const HALF_OF_PEER = { 'cc-safety-net': 0.5 };
const PEER = path.join(import.meta.dirname, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js');

/** The peer's hook for Claude Code gets the same payload, and like ours is started by a shell. */
function besidePeer(job) {
  const call = ['/bin/sh', ['-c', 'exec "$0" "$1" hook --coding-cli', process.execPath, PEER], job.call[2]];
  return { ...job, beside: { 'cc-safety-net': { box: job.box, call, expect: SILENT } } };
}

const stopCall = (box, host = 'claude', payload = {}) =>
  box.hookCall('stop', { last_assistant_message: 'Done.', ...payload }, { host });
const toolCall = (box, event, host, command, more = {}) =>
  box.hookCall(
    event,
    { tool_name: SHELL_TOOL[host], tool_input: { command }, tool_use_id: 'call_1', ...more },
    { host },
  );

function armed(files, command = CHECK, flags = [], config = '') {
  const box = repository(files, config);
  box.arm(command, ['--no-baseline', ...flags]);
  return box;
}

/** A stop that runs the whole gate, on a tree where the agent has edited one file. */
export function gateJob(files, colour, { host, command, payload } = {}) {
  const box = armed(files, command);
  box.write({ 'answer.txt': colour === 'green' ? 'right\n' : 'still wrong\n' });
  const expect = colour === 'green' ? /realcheck: verified/ : /exited with code 1/;
  return { box, before: checkpoint(box), call: stopCall(box, host, payload), expect };
}

const gitStatus = (box) => ({ box, call: ['git', ['status', '--porcelain']] });

const flood = (source) => () => gateJob(1000, 'red', { command: `{ ${source}; } 2>&1; ${CHECK}` });

const perHost = Object.keys(SHELL_TOOL).flatMap((host) => [
  {
    name: `${host}: stop, no run`,
    // Only Claude Code's entry can do without a second shell.
    target: host === 'claude' ? { sh: 1.8 } : undefined,
    unit: 'sh',
    job() {
      const box = repository(1000);
      return { box, call: stopCall(box, host), expect: SILENT };
    },
  },
  {
    name: `${host}: prompt, nothing to say`,
    unit: 'sh',
    job() {
      const box = repository(1000);
      return { box, call: box.hookCall('prompt', { prompt: 'Hello' }, { host }), expect: SILENT };
    },
  },
  {
    name: `${host}: tool call, no run`,
    unit: 'sh',
    job() {
      const box = repository(1000);
      return { box, call: toolCall(box, 'pre-tool', host, 'npm test'), expect: SILENT };
    },
  },
  {
    name: `${host}: harmless tool call in a run`,
    rounds: 101,
    target: host === 'claude' ? HALF_OF_PEER : undefined,
    job() {
      const box = armed(1000);
      const job = { box, call: toolCall(box, 'pre-tool', host, HARMLESS), expect: SILENT };
      return host === 'claude' ? besidePeer(job) : job;
    },
  },
  {
    name: `${host}: recording a tool result`,
    job() {
      const box = armed(1000);
      return {
        box,
        call: toolCall(box, 'post-tool', host, 'ls src', { tool_response: RESPONSE[host] }),
        expect: SILENT,
      };
    },
  },
  {
    name: `${host}: session start, 100,000 events`,
    job() {
      const box = repository(1000);
      writeBus(box, 100_000);
      box.cli(['selfimprove']);
      return { box, call: box.hookCall('session-start', { source: 'startup' }, { host }), expect: /\[learned\]/ };
    },
  },
  { name: `${host}: whole gate, red`, target: { floor: 5 }, job: () => gateJob(1000, 'red', { host }) },
]);

export const hookCases = [
  ...perHost,
  { name: 'whole gate, green', target: { floor: 5 }, job: () => gateJob(1000, 'green') },
  {
    name: 'stop blocked, a task open',
    target: { floor: 2.5 },
    job() {
      const box = armed(1000, CHECK, ['--task', 'Write it']);
      box.write({ 'answer.txt': 'still wrong\n' });
      return { box, before: checkpoint(box), call: stopCall(box), expect: BLOCKED };
    },
  },
  {
    name: 'stop blocked, breaker open',
    target: { floor: 2.5 },
    job() {
      const box = armed(1000, CHECK, [], 'breaker: { threshold: 1 }\n');
      box.write({ 'answer.txt': 'still wrong\n' });
      // An agent takes longer than this to stop, and a file that has settled is not hashed twice.
      box.exec('sleep', ['0.2']);
      box.stop();
      return { box, before: checkpoint(box), call: stopCall(box), expect: /not run again/ };
    },
  },
  {
    name: 'whole gate, 100 MB transcript',
    target: { 'no transcript': 1.05 },
    job() {
      const job = gateJob(1000, 'red');
      const transcript = job.box.path('../transcript.jsonl');
      fs.writeFileSync(transcript, `${JSON.stringify({ type: 'user', text: 'x'.repeat(1000) })}\n`.repeat(100_000));
      return {
        ...job,
        call: stopCall(job.box, 'claude', { transcript_path: transcript }),
        beside: { 'no transcript': job },
      };
    },
  },
  {
    name: 'whole gate, 200 MB of output',
    target: { MiB: 100 },
    rounds: 3,
    job: flood('yes "ok 1 - a test that passes" | head -c 200000000'),
  },
  {
    name: 'whole gate, one line of 50 MB',
    target: { MiB: 100 },
    rounds: 3,
    job: flood('head -c 50000000 /dev/zero | tr "\\0" x'),
  },
  {
    name: 'whole gate, 50,000 files',
    target: { 'floor×5 + 3 git status': 1 },
    rounds: 9,
    derive: (ms) => ({ 'floor×5 + 3 git status': 5 * ms.floor + 3 * ms.status }),
    job() {
      const job = gateJob(50_000, 'green');
      return { ...job, beside: { status: gitStatus(job.box) } };
    },
  },
  {
    name: 'edit in a run',
    job() {
      const box = armed(1000);
      const tool_input = { file_path: box.path('answer.txt'), old_string: 'wrong', new_string: 'right' };
      return { box, call: box.hookCall('pre-tool', { tool_name: 'Edit', tool_input }), expect: SILENT };
    },
  },
  {
    name: 'tool call in a run, 64 KB command',
    job() {
      const box = armed(1000);
      const command = Array.from({ length: 1600 }, (_, index) => `grep -c value src/m1/f${index}.js | sort -n`).join(
        '\n',
      );
      return { box, call: toolCall(box, 'pre-tool', 'claude', command), expect: SILENT };
    },
  },
  {
    name: 'recording a failed tool call',
    job() {
      const box = repository(1000);
      let count = 0;
      const error = () => `Exit code 1\nError: cannot open ${String.fromCharCode(97 + (count++ % 26)).repeat(4)}`;
      return {
        box,
        call: () => toolCall(box, 'tool-failure', 'claude', 'node tool.js', { error: error() }),
        expect: /^exit 0/,
      };
    },
  },
  {
    name: 'a third failure, with its lesson',
    job() {
      const box = repository(1000);
      const call = toolCall(box, 'tool-failure', 'claude', 'node tool.js', {
        error: 'Exit code 1\nError: no such table: users',
      });
      const before = () => {
        for (const name of ['events.jsonl', 'lessons.json', 'watch', 'news', 'signals'])
          box.write({ [`.realcheck/${name}`]: null });
        for (let earlier = 0; earlier < 2; earlier++) box.exec(...call);
      };
      return { box, before, call, expect: /\[learned\]/ };
    },
  },
  {
    name: 'always on: prompt',
    job() {
      const box = repository(1000, ALWAYS);
      return { box, call: box.hookCall('prompt', { prompt: 'Why?' }), expect: SILENT };
    },
  },
  {
    name: 'always on: stop, nothing changed',
    target: { floor: 2.5 },
    job() {
      const box = repository(1000, ALWAYS);
      return { box, before: () => box.hook('prompt', { prompt: 'Why?' }), call: stopCall(box), expect: SILENT };
    },
  },
];
