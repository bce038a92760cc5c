#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"

test_reports_of_field_data_show_their_values() {
    need_recorded_data msprof/field
    in_browser field
}

run_tests "$@"
