#!/usr/bin/env bats
# The gate through the installed launcher, as a user and a host call it.

setup() {
  root=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
  load "$root/node_modules/bats-support/load.bash"
  load "$root/node_modules/bats-assert/load.bash"
  mkdir -p "$BATS_TEST_TMPDIR/project"
  cd "$BATS_TEST_TMPDIR/project"
  clean git init -q
  clean node "$root/dist/realcheck.cjs" init --host claude >/dev/null
}

clean() { env -i PATH="$root/tests/support/no-clients:$PATH" HOME="$BATS_TEST_TMPDIR" "$@"; }
realcheck() { clean .realcheck/bin/realcheck "$@"; }
stop() { echo '{"session_id":"s1"}' | realcheck hook claude stop; }

@test "a run is blocked until its check passes" {
  run clean node "$root/dist/setup-autonomous.cjs" --session s1 --verification-command 'test -f done'
  assert_success
  run stop
  assert_output --partial '"decision":"block"'
  run realcheck verify
  assert_failure 1
  touch done
  run stop
  assert_output --partial 'realcheck: verified'
  run realcheck status --report
  assert_line '# realcheck: verified'
  assert_line '| Blocked stops | 1 of 50 |'
  run realcheck log
  assert_output --partial 'gate.block'
}

@test "with no run, no hook but session start starts Node" {
  printf '#!/bin/sh\necho started\n' >spy
  chmod +x spy
  echo "$PWD/spy" >.realcheck/runtime/node-path
  for event in stop prompt pre-tool post-tool interrupt config-change; do
    run realcheck hook claude "$event" </dev/null
    assert_success
    assert_output ''
  done
  run realcheck hook claude session-start </dev/null
  assert_output started
}

@test "a missing or damaged runtime lets the session go, and says so" {
  realcheck setup-autonomous --session s1 --verification-command 'test -f done'
  echo 'syntax error (' >.realcheck/runtime/dist/bundles/hook-stop.pack
  run stop
  assert_success
  assert_output --partial 'runtime is damaged'
  rm -r .realcheck/runtime/dist
  run stop
  assert_success
  assert_output --partial 'not verified'
  run realcheck status
  assert_failure 2
}

@test "every command has help, and refuses an unknown flag with exit 2" {
  names=$(realcheck --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p' | grep -vx help)
  for name in $names; do
    run realcheck "$name" --help
    assert_success
    assert_output --partial "Usage: realcheck $name"
    run realcheck "$name" --no-such-flag </dev/null
    assert_failure 2
  done
}
