#!/usr/bin/env bash
# Faults that the vendor's own program shows, and what users are told of them.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"

# says LINE...: a profiler, ./msprof, that offers what the double does, and prints only these lines for a run.
says() {
    printf '%s\n' "$@" >lines
    printf '#!/bin/sh\ncase "$*" in *--output=*) cat "%s" ;; *) exec "%s" "$@" ;; esac\n' "$PWD/lines" "$TOOLS/msprof" >msprof
    chmod +x msprof
}

test_a_space_in_the_output_path_loses_no_instruction() {
    operator
    mkdir 'my tmp'
    TMPDIR="$PWD/my tmp" collect 0 --feature source --strict --output 'run 30'
    assert_json 'run 30/summary.json' '.kernels[0].metrics.instructions.median' 2280
    expect 0 msopprof-collect verify 'run 30'
    assert_absent "$(grep -o -- '--output=/tmp/msopprof-scratch-[^ ]*' calls | cut -d= -f2)"
}

test_output_that_lost_instructions_is_partial() {
    "$TOOLS/msprof" op --aic-metrics=Source '--output=run 30' /bin/true >/dev/null
    expect 0 msopprof-collect import 'run 30' --output out
    assert_block source partial 'its output path has a space'
    assert_json $SUMMARY '[.kernels[0].metrics.instructions, (.warnings | any(test("dropped instructions")))]' '[null,true]'
}

test_the_debug_log_level_is_read() {
    operator 'add_custom 1' 'sub_custom 2'
    export MSOPT_LOG_LEVEL=0
    collect 0 --preset fast --strict --count-launches on
    assert_json $SUMMARY .coverage '{"measured":1,"launched":2}'
    DOUBLE_FAULT=app-exit collect 3 --preset fast --clean
    assert_contains "$ERR" '("Child process exited with return value 3")'
}

test_a_full_device_is_told_to_replay_the_application() {
    operator
    export DOUBLE_FAULT=no-snapshot
    collect 3 --preset standard --retries 2
    assert_contains "$ERR" 'use --replay-mode application'
    assert_equal "$(wc -l <calls)" 2
    collect 0 --preset fast --replay-mode application --preflight-mode on
}

test_the_simulations_launcher_is_not_the_program() {
    operator
    DOUBLE_FAULT=launcher-fails collect 0 --feature raw-data --feature timeline-detail
    assert_block timeline_detail unavailable 'use --simulator'
    assert_lacks "$ERR" 'the program failed'
}

test_only_a_lost_round_spoils_the_counters() {
    operator
    DOUBLE_FAULT=no-l2-bin collect 0 --feature raw-data --strict
    DOUBLE_FAULT=unread-round collect 3 --feature raw-data --clean
    assert_contains "$ERR" 'a replay round was lost'
}

test_a_warm_cache_puts_the_duration_in_doubt() {
    operator
    DOUBLE_FAULT=warm-cache collect 0 --preset standard
    assert_json $SUMMARY '.doubts | any(test("timed on a warm cache"))' true
    collect 0 --preset standard
    assert_json $SUMMARY '.doubts // []' '[]'
}

test_lost_instrumentation_is_passed_on() {
    operator 'add_custom 1 blocks=40'
    collect 0 --feature source
    expect 0 msopprof-collect show out
    assert_contains "$OUT" 'more blocks than the profiler can instrument'
    collect 0 --preset timing --clean
    assert_json $SUMMARY '.warnings | any(test("instrument"))' false
}

test_what_a_kernel_can_never_give_is_not_tried_again() {
    operator 'all_reduce 5 lccl'
    export DOUBLE_FAULT=no-roofline
    collect 0 --preset standard
    assert_block source unavailable 'communication kernel'
    assert_block roofline partial 'no roofline point'
    collect 0 --preset standard
    assert_runs ''
}

test_time_stamp_marks_are_a_timeline_of_the_counters_pass() {
    operator 'add_custom 9 marks'
    collect 0 --feature raw-data
    expect 0 msopprof-collect report out -o report.html
    assert_contains report.html 65537
}

