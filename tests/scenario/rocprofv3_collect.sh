#!/usr/bin/env bash
# Capture with the double of rocprofv3.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

announce_work() {
    announce 'call 1000 500 hip_api hipMemcpy' 'call 1100 50 hsa_api hsa_init' 'copy 2000 1000 1 4096 HOST_TO_DEVICE' \
        'kernel 10000 9000 1 0 64 64 void ns::add<float>(float*)' 'kernel 20000 1000 1 0 64 64 scale(float*)' \
        'kernel 30000 2000 1 0 64 64 void ns::add<float>(float*)' 'kernel 40000 3000 1 0 64 64 void ns::add<float>(float*)'
}

durations() {
    jq -c '[.kernels[].launches[].duration_us]' out/summary.json
}

test_one_run_serves_every_block_in_either_release() {
    announce_work
    for release in 6 7; do
        rm -rf out calls
        DOUBLE_ROCM=$release expect 0 collect_rocprofv3 --app-arg=--size --app-arg 'two words'
        assert_equal "$(wc -l <calls)" 1
        assert_contains calls '--kernel-trace --memory-copy-trace --hip-runtime-trace --marker-trace --output-format pftrace csv'
        assert_contains calls "-o run_%pid% -- $PWD/app --size two words"
        assert_block details ok
        assert_block timeline aliased
        assert_block roofline unavailable 'count no arithmetic'
        assert_json out/summary.json .conditions.chip gfx90a
        assert_equal "$(durations)" '[9,2,3,1]'
        grep -rq 'app got: --size two words' out
        expect 0 msopprof-collect verify out
    done
}

test_named_domains_replace_the_defaults() {
    announce_work
    expect 0 collect_rocprofv3 --trace-domain hsa
    assert_contains calls '--kernel-trace --hsa-trace --output-format'
    assert_json out/summary.json '.metrics | [has("hsa_api_us"), has("hip_api_us")]' '[true,false]'
    assert_block memory_detail unavailable 'add --trace-domain memory-copy'
}

test_what_cannot_work_is_refused_before_any_run() {
    announce_work
    DOUBLE_ROCM=6 expect 1 collect_rocprofv3 --trace-domain memory-allocation
    assert_contains "$ERR" 'no trace domain "memory-allocation"; choose from kernel'
    expect 1 collect_rocprofv3 --replay-mode kernel
    assert_contains "$ERR" 'leave out --replay-mode'
    expect 1 collect_rocprofv3 --kernel-name 'regex:('
    assert_contains "$ERR" 'not a valid extended regular expression'
    expect 1 collect_rocprofv3 --output 100%
    assert_contains "$ERR" 'would expand the %'
    assert_absent 100%
    assert_absent calls
}

test_launches_are_chosen_when_the_trace_is_read() {
    announce_work
    local row
    for row in 'add=[9,2,3]' 'ns::add=[9,2,3]' 'void ns::add<float>(float*)=[9,2,3]' 'x|sc*=[1]' 'regex:^s.*float=[1]'; do
        expect 0 collect_rocprofv3 --kernel-name "${row%=*}"
        assert_equal "$(durations)" "${row#*=}"
    done
    expect 0 collect_rocprofv3 --launch-skip-before-match 1 --launch-count 2
    assert_equal "$(durations)" '[2,1]'
    expect 0 collect_rocprofv3 --warm-up 1
    assert_equal "$(durations)" '[2,3]'
    expect 0 msopprof-collect report out -o page.html
    assert_json <(report_parts page.html) '[.. | objects | select(.name? == "launches") | .value // .median]' '[2]'
}

test_no_file_and_no_kernels_are_told_apart() {
    announce ''
    expect 3 collect_rocprofv3
    assert_block details failed 'no file'
    announce 'call 1000 500 hip_api hipInit'
    expect 3 collect_rocprofv3
    assert_block details empty 'no kernels'
    announce_work
    expect 3 collect_rocprofv3 --kernel-name absent
    assert_block details empty 'scale(float*)'
}

test_a_failed_program_keeps_its_trace() {
    announce_work
    APP_STATUS=7 expect 3 collect_rocprofv3
    assert_block details failed 'exited with status 7; its trace so far, of 4 launches, is kept'
    expect 0 msopprof-collect show "$(find out -name '*.pftrace')"
}

test_a_stopped_program_keeps_its_trace() {
    announce_work
    sed -i 's/^exit.*/exec sleep 60/' app
    expect 3 collect_rocprofv3 --timeout 1
    assert_block details failed 'timed out'
    expect 0 msopprof-collect show "$(find out -name '*.pftrace')"
}

test_the_tracers_own_failure_is_not_blamed_on_the_program() {
    announce_work
    DOUBLE_FAULT=fatal expect 3 collect_rocprofv3 --retries 2
    assert_block details failed 'rocprofv3 refused to run: Fatal error'
    assert_equal "$(wc -l <calls)" 1
}

test_a_cut_trace_is_partial() {
    announce_work
    DOUBLE_FAULT='cut' expect 0 collect_rocprofv3
    assert_block details partial 'cut short'
}

test_each_process_keeps_its_own_trace() {
    announce 'kernel 1000 1000 1 0 64 64 a' 'process 4242' 'kernel 1000 2000 2 0 64 64 a'
    expect 0 collect_rocprofv3
    assert_equal "$(find out -name 'run_*_results.pftrace' | wc -l)" 2
    assert_contains "$MANIFEST" 'synthetic (pid 4242)'
    assert_json out/summary.json '[.kernels[0].launches[].device]' '[1,2]'
}

test_inherited_settings_do_not_move_the_trace() {
    announce_work
    mkdir elsewhere
    ROCPROF_OUTPUT_PATH=$PWD/elsewhere expect 0 collect_rocprofv3
    assert_equal "$(ls elsewhere)" ''
}

test_repeats_give_samples() {
    announce_work
    expect 0 collect_rocprofv3 --repeat 3 --kernel-name add
    assert_json out/summary.json .kernels[0].metrics.duration_us.samples '[3,3,3]'
}

test_kernels_lists_names_that_the_filter_takes() {
    announce_work
    expect 0 msopprof-collect kernels --backend rocprofv3 --profiler "$ROCPROFV3_DOUBLE" --app "$PWD/app"
    assert_contains "$OUT" 'void ns::add<float>(float*)'
    assert_contains "$OUT" 'scale(float*)'
}

test_doctor_reports_each_part() {
    msopprof-collect doctor --backend rocprofv3 --profiler "$ROCPROFV3_DOUBLE" --format json >checks.json || true
    assert_json checks.json '.sections[1].checks | [.[0].status, map(.name)]' \
        '["available",["executable","trace_reading","driver"]]'
    expect 1 msopprof-collect doctor --backend rocprofv3 --profiler /bin/true --format json
    assert_json "$OUT" '.sections[1].checks[0].status' degraded
}

run_tests "$@"
