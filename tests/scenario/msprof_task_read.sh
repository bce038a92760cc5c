#!/usr/bin/env bash
# Output of whole-application msprof and torch_npu, as users have it.
# shellcheck source=../lib/msprof_task.sh
source "$(dirname "$0")/../lib/msprof_task.sh"

TORCH_HEADER='Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block Dim'
MIXED=('gemm 100 cube 20 512,512 MatMul' 'blur 14' 'blur 12' 'hcom_allReduce__1_0_1 900 hccl' 'blur 13'
    'gemm 4 cube 2 16,16 MatMul' 'hcom_allReduce__1_1_1 100 hccl')

test_launches_are_grouped_by_kernel_and_shape_with_communication_apart() {
    record run "${MIXED[@]}"
    summarise run
    assert_json "$OUT" '[.backend, .conditions.chip, .coverage.measured, .coverage.launched]' '["msprof-task","Ascend910B",5,5]'
    assert_json "$OUT" '.metrics | [.total_duration_us, .communication_us, .communication_count, .device_idle_us | .median]' \
        '[143,1000,2,60]'
    assert_kernel "$OUT" blur '[.type, .block_dim, m("duration_us", "first_duration_us", "total_duration_us", "wait_us")]' \
        '["vector",8,13,14,39,10]'
    assert_kernel "$OUT" blur '[m("pipe_mte2_pct", "pipe_vector_pct", "pipe_cube_pct", "cores_present")]' '[80,25,null,40]'
    assert_kernel "$OUT" gemm '[.groups[] | .shape, m("total_duration_us")]' \
        '["512,512 FLOAT16, block dim 20",100,"16,16 FLOAT16, block dim 2",4]'
    assert_kernel "$OUT" gemm '[.launches[].wait_us]' '[null,10]'
}

test_show_gives_the_first_launch_the_waits_and_the_command_that_looks_deeper() {
    record run "${MIXED[@]}"
    expect 0 msopprof-collect show run
    assert_contains "$OUT" 'msprof op --kernel-name=MatMul_ PROGRAM'
    expect 0 msopprof-collect show run --kernel-name blur
    assert_contains "$OUT" 'msprof op --kernel-name=blur PROGRAM'
    assert_contains "$OUT" 'the first took 14 us'
    assert_contains "$OUT" 'the device waits 10 us before each'
    printf '%s\n' 'kernel_name,task_start(us)' $'MatMul_fp16_77,1767225600000000.123\t' >"${TABLE/op_summary/task_time}"
    expect 0 msopprof-collect show run
    assert_contains "$OUT" 'msprof op --kernel-name=MatMul_fp16_77 PROGRAM'
}

test_a_percentage_describes_the_shape_that_takes_the_time() {
    printf '%s\n' 'Op Name,Task Type,Task Duration(us),Block Dim,aicore_time(us),total_cycles,mte2_exe_ratio,vec_exe_ratio' \
        k,AI_CORE,2,1,1,9,0.1,N/A k,AI_CORE,2,1,1,9,0.1,N/A k,AI_CORE,300,8,290,999,0.9,N/A >table.csv
    summarise table.csv
    assert_kernel "$OUT" k '[.type, m("duration_us", "pipe_mte2_pct", "pipe_vector_pct")]' '["ai_core",2,90,null]'
}

test_columns_are_known_however_their_names_are_retyped() {
    record run "${MIXED[@]}"
    summarise "$TABLE"
    jq -c .kernels "$OUT" >expected
    sed '1 { s/_/ /g; s/(/（/g; s/)/）/g; s/.*/\U&/ }' "$TABLE" >retyped.csv
    summarise retyped.csv
    assert_json "$OUT" .kernels "$(cat expected)"
}

test_the_same_launches_count_once() {
    record run_ascend_pt 'blur 14' 'blur 12'
    cp "$TABLE" "${TABLE%1.csv}9.csv"
    summarise run_ascend_pt
    assert_json "$OUT" '[.coverage.measured, .metrics.total_duration_us.median]' '[2,26]'
    mkdir run_ascend_pt/ASCEND_PROFILER_OUTPUT loose
    sed '1s/Op Name/Name/; 1s/Task Type/Accelerator Core/; 1s/Task \([SDW]\)/\1/g; s/$/\r/' "$TABLE" |
        tee loose/kernel_details.csv >run_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv
    cp "$TABLE" loose
    for result in run_ascend_pt loose; do
        summarise $result
        assert_json "$OUT" '[.coverage.measured, .metrics.total_duration_us.median]' '[2,26]'
    done
}

