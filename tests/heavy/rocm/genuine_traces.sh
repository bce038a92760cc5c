#!/usr/bin/env bash
# Two traces that rocprofv3 wrote on AMD GPUs, before ROCm 7.0.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

MAT_MULT=$DATA/rocprofv3/mat_mult
TAYLOR=$DATA/rocprofv3/taylor/results.pftrace
NS='def ns: .median * 1000 | round;'

setup_file() {
    need_recorded_data rocprofv3
}

# csv_duration_ns FILE [PATTERN]: the summed durations of the matching rows, by the vendor's own CSV.
csv_duration_ns() {
    sed 's/"[^"]*(.*)"/name/' "$1" | awk -F, -v pattern="${2:-.}" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        NR > 1 && $0 ~ pattern { sum += $column["\"End_Timestamp\""] - $column["\"Start_Timestamp\""] }
        END { print sum }'
}

test_times_equal_those_of_the_vendors_csv_files() {
    expect 0 msopprof-collect show "$MAT_MULT" --format json
    assert_json "$OUT" "$NS .kernels[0].metrics.duration_us | ns" "$(csv_duration_ns "$MAT_MULT/output_kernel_trace.csv")"
    local direction
    for direction in host_to_device device_to_host; do
        assert_json "$OUT" "$NS .metrics.copy_${direction}_us | ns" \
            "$(csv_duration_ns "$MAT_MULT/output_memory_copy_trace.csv" "${direction^^}")"
    done
    assert_json "$OUT" '.metrics | [.copy_host_to_device_bytes, .copy_device_to_host_bytes, .hip_api_calls,
        .hsa_api_calls] | map(.median)' '[1589248,2146560,48,681]'
    assert_json "$OUT" '[.conditions.chip, (.kernels[] | .name, .grid, .block_dim), .warnings // []]' \
        '["gfx1035","mat_mult(float*, float*, float*, unsigned long, unsigned long, unsigned long)","1032x520x1",8385,[]]'
}

test_every_kernel_of_a_longer_trace_is_right() {
    expect 0 msopprof-collect show "$TAYLOR" --format json
    jq -r "$NS"'.kernels[] | [(.name | split("(")[0]), .type, (.launches | length), (.metrics | (.total_duration_us,
        .min_duration_us, .max_duration_us | ns), .threads.median)] | join(" ")' "$OUT" >actual
    diff - actual <<'TABLE'
taylor_for_consecutive hip 20 3607669238 178257917 182559392 262144
taylor_for_strided hip 20 2610178087 123436304 133933040 262144
taylor_base hip 20 1321201431 65730342 66560596 100000000
__amd_rocclr_fillBufferAligned runtime 3 1060329 347683 359523 28160
__amd_rocclr_initHeap runtime 1 9440 9440 9440 256
TABLE
    assert_json "$OUT" "$NS"'.metrics | [(.kernel_time_us, .copy_host_to_device_us, .copy_device_to_host_us | ns),
        .copy_device_to_host_bytes.median, .hip_api_calls.median]' '[7540118525,15815340,47682987,1200000000,791]'
    assert_json "$OUT" '.warnings // []' '[]'
}

test_the_vendors_csv_files_alone_give_the_same_times() {
    mkdir run
    cp "$DATA"/rocprofv3/mat_mult/*.csv run
    expect 0 msopprof-collect show run --format json
    assert_json "$OUT" '[.conditions.chip, .metrics.copy_host_to_device_us.median, (.kernels[] | .grid, .metrics.duration_us.median)]' \
        '["gfx1035",148.56,"1032x520x1",4513.902]'
}

test_twelve_passes_of_counters_are_one_launch() {
    expect 0 msopprof-collect show "$DATA/rocprofv3/mat_mult_counters" --format json
    assert_json "$OUT" '[.conditions.chip, (.kernels[] | .launch_count, .metrics.total_duration_us.median)]' \
        '["gfx90a",1,363.5205]'
    assert_json "$OUT" '.metrics | [.kernel_time_us.median, .device_busy_us.median]' '[363.5205,363.5205]'
    assert_json "$OUT" '.kernels[0].metrics | [.duration_us, .dram_read_bytes, .pipe_memory_pct, .wait_memory_pct,
        .counter_wavefronts, .registers_per_thread | .median]' '[363.5205,1589824,96.621281,0.0796993434,8385,12]'
    assert_json "$OUT" '.kernels[0].metrics.l2_hit_pct.median * 10 | round' 997
}

test_joined_traces_keep_their_own_names() {
    cat "$TAYLOR" "$MAT_MULT/output_results.pftrace" >joined.pftrace
    expect 0 msopprof-collect show joined.pftrace --format json
    assert_json "$OUT" '[(.kernels | length), .metrics.kernel_launches.median, .warnings // []]' '[6,65,[]]'
}

test_no_cut_passes_for_a_whole_trace() {
    local length status partial_count=0
    for ((length = 1; length < 138000; length += 997)); do
        head -c "$length" "$TAYLOR" >cut.pftrace
        status=0
        msopprof-collect show cut.pftrace >"$OUT" 2>&1 || status=$?
        ((status <= 1)) || fail "exit status $status at $length bytes"
        grep -q 'cut short\|not a Perfetto trace' "$OUT" || fail "at $length bytes: $(cat "$OUT")"
        ((status == 1 || ++partial_count))
    done
    ((partial_count > 0)) || fail 'no cut gave a partial result'
}

test_a_trace_is_imported_reported_and_compared() {
    expect 0 msopprof-collect import "$TAYLOR" --output out
    assert_block details ok
    cmp "$TAYLOR" "$(find out -name '*.pftrace')"
    expect 0 msopprof-collect report out -o page.html
    assert_contains page.html hipMemcpy
    assert_contains page.html 'GPU agent'
    expect 0 msopprof-collect compare "$TAYLOR" out --limit duration_us:+0%
}

test_a_capture_lists_the_genuine_files() {
    announce ''
    DOUBLE_REPLAY=$MAT_MULT expect 0 collect_rocprofv3 --kernel-name mat_mult
    assert_json "$MANIFEST" '.blocks.raw_data.artifacts.csv | keys' '["agent_info.csv","kernel_trace.csv","memory_copy_trace.csv"]'
    assert_json out/summary.json .kernels[0].metrics.duration_us.median 4513.902
}

run_tests "$@"
