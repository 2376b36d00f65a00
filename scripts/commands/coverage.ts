import { git } from '../../src/git/git.ts';
import { countModuleTests } from '../../src/modules/coverage.ts';
import { listFiles, mapModules } from '../../src/modules/modules.ts';
import { loadConfig } from '../../src/project/config/load.ts';
import { plural } from '../../src/run/report/wording.ts';
import type { Define } from '../cli/options.ts';
import { printResult } from '../cli/print.ts';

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

export const coverage: Define = (command, project) => {
  command.action(({ json }: { json?: boolean }) => {
    // Outside a repository, git's own error says so.
    git(project.root, ['rev-parse', '--git-dir']);
    const map = mapModules(project.root, loadConfig(project), listFiles(project.root, { untracked: true }));
    const modules = [...countModuleTests(map, map.modules, COUNTED_UP_TO)].map(
      ([{ name, critical }, tests]): Row => ({ name, critical, tests, covered: tests >= WANTED }),
    );
    process.exitCode = modules.length > 0 && modules.every(({ covered }) => covered) ? 0 : 1;
    printResult(json, { modules }, describe(modules));
  });
};
