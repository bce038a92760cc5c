#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"

test_a_report_can_be_used_by_keyboard_and_pointer() {
    in_browser use
}

run_tests "$@"
