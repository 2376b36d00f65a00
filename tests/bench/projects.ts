import fs from 'node:fs';
import { installed } from '../support/installed.ts';
import { cliPath } from '../support/sandbox.ts';

export const ALL_HOSTS = 'claude,codex,gemini';
/** Instant, and red until `answer.txt` is fixed. */
export const CHECK = 'grep -q right answer.txt';
const UNLIMITED = 'limits: { maxIterations: 100000, duration: 24h }\n';

function sourceFiles(count) {
  const files = { 'answer.txt': 'wrong\n', 'test/m0.test.js': "require('../src/m0/f0.js');\n" };
  for (let index = 0; index < count - 2; index++) {
    files[`src/m${index % 50}/${index < 5000 ? '' : `d${index % 997}/`}f${index}.js`] =
      `exports.value = ${index};\n`.repeat(20);
  }
  return files;
}

const repositories = new Map();

/** An installed repository of `count` files, as it was first committed. Making one is slow, so each size is reused. */
export function repository(count, config = '') {
  if (!repositories.has(count)) {
    const box = installed(sourceFiles(count), { hosts: ALL_HOSTS });
    box.git('gc', '-q');
    repositories.set(count, { box, start: box.git('rev-parse', 'HEAD') });
    // Git reads every file that is as new as its index, which no settled repository makes it do.
    box.exec('sleep', ['1.1']);
    box.git('status');
  }
  const { box, start } = repositories.get(count);
  box.git('reset', '-q', '--hard', start);
  box.git('clean', '-qfd');
  const kept = ['bin', 'runtime', 'cache', 'fired', '.gitignore'];
  for (const name of fs.readdirSync(box.path('.realcheck'))) {
    if (!kept.includes(name)) box.write({ [`.realcheck/${name}`]: null });
  }
  box.write({ '.realcheck/config.yaml': UNLIMITED + config });
  return box;
}

/** Returns a function that puts the runs back as they are now. */
export function checkpoint(box) {
  const saved = ['runs', 'live'].flatMap((folder) =>
    fs.readdirSync(box.path('.realcheck', folder)).map((name) => `.realcheck/${folder}/${name}`),
  );
  const contents = Object.fromEntries(saved.map((file) => [file, box.read(file)]));
  return () => {
    box.write({ '.realcheck/runs': null });
    box.write(contents);
  };
}

export const cli = (args, options) => [process.execPath, [cliPath, ...args], options];
export const launcher = (box, args, options) => [box.path('.realcheck/bin/realcheck'), args, options];
export const SILENT = /^exit 0\n$/;

/** A bus of `count` rows: mostly ordinary tool calls, with failures of 200 causes and some rejections. */
export function writeBus(box, count) {
  const descriptor = fs.openSync(box.path('.realcheck/events.jsonl'), 'w');
  const now = Date.now();
  for (let start = 0; start < count; start += 1000) {
    const rows = Array.from({ length: 1000 }, (_, offset) => {
      const index = start + offset;
      const cause = (((index / 20) % 200) | 0).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
      const at = new Date(now - 3_600_000 + (index * 3_000_000) / count).toISOString();
      const row = { version: 1, at, sessionId: `session-${(index / 500) | 0}`, tool: 'Bash' };
      if (index % 1000 === 1)
        return { ...row, type: 'rejection', decision: 'rejection', argsPreview: `git push --force origin ${cause}` };
      if (index % 20 === 0) {
        const error = `TypeError: client.${cause} is not a function\n    at /tmp/build-${index}/job.js:${index % 90}:7`;
        return {
          ...row,
          type: 'agent.tool_result',
          ok: false,
          exitCode: 1,
          argsPreview: `node src/m1/${cause}.js`,
          error,
        };
      }
      const argsPreview = `cat src/m${index % 50}/f${index % 900}.js`;
      return index % 2
        ? { ...row, type: 'agent.tool_call', argsPreview }
        : { ...row, type: 'agent.tool_result', ok: true, argsPreview };
    });
    fs.writeSync(descriptor, `${rows.map((row) => JSON.stringify(row)).join('\n')}\n`);
  }
  fs.closeSync(descriptor);
}
