#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"

test_reports_of_the_vendors_tool_show_its_values() {
    need_recorded_data msprof/vendor-built
    in_browser vendor
}

run_tests "$@"
