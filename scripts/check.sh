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

# Without the hook, TypeScript builds its program anew for each component. The cache does not see
# that a type in another file has changed, so CI, which has none, has the last word.
lint_components() {
  export SVELTE_ESLINT_PARSER_EXPERIMENTAL_TS_SYS_HOOK=1
  step eslint --max-warnings 0 --cache --cache-location node_modules/.cache/eslint/ .
}

check_types() {
  step tsc
  (cd web && step svelte-check --fail-on-warnings --output machine)
  step tsc -p web/src/service-worker
}

lint() {
  step prettier --check --cache --log-level warn .
  step oxlint --type-aware
  step depcruise --output-type err bin gateway plugins policy web/src
  step knip --no-progress
  if_installed shellcheck start.sh .ci/run scripts/*.sh test/image/*.sh
  if_installed actionlint .github/workflows/*.yml
}

(cd web && svelte-kit sync)

# Most of these keep only one core busy, so they run side by side.
lint_components &
components=$!
check_types &
types=$!
lint &
rest=$!
failed=
for pid in $components $types $rest; do wait "$pid" || failed=yes; done
[ -z "$failed" ]
