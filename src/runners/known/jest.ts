import { anyOf } from '../../system/patterns.ts';
import { javascriptAdapter } from '../results/javascript/adapter.ts';
import { configScriptOf, type Runner } from '../runner.ts';

export const jest: Runner = {
  name: 'jest',
  commands: ['jest'],
  adapter: javascriptAdapter,
  summaries: [
    { line: /Tests: +(?:\d+ [a-z]+, )*\d+ total/ },
    { line: /No tests found(?:, exiting with code \d| related to files .*)/, means: '0 passed' },
  ],
  configFiles: anyOf(configScriptOf('jest'), /^setup-?[Jj]est\.\w+$/),
  manifestSections: /^jest$/,
  isolatesFiles: true,
  childVariables: /^JEST_WORKER_ID$/,
  narrowingFlags: /--testNamePattern\b|(?<=jest\b.{0,80})-t\b/,
  testAwareSource: /\bJEST_WORKER_ID\b/,
  updateCommand: /\bjest\b.* -u\b/,
  imports: /['"]@jest\/globals['"]/,
};
