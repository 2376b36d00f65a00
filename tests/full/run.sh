#!/bin/sh
# Runs the slow tests against the package as built in dist/. Arguments go to vitest.
set -eu
cd "$(dirname "$0")/../.."
sh tests/support/install-pinned.sh tests/full
sh tests/support/install-pinned.sh tests/full/footprint
exec node_modules/.bin/vitest run --project full "$@"
