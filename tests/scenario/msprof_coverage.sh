#!/usr/bin/env bash
# How much of a program's work an msprof result covers, and when its figures are in doubt.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"

COUNTERS=Default,Occupancy,MemoryDetail

count() {
    collect "$1" --preset fast --preflight-mode off --op-type vector --kernel-name 'k*' --count-launches on "${@:2}"
}

assert_coverage() {
    assert_json "${3:-$SUMMARY}" '[.coverage.measured, .coverage.launched]' "[$1,$2]"
}

assert_doubt() {
    assert_contains <(jq -r '.doubts[]' "${2:-$SUMMARY}") "$1"
}

test_the_census_is_taken_once_and_survives_reuse_rereading_and_packing() {
    operator 'k_a 10' 'setup 5' 'k_a 20' '_Z3k_bPh 30'
    count 0 --kernel-name 'k_a|k_b'
    assert_runs $COUNTERS BasicInfo
    assert_json "$SUMMARY" '[.census[] | [.name, .count]]' '[["k_a",2],["k_b",1]]'
    assert_coverage 1 3
    count 0 --kernel-name 'k_a|k_b'
    assert_runs
    count 0 --kernel-name 'k_a|k_b' --repeat 2
    assert_runs Default,Occupancy
    count 0 --kernel-name 'k_a|k_b' --feature roofline
    assert_runs Roofline
    assert_coverage 1 3
    expect 0 msopprof-collect pack out -o out.tar.gz
    rm "$SUMMARY"
    local result
    for result in out out.tar.gz; do
        expect 0 msopprof-collect show "$result" --format json
        assert_coverage 1 3 "$OUT"
    done
    echo 'k_a 40' >>op/launches
    count 0 --kernel-name 'k_a|k_b'
    assert_coverage 1 4
}

test_a_result_that_lacks_only_the_census_is_not_measured_again() {
    operator 'k 10' 'k 20'
    count 0 --count-launches auto
    assert_coverage 1 null
    assert_contains "$ERR" --launch-skip-before-match
    count 0
    assert_runs BasicInfo
    assert_coverage 1 2
}

test_a_pass_that_captures_fewer_than_it_may_needs_no_census() {
    operator 'k 10 blocks=2' 'k 20 blocks=8' 'k 30 blocks=2'
    count 0 --launch-count all --count-launches auto
    assert_runs $COUNTERS
    assert_coverage 3 3
    assert_json "$SUMMARY" '[.kernels[0].groups[].shape] | sort' '["block dim 2","block dim 8"]'
    count 0 --launch-count 3
    assert_runs $COUNTERS BasicInfo
    count 0 --launch-count all --launch-skip-before-match 1
    assert_runs $COUNTERS BasicInfo
    assert_coverage 2 3
}

test_the_program_cannot_write_into_the_lines_that_are_counted() {
    operator 'k 10'
    echo 'echo "said by the program"' >>op/build/demo
    count 0 --app-arg 'two words'
    assert_equal "$(cat arguments)" '<two words>'
    assert_lacks out/_internal/logs/launch_census.stdout.log 'said by the program'
    assert_contains out/_internal/logs/launch_census.stderr.log 'said by the program'
}

test_a_census_that_fails_is_a_doubt_and_one_that_cannot_be_taken_is_not() {
    operator 'k 10'
    DOUBLE_FAULT=app-exit:BasicInfo count 0
    assert_doubt 'the run that counts the launches failed: the program failed'
    DOUBLE_FAULT=silent-skips count 0
    assert_contains calls BasicInfo
    assert_json "$SUMMARY" '[.doubts, .coverage.launched]' '[[],null]'
    assert_contains "$SUMMARY" 'does not log the launches'
    DOUBLE_FAULT=silent-skips count 0
    assert_runs
    count 0 --kill on
    assert_runs $COUNTERS
    assert_contains "$SUMMARY" 'the launches were not counted'
}

