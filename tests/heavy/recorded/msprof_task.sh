#!/usr/bin/env bash
# Real output of whole-application msprof and torch_npu, against figures computed from its rows in decimal arithmetic.
# shellcheck source=../../lib/msprof_task.sh
source "$(dirname "$0")/../../lib/msprof_task.sh"

CASES=$DATA/msprof-task
TIMES='[.launch_count, m("duration_us", "total_duration_us")]'

# open_case PATH LAUNCHES TOTAL [COMMUNICATIONS THEIR_TOTAL]
open_case() {
    need_recorded_data msprof-task
    summarise "$CASES/$1"
    assert_json "$OUT" '[.coverage[], (.metrics | .total_duration_us, .communication_count, .communication_us | .median), .doubts]' \
        "[$2,$2,$3,${4:-null},${5:-null},[]]"
}

test_a_directly_launched_kernel() {
    open_case 910b3-matmul-cann852 1 7.84
    assert_kernel "$OUT" mmad_custom '[.type, .block_dim, m("pipe_mte2_pct", "pipe_cube_pct", "core_time_mean_us", "pipe_vector_pct")]' \
        '["cube",2,33,4.4,7.285,null]'
}

test_torch_and_its_nested_run_count_once_however_they_are_named() {
    local top=910b3-torch-cann910/host_59186_20260601142437309_ascend_pt path
    for path in 910b3-torch-cann910 $top/ASCEND_PROFILER_OUTPUT{,/kernel_details.csv} \
        $top/PROF_000001_20260601142437347_00059186NEKMCJOO $top; do
        open_case "$path" 35 174.32
        assert_kernel "$OUT" aclnnAddmm "$TIMES + [m(\"min_duration_us\", \"max_duration_us\")]" '[20,6.77,136.5,6.48,7.12]'
        assert_kernel "$OUT" aclnnGelu "$TIMES + [.groups[].shape]" '[15,2.5,37.82,"32,1024 FLOAT, block dim 32"]'
    done
    assert_json "$OUT" '[.kernels[0].deeper_command, .conditions.profiler_version]' \
        '["msprof op --kernel-name=MatMulV2_ND_ND_ND_FP32_FP32_FP32_false_true_all_66177","9.1.0"]'
}

test_a_corrupt_cycle_counter() {
    open_case 910b-eye-2025-04 1 218.46
    assert_kernel "$OUT" Eye '[.block_dim, .limiter.unit, (.metrics | keys | map(select(test("pipe|core_time|icache"))))]' '[40,null,[]]'
    assert_json "$OUT" '.conditions | [.chip, .cube_cores, .vector_cores, .clock_mhz]' '["Ascend910B",20,40,1650]'
    assert_contains "$OUT" 'are impossible'
}

test_a_training_step() {
    open_case torch-training-cann83 2448 231290.1 15 420174.26
    assert_json "$OUT" '.kernels[0] | [.type, .launch_count, .metrics.duration_us.median, .metrics.total_duration_us.median]' \
        '["mix",28,2256.14,63128.66]'
    assert_kernel "$OUT" aclnnMatmul_MatMulV3 "$TIMES + [(.groups | length), m(\"min_duration_us\", \"max_duration_us\")]" \
        '[280,155.46,48000.78,10,76.66,292.52]'
    assert_kernel "$OUT" aclnnMatmul_MatMulV3 ".groups[] | select(.shape | startswith(\"4096,6144;4096,1024 \")) | $TIMES" \
        '[28,286.31,8022.16]'
    assert_lacks "$OUT" impossible
}

test_two_levels_of_one_model() {
    open_case torch-levels-2025-01/level0 187 8827.454 4 85516.886
    assert_kernel "$OUT" aclnnForeachAddListV2 "$TIMES" '[3,634.073,1953.02]'
    open_case torch-levels-2025-01/level1 187 8873.737 4 105991.876
    assert_kernel "$OUT" aclnnForeachAddListV2 "$TIMES" '[3,628.313,1959.079]'
    assert_lacks "$OUT" impossible
    expect 1 msopprof-collect compare "$CASES"/torch-levels-2025-01{,}
    assert_contains "$ERR" 'holds 2 results'
}

test_the_arithmetic_group() {
    open_case torch-arithmetic-2023-11 572 50408.3 19 346398.74
    assert_kernel "$OUT" ApplyAdamW179 "$TIMES + [m(\"vector_operations\") > 0]" '[4,1785.26,7127.5,true]'
    assert_json "$OUT" '[.kernels[] | select(.type == "ai_cpu") | .metrics.total_duration_us.median] | add * 100 | round' 78518
}

test_a_950_with_no_counters() {
    open_case 950pr-level0-cann910 40 2444.796
    assert_kernel "$OUT" CannBenchCacheClean "$TIMES + [.block_dim]" '[20,120.267,2405.06,64]'
    assert_kernel "$OUT" aclnnAdd "$TIMES + [.deeper_command]" '[20,2.0055,39.736,"msprof op --kernel-name=Add_"]'
}

test_a_310p_graph() {
    open_case 310p-graph-excerpt 10 347.056
    assert_kernel "$OUT" aclnnMatmulWeightNz_MatMul "$TIMES + [m(\"pipe_mte2_pct\"), (.groups[] | m(\"duration_us\"))]" \
        '[2,160.9635,321.927,92.9,317.448,4.479]'
    assert_lacks "$OUT" impossible
}

test_every_case_has_a_report_that_says_nothing_of_its_machine() {
    need_recorded_data msprof-task
    local result private
    for result in "$CASES"/{9*,3*,torch-[at]*,torch-levels*/level?}; do
        rm -rf out
        expect 0 msopprof-collect import "$result" --output out
        expect 0 msopprof-collect report out -o page.html
        assert_contains page.html '"spanCount":'
        for private in /home/user 00-00-00-00 eulerosv2 host_59186; do
            assert_lacks page.html $private
            assert_lacks "$SUMMARY" $private
        done
    done
}

run_tests "$@"
