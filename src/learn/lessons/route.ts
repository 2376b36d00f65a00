import path from 'node:path';
import { mapModules, moduleOfCommand, moduleOfPath } from '../../modules/modules.ts';
import { loadConfig } from '../../project/config/load.ts';
import { configSchema } from '../../project/config/schema.ts';
import type { Project } from '../../project/paths.ts';
import { orAbsent } from '../../system/lenient-files.ts';
import type { Cluster } from '../types.ts';

/** ROUTE: the module that a command names, else the one its error names, else the one it ran in. */
export function createRouter(project: Project): (cluster: Cluster) => string | null {
  // A typo in the settings is reported by the commands that need them. Here the layout will do.
  const map = mapModules(project.root, orAbsent(() => loadConfig(project)) ?? configSchema.parse({}));
  return ({ command, evidence, cwd = project.root }) => {
    const dir = path.resolve(cwd, /^cd ["']?([^\s"';&]+)/.exec(command)?.[1] ?? '.');
    const text = `${command}\n${evidence.replaceAll('file://', '')}`;
    const paths = text.match(/[\w@./-]+/g) ?? [];
    const inFolder = (): string | undefined => {
      const names = [...paths.filter((word) => /^\w.*\.\w+$/.test(word)), 'index'];
      return names.map((name) => moduleOfPath(map, path.join(dir, name))).find(Boolean)?.name;
    };
    const named = (dir === project.root ? undefined : inFolder()) ?? moduleOfCommand(map, command)?.name;
    return named ?? moduleOfCommand(map, text)?.name ?? moduleOfTest(paths) ?? null;
  };

  /** `tests/calc.test.js` lies in no module, but is named after one. */
  function moduleOfTest(paths: string[]): string | undefined {
    const tests = paths.filter((word) => /test|spec/i.test(word));
    const words = new Set(tests.flatMap((file) => file.replace(/test_|_test|_spec/g, '').split(/[./]/)));
    return map.modules.find(({ name }) => words.has(path.posix.parse(name).name))?.name;
  }
}
