#!/usr/bin/env bash
# What limits a kernel, what to change, and what that could gain.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"
# shellcheck source=../lib/pipes.sh
source "$ROOT/tests/lib/pipes.sh"
# shellcheck source=../lib/summaries.sh
source "$ROOT/tests/lib/summaries.sh"

test_pipes_that_take_turns_name_no_unit_and_ask_for_overlap() {
    pipes run vector 20 40 vec=25 scalar=5 mte2=33 mte3=20
    diagnosed run '[.bound, rules, (gain("no_overlap") * 10 | round)]' '["latency",["no_overlap"],29]'
    assert_json "$OUT" '.kernels[0] | [.limiter.unit, (.advice[0] | test("add up to 83%.*double buffering"))]' '[null,true]'
}

test_a_scalar_loop_on_one_core_gets_no_invented_gain() {
    pipes run vector 5000 1 vec=0.1 scalar=99 mte2=0.3 mte3=0.2
    diagnosed run '[.bound, [.findings[] | [.rule, .gain]], .peaks]' '["scalar",[["scalar_work",null],["idle_cores",null]],null]'
    expect 0 msopprof-collect show run
    assert_contains "$OUT" '1. large      Vectorise the inner loop: scalar is 99% busy and vector 0%'
    assert_contains "$OUT" 'Double buffering would gain at most 1.01x.'
    assert_contains "$OUT" 'name it with --chip'
    diagnosed run '[(gain("idle_cores") | round), .verdict]' '[40,"scalar bound, on 1 of 40 vector cores"]' --chip 910b4
}

test_a_short_kernel_is_bound_by_its_launch() {
    pipes run vector 4 1 vec=3 scalar=80 mte2=10
    diagnosed run '[.bound, rules]' '["overhead",["launch_overhead"]]' --chip 910B2
}

test_a_busy_transfer_pipe_is_memory_bound_only_when_it_moves_much() {
    pipes run vector 1000 40 vec=10 scalar=10 mte2=90
    traffic run 40 2000 4000
    diagnosed run '[.bound, rules[0], .at_limit]' '["latency","small_transfers",false]' --chip 910B4
    traffic run 40 2000 20
    diagnosed run '[.bound, rules[0]]' '["latency","slow_transfers"]' --chip 910B4
    traffic run 40 17000 500
    diagnosed run '[.bound, rules, .at_limit, (.shortest_us | round)]' '["memory",[],true,870]' --chip 910B4
    diagnosed run '[.bound, rules, .at_limit]' '["memory",["memory_traffic"],false]'
    diagnosed run '[rules, (gain("excess_traffic") | round)]' '[["excess_traffic"],4]' --chip 910B4 --bytes '170000 * 1024'
}

test_more_cores_gain_only_until_memory_is_full() {
    pipes run vector 1000 5 vec=10 scalar=10 mte2=90
    traffic run 5 78125 500
    diagnosed run 'gain("idle_cores")' 2 --chip 910B4
}

test_a_full_compute_unit_is_at_its_limit() {
    pipes run cube 500 20 cube=93 scalar=20 mte1=60 mte2=95
    diagnosed run '[.bound, rules, .at_limit]' '["compute",[],true]' --chip 910B3
    expect 0 msopprof-collect show run --chip 910B3 --format markdown
    assert_contains "$OUT" 'at its limit'
    assert_lacks "$OUT" 'would gain'
    CLOCK_MHZ=1100 pipes run cube 500 20 cube=93 scalar=20 mte1=60 mte2=95
    diagnosed run '[rules, gain("low_clock")]' '[["low_clock"],1.5]'
}

test_a_figure_in_doubt_gets_no_bound_and_no_gain() {
    summary k.json 'kernel("k"; [100]) | metric("pipe_vector_pct"; "%"; [50]) | metric("pipe_mte2_pct"; "%"; [45])' \
        '.doubts = ["the program failed"]'
    diagnosed k.json '[.bound, .verdict, [.findings[] | [.gain, (.evidence | test("in doubt"))]]]' '[null,null,[[null,true]]]'
}

test_launches_that_differ_are_diagnosed_where_the_time_goes() {
    summary k.json 'launched("k"; [["small", 2], ["small", 2], ["large", 900]])'
    diagnosed k.json '[.bound, .cost]' '[null,900]'
    { echo 'Op Name,Task Type,Task Duration(us),Input Shapes,aic_mac_ratio,aic_mte2_ratio' &&
        printf 'k,AI_CORE,%s\n' 100,1,0.8,0.9 101,2,0.8,0.9 102,3,0.2,0.9 103,4,0.8,0.9 104,5,0.8,0.9; } >op_summary.csv
    diagnosed op_summary.csv '.cost != 102' true
}

