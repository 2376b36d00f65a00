import { javascriptAdapter } from '../results/javascript/adapter.ts';
import type { Runner } from '../runner.ts';

export const mocha: Runner = {
  name: 'mocha',
  commands: ['mocha'],
  adapter: javascriptAdapter,
  summaries: [
    { line: / {2}\d+ passing \(\d+m?[smh]\)/, role: 'opens' },
    { line: / {2}\d+ (?:pending|failing)/, role: 'follows' },
  ],
  configFiles: /^\.mocharc\b|^mocha\.opts$/,
  manifestSections: /^mocha$/,
  steeringVariables: /^MOCHA_OPTIONS$/,
  narrowingFlags: /(?<=mocha\b.{0,80})-(?:g|-grep|-invert)\b/,
};
