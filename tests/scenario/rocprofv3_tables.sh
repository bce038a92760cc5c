#!/usr/bin/env bash
# rocprofv3's database and CSV files, read and captured. Every file here is synthetic.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

WORK=('call 1000 500 hip_api hipMemcpy' 'copy 2000 1000 1 4096 HOST_TO_DEVICE' 'kernel 10000 9000 1 0 4096 64 add(float*)'
    'kernel 15000 1000 1 0 64 64 scale(float*)' 'kernel 30000 2000 1 0 4096 64 add(float*)')
KERNELS='[.kernels[] | [.name, .launch_count, .metrics.total_duration_us.median]]'
EXPECTED='[["add(float*)",2,11],["scale(float*)",1,1]]'

# write_table KIND FILE
write_table() {
    printf '%s\n' "${WORK[@]}" | bash "$ROOT/tests/doubles/rocprofv3/tables.sh" "$@"
}

write_kernel_trace() {
    cat >"$1" <<'CSV'
"Agent_Id","Stream_Id","Dispatch_Id","Kernel_Name","Start_Timestamp","End_Timestamp","Workgroup_Size_X","Workgroup_Size_Y","Workgroup_Size_Z","Grid_Size_X","Grid_Size_Y","Grid_Size_Z"
"Agent 1",0,1,"add(float*)",20731218085010001,20731218085019001,8,8,1,64,64,1
"Agent 1",0,2,"scale(float*)",20731218085015000,20731218085016000,64,1,1,64,1,1
"Agent 1",0,3,"add(float*)",20731218085030000,20731218085032000,8,8,1,64,64,1
CSV
}

show() {
    expect 0 msopprof-collect show "$1" --format json
}

test_a_database_is_read_and_left_as_it_was() {
    mkdir 'a ?%41 folder'
    GROUP_COUNTERS='VALUBusy FETCH_SIZE' write_table rocpd 'a ?%41 folder/7_results.db'
    cp -a 'a ?%41 folder' before
    show 'a ?%41 folder'
    assert_json "$OUT" "$KERNELS" "$EXPECTED"
    assert_json "$OUT" '.kernels[0] | [.grid, .block_dim, (.metrics | .pipe_vector_pct, .dram_read_bytes | .median)]' \
        '["4096x1x1",64,18.5,2048]'
    assert_json "$OUT" '[.conditions.chip, (.metrics | .copy_host_to_device_bytes, .hip_api_calls | .median)]' \
        '["gfx942",4096,1]'
    expect 0 msopprof-collect report 'a ?%41 folder' -o report.html
    assert_lacks report.html the-host-name
    assert_lacks report.html the-credential
    diff -r before 'a ?%41 folder'
    mv before/7_results.db renamed.sqlite
    show renamed.sqlite
}

test_a_database_that_cannot_be_read_says_how_to_go_on() {
    write_table rocpd whole_results.db
    head -c 5000 whole_results.db >cut_results.db
    expect 1 msopprof-collect show cut_results.db
    assert_contains "$ERR" 'rocpd convert'
    sqlite3 endless_results.db 'CREATE VIEW kernels AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
        SELECT "k" AS name, i AS start, i AS end FROM n WHERE i > 1'
    expect 1 msopprof-collect show endless_results.db
    assert_contains "$ERR" 'takes too long'
    echo unfinished >whole_results.db-journal
    expect 1 msopprof-collect show whole_results.db
    assert_contains "$ERR" 'still being written'
}

test_a_trace_stands_in_for_a_database_of_another_layout() {
    sqlite3 run_results.db 'CREATE TABLE other(value)'
    printf '%s\n' 'process 7' "${WORK[@]}" | "$TOOLS/pftrace" 6 >run_results.pftrace
    show .
    assert_json "$OUT" "$KERNELS" "$EXPECTED"
    assert_contains "$OUT" 'read in place of the database'
}

test_a_kernel_trace_is_read_under_any_name() {
    write_kernel_trace launches.csv
    show launches.csv
    assert_json "$OUT" "$KERNELS" "$EXPECTED"
    assert_json "$OUT" '.kernels[0] | [.grid, .block_dim, .launches[0].device]' '["64x64x1",64,1]'
}

test_a_damaged_kernel_trace_is_in_doubt_or_refused() {
    write_kernel_trace whole.csv
    head -c -40 whole.csv >cut.csv
    show cut.csv
    assert_json "$OUT" '.doubts[0] | contains("cut short")' true
    sed -E 's/2073121808[0-9]+/2.07312E+16/g' whole.csv >rounded.csv
    expect 1 msopprof-collect show rounded.csv
    assert_contains "$ERR" spreadsheet
}

