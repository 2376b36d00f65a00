import { classifyCommand } from '../../src/guard/classify.ts';
import { sandbox } from '../support/sandbox.ts';

// Every command in these tests is classified and never run.

const FILES = {
  '.gitignore': 'dist/\nbuild/\ncoverage/\nnode_modules/\ntarget/\n.cache/\ntmp/\nout/\n.env\n',
  'package.json': { name: 'app', scripts: { test: 'node --test' } },
  'README.md': '# App\n',
  'src/index.ts': 'export {};\n',
  'src/old/legacy.ts': 'export {};\n',
  'tests/index.test.js': '\n',
  'dist/index.js': '\n',
  'build/app.o': '\n',
};

export function guardedProject(files = {}, options = {}) {
  const box = sandbox({ ...FILES, ...files }, options);
  const context = (as, more = {}) => ({ as, cwd: box.dir, root: box.dir, env: box.env, allow: [], ...more });
  const judge = (command, as = 'check', more = {}) => classifyCommand(command, context(as, more));
  const ruleOf = (command, as, more) => judge(command, as, more).rule ?? 'allowed';
  return { box, context, judge, ruleOf };
}
