#!/usr/bin/env bash
# Native output as users have it, sound and damaged.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"

# native FOLDER METRICS: one run of the double, moved to FOLDER.
native() {
    DOUBLE_CHIP=${DOUBLE_CHIP:-950} "$TOOLS/msprof" op --output=runs "--aic-metrics=$2" /bin/true >console.log
    mv runs/OPPROF_* "$1"
}

show() {
    expect 0 msopprof-collect show "$1" --format json
}

test_counters_become_metrics() {
    operator 'matmul 100 mix'
    collect 0 --preset standard
    assert_json $SUMMARY '.kernels[0] | [.type, .block_dim, .limiter.unit, .limiter.verdict, .hot_lines[0].line]' \
        '["mix",4,"cube","compute bound",4]'
    # The vector cores' 75% for MTE2 is not averaged with the cube cores' 50%.
    assert_json $SUMMARY '.kernels[0].metrics | map_values(.median) | [.pipe_mte2_pct, .pipe_cube_us, .core_time_max_us,
        .core_time_mean_us, .dram_read_bytes, .l2_hit_pct, .instructions]' '[75,70,95,87.5,786432,75,2280]'
    assert_json $MANIFEST '.blocks.source.coverage | [.source_snapshot_count, .unique_source_versions,
        .duplicate_source_snapshots, .mapped_line_records, .instructions_with_gpr_status]' '[4,1,3,4,2]'
}

test_each_form_of_one_run_gives_its_duration() {
    native OPPROF_1 Default
    mkdir copied parent
    cp OPPROF_1/*.csv copied
    cp -r OPPROF_1 parent
    cp OPPROF_1/visualize_data.bin renamed.bin
    local result
    for result in OPPROF_1 OPPROF_1/ parent copied renamed.bin copied/OpBasicInfo.csv; do
        show $result
        assert_json "$OUT" '.kernels[] | [.name, .metrics.duration_us.median]' '["add_custom",16.5]'
    done
}

test_a_log_beside_the_run_tells_that_it_failed() {
    mkdir job
    cat >app <<'TEXT'
#!/bin/sh
echo add 16.5 >>"$DOUBLE_LAUNCH_FILE"
exit "$1"
TEXT
    chmod +x app
    "$TOOLS/msprof" op --output=job/bad ./app 3 >job/bad.log
    expect 1 msopprof-collect show job
    assert_contains "$ERR" 'by its log job/bad.log: the program failed'
    expect 1 msopprof-collect compare job job --limit duration_us:+5%
    expect 1 msopprof-collect import job/ --output imported
    assert_contains "$ERR" 'the program failed'
    show job/bad/OPPROF_*

    # It says nothing about another run, and nor does a log of both.
    mv job/bad .
    "$TOOLS/msprof" op --output=job/good ./app 0 >job/good.log
    cat job/bad.log job/good.log >job/both.log
    show job
    assert_json "$OUT" '.kernels[0].metrics.duration_us.median' 16.5
}

test_spreadsheet_csvs_give_the_same_metrics() {
    native run Default
    rm run/*.bin
    show run
    jq .kernels "$OUT" >clean.json
    local file
    for file in run/*.csv; do
        sed -i 's/,$//; s/,/;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g; s/$/\r/; 1s/^/\xef\xbb\xbfMy run\r\n\r\n/' "$file"
    done
    mv run/PipeUtilization.csv run/pipeutilization.CSV
    echo 'my notes' >run/notes.csv
    show run
    assert_json "$OUT" .kernels "$(jq -c . clean.json)"
}

test_a_row_of_totals_under_the_counters_is_passed_over() {
    native run Default
    rm run/*.bin
    show run
    jq -c '[.warnings, .kernels]' "$OUT" >clean.json
    tail -n 1 run/PipeUtilization.csv | sed 's/^[^,]*,[^,]*/Total,/' >total
    cat total >>run/PipeUtilization.csv
    show run
    assert_json "$OUT" '[.warnings, .kernels]' "$(cat clean.json)"
}

test_rows_of_units_and_totals_in_the_basic_info_are_passed_over() {
    native run Default
    rm run/*.bin
    sed -i '1a ,,us,count,' run/OpBasicInfo.csv
    echo 'Total,,16.5,4,' >>run/OpBasicInfo.csv
    show run
    assert_json "$OUT" '[.warnings, (.kernels[] | .name, .metrics.duration_us.median)]' '[[],"add_custom",16.5]'
    echo 'other,vector,3,4,' >>run/OpBasicInfo.csv
    expect 0 msopprof-collect show run --format csv
    assert_contains "$ERR" 'OpBasicInfo.csv:5'
}

test_cores_without_names_are_told_apart_by_their_columns() {
    operator 'matmul 100 mix'
    collect 0 --feature raw-data
    cp -r out/08_raw_data/OPPROF_* run
    rm run/*.bin
    local core_times='.kernels[0].metrics | with_entries(select(.key | startswith("core_")))' named
    show run
    named=$(jq -c "$core_times" "$OUT")
    sed -i 's/^\([^,]*\),[^,]*/\1/' run/*Utilization.csv
    show run
    assert_json "$OUT" "$core_times" "$named"
    sed -i 's/^[^,]*,//' run/PipeUtilization.csv
    show run
    assert_contains "$OUT" 'no block_id'
}

