#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"

test_reports_of_gpu_profilers_show_their_values() {
    need_recorded_data rocprofv3
    in_browser gpu
}

run_tests "$@"
