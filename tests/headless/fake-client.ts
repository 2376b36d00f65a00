import path from 'node:path';
import { sandbox } from '../support/sandbox.ts';

// It speaks Claude Code's stream and fires no hooks, so only the driver is under test.
const PRELUDE = `#!/bin/sh
seen=$HOME/seen; mkdir -p "$seen"
n=$(($(cat "$seen/count" 2>/dev/null || echo 0) + 1)); echo $n > "$seen/count"
echo "$*" > "$seen/args-$n"; env > "$seen/env-$n"; cat > "$seen/prompt-$n"
id=$6
line() { printf '%s\\n' "$1"; }
init() { line '{"type":"system","subtype":"init","session_id":"'"$id"'"}'; }
reply() { line '{"type":"assistant","message":{"content":['"$1"']}}'; }
say() { reply '{"type":"text","text":"'"$1"'"}'; }
tool() { reply '{"type":"tool_use","name":"Bash","input":{"command":"'"$1"'"}}'; }
spent() { line '{"type":"result","subtype":"success","total_cost_usd":'$2',"modelUsage":{"m":{"inputTokens":'$1',"outputTokens":7}}}'; }
fail() { line '{"type":"result","subtype":"success","is_error":true,"api_error_status":'$1',"result":"Error '$1'"}'; exit 1; }
fix() { echo fixed > state.txt; }
linger() { echo $$ >> "$seen/pids"; node -e 'const c = require("child_process").spawn("sleep", ["600"], {detached: true, stdio: "ignore"}); c.unref(); console.log(c.pid)' >> "$seen/pids"; touch "$seen/ready"; }
`;

const CHECK = 'grep -x fixed state.txt || { echo "state is wrong"; exit 1; }';

/** A project with a red check, and a `claude` that runs one shell snippet per start; the last one repeats. */
export function withFakeClient(...starts) {
  const box = sandbox({ 'state.txt': 'broken\n' });
  const bin = path.join(box.home, 'bin');
  const cases = starts.map((script, at) => `${at === starts.length - 1 ? '*' : at + 1}) ${script} ;;`);
  box.write({ [path.join(bin, 'claude')]: `${PRELUDE}case $n in\n${cases.join('\n')}\nesac\n` });
  box.env.PATH = [bin, box.env.PATH].join(path.delimiter);
  const args = (flags) => ['run', '--verification-command', CHECK, ...flags];
  return Object.assign(box, {
    run: (flags = [], options = {}) => box.cli(args(flags), options),
    startRun: (flags = []) => box.startCli(args(flags)),
    runs: () => box.cli(['status', '--json']).json.runs,
    seen: (name) => box.read(path.join(box.home, 'seen', name)).trim(),
    isReady: () => box.exists(path.join(box.home, 'seen/ready')),
    pids: () => box.seen('pids').split('\n').map(Number),
  });
}
