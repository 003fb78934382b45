#!/bin/sh
# Installs a release of the sysml-toolkit CLI, and prints its binary's digest and path.
#   TAG              the release, such as v0.12.0
#   PLATFORM         a Rust target, such as aarch64-apple-darwin (default: this machine's)
#   EXPECTED_SHA256  the archive's digest, checked as well as the release's SHA256SUMS
set -eu

if [ -z "${TAG:-}" ]; then
    echo "error: set TAG to a release, such as TAG=v0.12.0" >&2
    exit 2
fi

# An svt on PATH comes first, then the checkout's own.
PATH="$PATH:$(dirname "$0")/../.venv/bin"
exec svt toolchain install "sysml-toolkit@$TAG" ${PLATFORM:+--platform "$PLATFORM"} "$@"
