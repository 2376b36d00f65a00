import { shimAdapter } from '../results/shim/attach.ts';
import type { Runner } from '../runner.ts';

export const cargoTest: Runner = {
  name: 'cargo test',
  commands: ['cargo test'],
  detect({ has, text }) {
    if (!has('Cargo.toml')) return null;
    // Beside a root package, plain "cargo test" leaves the other members out.
    return text('Cargo.toml').includes('[workspace]') ? 'cargo test --workspace' : 'cargo test';
  },
  adapter: shimAdapter('cargo', 'Cargo.toml'),
  summaries: [{ line: /test result: (?:ok|FAILED)\. \d+ passed; .*/, quotedBy: 'nextest' }],
  configPaths: /(?:^|\/)\.cargo\/config(?:\.toml)?$/,
  manifests: /^Cargo\.toml$/,
  manifestSections: /^\[+(?:test\]|profile\.test)/,
  steeringVariables: /^CARGO_TARGET_.*_RUNNER$/,
  testAwareSource: /\bcfg!\(test\)/,
};
