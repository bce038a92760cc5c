#!/usr/bin/env bash
# Reading synthetic PFTrace files. tests/heavy/rocm reads genuine ones.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

EVENTS=('call 1000 2000 hip_api hipMemcpy' 'call 9000 500 hip_api hipLaunchKernel' 'call 1200 100 marker_api step'
    'copy 2000 1000 4 4096 HOST_TO_DEVICE' 'copy 50000 2000 4 8192 DEVICE_TO_HOST'
    'kernel 30000 9000 4 1 1024 256 add(float*)' 'kernel 10000 1000 4 0 1024 256 add(float*)'
    'kernel 28000 4000 4 0 1024 256 add(float*)' 'kernel 20000 500 4 0 64 64 __amd_rocclr_fillBufferAligned')

show() {
    expect 0 msopprof-collect show "$1" --format json
}

test_both_generations_give_the_summary() {
    local generation
    for generation in 6 7; do
        write_trace run.pftrace "$generation" "${EVENTS[@]}"
        show run.pftrace
        assert_json "$OUT" '[.kernels[] | [.name, .type, .block_dim]]' \
            '[["add(float*)","hip",4],["__amd_rocclr_fillBufferAligned","runtime",1]]'
        assert_json "$OUT" '[.kernels[0].launches[] | [.index, .device, .duration_us]]' '[[0,4,1],[1,4,4],[2,4,9]]'
        assert_json "$OUT" '.kernels[0].metrics | [.duration_us, .total_duration_us, .min_duration_us,
            .max_duration_us, .shared_memory_per_block_bytes, .scratch_per_thread_bytes] | map(.median)' \
            '[4,14,1,9,2048,16]'
        assert_json "$OUT" '.metrics | [.copy_host_to_device_bytes, .copy_device_to_host_us, .hip_api_us,
            .device_busy_us, .device_idle_us] | map(.median)' '[4096,2,2.5,15.5,34.5]'
        assert_json "$OUT" '.warnings | length' 0
    done
    assert_json "$OUT" '.kernels[0].metrics.registers_per_thread.median' 24
}

test_registers_are_absent_before_rocm_7() {
    write_trace run.pftrace 6 "${EVENTS[@]}"
    show run.pftrace
    assert_json "$OUT" '.kernels[0].metrics | has("registers_per_thread")' false
}

test_inline_names_and_delta_times_change_nothing() {
    local style events=('kernel 2000 1000 1 0 64 64 a' 'kernel 5000 3000 1 0 64 64 a')
    for style in plain inline deltas; do
        write_trace run.pftrace 7 "$style" "${events[@]}"
        show run.pftrace
        assert_json "$OUT" '[.kernels[0].name, .metrics.device_busy_us.median, .metrics.device_idle_us.median]' '["a",4,2]'
    done
}

