#!/bin/sh
# realcheck's launcher: it decides whether Node is needed, finds it and starts it.
#   realcheck COMMAND ...            the command line
#   realcheck hook HOST EVENT [ROOT] a hook; the hosts' entries source this file, which saves an exec
# Installing fills in the words between at signs, from what each host declares.

if [ "$1" = hook ] && [ -n "$4" ]; then
  state=$4/.realcheck
else
  case $0 in */*) state=${0%/*}/.. ;; *) state=.. ;; esac
fi

any() { [ -e "$1" ]; }

# In a repository with several worktrees, the tool hooks of a gated session note in which of them it works.
may_change_worktree() {
  any "$state"/live/*.json || any "$state"/turns/*.json || return
  top=${state%/*}
  until [ -e "$top/.git" ]; do
    [ "$top" = "${top%/*}" ] && return 1
    top=${top%/*}
  done
  [ -f "$top/.git" ] || any "$top"/.git/worktrees/* || return
  export REALCHECK_WORKTREES=1
}

needs_node_when_idle() {
  case $1 in
    @IDLE_RULES@
    *) false ;;
  esac
}

if [ "$1" = hook ] && [ -z "$REALCHECK_DOCTOR" ]; then
  { true >"$state/fired/$2"; } 2>/dev/null
  # Where the project's own entries serve the session, the plugin's would run each hook twice.
  [ "$REALCHECK_VIA" = plugin ] && [ -f "$state/sessions/@PLUGIN_SESSION@" ] && exit 0
  # This host loads new entries mid-session, so the hook that would have noted the session may never have fired.
  if [ "$REALCHECK_VIA" != plugin ] && [ "$2" = @PLUGIN_HOST@ ] && [ ! -e "$state/sessions/@PLUGIN_SESSION@" ]; then
    { true >"$state/sessions/@PLUGIN_SESSION@"; } 2>/dev/null
  fi
  case $3 in
    stop) any "$state"/live/*.json || any "$state"/reminders/*.tree || any "$state"/turns/*.json || exit 0 ;;
    interrupt) any "$state"/live/*.json || any "$state"/reminders/* || any "$state"/turns/*.json || any "$state"/watch/ask-* || exit 0 ;;
    config-change) any "$state"/live/*.json || exit 0 ;;
    pre-tool) may_change_worktree || any "$state"/live/*.json || any "$state"/reuse/* || needs_node_when_idle "$2:$3" || exit 0 ;;
    tool-failure) may_change_worktree ;;
    post-tool) may_change_worktree || any "$state"/live/*.json || any "$state"/watch/* || any "$state"/reuse/* || needs_node_when_idle "$2:$3" || exit 0 ;;
    prompt)
      wanted=
      any "$state"/news/* && wanted=news
      any "$state"/reminders/* && wanted=reminder
      if [ -r "$state/config.yaml" ]; then
        while IFS= read -r line || [ -n "$line" ]; do
          # With bare CR line ends the whole file is one line, comments included.
          case $line in *'always: true'*) wanted=always ;; esac
          case ${line%%#*} in *'always: false'*) ;; *always*) wanted=always ;; esac
        done <"$state/config.yaml"
      fi
      any "$state"/live/*.json && wanted=question
      [ -n "$wanted" ] || { payload=$(cat) && case $payload in *'"prompt"'*[Rr]'ealcheck '*) wanted=typed ;; esac; }
      [ -n "$wanted" ] || exit 0
      ;;
  esac
fi

# The Node that ran `init` comes first: the one on PATH may be missing or too old.
node=
[ -r "$state/runtime/node-path" ] && IFS= read -r node <"$state/runtime/node-path"
[ -x "$node" ] || node=$(command -v node)
if [ -z "$node" ]; then
  for candidate in /usr/bin/node /usr/local/bin/node /opt/homebrew/bin/node "$HOME"/.volta/bin/node \
    "$HOME"/.nvm/versions/node/v[2-9][0-9]*/bin/node; do
    [ -x "$candidate" ] && node=$candidate
  done
fi

entry=$state/runtime/dist/realcheck_cjs
problem=
[ -s "$entry" ] || problem='its runtime is missing. Run: realcheck init'
[ -n "$node" ] || problem='Node was not found. Install Node 20.19 or later, then run: realcheck init'
if [ -n "$problem" ]; then
  echo "realcheck cannot start: $problem" >&2
  [ "$1" = hook ] || exit 2
  [ "$3" = stop ] && echo "{\"systemMessage\":\"realcheck: not verified, because $problem\"}"
  exit 0
fi

# Node starts without these two, and the loader puts them back for the programs that realcheck starts.
# The first could load code into the gate itself; the second nearly triples the time that Node takes to start.
export REALCHECK_ASIDE_NODE_OPTIONS="$NODE_OPTIONS" REALCHECK_ASIDE_NODE_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS"
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS

[ "$1" = hook ] || exec "$node" "$entry" "$@"
export REALCHECK_ROOT="$state/.."
# With this flag Node does not resolve each folder of the path.
[ -n "${payload+read}" ] || exec "$node" --preserve-symlinks-main "$entry" hook "$2" "$3"
printf '%s' "$payload" | "$node" "$entry" hook "$2" "$3"
exit 0