test_a_failed_program_is_kept_only_on_request_and_in_doubt() {
    operator 'k 10'
    export DOUBLE_FAULT=app-exit
    collect 3 --preset fast
    assert_contains "$ERR" --allow-program-failure
    collect 0 --preset fast --allow-program-failure
    assert_block raw_data partial 'the program failed'
    rm "$SUMMARY"
    expect 0 msopprof-collect show out --format json
    assert_json "$OUT" '.kernels[0].launches[0].duration_us' 10
    assert_doubt 'the program failed' "$OUT"
    collect 3 --preset fast
}

test_kill_on_excuses_no_failure_before_the_count_is_reached() {
    operator 'k 10'
    DOUBLE_FAULT=app-exit count 0 --kill on
    assert_json "$SUMMARY" .doubts '[]'
    DOUBLE_FAULT=app-exit count 0 --kill on --launch-count 2
    assert_doubt 'the program failed'
}

test_counters_that_are_all_na_are_tried_apart() {
    operator 'k 10'
    DOUBLE_FAULT=all-na:merged collect 0 --preset standard --strict
    assert_block memory_detail ok
    assert_json "$SUMMARY" '[.doubts, .kernels[0].limiter.unit]' '[[],"mte2"]'
    DOUBLE_FAULT=all-na collect 2 --preset standard --strict --clean
    assert_block raw_data empty 'every counter is NA'
    assert_doubt 'every counter is NA'
}

test_a_table_that_lacks_rows_is_partial_and_in_doubt() {
    operator 'k 10'
    DOUBLE_FAULT=few-rows count 0
    assert_block raw_data partial 'has rows for 1 of the kernel'
    assert_doubt 'has rows for 1 of the kernel'
    assert_json "$SUMMARY" '.kernels[0] | [.limiter.unit, .metrics.pipe_mte2_pct]' '[null,null]'
    DOUBLE_FAULT=no-rows count 0
    assert_block raw_data partial 'PipeUtilization.csv has a header and no rows'
    assert_doubt 'has a header and no rows'
}

test_a_simulation_that_lacks_a_core_has_no_figure_that_needs_it() {
    simulators Ascend910B1
    operator 'k 10'
    collect 0 --simulator --soc-version Ascend910B1 --feature timeline
    cp -r out/*/OPPROF_* run
    rm run/simulator/{trace.json,visualize_data.bin}
    expect 0 msopprof-collect show run --format json
    assert_json "$OUT" '[.doubts, (.kernels[0].metrics | has("core_imbalance_pct", "instructions"))]' '[[],true,true]'
    mv run/simulator/core0.veccore0/trace.json trace.json
    expect 0 msopprof-collect show run --format json
    assert_doubt 'only 1 of the 2 simulated cores have a trace' "$OUT"
    assert_json "$OUT" '[.kernels[0].metrics | has("core_time_max_us", "duration_us", "instructions")]' \
        '[false,false,true]'
    mv trace.json run/simulator/core0.veccore0
    rm run/simulator/core0.veccore0/*_instr_exe*.csv
    expect 0 msopprof-collect show run --format json
    assert_doubt 'have a table of instructions' "$OUT"
    assert_json "$OUT" '[.kernels[0].metrics | has("duration_us", "instructions")]' '[true,false]'
}

test_hit_rates_are_weighted_by_requests() {
    mkdir run
    printf '%s\n' 'Op Name,Op Type,Task Duration(us),Block Dim,' 'k,mix,10,1,' >run/OpBasicInfo.csv
    {
        printf '%s,' block_id sub_block_id ai{c,v}_{r0_read_cache_{hit,miss_allocate},'read_hit_rate(%)'}
        printf '\n%s' 0,cube0,10,0,100,NA,NA,NA, 0,vector0,NA,NA,NA,18,72,20,
    } >run/L2Cache.csv
    expect 0 msopprof-collect show run --format json
    assert_json "$OUT" .kernels[0].metrics.l2_read_hit_pct.median 28
}

test_blocks_that_take_turns_on_cores_give_no_imbalance_without_occupancy() {
    operator 'k 10 blocks=80'
    collect 0 --feature raw-data
    assert_json "$SUMMARY" '[.kernels[0].metrics | has("core_imbalance_pct", "pipe_mte2_pct")]' '[false,true]'
}

run_tests "$@"
