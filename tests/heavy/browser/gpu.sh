#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
source "$ROOT/tests/lib/browser.sh"
source "$ROOT/tests/lib/real_ncu.sh"

test_reports_of_gpu_profilers_show_their_values() {
    need_recorded_data rocprofv3
    NCU=$REAL_NCU NCU_REPORT=$(sample_report transposeCoalesced) in_browser gpu
}

run_tests "$@"
