#!/usr/bin/env bash
# Captures with whole-application msprof, against its double.
# shellcheck source=../lib/msprof_task.sh
source "$(dirname "$0")/../lib/msprof_task.sh"

test_one_run_gives_every_launch_and_is_reused() {
    operator 'blur 14' 'gemm 100 cube' 'blur 12'
    collect 0 --app-arg 'two words' --app-arg '' --app-arg=--flag
    assert_runs PipeUtilization
    assert_equal "$(cat arguments)" '<two words><><--flag>'
    assert_json "$SUMMARY" '[.status, .coverage, .metrics.total_duration_us.median]' '["ok",{"measured":3,"launched":3},126]'
    assert_block timeline aliased
    assert_lacks "$SUMMARY" "$PWD"
    expect 0 msopprof-collect show out
    assert_contains "$OUT" "msprof op --kernel-name=gemm $PWD/op/build/demo 'two words' '' --flag"
    collect 0 --app-arg 'two words' --app-arg '' --app-arg=--flag
    assert_equal "$(cat calls)" ''
}

test_the_filter_and_the_warm_up_are_applied_when_reading() {
    operator 'aclnnMm_MatMul 90 cube 8 4,4 MatMul' 'blur 70' 'aclnnMm_MatMul 10 cube 8 4,4 MatMul' '_Z5scaleIfEvPh 3' \
        'aclnnMm_MatMul 12 cube 8 4,4 MatMul'
    collect 0 --kernel-name MatMul --warm-up 1
    assert_lacks calls MatMul
    assert_json "$SUMMARY" '[[.kernels[].launches[].duration_us], .coverage.launched, .metrics.device_idle_us.median]' '[[10,12],3,20]'
    cp "$SUMMARY" first.json
    rm "$SUMMARY"
    summarise out
    assert_json "$OUT" .kernels "$(jq -c .kernels first.json)"
    collect 0 --kernel-name scale
    assert_json "$SUMMARY" '[.kernels[].name]' '["scale<float>"]'
    collect 0 --launch-skip-before-match 1 --launch-count 2
    assert_json "$SUMMARY" .metrics.total_duration_us.median 80
    collect 3 --kernel-name missing
    assert_contains "$ERR" 'leave none of the 5 launches of aclnnMm_MatMul; blur; scale<float>'
}

test_the_deeper_command_skips_to_the_costliest_shape() {
    operator 'gemm 2 cube 1 4,4' 'hcom_x_1 5 hccl' 'blur 1' 'gemm 90 cube 8 512,512'
    collect 0
    assert_json "$SUMMARY" '.kernels[0].deeper_command' 'msprof op --kernel-name=gemm --launch-skip-before-match=2'
}

test_each_further_group_is_a_pass_and_is_not_taken_for_another() {
    operator 'blur 14'
    collect 0 --feature cache
    assert_runs PipeUtilization L2Cache
    assert_kernel "$SUMMARY" blur '[m("pipe_mte2_pct", "l2_read_hit_pct"), .metrics.duration_us.samples]' '[80,75,[14]]'
    collect 0 --feature memory
    assert_runs Memory
    assert_kernel "$SUMMARY" blur 'm("bandwidth_main_mem_read_gb_per_s")' 20
    collect 0 --preset fast --aic-metrics MemoryAccess,ResourceConflictRatio --aic-metrics ArithmeticUtilization
    assert_runs MemoryAccess ResourceConflictRatio ArithmeticUtilization
    assert_kernel "$SUMMARY" blur '[m("dram_read_bytes", "vector_conflict_pct", "vector_operations")]' '[4096,6,4096]'
    assert_json "$SUMMARY" .coverage '{"measured":1,"launched":1}'
}

test_a_group_that_the_chip_lacks_costs_only_its_own_block() {
    operator 'blur 14'
    DOUBLE_LACKS=L2Cache collect 0 --feature cache --feature memory --retries 2
    assert_runs PipeUtilization Memory L2Cache
    assert_block raw_data failed 'lacks the group of counters'
    assert_kernel "$SUMMARY" blur 'm("duration_us")' 14
}

test_timing_takes_no_counters_and_repeats_give_samples() {
    operator 'blur 14'
    collect 0 --preset timing --repeat 2
    assert_equal "$(grep -c -- '--ai-core=off /' calls)" 2
    assert_kernel "$SUMMARY" blur '[.metrics.duration_us.samples, m("pipe_mte2_pct")]' '[[14,14],null]'
}

test_the_processes_of_one_run_are_one_result() {
    operator 'blur 14' process 'blur 50' 'blur 12'
    collect 0 --warm-up 0
    assert_kernel "$SUMMARY" blur '[.launches[] | [.device, .index]]' '[[0,0],[1,0],[1,1]]'
    collect 0 --warm-up 1
    assert_json "$SUMMARY" .metrics.total_duration_us.median 12
}

test_a_crash_fails_although_the_profiler_exits_0() {
    operator 'blur 14'
    echo 'printf unfinished; kill -SEGV $$' >>op/build/demo
    collect 3
    assert_block details failed 'the program failed or crashed'
    collect 0 --allow-program-failure
    assert_json "$SUMMARY" '[.status, .coverage.measured, (.doubts | length)]' '["partial",1,1]'
}

test_the_status_comes_from_the_files_and_the_log() {
    operator 'blur 14' 'blur 12'
    DOUBLE_FAULT=exporter collect 3
    assert_block details failed 'exporter failed'
    DOUBLE_FAULT=no-exporter collect 3
    assert_block details failed "lacks msprof's exporter"
    DOUBLE_FAULT='cut' collect 0
    assert_block details partial 'cut short'
    DOUBLE_FAULT=counters collect 0 --clean
    assert_block memory_detail empty 'no launch has usable counters'
    : >op/launches
    collect 3
    assert_block details failed 'never used the device'
}

test_what_cannot_work_is_refused_before_any_run() {
    operator 'blur 14'
    while read -r flags; do
        # shellcheck disable=SC2086
        collect 1 ${flags%%: *}
        assert_contains "$ERR" "${flags#*: }"
        assert_equal "$(cat calls)" ''
    done <<'CASES'
--replay-mode kernel: replays nothing
--aic-metrics Roofline: no group of counters "Roofline"
--preset timing --aic-metrics Memory: takes no counters
--aic-metrics Memory,MemoryL0,MemoryUB,L2Cache: at most 3 groups
--output a;b: msprof refuses a path
CASES
}

test_it_takes_the_same_device_lock_as_msprof_op() {
    operator 'blur 14'
    collect 0 --device 3
    assert_exists "$MSOPPROF_LOCK_DIR/msopprof-msprof-3.lock"
}

test_kernels_lists_what_the_program_launches() {
    operator 'blur 14' 'gemm 100 cube' 'blur 12'
    expect 0 msopprof-collect kernels --backend msprof-task --profiler "$TOOLS/msprof_task" --operator-path op
    assert_contains "$OUT" blur
    assert_contains "$OUT" gemm
}

run_tests "$@"