test_a_swallowed_interrupt_is_sent_again() {
    operator
    DOUBLE_FAULT=swallows-interrupt collect 3 --feature raw-data --preflight-mode off --block-timeout raw_data=1
    assert_contains out/_internal/passes/00000001/stdout.log 'Op profiling finish'
}

test_static_kernels_and_long_symbols_are_found() {
    local long
    long=$(printf 'k%.0s' {1..300})
    operator 'other 1' '_ZL4tilePh 2' '_ZN2nsL4foldEPh 3' "_Z300${long}Ph 4"
    local name duration
    while read -r name duration; do
        collect 0 --preset timing --kernel-name "$name"
        assert_json $SUMMARY '[.kernels[].metrics.duration_us.median]' "[$duration]"
    done <<TABLE
tile 2
ns::fold 3
_Z300${long}Ph 4
TABLE
}

test_a_family_of_simulators_is_no_chip() {
    operator
    simulators dav_3510 Ascend910B1
    collect 1 --simulator --soc-version dav_3510
    assert_contains "$ERR" 'such as Ascend950'
    collect 1 --simulator
    assert_contains "$ERR" 'choose from Ascend910B1, any Ascend950 chip'
}

test_the_profilers_version_is_a_condition() {
    operator
    collect 0 --preset fast
    assert_json $SUMMARY .conditions.profiler_version 26.0.0-double
    mv out before
    mkdir -p toolkit/compiler
    printf 'Version=9.0.0\n' >toolkit/compiler/version.info
    ASCEND_HOME_PATH=$PWD/toolkit DOUBLE_RELEASE=26.0 collect 0 --preset fast
    expect 0 msopprof-collect compare before out
    assert_contains "$OUT" 'CANN 9.0.0'
}

test_a_failed_analysis_is_quoted() {
    operator
    says '[INFO]  Profiling running finished. All task success.' '[ERROR] path: /nfs/dump/kernel.o is not readable' \
        '[ERROR] Profiling data parse failed. Please check' '[INFO]  Op profiling finish. Welcome to next use.'
    collect 3 --feature raw-data --msprof ./msprof
    assert_contains "$ERR" '"path: /nfs/dump/kernel.o is not readable", "Profiling data parse failed. Please check"'
    assert_contains "$ERR" 'local disk'
}

test_a_refused_folder_is_named_with_its_fix() {
    operator
    says '[ERROR] /srv/our team/bin/ is writable by any other users or group users.'
    collect 3 --feature raw-data --msprof ./msprof
    assert_contains "$ERR" "chmod go-w '/srv/our team/bin/'"
    says '[ERROR] /srv/bin and the current owner have inconsistent permission.'
    collect 3 --feature raw-data --msprof ./msprof
    assert_contains "$ERR" '/srv/bin because another user owns it'
}

test_a_missing_worker_is_told_from_a_missing_environment() {
    operator
    says '[ERROR] Cannot find msopprof'
    collect 3 --feature raw-data --msprof ./msprof
    assert_contains "$ERR" 'environment is not set'
    export ASCEND_HOME_PATH=$PWD/toolkit
    collect 3 --feature raw-data --msprof ./msprof
    assert_contains "$ERR" "$PWD/toolkit has no msopprof"
    install -D "$TOOLS/msprof" toolkit/tools/msopt/bin/msopprof
    collect 3 --feature raw-data --msprof ./msprof
    assert_contains "$ERR" 'without ASCEND_TOOLKIT_HOME'
}

test_only_a_python_program_is_told_of_tritons_switch() {
    operator
    export DOUBLE_FAULT=no-lines
    collect 3 --feature source
    assert_lacks "$ERR" TRITON
    cp /bin/true op/python3
    collect 3 --feature source --app python3
    assert_contains "$ERR" TRITON_DISABLE_LINE_INFO=false
}

