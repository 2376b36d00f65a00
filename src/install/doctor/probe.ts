import { type ExecFileException, execFile } from 'node:child_process';
import { HOSTS, type HostName } from '../../hosts/index.ts';
import type { Problem } from '../../hosts/obstacles.ts';
import { type Env, LAUNCHER, type Project } from '../../project/paths.ts';
import { SECOND } from '../../system/duration.ts';

const TIMEOUT_MS = 30 * SECOND;
const REINSTALL = 'Run "realcheck migrate" from the package, which a local install has in node_modules/.bin.';

function problemOf(error: ExecFileException | null, stderr: string): Problem | null {
  if (!error && /^realcheck \S+\n$/m.test(stderr) && !stderr.includes('realcheck:')) return null;
  const lines = stderr.trim().split('\n');
  const said = lines.find((line) => /realcheck[: ]|Error/.test(line) && !/^realcheck \S+$/.test(line)) ?? lines[0];
  if (said?.includes('Node was not found')) {
    return { problem: 'The hooks cannot find Node.', fix: `Install Node 20.19 or later. ${REINSTALL}` };
  }
  const cause = said || (error ? `its shell or Node failed (${error.code ?? error.signal})` : `${LAUNCHER} is missing`);
  return { problem: `A hook does not start: ${cause.slice(0, 300)}`, fix: REINSTALL };
}

/** Runs a registered command in its host's shell. The payload names no session, so the hook changes nothing. */
export function probeHook(project: Project, host: HostName, command: string, env: Env): Promise<Problem | null> {
  const { shell, projectVariable = 'PWD' } = HOSTS[host];
  return new Promise((resolve) => {
    const options = {
      cwd: project.root,
      env: { ...env, [projectVariable]: project.root, PWD: project.root, REALCHECK_DOCTOR: '1' },
      timeout: TIMEOUT_MS,
      windowsHide: true,
    };
    const child = execFile(shell(env), ['-c', command], options, (error, _stdout, stderr) =>
      resolve(problemOf(error, stderr)),
    );
    // A command that exits without reading is judged by its output.
    child.stdin?.on('error', () => {}).end('{}');
  });
}
