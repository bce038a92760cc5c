#!/usr/bin/env bash
# Which profiler runs a request becomes.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"

PLAIN=Default,Occupancy,Roofline
COUNTERS=$PLAIN,MemoryDetail
INSTRUMENTED=MemoryDetail,Source,PCSampling,PipeTimeline

marked_operator() {
    operator "$@"
    echo 'MetricsProfStart(); work(); MetricsProfStop();' >op/kernel.asc
}

test_each_preset_takes_the_fewest_runs() {
    marked_operator 'gather 20 vector simt'
    local chip preset runs
    while read -r chip preset runs; do
        DOUBLE_CHIP=$chip collect 0 --preset "$preset" --clean --strict
        assert_runs "$runs"
        assert_json $MANIFEST '[.preflight.status, .blocks.discovery.status]' '["ok","reused"]'
        DOUBLE_CHIP=$chip collect 0 --preset "$preset"
        assert_runs
    done <<TABLE
a2 timing BasicInfo
a2 fast Default,Occupancy,MemoryDetail
a2 core $COUNTERS
a2 standard $COUNTERS,Source
a2 complete $COUNTERS,Source TimelineDetail,Default
a2 deep $COUNTERS,Source TimelineDetail,Default KernelScale
950 timing BasicInfo
950 fast Default,Occupancy MemoryDetail
950 core $PLAIN MemoryDetail,PipeTimeline
950 standard $PLAIN $INSTRUMENTED
950 complete $PLAIN $INSTRUMENTED InstrTimeline,BasicInfo
950 deep $PLAIN $INSTRUMENTED InstrTimeline,BasicInfo TimelineDetail,Default KernelScale
TABLE
}

test_on_a_950_no_instrumented_pass_gives_the_duration() {
    operator
    cat >skewing <<SCRIPT
#!/bin/bash
"$TOOLS/msprof" "\$@"
[[ \$2 =~ MemoryDetail|Source|Timeline ]] || exit 0
find "\${3#--output=}" -name 'OpBasicInfo*.csv' -exec sed -i s/16.500000/7.000000/ {} +
SCRIPT
    chmod +x skewing
    export DOUBLE_CHIP=950
    local flags
    for flags in --preset=fast --feature=memory --feature=source '--preset=core --separate-passes'; do
        # shellcheck disable=SC2086
        collect 0 --msprof ./skewing --clean $flags
        assert_json $SUMMARY '.kernels[0].metrics.duration_us.samples' '[16.5]'
    done
    collect 0 --msprof ./skewing --clean --feature timeline
    assert_runs PipeTimeline,BasicInfo
    assert_json $SUMMARY '.kernels[0].metrics.duration_us.samples' '[7]'
    assert_contains $SUMMARY 'of an instrumented kernel'
}

test_repeats_are_of_the_counters_alone() {
    operator
    collect 0 --preset standard --repeat 2
    assert_runs $PLAIN $PLAIN MemoryDetail,Source
    collect 0 --preset standard --repeat 3
    assert_runs $PLAIN
    collect 0 --preset standard
    assert_runs
    collect 0 --feature source --repeat 2 --clean
    assert_runs Default Default Source
}

test_a_changed_core_or_pipe_measures_only_its_blocks() {
    export DOUBLE_CHIP=950
    operator
    collect 0 --preset deep --core-id 0
    collect 0 --preset deep --core-id 1
    assert_runs TimelineDetail,Default
    assert_json out/_internal/environment.json .profiler_options.core_id 1
    collect 0 --preset deep --core-id 1 --instr-timeline-pipe vector
    assert_runs InstrTimeline,BasicInfo
    collect 0 --preset deep --core-id 1 --instr-timeline-pipe vector
    assert_runs
    collect 0 --preset deep
    assert_runs InstrTimeline,BasicInfo TimelineDetail,Default
}

