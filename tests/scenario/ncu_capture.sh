#!/usr/bin/env bash
# The capture command, its failures and `doctor`, with the double of ncu. tests/heavy/ncu uses the real program.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

announce_work() {
    announce '9000 0 void add<float>(float *)' '1000 0 scale(float *)' '2000 0 void add<float>(float *)' \
        '3000 1 void add<float>(float *)'
}

captures() {
    grep -e --export calls
}

test_every_feature_fits_one_capture() {
    announce_work
    expect 0 collect_ncu --app-arg=--set --app-arg 'two words'
    assert_equal "$(captures | wc -l)" 1
    local word
    for word in '--config-file off' '--replay-mode kernel' '--launch-count 1' '--import-source yes' \
        '--section '{Occupancy,SpeedOfLight_RooflineChart,PmSampling,SourceCounters,WarpStateStats} \
        "-- $PWD/app --set two words"; do
        assert_contains <(captures) "$word"
    done
    assert_block details ok
    for word in roofline timeline source warp_stall memory_detail raw_data; do
        assert_block "$word" aliased
    done
    assert_block instruction_timeline unavailable 'nothing like it'
    assert_json "$MANIFEST" .blocks.details.coverage.counter_permission granted
    expect 0 msopprof-collect verify out
}

test_only_the_sections_of_the_features_are_captured() {
    announce_work
    expect 0 collect_ncu --feature roofline --cache-control none --clock-control base --replay-mode application
    assert_equal "$(captures | grep -o -e '--section [^ ]*' | cut -d ' ' -f 2 | xargs)" \
        'LaunchStats SpeedOfLight_RooflineChart SpeedOfLight'
    assert_lacks calls --import-source
    assert_json out/summary.json '.conditions | [.replay_mode, .cache_control, .clock_control]' '["application","none","base"]'
}

test_a_set_or_sections_replace_those_of_the_features() {
    announce_work
    expect 0 collect_ncu --ncu-set basic
    assert_contains calls '--set basic'
    assert_lacks calls --section
    assert_block roofline unavailable 'lacks the inputs'
    expect 0 collect_ncu --ncu-section Occupancy,LaunchStats --ncu-section Occupancy
    assert_contains calls '--section Occupancy --section LaunchStats --metrics gpu__time_duration.sum --'
}

test_separate_passes_take_durations_from_one() {
    announce_work
    expect 0 collect_ncu --feature occupancy --feature source --source-stall off --separate-passes --repeat 2
    assert_equal "$(captures | wc -l)" 3
    assert_json out/summary.json '.kernels[0] | [.metrics.duration_us.samples, .hot_lines[0].line]' '[[9,9],3]'
}

test_what_cannot_work_is_refused_before_any_run() {
    announce_work
    local row flags
    for row in '--ncu-set huge=choose from basic, full' '--ncu-section Nope=no section "Nope"' \
        '--ncu-set full --ncu-section Occupancy=not both' "--ncu-section $(seq -s , 33)=the limit is 32" \
        '--kernel-name add --replay-mode range=measures whole ranges'; do
        read -ra flags <<<"${row%=*}"
        expect 1 collect_ncu "${flags[@]}"
        assert_contains "$ERR" "${row#*=}"
    done
    DOUBLE_FAULT=old expect 1 collect_ncu --compress-report
    assert_contains "$ERR" 'needs ncu 2025.4'
    PROFILER=/bin/true expect 1 collect_ncu
    assert_contains "$ERR" 'is not NVIDIA Nsight Compute'
    assert_absent calls
}

test_launches_are_chosen_by_name_pattern_or_signature() {
    announce_work
    local row
    for row in 'add=[9,2,3]' 'void add<float>(float *)=[9,2,3]' 'x|sc*=[1]' 'regex:^s.*float=[1]'; do
        expect 0 collect_ncu --feature occupancy --launch-count 9 --kernel-name "${row%=*}"
        assert_json out/summary.json '[.kernels[].launches[].duration_us]' "${row#*=}"
    done
    expect 0 collect_ncu --feature occupancy --launch-count 9 --launch-skip-before-match 1 --warm-up 1
    assert_json out/summary.json '[.kernels[].launches[] | [.device, .index, .duration_us]]' '[[0,0,2],[1,0,3]]'
}

test_a_percent_sign_in_the_output_is_not_a_macro() {
    announce_work
    expect 0 collect_ncu --feature occupancy --output 'a%pb' --compress-report
    assert_equal "$(find 'a%pb' -name report.ncu-repz | wc -l)" 1
}

test_each_failure_has_its_own_diagnosis() {
    announce_work
    local row
    for row in 'no-driver=no_driver: ncu found no CUDA driver' 'busy=dcgmi profile --pause' 'error=LaunchFailed' \
        'no-report=wrote no report' 'import-error=Failed to load report file' 'import-crash=was killed by signal 9'; do
        DOUBLE_FAULT=${row%%=*} expect 3 collect_ncu
        assert_block details failed "${row#*=}"
    done
    APP_STATUS=9 expect 3 collect_ncu
    assert_block details failed 'error code (9)'
    DOUBLE_FAULT=hang expect 3 collect_ncu --timeout 1
    assert_block details failed 'timed out'
}

test_denied_counters_name_the_fix_and_are_not_retried() {
    announce_work
    DOUBLE_FAULT=permission expect 3 collect_ncu --retries 2
    assert_block details failed permission_required
    assert_block details failed NVreg_RestrictProfilingToAdminUsers=0
    assert_equal "$(captures | wc -l)" 1
}

test_no_kernels_profiled_is_a_failure_though_ncu_exits_0() {
    announce_work
    expect 3 collect_ncu --kernel-name absent
    assert_block details failed 'no kernels were profiled'
}

test_the_programs_own_words_are_not_ncus() {
    announce_work
    expect 0 collect_ncu --feature occupancy --app-arg 'ERR_NVGPUCTRPERM = No kernels were profiled'
}

test_kernels_lists_signatures_from_one_import() {
    announce_work
    DOUBLE_CALLS=$PWD/calls expect 0 msopprof-collect kernels --backend ncu --profiler "$NCU_DOUBLE" --app "$PWD/app"
    assert_contains "$OUT" 'void add<float>(float *)'
    assert_contains "$OUT" 'scale(float *)'
    assert_equal "$(grep -c -e '--import ' calls)" 1
}

test_doctor_never_calls_an_unproved_part_available() {
    local row
    for row in '0 none available not_exercised' '1 permission available permission_required' \
        '1 busy available degraded' '1 no-driver degraded not_exercised'; do
        read -r status fault driver permission <<<"$row"
        DOUBLE_FAULT=$fault expect "$status" msopprof-collect doctor --backend ncu --profiler "$NCU_DOUBLE" --format json
        assert_json "$OUT" '.sections[1].checks | map("\(.name) \(.status)") | join(", ")' \
            "executable available, report_reading not_exercised, driver $driver, counter_permission $permission"
    done
}

run_tests "$@"
