#!/usr/bin/env bash
# A sample of the faults tier.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/recovery.sh
source "$ROOT/tests/lib/recovery.sh"

test_a_stopped_rerun_leaves_a_whole_collection() {
    kill_at_random_points 12 1
}

test_a_full_disk_leaves_a_whole_collection() {
    fail_in_turn write full 13
}

run_tests "$@"
