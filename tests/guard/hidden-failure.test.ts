import { expect, test } from 'vitest';
import { hiddenFailure } from '../../src/guard/hidden-failure.ts';
import { sandbox } from '../support/sandbox.ts';
import { lines } from './samples.ts';

const scripts = { test: 'jest', soft: 'jest || true', piped: 'jest | tee log', loop: 'npm run loop' };
const { dir } = sandbox({ 'package.json': { scripts } }, { git: false });

test.each(lines`
  npm test || true
  npm test || :
  ./check || exit 0
  ./check || echo failed
  ./check; echo done
  ./check; exit 0
  ./check > log; cat log
  ./check &
  ./check & wait
  npm test; rc=$?; echo $rc
  npm test; npm run lint
  (npm test || true) && npm run lint
  tsc && ./check || true
  set +o pipefail; ./check | tee log
  sh -c './check || true'
  if npm test; then echo ok; else echo no; fi
  for f in tests/*; do node $f || true; done
  trap 'exit 0' EXIT; ./check
  cd api && uv run pytest; ruff check
  CI=1 npm test; npm run lint
  bash -euo pipefail -c 'npm test || true'
  mvn test -Dmaven.test.failure.ignore=true
  npm test || failed=1
  (npm test || exit 1) || true
  npm run soft
  npm run piped`)('%s hides its failure', (command) => {
  expect(hiddenFailure(command, dir)).toContain('can exit 0');
});

test.each(lines`
  npm test
  true
  npm test | tee log
  npm test && echo ok
  npm test || npm test
  npm test || { echo failed; exit 1; }
  ./check || exit 1; echo ok
  rm -rf dist || true; npm test
  docker stop db || true && npm test
  set -e; npm test; echo ok
  npm test; rc=$?; rm -rf tmp; exit $rc
  npm test > log; grep -q passed log
  npm test & wait $!
  ./serve & sleep 1; npm test
  ! grep -r TODO src
  if grep -r TODO src; then exit 1; fi
  npm test || failed=1; npm run lint || failed=1; exit §{failed:-0}
  npm test; exit
  grep -q TODO a && exit 1 || exit 0
  pytest --version; pytest
  bash -euo pipefail -c 'npm test | tee log; echo ok'
  npm run loop`)('%s does not', (command) => {
  expect(hiddenFailure(command, dir)).toBeNull();
});
