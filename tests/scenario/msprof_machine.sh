#!/usr/bin/env bash
# The profiler's surroundings: finding it, the launcher, the simulator, `kernels`, `doctor` and diagnostics.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"

test_msopprof_is_called_directly_when_it_is_all_there_is() {
    operator
    mkdir bin
    ln -s "$TOOLS/msprof" bin/msopprof
    PATH=$PWD/bin:$PATH DOUBLE_FAULT=crash:Default expect 3 msopprof-collect --operator-path op --output out --feature raw-data
    assert_equal "$(head -c 21 calls)" --aic-metrics=Default
    assert_block raw_data failed 'killed by signal 8'
}

test_a_program_that_is_no_profiler_is_named() {
    operator
    collect 1 --msprof /bin/true
    assert_contains "$ERR" 'lists no --aic-metrics'
    assert_absent out
}

test_a_log_level_that_hides_success_is_overridden() {
    operator
    # shellcheck disable=SC2016
    echo 'echo "$MSOPT_LOG_LEVEL" >../level' >>op/build/demo
    MSOPT_LOG_LEVEL=3 collect 0 --feature raw-data
    assert_equal "$(cat level)" 1
}

test_a_program_stopped_by_kill_on_is_no_failure() {
    operator
    DOUBLE_FAULT=app-exit collect 0 --feature raw-data --kill on --strict
}

test_the_launcher_is_used_only_when_needed() {
    operator
    collect 0 --feature raw-data --app-arg 50%
    assert_lacks calls ' launch '
    assert_equal "$(cat arguments)" '<50%>'
}

test_spaces_in_the_program_the_output_and_our_own_path() {
    operator
    mv op 'my op'
    mkdir 'my tools'
    cp "$BUILD/bin/msopprof-collect" 'my tools'
    expect 0 'my tools/msopprof-collect' --operator-path 'my op' --output 'my out' --msprof "$TOOLS/msprof" \
        --feature raw-data --app-arg 'a b' --strict
    assert_equal "$(cat arguments)" '<a b>'
}

test_kernels_lists_the_symbols() {
    operator 'fill 1' '_Z10add_customPh 2' 'fill 1'
    expect 0 msopprof-collect kernels --operator-path op --msprof "$TOOLS/msprof" --format text
    assert_contains "$OUT" _Z10add_customPh
    assert_contains "$OUT" fill
    assert_runs BasicInfo
}

test_the_simulator_needs_no_card_and_one_run() {
    export DOUBLE_CHIP=none
    operator
    simulators Ascend910B1
    # shellcheck disable=SC2016
    echo 'echo "$LD_LIBRARY_PATH" >../libraries' >>op/build/demo
    collect 0 --simulator --soc-version Ascend910B1 --strict
    assert_runs PipeUtilization,ResourceConflictRatio
    assert_contains calls 'op simulator '
    assert_contains libraries "$PWD/toolkit/tools/simulator/Ascend910B1/lib"
    assert_block timeline ok
    assert_block source aliased
    assert_block roofline unavailable 'run on a device'
    assert_json $MANIFEST '.blocks.timeline.timeout_seconds >= 3600' true
    assert_json $SUMMARY '[.conditions | .mode, .chip]' '["simulator","Ascend910B1"]'
    assert_json $SUMMARY '[.line_cost_unit, (.kernels[0] | .name, .hot_lines[0].cost, .metrics.duration_us.median)]' \
        '["cycles","simulated kernel",5120,16.5]'
}

test_a_simulation_without_its_bin_and_whole_trace_is_read_from_the_cores() {
    operator 'add 8' 'sub 4'
    simulators Ascend910B1
    (cd op && "$TOOLS/msprof" op simulator --soc-version=Ascend910B1 --launch-count=2 --output=../run build/demo)
    rm run/*/*/0/simulator/{trace.json,visualize_data.bin} run/*/sub/0/simulator/core0.veccore1/trace.json
    expect 0 msopprof-collect show run --format json
    assert_json "$OUT" '.kernels | sort_by(.name) | map([.name, .metrics.duration_us.median, .hot_lines[0].cost,
        .metrics.pipe_vector_cycles.median])' '[["add",8,5120,2560],["sub",null,5120,2560]]'
}

test_the_simulator_is_checked_against_those_installed() {
    operator
    ASCEND_HOME_PATH='' collect 1 --simulator
    assert_contains "$ERR" set_env.sh
    simulators Ascend310P1 Ascend910B1
    collect 1 --simulator --soc-version Ascend910B9
    assert_contains "$ERR" 'choose from Ascend310P1, Ascend910B1'
    collect 1 --simulator
    assert_contains "$ERR" 'needs --soc-version'
    collect 1 --simulator --soc-version Ascend910B1 --warm-up 3
    assert_contains "$ERR" '--warm-up on the simulator'
    assert_absent out
}

# doctor STATUS CHECK STATUS_WORD [FLAG...]
doctor() {
    expect "$1" msopprof-collect doctor --msprof "$TOOLS/msprof" --format json "${@:4}"
    assert_json "$OUT" ".sections[] | select(.name == \"msprof\").checks[] | select(.name == \"$2\").status" "$3"
}

test_doctor_tells_no_driver_from_an_unsupported_chip() {
    ASCEND_HOME_PATH='' doctor 1 toolkit missing
    simulators Ascend910B1
    doctor 0 simulators available
    DOUBLE_CHIP=310p doctor 0 chip available
    DOUBLE_CHIP=none doctor 1 driver missing
    DOUBLE_CHIP=none doctor 0 driver missing --simulator --soc-version Ascend910B1
    DOUBLE_CHIP=unsupported doctor 1 driver available
    DOUBLE_CHIP=unsupported doctor 1 chip unsupported
    assert_contains "$OUT" "$(unsupported_cause)"
}

test_diagnostics_name_the_holder_of_a_driver_lock() {
    operator
    mkdir -p bin ascend/driver/lib64/driver ascend/toolkit/latest
    printf '#!/bin/sh\necho "card says $*"\n' >bin/npu-smi
    chmod 755 bin/npu-smi
    export PATH=$PWD/bin:$PATH ASCEND_HOME_PATH=$PWD/ascend/toolkit/latest DOUBLE_FAULT=busy
    expect 3 flock ascend/driver/lib64/driver/sink_file_mutex_0.cfg \
        msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof"
    local record=out/_internal/diagnostics/preflight/device_diagnostics.json
    assert_contains "out/$(jq -r .files.npu_smi_stdout $record)" 'card says info'
    assert_json $record '.ascend_file_locks | [(.matched_locks[] | .lock_type, .waiting), .processes[].status.Name]' \
        '["FLOCK",false,"flock"]'
}

run_tests "$@"
