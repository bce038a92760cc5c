#!/usr/bin/env bash
# How much of a program's work an ncu or rocprofv3 result covers, and what becomes of a program that fails.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

# assert_ncu CAPTURES MEASURED LAUNCHED FLAG...
assert_ncu() {
    : >calls
    expect 0 collect_ncu --feature details --input announced "${@:4}"
    assert_equal "$(grep -c -e --export calls || true)" "$1"
    assert_json out/summary.json '[.coverage.measured, .coverage.launched]' "[$2,$3]"
}

test_ncu_counts_launches_without_counters_unless_it_captured_them_all() {
    announce '9000 0@8 add(float *)' '1000 0 scale(float *)' '2000 0@4 add(float *)'
    assert_ncu 2 1 2 --kernel-name add --count-launches on
    assert_contains calls '--cache-control none --clock-control none --metrics launch__grid_size'
    assert_equal "$(find out -name '*.ncu-rep' | wc -l)" 1
    assert_ncu 0 1 2 --kernel-name add --count-launches on
    assert_ncu 2 2 3 --launch-count all --warm-up 1
    assert_ncu 1 3 3 --launch-count all
    assert_json out/summary.json '[.kernels[0].groups[].shape] | sort' \
        '["grid 4x1x1, block 128x1x1","grid 8x1x1, block 128x1x1"]'
}

test_the_timing_preset_asks_for_the_duration_alone() {
    announce '9000 0 add(float *)'
    expect 0 collect_ncu --preset timing --strict
    assert_contains calls '--launch-count 1 --section LaunchStats --metrics gpu__time_duration.sum'
    assert_json out/summary.json .kernels[0].metrics.duration_us.median 9
    expect 0 collect_rocprofv3 --preset timing --dry-run --clean
    assert_json "$OUT" '[.passes[].metric]' '["kernel"]'
}

test_ncu_keeps_the_scopes_that_tell_kernels_apart_in_any_release() {
    announce '9000 0 fp32::ops::k(float *)'
    local fault
    for fault in '' old; do
        DOUBLE_FAULT=$fault expect 0 collect_ncu --feature details --clean
        assert_json out/summary.json .kernels[0].name 'fp32::ops::k(float *)'
    done
}

test_a_gate_pairs_a_shortened_name_only_with_what_it_could_stand_for() {
    announce '9000 0 fp32::ops::k(float *)'
    expect 0 collect_ncu --feature details
    local row
    for row in '0:k' '0:fp32::k' '5:fp16::k' '5:fp16::ops::k'; do
        jq --arg name "${row#*:}(float *)" '.kernels[0].name = $name' out/summary.json >base.json
        expect "${row%%:*}" msopprof-collect compare base.json out --limit duration_us:+5%
        [[ $row != 0:* ]] || assert_contains "$OUT" 'a short form of fp32::ops::k'
    done
}

test_rocprofv3_counts_launches_from_its_one_trace() {
    announce 'kernel 10000 9000 1 0 128 64 add(float*)' 'kernel 20000 1000 1 0 64 64 scale(float*)' \
        'kernel 30000 2000 1 0 256 64 add(float*)' 'kernel 40000 3000 1 0 256 64 add(float*)'
    expect 0 collect_rocprofv3 --kernel-name add --launch-count 2 --count-launches on
    assert_equal "$(wc -l <calls)" 1
    assert_json out/summary.json '[.coverage.measured, .coverage.launched]' '[2,3]'
    assert_json out/summary.json '[.kernels[0].groups[].shape] | sort' '["grid 128, block 64","grid 256, block 64"]'
    expect 0 collect_rocprofv3 --launch-count all
    assert_json out/summary.json '[.coverage.measured, .coverage.launched]' '[4,4]'
}

test_a_failed_program_is_kept_only_on_request_and_in_doubt() {
    local row
    export APP_STATUS=7
    for row in 'ncu:9000 0 add(float *)' 'rocprofv3:kernel 10000 9000 1 0 64 64 add(float*)'; do
        announce "${row#*:}"
        expect 3 "collect_${row%%:*}" --feature details --clean
        assert_contains "$ERR" --allow-program-failure
        expect 0 "collect_${row%%:*}" --feature details --allow-program-failure
        assert_block details partial 'may not have done all its work'
        rm out/summary.json
        expect 0 msopprof-collect show out --format json
        assert_json "$OUT" '[.kernels[0].launches[0].duration_us, (.doubts | length)]' '[9,1]'
    done
}

run_tests "$@"