test_overlapping_kernels_keep_their_true_times() {
    printf '%s\n' 'process 7' 'kernel 10000 5500 1 0 4096 64 add(float*)' 'kernel 15500 500 1 0 64 64 scale(float*)' |
        "$TOOLS/pftrace" 7 >run_results.pftrace
    show run_results.pftrace
    assert_contains "$OUT" 'shortens kernels that overlap'
    write_kernel_trace run_kernel_trace.csv
    show run_results.pftrace
    assert_json "$OUT" "$KERNELS" "$EXPECTED"
    assert_json "$OUT" .warnings '[]'
}

test_statistics_give_totals_and_a_mean() {
    printf '%s\n' '"Name","Calls","TotalDurationNs","AverageNs","Percentage","MinNs","MaxNs","StdDev"' \
        '"add(float*)",2,11000,5500.0,91.67,2000,9000,4.9e+03' '"scale(float*)",1,1000,1000.0,8.33,1000,1000,0' \
        >7_kernel_stats.csv
    show .
    assert_json "$OUT" "$KERNELS" "$EXPECTED"
    assert_json "$OUT" '[.kernels[0].metrics.duration_us.median, .coverage.measured, .metrics.device_busy_us]' '[5.5,3,null]'
    assert_contains "$OUT" 'the mean and not the median'
    expect 0 msopprof-collect report . -o report.html
    expect 0 msopprof-collect compare . . --limit duration_us:+0%
}

test_counter_rows_in_any_order_count_each_launch_once() {
    GROUP_COUNTERS='TCC_HIT_sum TCC_MISS_sum' write_table counters rows.csv
    { head -n 1 rows.csv && tail -n +2 rows.csv | sort -t, -k7; } >counters.csv
    show counters.csv
    assert_json "$OUT" "$KERNELS" "$EXPECTED"
    assert_json "$OUT" '.kernels[0].metrics | [.l2_hit_pct, .counter_tcc_hit_sum | .median]' '[75,300]'
}

test_a_capture_prefers_the_database_and_keeps_it_out_of_archives() {
    announce "${WORK[@]}"
    DOUBLE_ROCM=6 DOUBLE_FORMATS=csv,pftrace,rocpd expect 0 collect_rocprofv3
    assert_contains calls '--output-format rocpd pftrace csv'
    assert_json out/summary.json "$KERNELS" "$EXPECTED"
    assert_json out/summary.json '.kernels[0].metrics.shared_memory_per_block_bytes.median' 512
    expect 0 msopprof-collect pack out -o out.tar.gz
    tar -xOzf out.tar.gz >packed
    assert_lacks packed the-credential
    show out.tar.gz
    assert_json "$OUT" "$KERNELS" "$EXPECTED"
}

test_a_release_with_only_the_database_is_captured() {
    announce "${WORK[@]}"
    DOUBLE_FORMATS=rocpd expect 0 collect_rocprofv3
    assert_json out/summary.json "$KERNELS" "$EXPECTED"
}

test_counters_come_when_they_are_named() {
    local counters='.kernels[0].metrics | [.pipe_vector_pct, .pipe_memory_pct, .l2_hit_pct, .dram_write_bytes | .median]'
    announce "${WORK[@]}"
    expect 0 collect_rocprofv3 --input announced
    assert_json out/summary.json '.gaps.compute | contains("--feature compute")' true
    expect 0 collect_rocprofv3 --input announced --feature compute --feature raw-data
    assert_equal "$(wc -l <calls)" 2
    assert_json out/summary.json "$counters" '[18.5,96,75,1024]'
    assert_json out/summary.json "$KERNELS" "$EXPECTED"
    assert_json out/summary.json '.gaps.compute' null
    expect 0 collect_rocprofv3 --input announced --feature memory
    assert_equal "$(wc -l <calls)" 2
    show out
    assert_json "$OUT" "$counters" '[18.5,96,75,1024]'
}

test_a_gpu_without_counters_still_gives_times_and_copies() {
    announce "${WORK[@]}"
    DOUBLE_FAULT=no-counters expect 0 collect_rocprofv3 --feature memory
    assert_json out/summary.json "$KERNELS" "$EXPECTED"
    assert_json out/summary.json '.metrics.copy_host_to_device_bytes.median' 4096
}

test_only_a_database_needs_sqlite_and_a_broken_one_is_named() {
    write_table rocpd 7_results.db
    write_kernel_trace 7_kernel_trace.csv
    echo 'int nothing;' | cc -shared -x c - -Wl,-soname,libsqlite3.so.0 -o empty.so
    expect 0 env LD_PRELOAD=./empty.so msopprof-collect show 7_kernel_trace.csv
    cp 7_results.db renamed.db
    local file
    for file in 7_results.db renamed.db; do
        expect 1 env LD_PRELOAD=./empty.so msopprof-collect show $file
        assert_contains "$ERR" 'cannot load libsqlite3'
        assert_contains "$ERR" 'install version 3.22 or later'
        assert_lacks "$ERR" 'rocpd convert'
    done
}

run_tests "$@"
