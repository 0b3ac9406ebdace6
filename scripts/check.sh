#!/bin/sh
# Everything that reads the code without running it.
set -eu
cd "$(dirname "$0")/.."

step() {
  echo "> $*"
  "$@"
}

if_installed() {
  if command -v "$1" >/dev/null || [ -n "${REQUIRE_ALL_TESTS:-}" ]; then
    step "$@"
  else
    echo "Skipped: $1 is not installed."
  fi
}

step prettier --check --log-level warn .
step tsc
(cd web && svelte-kit sync && step svelte-check --fail-on-warnings --output machine)
step tsc -p web/src/service-worker
step oxlint --type-aware
step eslint --max-warnings 0 .
step depcruise --output-type err bin gateway plugins policy web/src
step knip --no-progress

if_installed shellcheck start.sh .ci/run scripts/*.sh test/image/*.sh
if_installed actionlint .github/workflows/*.yml
