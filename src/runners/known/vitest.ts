import { anyOf } from '../../system/patterns.ts';
import { javascriptAdapter } from '../results/javascript/adapter.ts';
import { configScriptOf, type Runner } from '../runner.ts';

export const vitest: Runner = {
  name: 'vitest',
  commands: ['vitest'],
  adapter: javascriptAdapter,
  summaries: [
    { line: / +Tests {2}(?:no tests|\d+ [a-z |\d]{1,120} \(\d+\))/ },
    { line: /No test files found, exiting with code \d/, means: '0 passed' },
  ],
  configFiles: anyOf(configScriptOf('vitest'), /^setup-?[Vv]itest\.\w+$/),
  manifests: /^vite\.config\.\w+$/,
  steeringVariables: /^VITEST_/,
  isolatesFiles: true,
  childVariables: /^VITEST(?:_(?:POOL_ID|WORKER_ID|MODE))?$/,
  narrowingFlags: /--testNamePattern\b|(?<=vitest\b.{0,80})-t\b/,
  testAwareSource: /\benv\.VITEST\b/,
  updateCommand: /\bvitest\b.* -u\b/,
  imports: /['"]vitest['"]/,
};
