import { javascriptAdapter } from '../results/javascript/adapter.ts';
import type { Runner } from '../runner.ts';

export const nodeTest: Runner = {
  name: 'node:test',
  commands: ['node --test'],
  adapter: javascriptAdapter,
  summaries: [{ line: /[#ℹ] (?:pass|fail|cancelled|skip|skipped|todo) +\d+/ }],
  configFiles: /^node\.config\.json$/,
  isolatesFiles: true,
  childVariables: /^NODE_TEST_CONTEXT$/,
  narrowingFlags: /--test-(?:name|skip)-pattern\b/,
  testAwareSource: /\bNODE_TEST_CONTEXT\b/,
  imports: /['"]node:test['"]/,
};
