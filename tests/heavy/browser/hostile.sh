#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"

test_names_stay_text() {
    in_browser hostile
}

run_tests "$@"
