#!/bin/sh
# Installs a release of the Pilot Implementation with Java, and prints the jar's digest and path.
#   PILOT_COMMIT  a release's commit or number (default: PILOT_REPO's HEAD, else the newest)
#   PILOT_REPO    a checkout of the Pilot
set -eu

commit="${PILOT_COMMIT:-}"
if [ -z "$commit" ] && [ -n "${PILOT_REPO:-}" ]; then
    commit="$(git -C "$PILOT_REPO" rev-parse HEAD)" || exit 2
fi

# An svt on PATH comes first, then the checkout's own.
PATH="$PATH:$(dirname "$0")/../.venv/bin"
svt toolchain install "pilot-implementation${commit:+@$commit}" "$@" || {
    status=$?
    if [ -n "$commit" ]; then
        echo "hint:  for a commit that is no release, build the all-in-one jar in" \
            "${PILOT_REPO:-a checkout}, then set PILOT_GLUE_CLASSPATH and SYSML_LIBRARY_DIR" >&2
    fi
    exit "$status"
}
