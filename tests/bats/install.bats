#!/usr/bin/env bats

setup() {
  local root=$BATS_TEST_DIRNAME/../..
  load "$root/node_modules/bats-support/load.bash"
  load "$root/node_modules/bats-assert/load.bash"
  entry=$root/dist/realcheck.cjs
  plugin_bin=$root/bin
  export HOME=$BATS_TEST_TMPDIR/home
  mkdir -p "$HOME/my project/src"
  cd "$HOME/my project" || return
  printf '# Rules' >CLAUDE.md
  printf 'test:\n\ttrue\n' >Makefile
}

@test "init detects the check, and the installed command finds itself up to date from a subfolder" {
  run node "$entry" init
  assert_success
  assert_line 'The check is: make test'
  cd src
  run ../.realcheck/bin/realcheck migrate --check
  assert_success
  assert_output --partial 'is up to date'
}

@test "migrate --check exits 1 on drift, and migrate repairs it from the runtime" {
  node "$entry" init
  rm -r .claude/skills
  run .realcheck/bin/realcheck migrate --check
  assert_failure 1
  assert_output --partial '.claude/skills/autonomous/SKILL.md'
  .realcheck/bin/realcheck migrate
  assert [ -f .claude/skills/autonomous/SKILL.md ]
}

@test "the installed command uninstalls itself without a trace" {
  cp -R . ../before
  node "$entry" init --host claude,codex,gemini --shared
  .realcheck/bin/realcheck uninstall
  diff -r . ../before
}

@test "the plugin's commands start the package" {
  run "$plugin_bin/setup-autonomous" --help
  assert_success
  assert_output --partial verification-command
}
