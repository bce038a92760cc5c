#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"

test_the_index_explains_and_dates_its_cases() {
    in_browser index
}

run_tests "$@"