test_kernels_are_listed_with_no_replay_unless_they_cannot_be_counted() {
    operator 'k_a 10' '_Z3k_bPh 30' 'k_a 20'
    local kernels=(msopprof-collect kernels --operator-path op --msprof "$TOOLS/msprof" --format json)
    expect 0 "${kernels[@]}"
    assert_json "$OUT" 'map([.kernel_name, .name, .launches])' '[["k_a","k_a",2],["_Z3k_bPh","k_b",1]]'
    assert_runs BasicInfo
    assert_contains calls --kernel-name=msopprof_collect_counts_launches
    expect 0 "${kernels[@]}" --kill on
    assert_json "$OUT" 'map(.type) | unique' '["vector"]'
}

test_a_310p_gets_what_it_offers() {
    operator
    DOUBLE_CHIP=310p collect 0
    assert_runs Default,Roofline
    assert_block details unavailable 'does not offer Occupancy'
    assert_block memory_detail aliased
    assert_json $SUMMARY '.kernels[0] | [.type, .metrics.pipe_cube_pct.median]' '["AiCore",80]'
}

test_release_26_0_offers_less_on_950() {
    operator
    DOUBLE_CHIP=950 DOUBLE_RELEASE=26.0 collect 0 --strict
    assert_runs $PLAIN Source,PipeTimeline
    assert_block instruction_timeline unavailable
}

test_separate_passes_never_merge() {
    operator
    collect 0 --separate-passes
    assert_runs Occupancy Roofline Source TimelineDetail,Default MemoryDetail
    assert_block raw_data aliased
}

test_independent_default_gives_memory_detail_its_own_pass() {
    operator
    collect 0 --preset core --independent-default
    assert_runs Default,Occupancy,Roofline MemoryDetail
}

test_a_release_without_default_runs_the_counters_as_a_bundle() {
    operator
    DOUBLE_HIDE=Default,MemoryDetail collect 0 --feature raw-data
    assert_runs PipeUtilization,ArithmeticUtilization,L2Cache,Memory,MemoryL0,MemoryUB,ResourceConflictRatio
    assert_block raw_data ok
    DOUBLE_HIDE=Default,MemoryDetail,L2Cache collect 0 --feature raw-data
    assert_block raw_data partial 'counter files are missing'
    DOUBLE_HIDE=Default,MemoryDetail DOUBLE_FAULT=empty:Memory collect 3 --feature raw-data --feature memory --clean
    assert_equal "$(wc -l <calls)" 2
}

test_a_merged_pass_that_crashes_is_tried_apart_and_stays_so() {
    operator
    DOUBLE_FAULT=crash:Source collect 0 --preset standard
    assert_runs $COUNTERS,Source BasicInfo Occupancy Roofline Source MemoryDetail
    assert_block details ok
    assert_block raw_data aliased
    assert_block source failed 'died before the end'
    assert_contains "$ERR" 'the program runs under the preflight'
    local edit
    for edit in 17 18; do
        operator "add_custom $edit vector"
        DOUBLE_FAULT=crash:Source collect 0 --preset standard
        assert_runs Occupancy Roofline MemoryDetail Source
    done
    assert_contains "$ERR" 'measured apart until --clean'
    collect 0 --preset standard --clean
    assert_runs $COUNTERS,Source
}

test_a_program_that_memory_detail_breaks_falls_back_to_default() {
    operator
    DOUBLE_FAULT=app-exit:MemoryDetail collect 0 --preset fast --strict
    assert_runs Default,Occupancy,MemoryDetail BasicInfo Occupancy MemoryDetail Default
    assert_json $MANIFEST '.blocks.memory_detail | [.metric, .status]' '["Default","ok"]'
}

test_a_failure_that_no_split_could_mend_is_not_split() {
    operator
    DOUBLE_FAULT=lost-rounds:Default collect 3 --preset core
    assert_runs $COUNTERS BasicInfo
    DOUBLE_FAULT=no-lines collect 0 --preset standard --clean
    assert_runs $COUNTERS,Source
    assert_block source empty 'compile the kernel with -g'
}

test_an_empty_instruction_timeline_falls_back_to_the_simulator() {
    operator
    DOUBLE_CHIP=950 DOUBLE_FAULT=no-samples collect 0 --feature instruction-timeline
    assert_runs InstrTimeline,BasicInfo TimelineDetail,Default
    assert_json $MANIFEST '.blocks.instruction_timeline | [.status, .fallback_used]' '["ok",true]'
}

