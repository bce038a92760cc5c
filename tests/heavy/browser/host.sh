#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"

test_reports_of_real_runs_on_the_host_show_their_values() {
    in_browser host
}

run_tests "$@"
