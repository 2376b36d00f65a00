#!/bin/sh
# Installs the packages of the folder $1, unless its lockfile has not changed since the last time.
set -eu
cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock.json" && exit 0
echo "Installing the pinned packages in $1/node_modules" >&2
npm ci --prefix "$1" --no-audit --no-fund
cp "$1/package-lock.json" "$1/node_modules/.installed-lock.json"
