#!/bin/sh
# Runs the real-client tests against the package as built in dist/. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/../.."
sh tests/support/install-pinned.sh tests/clients

PACKED_PREFIX=$(mktemp -d)
export PACKED_PREFIX
trap 'rm -rf "$PACKED_PREFIX"' EXIT
trap 'exit 130' INT TERM
npm pack --silent --ignore-scripts --pack-destination "$PACKED_PREFIX" >/dev/null
npm install --silent --global --offline --prefix "$PACKED_PREFIX" "$PACKED_PREFIX"/realcheck-*.tgz

set -- node_modules/.bin/vitest run --project hosts "$@"
PATH=$PATH:/usr/sbin:/sbin
for flags in -n -rn; do
  if unshare $flags ip link set lo up 2>/dev/null; then
    unshare $flags sh -c 'ip link set lo up && exec "$@"' sh "$@"
    exit
  fi
done
echo "No loopback-only network namespace can be made here (it takes Linux, iproute2, and root or user namespaces)." >&2
echo "The clients get a scripted model and a made-up key, but nothing keeps them off the network." >&2
"$@"