test_joined_traces_and_a_folder_of_them_are_one_run() {
    mkdir -p run/host
    write_trace run/host/1_results.pftrace 6 'kernel 1000 1000 1 0 64 64 first'
    write_trace run/host/2_results.pftrace 6 'kernel 1000 3000 2 0 64 64 second'
    cat run/host/* >joined.pftrace
    for result in run joined.pftrace; do
        show "$result"
        assert_json "$OUT" '[[.kernels[].name], .metrics.device_busy_us.median, .warnings // []]' '[["second","first"],4,[]]'
    done
}

test_loss_of_each_kind_is_a_doubt() {
    local row
    for row in 'unfinished:cut short' 'lost:lost events' 'gap:lost events' 'unended:lack a begin or an end' \
        'compressed:compressed packets' 'typed:typed GPU packets'; do
        write_trace run.pftrace 7 "${EVENTS[@]}" "${row%:*}"
        show run.pftrace
        assert_contains <(jq -r '.doubts[]' "$OUT") "${row#*:}"
        assert_json "$OUT" .coverage.launched null
    done
}

test_a_cut_trace_is_imported_as_partial() {
    write_trace run.pftrace 6 "${EVENTS[@]}"
    truncate -s -60 run.pftrace
    expect 0 msopprof-collect import run.pftrace --output out
    assert_block details partial 'cut short at byte'
    cmp run.pftrace "$(find out -name '*.pftrace')"
}

test_files_with_no_launch_are_errors_that_name_the_cause() {
    : >empty.pftrace
    printf '\n{"traceEvents": []}\n' >foreign.pftrace
    write_trace calls.pftrace 6 'call 1000 5 hip_api hipInit'
    write_trace packed.pftrace 7 compressed unfinished
    write_trace typed.pftrace 7 typed
    local row
    for row in 'empty:is empty' 'foreign:not a Perfetto trace' 'calls:no kernel launch' 'packed:compressed packets' \
        'typed:typed GPU packets'; do
        expect 1 msopprof-collect show "${row%:*}.pftrace"
        assert_contains "$ERR" "${row#*:}"
        expect 1 msopprof-collect import "${row%:*}.pftrace" --output out
    done
}

test_a_long_run_lists_some_launches_and_counts_all() {
    write_trace run.pftrace 6 'bulk 9000000'
    show run.pftrace
    assert_json "$OUT" '[.kernels[].launches[]] | length' 10000
    assert_json "$OUT" '[([.kernels[].metrics.launches.median] | add), .metrics.kernel_launches.median]
        | .[0] > 10000 and .[0] == .[1]' true
    assert_contains "$OUT" 'the figures cover every launch'
}

test_the_csv_beside_a_trace_gives_the_grid_only_if_it_agrees() {
    write_trace a_results.pftrace 6 'kernel 1000 10 1 0 1024 64 add(float*)' 'kernel 2000 5 1 0 512 64 other'
    {
        echo 'Kernel_Name,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z'
        printf '%s\n' '"add(float*)",8,8,1,64,16,1' other,8,8,1,64,16,1
    } >a_kernel_trace.csv
    show a_results.pftrace
    assert_json "$OUT" '[.kernels[].grid]' '["64x16x1","512"]'
    assert_contains "$OUT" 'has no matching row for other'
}

test_the_grid_survives_a_spreadsheet() {
    write_trace a_results.pftrace 6 'kernel 1000 10 1 0 2064000 64 add(float*, int)'
    printf '%s\n' 'Kernel_Name;Workgroup_Size_X;Workgroup_Size_Y;Workgroup_Size_Z;Grid_Size_X;Grid_Size_Y;Grid_Size_Z' \
        $'add(float*,\xc2\xa0int);8;8;1;1.032;2.000;1' >a_kernel_trace.csv
    show a_results.pftrace
    assert_json "$OUT" '[.kernels[0].grid, .warnings]' '["1032x2000x1",[]]'
}

test_the_report_has_the_timeline_and_the_tables() {
    write_trace run.pftrace 7 "${EVENTS[@]}" 'counter 1000 4 ALLOCATE BYTES on AGENT [4]' \
        'counter 18446744073709546616 0 ALLOCATE BYTES on AGENT [4]'
    expect 0 msopprof-collect report run.pftrace -o page.html
    report_parts page.html >parts.json
    local text
    for text in 'GPU agent 4' 'stream 1' 'copy host_to_device' 'hip_api, thread 7' 'Marked ranges' 'synthetic (pid 7)'; do
        assert_contains parts.json "$text"
    done
    assert_json parts.json '[.. | objects | select(.points?) | .points]' '[[[0,4096]]]'
}

test_a_slower_kernel_fails_the_gate() {
    write_trace old.pftrace 6 'kernel 1000 1000 1 0 64 64 a'
    write_trace new.pftrace 7 'kernel 1000 2000 1 0 64 64 a'
    expect 4 msopprof-collect compare old.pftrace new.pftrace --limit duration_us:+5%
    expect 0 msopprof-collect compare new.pftrace old.pftrace --limit duration_us:+5%
}

test_a_damaged_trace_passes_no_gate() {
    write_trace base.pftrace 6 'kernel 1000 10 1 0 1024 64 add' 'kernel 2000 10 1 0 1024 64 add'
    write_trace new.pftrace 6 'kernel 1000 10 1 0 1024 64 add' lost
    expect 5 msopprof-collect compare base.pftrace new.pftrace --limit duration_us:+5%
    expect 5 msopprof-collect compare base.pftrace new.pftrace --limit total_duration_us:+5%
    expect 5 msopprof-collect compare base.pftrace new.pftrace --limit kernel_time_us:max=1
}

run_tests "$@"