test_a_simulation_is_diagnosed_by_its_busiest_core() {
    local core folder
    for core in 0 1 2 3; do
        folder=run/simulator/core$core.veccore0
        mkdir -p $folder
        printf 'instr,addr,pipe,call_count,cycles,running_time(us),detail\nSETUP,4096,SCALAR,10,5000,2.7,""\n' \
            >$folder/core$core.veccore0_instr_exe.csv
    done
    printf 'COPY,4100,MTE2,10,15000,10,""\nWAIT_FLAG,4104,VECTOR,10,90000,10,""\n' >>$folder/core3.veccore0_instr_exe.csv
    expect 0 msopprof-collect show run
    assert_contains "$OUT" 'Limited by    mte2, 75% of the cycles'
    assert_contains "$OUT" '1. to 4x      Give every core work: 1 of 4 cores does all the work'
}

test_code_with_no_symbol_is_not_to_be_inlined() {
    local name
    for name in 0x0000000000001230 tiny; do
        printf '%s\n' 'version: 1' 'creator: callgrind-3.22.0' 'cmd: ./lookup' 'events: Ir' 'ob=/srv/lookup' 'fl=???' \
            fn=main '0 5000000' cfn=$name 'calls=1000000 0' '0 4000000' fn=$name '0 4000000' 'totals: 9000000' >callgrind.out.$name
    done
    diagnosed callgrind.out.0x0000000000001230 rules '["hot_spot"]'
    diagnosed callgrind.out.tiny rules '["call_overhead"]'
}

test_a_program_that_waits_for_its_host_is_told_so_first() {
    summary k.json 'kernel("k"; [100]) | .launch_count = 10 | metric("total_duration_us"; "us"; [1000])' \
        '.backend = "rocprofv3" | metric("device_busy_us"; "us"; [1000]) | metric("device_idle_us"; "us"; [3000])'
    diagnosed k.json '[rules, gain("host_gaps")]' '[["host_gaps"],null]'
    assert_json "$OUT" '.diagnosis.findings[0] | [.rule, .gain]' '["host_gaps",4]'
    expect 0 msopprof-collect report k.json -o k.html
    assert_equal "$(grep -c 'concerns [0-9]' k.html)" 0
}

test_only_communication_that_no_kernel_hides_is_a_finding() {
    local start
    for start in 0:'[]' 1000:'[["communication",0.45]]'; do
        printf '%s\n' 'Op Name,Task Type,Task Start Time(us),Task Duration(us)' k,AI_CORE,5,1100 \
            "hcom_allReduce_1,HCCL,$((105 + ${start%%:*})),900" >op_summary.csv
        expect 0 msopprof-collect show op_summary.csv --format json
        assert_json "$OUT" '.diagnosis.findings | map([.rule, .share])' "${start#*:}"
    done
}

test_a_counter_that_wrapped_round_gives_no_rate() {
    summary k.json 'kernel("k"; [200]) | .type = "vector" | .block_dim = 40 | metric("vector_operations"; "count"; [1.8e19])' \
        '.backend = "msprof" | .conditions.chip = "Ascend910B4"'
    diagnosed k.json '.peaks | map(.name)' '["Used vector cores"]'
}

test_host_code_that_sleeps_or_misses_is_told_apart() {
    local ran='kernel("k"; [80000]) | metric("cpu_time_us"; "us"; [20000])'
    summary k.json "$ran"' | metric("sleep_time_us"; "us"; [60000])' '.backend = "perf"'
    diagnosed k.json '[.bound, gain("blocked")]' '["latency",4]'
    summary k.json "$ran"' | metric("queued_time_us"; "us"; [59000])' '.backend = "perf"'
    diagnosed k.json '[.bound, rules]' '["compute",[]]'
    summary k.json "$ran"' | metric("queued_time_us"; "us"; [0]) | metric("sleep_time_us"; "us"; [0])' '.backend = "perf"'
    diagnosed k.json '[.bound, rules]' '[null,[]]'
    summary k.json 'kernel("k"; [80000]) | metric("cpu_time_us"; "us"; [80000])' \
        '.backend = "perf" | metric("hardware_cycles"; "count"; [2e8]) | metric("hardware_cache_misses"; "count"; [3e6])'
    diagnosed k.json '[.bound, rules]' '["memory",["cache_misses"]]'
}

test_useful_work_is_set_against_the_peaks() {
    pipes run cube 100 20 cube=50 scalar=5 mte2=60
    diagnosed run '[(.peaks[] | select(.unit == "TFLOP/s") | .achieved, (.peak | round)), (.useful_shortest_us | round)]' \
        '[100,295,34]' --chip Ascend910B3 --flops '1e10 * launches' --bytes 2e7
    assert_json "$OUT" '[.metrics, .kernels[0].metrics | .gflop_per_s.median, .gb_per_s.median]' '[100000,200,100000,200]'
}