test_a_simulators_trace_alone_is_a_result() {
    simulators Ascend910B1
    operator
    collect 0 --simulator --soc-version Ascend910B1 --feature timeline
    mkdir -p OPPROF_1/simulator
    cp out/03_timeline/OPPROF_*/simulator/trace.json OPPROF_1/simulator
    local result
    for result in OPPROF_1 OPPROF_1/simulator/; do
        show $result
        assert_json "$OUT" .kernels[0].metrics.duration_us "$(jq -c .kernels[0].metrics.duration_us $SUMMARY)"
        expect 0 msopprof-collect import $result --output imported
        assert_json imported/collection_manifest.json .blocks.timeline.status ok
    done
}

test_an_unknown_section_is_passed_over() {
    native run Default
    printf '\4\0\0\0\0\0\0\0\x63\0ZZwhat' >>run/visualize_data.bin
    show run
    assert_json "$OUT" .warnings '[]'
}

test_a_cut_artifact_fails_its_block_and_names_the_place() {
    export DOUBLE_CHIP=950
    operator
    DOUBLE_FAULT=cut-bin:Default collect 3 --feature raw-data
    assert_block raw_data failed 'visualize_data.bin is cut short: section 9 at byte offset'
    DOUBLE_FAULT=cut-csv collect 3 --feature raw-data
    assert_block raw_data failed 'PipeUtilization.csv:5: byte '
    DOUBLE_FAULT=cut-trace collect 3 --feature timeline
    assert_block timeline failed trace.json
    assert_block timeline failed byte
}

test_a_cut_file_that_a_user_brings_keeps_what_is_sound() {
    DOUBLE_FAULT=cut-csv native run Default,Occupancy
    show run
    assert_json "$OUT" '[.kernels[0].metrics | .duration_us.median, .pipe_mte2_us]' '[16.5,null]'
    assert_contains "$OUT" PipeUtilization.csv
    expect 0 msopprof-collect import run --output out
    assert_block details partial PipeUtilization.csv
}

test_zeros_from_lost_rounds_are_not_shown_even_without_the_log() {
    DOUBLE_FAULT=lost-rounds native run Default
    show run
    assert_json "$OUT" '.kernels[0].metrics' '{}'
    assert_contains "$OUT" 'lost replay round'
}

test_a_run_that_captured_nothing_says_so() {
    DOUBLE_FAULT=no-kernel native OPPROF_1 Default
    expect 1 msopprof-collect show OPPROF_1
    assert_contains "$ERR" 'captured no kernel'
    expect 1 msopprof-collect show console.log
    assert_contains "$ERR" 'the log of a failed run: no kernel was captured'
}

test_console_output_gives_each_launch() {
    local report='[INFO]  Operator Basic Information:\n\n\tOp Name: add\n\tTask Duration(us): %s\n\tDevice Id: 2\n\n[INFO]  x\n'
    echo '[INFO]  Op profiling analysis start.' >run.log
    # shellcheck disable=SC2059
    printf "$report" 4.5 5.5 >>run.log
    show run.log
    assert_json "$OUT" '[.kernels[0].launches[] | [.index, .device, .duration_us]]' '[[0,2,4.5],[1,2,5.5]]'
}

test_a_timeline_that_ran_out_of_marks_is_partial() {
    operator
    DOUBLE_CHIP=950 DOUBLE_FAULT=marks-full collect 0 --feature instruction-timeline
    assert_block instruction_timeline partial --instr-timeline-pipe
}

test_one_launch_without_lines_makes_source_partial() {
    operator 'add 1' 'library_call 2 nolines'
    collect 0 --feature source --launch-count 2
    assert_block source partial 'launch 0 of library_call'
}

test_memory_info_of_the_programs_own_build_wins_over_a_newer_one() {
    operator
    touch op/build/CMakeCache.txt
    write_memory_info op/build/kernel/memory_info_aiv.json add_custom
    write_memory_info op/other/memory_info.json stale
    touch -d '1 hour ago' op/build/kernel/memory_info_aiv.json
    collect 0 --feature onchip-memory --feature raw-data
    assert_json $MANIFEST '.blocks.onchip_memory | [.artifacts.memory_info, .coverage.candidate_count]' \
        '["11_onchip_memory/memory_info_aiv.json",2]'
    assert_json $SUMMARY '.kernels | map(.metrics.ub_used_bytes.median)' '[160]'
    echo 'not JSON' >op/other/memory_info.json
    collect 2 --feature onchip-memory --feature raw-data --memory-info other/memory_info.json --strict
    assert_block onchip_memory failed memory_info.json
}

test_archives_leave_out_dumps_and_on_request_source_text() {
    operator
    collect 0 --feature source
    expect 0 msopprof-collect pack out -o whole.tar.gz
    tar -xOzf whole.tar.gz >whole
    assert_contains whole 'CopyIn();'
    assert_lacks whole 'made-up counters'
    expect 0 msopprof-collect pack out -o bare.tar.gz --without source --with dumps
    tar -xOzf bare.tar.gz >bare
    assert_lacks bare 'CopyIn();'
    assert_contains bare 'made-up counters'
}

run_tests "$@"
