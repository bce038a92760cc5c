#!/usr/bin/env bash
# FAULT_SEED chooses other points.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/recovery.sh
source "$ROOT/tests/lib/recovery.sh"

test_a_rerun_stopped_at_200_points_recovers() {
    kill_at_random_points 200 "${FAULT_SEED:-20}"
}

run_tests "$@"