test_runs_of_one_name_are_told_apart_by_their_folders() {
    mkdir before after
    record run 'blur 10'
    cp "$TABLE" before/op_summary.csv
    cp "$TABLE" after/op_summary.csv
    expect 0 msopprof-collect show before after --format text
    assert_contains "$OUT" before/op_summary.csv
    assert_contains "$OUT" after/op_summary.csv
}

test_separate_runs_stay_separate() {
    mkdir loose
    record runs 'blur 10'
    cp "$TABLE" loose/op_summary_1.csv
    record later 'blur 30'
    cp "$TABLE" loose/op_summary_2.csv
    mv later/PROF_* runs
    cp -r loose mindstudio_profiler_output
    for folder in runs loose mindstudio_profiler_output; do
        expect 1 msopprof-collect compare $folder $folder
        assert_contains "$ERR" 'holds 2 results'
    done
    record one 'blur 7'
    mv runs one/PROF_*
    summarise one
    assert_json "$OUT" .metrics.total_duration_us.median 7
}

test_slices_are_one_table_and_a_missing_one_is_a_doubt() {
    record run 'blur 1' 'blur 2' 'blur 4'
    mkdir slices
    for slice in 0 1 2; do
        sed -n "1p; $((slice + 2))p" "$TABLE" >"slices/op_summary_slice_${slice}_2026010100000$slice.csv"
    done
    summarise slices
    assert_json "$OUT" '[.metrics.total_duration_us.median, .doubts]' '[7,[]]'
    rm slices/*slice_1_*
    summarise slices
    assert_json "$OUT" '.doubts[0] | test("slice 1 is missing")' true
}

test_the_layout_of_2022_is_read_with_its_devices() {
    for device in 0 3; do
        mkdir -p "job/device_$device/summary"
        printf '%s\n' 'Op Name,Task Type,Task Start Time,Task Duration(us),Task Wait Time(us)' a,AI_CORE,5000,2,0 \
            a,AI_CORE,9000,3,2 >"job/device_$device/summary/op_summary_${device}_1_1.csv"
    done
    summarise job
    assert_kernel "$OUT" a '[[.launches[].device], m("total_duration_us", "wait_us")]' '[[0,0,3,3],10,2]'
    assert_json "$OUT" .metrics.device_idle_us null
}

test_rows_in_any_order_give_the_same_first_launch_and_waits_come_from_the_starts() {
    printf '%s\n' "${TORCH_HEADER/,Wait Time(us)/}" $'a,a,AI_CORE,1780295077844859.030\t,2,1' \
        $'a,a,AI_CORE,1780295077844849.001\t,9,1' >sorted.csv
    summarise sorted.csv
    assert_kernel "$OUT" a '[m("first_duration_us", "wait_us")]' '[9,1.029]'
    printf '%s\n' "$TORCH_HEADER" a,a,AI_CORE,1.7803E+15,2,0,1 a,a,AI_CORE,1.7803E+15,2,5,1 >rounded.csv
    summarise rounded.csv
    assert_json "$OUT" '[.coverage.measured, .metrics.device_idle_us]' '[2,null]'
}

test_impossible_counters_are_flagged_and_not_used() {
    DOUBLE_FAULT=counters record run 'blur 14'
    summarise run
    assert_kernel "$OUT" blur '[m("duration_us", "pipe_mte2_pct", "core_time_mean_us")]' '[14,null,null]'
    assert_json "$OUT" '[.doubts, (.warnings[0] | test("counters of 1 launch .blur. are impossible"))]' '[[],true]'
    printf '%s\n' 'Op Name,Task Type,Task Duration(us),aiv_time(us),aiv_total_cycles,aiv_mte2_time(us),aiv_mte2_ratio' \
        k,MIX_AIV,5,4,9,2,{7,error,-1,0} k,MIX_AIV,5,0,9,0,0.5 >odd.csv
    summarise odd.csv
    assert_kernel "$OUT" k '[.launch_count, m("pipe_mte2_pct", "pipe_mte2_us")]' '[5,50,null]'
    assert_contains "$OUT" 'counters of 4 launches'
}

test_a_table_that_is_not_whole_is_partial() {
    DOUBLE_FAULT='cut' record run 'blur 14' 'blur 12'
    summarise run
    assert_json "$OUT" '[.status, .coverage, (.doubts[0] | test("cut short"))]' '["partial",{"measured":1,"launched":null},true]'
    sed -i '$d' "$TABLE"
    printf '%s\n' 'OP Type,Core Type,Count' blur,AI_VECTOR_CORE,2 >"${TABLE/op_summary/op_statistic}"
    summarise run
    assert_json "$OUT" '.doubts[0] | test("counts 2 launches and the table has 1")' true
    printf '%s\n' "$TORCH_HEADER" a,a,AI_CORE,1.5,2,0,1 a,a,AI_CORE,9.5,N/A,5,1 >lost.csv
    summarise lost.csv
    assert_json "$OUT" '[.status, .coverage]' '["partial",{"measured":1,"launched":2}]'
}

test_files_with_no_launch_say_what_they_are() {
    : >op_summary_1.csv
    printf 'a,b\n1,2\n' >op_summary_2.csv
    printf '%s\n' "$TORCH_HEADER" N/A,N/A,PLACE_HOLDER_SQE,1,2,0,0 >op_summary_3.csv
    echo '[]' >trace_view.json
    mkdir PROF_1_raw PROF_1_db
    : >PROF_1_db/msprof_20260101.db
    while read -r result message; do
        expect 1 msopprof-collect show "$result"
        assert_contains "$ERR" "$message"
    done <<'CASES'
op_summary_1.csv is empty
op_summary_2.csv has no header
op_summary_3.csv only nameless tasks
trace_view.json name the op_summary*.csv or kernel_details.csv
PROF_1_raw msprof --export=on
PROF_1_db exported as a database
CASES
}

test_a_long_run_has_exact_times_and_sampled_counters() {
    record run 'bulk 30000'
    summarise run
    assert_json "$OUT" '[.coverage.measured, (.kernels | length), ([.kernels[].groups[].launch_count] | add)]' '[30000,60,30000]'
    assert_json "$OUT" '.metrics.total_duration_us.median * 1000 | round' \
        "$(awk -F, 'NR > 1 { sum += int($10 * 1000 + 0.5) } END { printf "%.0f", sum }' "$TABLE")"
    assert_json "$OUT" '[.kernels[].metrics.pipe_mte2_pct.median] | unique' '[50,80]'
    assert_contains "$OUT" 'counters come from a random sample'
}

test_the_report_has_the_timeline_and_nothing_of_the_machine() {
    record run "${MIXED[@]}"
    cat >"${TABLE%/*}/msprof_20260101000001.json" <<'JSON'
[{"ph": "X", "name": "AscendCL@aclnnBlur", "pid": 7, "tid": 9, "ts": "1767225599999990.5", "dur": 3, "args": {"a": "private-host"}},
 {"ph": "X", "name": "/home/private-host/a.py(3): f", "cat": "python_function", "pid": 1, "tid": 1, "ts": "1767225599999990", "dur": 9},
 {"ph": "M", "name": "process_name", "pid": 7, "args": {"name": "CANN"}}]
JSON
    expect 0 msopprof-collect import run --output out
    expect 0 msopprof-collect report out -o page.html
    assert_contains page.html '"spanCount":8,'
    assert_contains page.html 'AscendCL@aclnnBlur'
    assert_contains page.html '"hcom_allReduce"'
    for file in page.html "$SUMMARY"; do
        assert_lacks "$file" private-host
        assert_lacks "$file" 02-00-5E
    done
}

test_the_host_in_the_name_of_torchs_folder_is_left_out() {
    local folder=private_host_77_20260101000000123_ascend_pt
    mkdir -p $folder/ASCEND_PROFILER_OUTPUT
    printf '%s\n%s\n%s' "$TORCH_HEADER" a,a,AI_CORE,1.5,2,0,1 a,a,AI >$folder/ASCEND_PROFILER_OUTPUT/kernel_details.csv
    expect 0 msopprof-collect report $folder -o page.html
    assert_lacks page.html private_host
    summarise .
    assert_lacks "$OUT" private_host
    assert_json "$OUT" .status partial
    sed -i '$d' $folder/*/*.csv
    cp -r $folder ${folder/77/78}
    expect 0 msopprof-collect show private_host*/ASCEND_PROFILER_OUTPUT --format json
    assert_json "$OUT" '.cases | map([.name, .rank])' '[["77_20260101000000123_ascend_pt",1],["78_20260101000000123_ascend_pt",1]]'
    expect 0 msopprof-collect compare private_host*/*/*.csv --format json
    assert_lacks "$OUT" private_host
}

test_it_is_never_compared_silently_with_msprof_op() {
    record run 'add_custom 16.5'
    "$TOOLS/msprof" op --output=replayed true >/dev/null
    expect 5 msopprof-collect compare replayed run --limit duration_us:+5%
    cat "$OUT" "$ERR" >said
    assert_contains said msprof-task
}

run_tests "$@"