test_a_bad_declaration_is_refused_with_its_flag() {
    pipes run cube 100 20 cube=50 scalar=5 mte2=60
    expect 2 msopprof-collect show run --flops '2 * M'
    assert_contains "$ERR" '--flops'
    expect 2 msopprof-collect show run --bytes '3 - 3'
    assert_contains "$ERR" 'must be above 0'
    expect 2 msopprof-collect show run --chip 911
    assert_contains "$ERR" 'Ascend910B2'
}

test_a_result_s_own_chip_stands_unless_it_is_only_a_family() {
    summary k.json 'kernel("k"; [100]) | .type = "vector" | .block_dim = 20' '.conditions.chip = "Ascend910B3"'
    diagnosed k.json 'gain("idle_cores")' 2 --chip 910B2
    assert_contains "$OUT" 'the result names its own chip'
    summary k.json 'kernel("k"; [100]) | .type = "vector" | .block_dim = 20' '.conditions.chip = "Ascend910B"'
    diagnosed k.json 'gain("idle_cores")' 2.4 --chip 910B2
    assert_json "$OUT" .conditions.chip Ascend910B
}

test_a_collection_keeps_what_was_declared_and_is_not_measured_again_for_it() {
    operator 'add 20 vector'
    collect 0 --preset fast --flops 4e6
    assert_json $SUMMARY '.metrics | .gflop_per_s.median * .total_duration_us.median | round' 4000
    cp $MANIFEST before.json
    collect 0 --preset fast --flops 8e6
    assert_json $SUMMARY '.metrics | .gflop_per_s.median * .total_duration_us.median | round' 8000
    assert_json $MANIFEST .passes "$(jq -c .passes before.json)"
    expect 0 msopprof-collect show out
    assert_contains "$OUT" gflop_per_s
}

test_the_toolkit_s_core_counts_are_recorded_and_overrule_the_table() {
    operator 'add 20 vector'
    collect 0 --preset fast
    local folder=toolkit/aarch64-linux/data/platform_config
    mkdir -p $folder
    printf '[SoCInfo]\ncube_core_cnt=28\nvector_core_cnt = 56\n' >"$folder/$(jq -r .conditions.chip $SUMMARY).ini"
    ASCEND_HOME_PATH=$PWD/toolkit collect 0 --preset fast --clean
    assert_contains $SUMMARY 'Use all 56 cores'
    rm -r toolkit
    expect 0 msopprof-collect show out
    assert_contains "$OUT" 'Use all 56 cores'
}

test_a_summary_gives_the_same_diagnosis_as_its_source() {
    pipes run vector 100 10 vec=50 scalar=5 mte2=45
    msopprof-collect show run --chip 910B2 --format json >summary.json
    expect 0 msopprof-collect show summary.json --format json
    assert_json "$OUT" '.kernels[0] | [.diagnosis, .advice]' "$(jq -c '.kernels[0] | [.diagnosis, .advice]' summary.json)"
}

test_compare_says_what_was_resolved_and_what_is_left() {
    pipes before vector 100 40 vec=55 scalar=5 mte2=42
    pipes after vector 60 40 vec=92 scalar=8 mte2=70
    expect 0 msopprof-collect compare before after
    assert_contains "$OUT" 'resolved "Overlap copies and compute" (no_overlap, estimated at up to 1.81x), and gained 1.67x.'
    assert_contains "$OUT" 'What limits it now: compute bound, and at its limit.'
    expect 0 msopprof-collect compare after before --format json
    assert_json "$OUT" '.kernels[0].diagnosis | [.resolved, .introduced[].rule, .bound]' '[[],"no_overlap","latency"]'
}

test_simulated_misses_are_resolved_at_an_unchanged_count() {
    local misses
    for misses in 500000 100; do
        printf '%s\n' 'version: 1' 'creator: callgrind-3.22.0' 'cmd: ./walk' \
            'events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim' ob=/srv/walk 'fl=???' fn=main \
            "0 4000000 1000000 0 0 $misses" "totals: 4000000 1000000 0 0 $misses" >callgrind.out.$misses
    done
    expect 0 msopprof-collect compare callgrind.out.500000 callgrind.out.100
    assert_contains "$OUT" 'resolved "Miss the cache less" (cache_misses), and gained 2.25x in estimated cycles.'
}

test_a_finding_is_not_resolved_by_leaving_its_counters_out() {
    pipes before vector 100 40 vec=55 scalar=5 mte2=42
    pipes after vector 60 40 vec=92
    rm after/PipeUtilization.csv
    expect 0 msopprof-collect compare before after --format json
    assert_json "$OUT" .kernels[0].diagnosis.resolved '[]'
}

run_tests "$@"
