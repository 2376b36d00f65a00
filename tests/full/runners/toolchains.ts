import { execFileSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { findProgram } from '../../../src/system/process/programs.ts';

const pathWith = (program) =>
  [path.dirname(findProgram(program, process.env.PATH)), path.dirname(process.execPath), '/usr/bin', '/bin'].join(':');

/** Go's build cache is shared, or each test would compile the standard library. */
export const goEnv = () => ({
  PATH: pathWith('go'),
  GOCACHE: execFileSync('go', ['env', 'GOCACHE'], { encoding: 'utf8' }).trim(),
  GOPROXY: 'off',
  GOTOOLCHAIN: 'local',
  CC: 'gcc',
});

export const cargoEnv = () => ({
  PATH: pathWith('cargo'),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup'),
  CARGO_NET_OFFLINE: 'true',
});

/** What a command prints and how it exits, alone and under the adapters, without times and process ids. */
export async function printedBothWays({ box, run }, command, env) {
  const saved = `{ ${command}; } >../out 2>>../err; echo "exit $?" >>../err`;
  const read = () => {
    const text = `${box.read('../out')}\n-- stderr\n${box.read('../err')}`;
    box.write({ '../err': null });
    return text.replace(/"Time":"[^"]*"|"Elapsed":[\d.]+|\d+\.\d+s|\(\d+\)|\(cached\)/g, '');
  };
  box.exec('bash', ['-o', 'pipefail', '-c', saved], { env });
  const alone = read();
  const { report } = await run({}, saved);
  return { alone, observed: read(), report };
}