test_a_310b_gets_its_counters_without_the_roofline() {
    operator
    export DOUBLE_CHIP=310b
    collect 0 --preset core
    assert_runs Default,Roofline Default
    assert_block roofline unavailable 310B
    assert_json $SUMMARY '[.kernels[0].metrics.duration_us.median, .doubts // []]' '[16.5,[]]'
    collect 0 --preset core
    assert_runs ''
}

test_a_simulation_stopped_at_its_limit_is_kept_in_doubt() {
    operator
    simulators Ascend910B1
    collect 1 --simulator-timeout 5
    local flags=(--simulator --soc-version Ascend910B1 --feature timeline --simulator-timeout 5)
    DOUBLE_FAULT=slow-simulation collect 0 "${flags[@]}"
    assert_contains calls --timeout=5
    assert_block timeline partial 'stopped at its time limit'
    assert_json $SUMMARY '.doubts | length' 1
    collect 0 "${flags[@]}" --clean
    assert_block timeline ok
}

test_a_kernel_object_needs_no_program() {
    operator
    simulators Ascend910B1
    rm -r op/build
    cp /bin/true op/add.o
    echo 1 >op/x.bin
    echo '{"kernel_path": "./add.o", "test_cases": [{"param_desc": [{"data_path": "x.bin"}, {"name": "z"}]}]}' >op/add.json
    local flags=(--config add.json --simulator --soc-version Ascend910B1 --feature source --count-launches on)
    collect 0 "${flags[@]}" --strict
    assert_contains calls "--config=$PWD/op/add.json"
    assert_json $SUMMARY .coverage '{"measured":1,"launched":1}'
    collect 0 "${flags[@]}"
    assert_runs ''
    echo 2 >op/x.bin
    collect 0 "${flags[@]}"
    assert_equal "$(wc -l <calls)" 1
    collect 1 "${flags[@]}" --kernel-name add
    collect 1 "${flags[@]}" --app /bin/true
    rm op/x.bin
    collect 1 "${flags[@]}"
    assert_contains "$ERR" "names $PWD/op/x.bin, which is not a file"
}

test_an_archive_without_source_keeps_the_counters_and_says_so() {
    operator
    collect 0 --preset standard
    assert_json $MANIFEST '[.blocks.roofline, .blocks.source | .artifacts.visualize_data | sub(".*/"; "")]' \
        '["visualize_data.no_source.bin","visualize_data.bin"]'
    assert_lacks "out/$(jq -r .blocks.roofline.artifacts.visualize_data $MANIFEST)" 'Instructions Executed'
    expect 0 msopprof-collect pack out -o lean.tar.gz --without source
    tar xf lean.tar.gz
    expect 0 msopprof-collect verify collection
    assert_json collection/collection_manifest.json '.blocks.source | [.status, .artifacts.visualize_data]' '["unavailable",null]'
    expect 0 msopprof-collect import collection --output imported
    assert_json imported/collection_manifest.json '[.blocks.roofline.status, .blocks.source]' '["aliased",null]'
}

test_an_imported_block_is_ok_only_with_a_file() {
    printf '%s\n' '[INFO]  Op profiling analysis start.' '[INFO]  Operator Basic Information:' \
        $'\tOp Name: add' $'\tTask Duration(us): 2.5' >run.log
    expect 0 msopprof-collect import run.log --output out
    assert_block discovery partial "not the profiler's file"
}

test_an_interrupted_run_says_what_it_saved() {
    operator
    echo '[ ! -e ../first ] || touch ../second; touch ../first' >>op/build/demo
    DOUBLE_FAULT=hang:KernelScale msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" \
        --feature raw-data --feature kernel-scale --kernel-scale on 2>said &
    wait_until test -e second
    kill $!
    wait $! || true
    assert_contains said 'the finished passes (raw_data) are saved'
    expect 0 msopprof-collect show "$(grep -o "$PWD/out/.*OPPROF_[0-9A-Z_]*" said)"
    assert_contains "$OUT" 'partial data of a pass that was stopped'
}

run_tests "$@"
