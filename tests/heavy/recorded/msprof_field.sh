#!/usr/bin/env bash
# Output from real hardware and real simulators, as people published it. The figures are those of its README.
# shellcheck source=../../lib/msprof.sh
source "$(dirname "$0")/../../lib/msprof.sh"

CASES=$DATA/msprof/field

setup_file() {
    need_recorded_data msprof/field
}

# check RESULT JQ_FILTER EXPECTED: both as it is, and once imported.
check() {
    expect 0 msopprof-collect show "$1" --format json
    assert_json "$OUT" "$2" "$3"
    rm -rf out
    expect 0 msopprof-collect import "$1" --output out
    expect 0 msopprof-collect verify out
    assert_json $SUMMARY "$2" "$3"
    expect 0 msopprof-collect report out -o report.html
}

test_board_captures_give_their_names_and_durations() {
    local name expected
    while read -r name expected; do
        check "$(compgen -G "$CASES/$name")" '.kernels[] | [.name[:14], .type, .block_dim, .metrics.duration_us.median]' "$expected"
    done <<'TABLE'
910b3-mix-2025-03 ["FP32RMGemvAiv","mix",20,269.179993]
910b2-vector-1-block ["Cummin_kernel","vector",1,5.14]
910b2-vector-before-after/OPPROF_20260522141558_* ["Cummin_kernel","vector",32,22122.779297]
910b2-vector-before-after/OPPROF_20260522163717_* ["Cummin_kernel","vector",32,5929.400391]
cube-spmm-2026-01 ["BcsrSpmmCustom","cube",24,413.988281]
vector-wide-columns ["add_custom","vector",8,1.800036]
910b2-basicinfo-cann852 ["biu_native_vec","vector",48,184.339996]
bin-mix-roofline ["gen_FlashAtten","mix",24,301.040009]
bin-mix-occupancy ["MatmulLeakyrel","mix",2,300.06601]
bin-early-schema ["sin_custom","vector",32,13.7]
console-910c-success ["rope1743::bulk","vector",48,11.880238]
TABLE
}

test_pipe_figures_equal_an_independent_sum() {
    local run expected
    run=$(echo "$CASES"/910b3-mix-2025-03/OPPROF_*)
    expected=$(awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "aiv_mte2_ratio") column = i }
        $2 ~ /vector/ { sum += $column; count++ } END { printf "%d", sum / count * 1e6 }' "$run/PipeUtilization.csv")
    check "$run" '.kernels[0].limiter | [.unit, (.percent * 1e4 | floor)]' "[\"mte2\",$expected]"
}

test_uneven_blocks_are_pointed_out() {
    check "$CASES/cube-spmm-2026-01" '.kernels[0] | [(.metrics.core_time_max_us.median | floor), (.advice[0] | test("Even out"))]' '[412,true]'
}

test_a_mix_kernels_hit_rate_is_that_of_all_its_requests() {
    check "$CASES/910b3-mix-2025-03" '.kernels[0].metrics.l2_read_hit_pct.median * 10 | floor' 614
}

test_imbalance_is_by_physical_core_or_absent() {
    check "$DATA/msprof/vendor-built/950-more-blocks-than-cores" \
        '.kernels[0].metrics | [.core_time_max_us.median, (.core_imbalance_pct.median | floor)]' '[15,40]'
    # 24 blocks on the 20 cores of a 910B4, with no occupancy section.
    check "$CASES/bin-mix-roofline" .kernels[0].metrics.core_imbalance_pct null
}

test_only_recordings_that_lack_data_are_in_doubt() {
    local folder doubted=()
    for folder in "$CASES"/*/ "$DATA"/msprof/steps/*/*/ "$DATA"/msprof/vendor-built/{310p,950,a2,sim,msinsight}-*/; do
        msopprof-collect show "$folder" --format json >shown 2>/dev/null || continue
        jq -e '[.. | .doubts? // empty | .[]] == []' shown >/dev/null || doubted+=("$(basename "$folder")")
    done
    assert_equal "${doubted[*]}" sim-60-cores-2025-03
}

test_nested_kernels_and_device_numbers() {
    check "$CASES/three-kernels-2026-07" '[.kernels[].metrics.duration_us.median] | sort' '[4.36,4.52,4.52]'
    check "$CASES/910b2-basicinfo-cann852" '.kernels[0].launches[0].device' 3
}

test_simulator_tables() {
    local expected
    expected=$(cat "$CASES"/sim-60-cores-2025-03/*/*/*/*_instr_exe.csv | awk -F, '{ sum += $4 } END { print sum }')
    check "$CASES/sim-60-cores-2025-03" '.kernels[0].metrics | [.instructions.median, .duration_us]' "[$expected,null]"
    expected=$(awk -F, '$3 == "VECTOR" { sum += $5 } END { print sum }' "$CASES"/sim-decimal-addr-2026-11/*/*/*/*.csv)
    check "$CASES/sim-decimal-addr-2026-11" .kernels[0].metrics.pipe_vector_cycles.median "$expected"
    check "$CASES/sim-source-lines-cann852" '.kernels[0].hot_lines[0] | [.file, .line, .cost]' '["kernel/kernel.cpp",54,18464]'
}

test_a_compilers_memory_plan() {
    local expected
    expected=$(jq '[.Record[].memory_info_array[] | .offset[] + .extent / 8] | max' "$CASES"/triton-memory-info/*.json)
    check "$CASES/triton-memory-info" '.kernels[] | [.name, .metrics.ub_used_bytes.median]' "[\"_prepared_recurrent\",$expected]"
}

test_logs_of_failed_runs_are_explained() {
    local name reason
    while read -r name reason; do
        expect 1 msopprof-collect show "$CASES/console-failures-cann852/$name.log"
        assert_contains "$ERR" "$reason"
    done <<'TABLE'
kernel-name-skipped the program launched tilelang_ascend_matrixized
simulator-application-failed the program failed (exit status 1)
simulator-library-missing name one with --soc-version
timeline-detail-failed use --simulator
TABLE
}

test_a_hardware_capture_replays_through_collect() {
    operator 'FP32RMGemvAiv 1'
    DOUBLE_REPLAY=$CASES/910b3-mix-2025-03 collect 0 --preset core
    assert_json $SUMMARY '.kernels[] | [.name, .block_dim, .metrics.duration_us.median]' '["FP32RMGemvAiv",20,269.179993]'
}

test_an_imported_console_log_keeps_its_remarks() {
    need_recorded_data msprof/field
    expect 0 msopprof-collect import "$DATA/msprof/field/console-910c-success" --output out
    assert_json out/summary.json '.kernels[0].remarks | length' 2
}

run_tests "$@"
