import type { Command } from 'commander';
import { git } from '../../src/git/git.ts';
import { countModuleTests } from '../../src/modules/coverage.ts';
import { listFiles, mapModules } from '../../src/modules/modules.ts';
import { loadConfig } from '../../src/project/config/load.ts';
import { findProject } from '../../src/project/paths.ts';
import { plural } from '../../src/run/report/wording.ts';
import { print, printJson } from '../cli/print.ts';

const WANTED = 2;
const COUNTED_UP_TO = 50;

interface Row {
  name: string;
  critical: boolean;
  tests: number;
  covered: boolean;
}

function describe(rows: Row[]): string {
  if (rows.length === 0) return 'No modules were found. Name them under ship.modules in .realcheck/config.yaml.';
  const lines = rows.map(({ name, critical, tests, covered }) => {
    const count = tests < COUNTED_UP_TO ? plural(tests, 'test') : `${tests}+ tests`;
    return `${covered ? 'ok ' : 'LOW'}  ${count.padEnd(9)}  ${name}${critical ? ' (critical)' : ''}`;
  });
  const low = rows.filter(({ covered }) => !covered).length;
  return [...lines, `${plural(rows.length, 'module')}, ${low} with under ${WANTED} tests.`].join('\n');
}

export default function (command: Command): void {
  command.option('--json', 'print the result as JSON').action(async ({ json }: { json?: boolean }) => {
    const project = findProject(process.cwd());
    // Outside a repository, git's own error says so.
    git(project.root, ['rev-parse', '--git-dir']);
    const map = mapModules(project.root, await loadConfig(project), listFiles(project.root, { untracked: true }));
    const modules = [...countModuleTests(map, map.modules, COUNTED_UP_TO)].map(
      ([{ name, critical }, tests]): Row => ({ name, critical, tests, covered: tests >= WANTED }),
    );
    process.exitCode = modules.length > 0 && modules.every(({ covered }) => covered) ? 0 : 1;
    if (json) printJson({ modules });
    else print(describe(modules));
  });
}
