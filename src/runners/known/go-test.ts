import { type CountReader, noTests } from '../counting/test-counts.ts';
import { createTestLineReader } from '../counting/test-line-reader.ts';
import { shimAdapter } from '../results/shim/attach.ts';
import type { Runner } from '../runner.ts';

/** Counts zero when every package says that it ran no tests. */
function createEmptyRunReader(): CountReader {
  let isEmpty: boolean | undefined;
  return {
    read(lines) {
      for (const [line] of lines.matchAll(/^(?:ok {2}|FAIL|\? {3})\t\S.*/gm)) {
        isEmpty = (isEmpty ?? true) && /\[no test(?: files|s to run)\]$/.test(line);
      }
    },
    total: () => (isEmpty ? noTests() : null),
  };
}

export const goTest: Runner = {
  name: 'go test',
  commands: ['go test'],
  detect: ({ has }) => (has('go.mod') ? 'go test ./...' : null),
  adapter: shimAdapter('go', 'go.mod'),
  createReaders: () => [
    createTestLineReader(/^ *--- (PASS|FAIL|SKIP): \S+ \([\d.]+s\)$/gm, /^=== RUN |^--- PASS: /m),
    createTestLineReader(
      /^\{(?:"Time":"[^"\n]*",)?"Action":"(pass|fail|skip)","Package":"[^"\n]*","Test":/gm,
      /"Action":"run"/,
    ),
    createEmptyRunReader(),
  ],
  steeringVariables: /^GOFLAGS$/,
  hooks: /^func (?:init|TestMain) /,
};
