#!/usr/bin/env bash
# Eighteen ways in which the reference collector misjudges the real profiler.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"

test_01_keys_around_empty_lists_prove_nothing() {
    export DOUBLE_CHIP=950
    operator 'gather 20 vector simt'
    DOUBLE_FAULT=no-counters:Default collect 0 --preset fast
    assert_json $SUMMARY '.doubts | length > 0' true
    assert_block details failed 'no counters'
    DOUBLE_FAULT='no-samples no-roofline' collect 2 --preset standard --strict
    assert_block timeline empty 'no pipe activity'
    assert_block warp_stall empty 'no stall was sampled'
    assert_block roofline partial 'no roofline point'
    assert_json $MANIFEST '.blocks.timeline.coverage | [.trace_events, .timeline_payload]' '[1,false]'
    assert_json $SUMMARY '.kernels[0].limiter.verdict' 'latency bound'
}

test_02_exit_status_zero_proves_nothing() {
    operator
    local fault reason
    while read -r fault reason; do
        DOUBLE_FAULT=$fault:Default collect 3 --feature raw-data
        assert_json $MANIFEST '.blocks.raw_data | [.return_code, .artifacts.csv]' '[0,{}]'
        assert_block raw_data failed "$reason"
    done <<'TABLE'
app-exit return value 3
lost-rounds wrote zeros
refuse not for this chip
crash died before the end
busy counters are busy
TABLE
    DOUBLE_RELEASE=26.0 DOUBLE_FAULT=app-exit:Default collect 3 --feature raw-data
    assert_block raw_data failed 'exit status 3'
}

test_03_diagnostics_are_read_from_stdout() {
    operator
    DOUBLE_FAULT=low-clock collect 0 --feature raw-data
    assert_json $MANIFEST '.blocks.raw_data.diagnostic_warnings[0]' \
        '[WARN]  The current frequency is lower than the rated frequency'
    assert_json $SUMMARY '[.warnings[] | select(test("clock"))]' \
        '["low clock: 800 MHz of a rated 1650, so times are inflated; raise --warm-up"]'
    DOUBLE_CHIP=none collect 3 --feature raw-data
    assert_contains "$ERR" 'no Ascend driver'
    DOUBLE_CHIP=unsupported DOUBLE_RELEASE=26.0 collect 3 --feature raw-data
    assert_contains "$ERR" "$(unsupported_cause)"
}

test_04_stamped_files_on_two_devices_are_read() {
    operator 'add_custom 10 cube 0' 'add_custom 12 cube 1'
    collect 0 --preset fast --strict
    assert_runs Default,Occupancy,MemoryDetail
    assert_json $MANIFEST '.detected_capabilities.operator_type' cube
    assert_json $MANIFEST '.blocks.raw_data.artifacts.csv["Memory.csv"] | test("device0/add_custom/0/Memory_[0-9]{17}")' true
    assert_json $SUMMARY '[.kernels[0].launches[] | [.device, .duration_us]]' '[[0,10],[1,12]]'
}

test_05_every_launch_is_listed_and_artifacts_describe_one() {
    local launches=() number
    for number in {1..11}; do launches+=("add_custom $number"); done
    operator "${launches[@]}" 'sub_custom 50'
    DOUBLE_CHIP=950 collect 0 --feature raw-data --launch-count 12
    assert_json $MANIFEST '.blocks.raw_data.launches | [length, .[2].index, .[11].kernel]' '[12,2,"sub_custom"]'
    assert_json $MANIFEST '.blocks.raw_data.artifacts | [.visualize_data, .csv[]] | map(sub("/[^/]*$"; "")) | [length, (unique | length)]' '[9,1]'
    assert_json $SUMMARY '.kernels[] | select(.name == "add_custom") | [[.launches[].duration_us], .metrics.duration_us.median]' \
        '[[1,2,3,4,5,6,7,8,9,10,11],6]'
}

test_06_taking_the_first_kernel_is_said() {
    operator 'fill_inputs 2' 'add_custom 16.5'
    collect 0 --feature raw-data
    assert_contains "$ERR" 'the first kernel launched was taken: fill_inputs'
    assert_contains $SUMMARY 'the first kernel launched was taken: fill_inputs'
    collect 0 --feature raw-data --kernel-name add_custom
    assert_contains "$ERR" 'captured add_custom'
    assert_json $SUMMARY '.warnings' '[]'
}

test_07_timeline_detail_points_into_the_simulators_folder() {
    operator
    collect 0 --feature timeline-detail --feature instruction-timeline
    assert_json $MANIFEST '[.blocks | .timeline_detail, .instruction_timeline | .artifacts | .visualize_data, .trace | test("/simulator/[a-z_.]*$")] | all' true
    assert_json $MANIFEST '.blocks.instruction_timeline.coverage.trace_events' 8
}

test_08_kernel_scale_is_judged_by_its_counters() {
    operator
    collect 0 --feature kernel-scale --kernel-scale on --strict
    assert_block kernel_scale ok
    assert_json $SUMMARY '.kernels[0].metrics | [.marked_pipe_mte2_pct.median, .pipe_mte2_pct]' '[75,null]'
}

test_09_awkward_arguments_arrive_whole() {
    operator
    collect 0 --feature raw-data --app-arg 'a b' --app-arg '' --app-arg '%20' --app-arg % --app-arg=--output='x  y'
    assert_equal "$(cat arguments)" '<a b><><%20><%><--output=x  y>'
}