test_a_timeline_detail_that_cannot_work_is_not_tried_again() {
    operator
    export DOUBLE_FAULT=no-simulation
    collect 0 --strict
    assert_runs $COUNTERS,Source TimelineDetail,Default
    assert_block instruction_timeline unavailable 'use --simulator'
    collect 0
    assert_runs
    collect 0 --no-reuse-existing
    assert_contains calls TimelineDetail
}

test_stalls_are_sampled_only_for_simt_kernels_unless_forced() {
    export DOUBLE_CHIP=950
    operator
    collect 0 --feature source
    assert_runs Default Source
    assert_block warp_stall unavailable 'not a SIMT kernel'
    collect 0 --feature source --simt on
    assert_runs PCSampling
    operator 'setup 1 vector' 'gather 20 vector simt'
    collect 0 --preset standard --launch-count 2
    assert_runs $PLAIN $INSTRUMENTED
    assert_block warp_stall aliased
    collect 0 --preset standard --launch-count 2 --simt off --clean
    assert_runs $PLAIN MemoryDetail,Source,PipeTimeline
}

test_kernel_scale_needs_both_marks_in_one_file() {
    operator
    echo MetricsProfStart >op/a.asc
    echo MetricsProfStop >op/b.asc
    collect 0 --feature kernel-scale --feature raw-data
    assert_block kernel_scale unavailable MetricsProfStart
    collect 0 --feature kernel-scale --feature raw-data --kernel-scale on
    assert_runs KernelScale
    echo '# metricsprofstart METRICSPROFSTOP' >>op/build/demo
    collect 0 --feature kernel-scale
    assert_json out/_internal/environment.json '.kernel_scale_instrumentation.binary_evidence' true
}

test_options_go_only_to_the_passes_that_take_them() {
    operator 'add_custom 1' 'add_custom 2' 'add_custom 3'
    DOUBLE_CHIP=950 collect 0 --feature raw-data --feature instruction-timeline --feature timeline-detail --strict \
        --instr-timeline-pipe 'Vector|mte2' --core-id '0|49' --warm-up 9 --launch-skip-before-match 1 --launch-count 2 \
        --preflight-mode on
    assert_equal "$(sed 's/op --aic-metrics=//; s/ --output=[^ ]*//; s/ [^ ]*$//' calls)" \
        "BasicInfo --launch-count=1 --launch-skip-before-match=1
Default --launch-count=2 --launch-skip-before-match=1 --warm-up=9
InstrTimeline,BasicInfo --launch-count=2 --instr-timeline-pipe=Vector|mte2 --launch-skip-before-match=1 --warm-up=9
TimelineDetail,Default --launch-count=2 --launch-skip-before-match=1 --warm-up=9 --core-id=0|49"
}

test_every_conflict_is_found_before_anything_is_written() {
    operator
    local chip message flags
    while IFS=';' read -r chip message flags; do
        # shellcheck disable=SC2086
        DOUBLE_CHIP=$chip collect 1 $flags
        assert_contains "$ERR" "$message"
        assert_runs
        assert_absent out
    done <<'TABLE'
a2;refuses TimelineDetail with --replay-mode application;--preset deep --replay-mode application
a2;range needs --mstx on;--feature raw-data --replay-mode range
a2;refuses MemoryDetail;--preset fast --replay-mode range --mstx on
a2;refuses Source;--feature source --replay-mode range --mstx on
310p;needs an A2, A3 or 950;--replay-mode range --mstx on
950;does not offer --dump;--dump on
a2;numbers from 0 to 49;--core-id 77
a2;--mstx-include needs --mstx on;--mstx-include step
a2;names of letters;--mstx on --mstx-include a-b
950;cube, fixp;--instr-timeline-pipe scalar
a2;only letters, digits;--kernel-name add-custom
a2;add --simulator;--soc-version Ascend910B1
a2;is not a file;--memory-info nowhere.json
TABLE
}

run_tests "$@"
