#!/usr/bin/env bash
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"

test_the_manual_lists_every_metric_of_the_recorded_results() {
    need_recorded_data msprof
    need_recorded_data rocprofv3
    local result
    for result in "$DATA"/msprof/field/{910b3-mix-2025-03,bin-mix-roofline,sim-60-cores-2025-03,triton-memory-info} \
        "$DATA"/msprof/vendor-built/{950-all-in-one,a2-all-in-one,310p-roofline,sim-run} "$DATA"/rocprofv3/*/*.pftrace; do
        expect 0 msopprof-collect show "$result" --format json
        jq -r '(.kernels[], .) | .metrics | keys[]' "$OUT" >>measured
    done
    # shellcheck disable=SC2016
    sed -n 's/^| \([^|]*\) |.*/\1/p' "$ROOT/docs/metrics.md" | grep -o '`[^`]*`' | sed 's/`//g; s/<[a-z]*>/.+/' >listed
    assert_contains measured pipe_mte2_pct
    assert_equal "$(sort -u measured | { grep -vxEf listed || true; })" ''
}

run_tests "$@"