test_10_figures_on_one_page_come_from_one_run() {
    operator 'gather 20 vector simt'
    DOUBLE_CHIP=950 collect 0 --preset standard
    assert_json $MANIFEST '[.blocks | .details, .roofline, .raw_data | .result_dir] | unique | length' 1
    assert_json $SUMMARY '.kernels[0].metrics | [.stall_samples.median, (.duration_us.samples | length)]' '[228,1]'
}

test_11_a_plain_name_finds_its_mangled_symbol_and_a_prefix_is_pointed_out() {
    operator 'add_v2 3' '_Z10add_customPhS_S_ 16.5' '_ZN3ops5scaleIfEEvPh 7'
    collect 0 --feature raw-data --kernel-name add_custom
    assert_json $SUMMARY '.kernels | map([.name, .symbol])' '[["add_custom","_Z10add_customPhS_S_"]]'
    collect 0 --feature raw-data --kernel-name add
    assert_contains $SUMMARY 'add is a prefix, and captured add_v2'
    local name
    for name in scale ops::scale; do
        collect 0 --feature raw-data --kernel-name $name
        assert_json $SUMMARY '[.kernels[].name, .warnings[]]' '["ops::scale<float>"]'
    done
    collect 3 --feature raw-data --kernel-name mul --retries 2
    assert_runs Default
    assert_contains "$ERR" 'the program launched add_v2, _Z10add_customPhS_S_, _ZN3ops5scaleIfEEvPh'
}

test_instances_of_a_template_have_their_own_names_and_one_filter() {
    operator '_Z4gemmILi16EEvPh 3' '_Z4gemmILi32EEvPh 7'
    collect 0 --feature raw-data --kernel-name gemm --launch-count 2
    assert_json $SUMMARY '[.kernels[].name] | sort' '["gemm<16>","gemm<32>"]'
    assert_json $SUMMARY .warnings '[]'
    collect 0 --feature raw-data --kernel-name _Z4gemmILi32EEvPh
    assert_json $SUMMARY '[.kernels[].name, .warnings[]]' '["gemm<32>"]'
}

test_12_a_timeout_keeps_the_log() {
    operator
    DOUBLE_FAULT=hang:Default collect 3 --feature raw-data --block-timeout raw_data=1
    assert_block raw_data failed 'timed out'
    assert_contains "out/$(jq -r .blocks.raw_data.logs.stdout $MANIFEST)" 'manually stopped'
    assert_json $MANIFEST '.blocks.raw_data.termination.kill_sent' false
}

test_13_host_line_tables_do_not_make_source_usable() {
    operator
    echo 'int main(void) { return 0; }' | cc -g -x c -o op/build/demo -
    DOUBLE_FAULT=no-lines collect 0 --feature source --feature raw-data
    assert_block source empty 'the kernel has no line table'
    assert_json $MANIFEST '.detected_capabilities.debug_symbols' false
}

test_14_range_rules_are_the_profilers() {
    operator
    local range=(--replay-mode range --mstx on) feature
    for feature in roofline timeline instruction-timeline warp-stall; do
        DOUBLE_CHIP=950 collect 1 --feature $feature "${range[@]}"
        assert_absent out
    done
    collect 0 --feature roofline "${range[@]}" --warm-up 0 --kill on --strict
    assert_json $SUMMARY .conditions.replay_mode range
}

test_15_the_cache_map_is_reported_missing_where_it_is() {
    operator
    collect 0 --feature cache
    assert_json $SUMMARY .gaps.cache null
    DOUBLE_HIDE=MemoryDetail collect 0 --feature cache
    assert_json $SUMMARY '.gaps.cache | test("all zeros")' true
    DOUBLE_CHIP=950 collect 0 --feature cache
    assert_json $SUMMARY '.gaps.cache | test("only on A2 and A3")' true
}

test_16_help_read_without_a_driver_is_not_kept() {
    operator
    DOUBLE_CHIP=none collect 3 --preset fast --env-profile "$PWD/profile.json"
    collect 0 --preset fast --env-profile "$PWD/profile.json"
    assert_block details ok
    DOUBLE_HIDE=Default,TimelineDetail collect 0 --preset fast
    assert_json $MANIFEST '[.supported_metrics[] | select(test("default|timelinedetail"; "i"))]' '[]'
}

test_17_simt_is_read_from_the_dump() {
    export DOUBLE_CHIP=950
    operator 'simt_lookalike 5'
    collect 0 --feature warp-stall --feature occupancy
    assert_json $MANIFEST '.detected_capabilities.simt_evidence' false
    operator 'gather 5 vector simt'
    collect 0 --feature warp-stall --feature occupancy
    assert_json $MANIFEST '[.detected_capabilities | .operator_type, .simt_evidence]' '["vector",true]'
    assert_block warp_stall ok
}

test_18_release_26_0_accepts_a_shared_output_behind_a_link() {
    operator
    mkdir -m 777 shared
    ln -s shared out
    export DOUBLE_RELEASE=26.0
    expect 0 "$TOOLS/msprof" op --output=out /bin/true
    assert_contains "$OUT" 'soft link is not supported'
    collect 0 --feature raw-data --strict
    assert_block raw_data ok
}

run_tests "$@"
