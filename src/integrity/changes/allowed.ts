import path from 'node:path';
import picomatch from 'picomatch';
import type { GreenCheck } from '../inspection.ts';

type Globs = Pick<GreenCheck, 'allowTestChanges' | 'project' | 'tree'> & { check: { cwd: string } };

/** Whether `--allow-test-changes` covers a file. A glob may start at the project, the check or the repository. */
export function allowedBy({ allowTestChanges, project, check, tree }: Globs): (file: string) => boolean {
  const matcher = (globs: string[]): ((file: string) => boolean) => {
    const withContents = globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
    const anywhere = globs.filter((glob) => !glob.includes('/')).map((glob) => `**/${glob}`);
    const matches = picomatch([...withContents, ...anywhere], { dot: true });
    return (file) => {
      const absolute = path.join(tree.top, file);
      const names = [tree.top, project.root, check.cwd].map((from) => path.relative(from, absolute));
      return [absolute, ...names].some((name) => matches(name.replaceAll(path.sep, '/')));
    };
  };
  const globs = allowTestChanges.filter((glob) => !/^!?$/.test(glob));
  const isIncluded = matcher(globs.filter((glob) => !glob.startsWith('!')));
  const isExcepted = matcher(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (file) => isIncluded(file) && !isExcepted(file);
}
