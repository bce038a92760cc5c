#!/usr/bin/env bash
# Secrets, the environment and the choice of program.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"

setup_file() {
    build_operator
}

test_no_secret_reaches_what_we_write() {
    use_operator
    export SERVICE_TOKEN=hunter2-inherited
    # shellcheck disable=SC2016
    echo 'export DATABASE_PASSWORD=hunter2-sourced; echo "using $DATABASE_PASSWORD"' >op/setup.sh
    # shellcheck disable=SC2016
    local flags=(--env-source 'export API_KEY=hunter2-typed' --env-source 'source setup.sh'
        --env-source 'export MIRROR=https://me:hunter2-url@example.invalid/x' --env-profile env.json
        --validation-note "checked with $SERVICE_TOKEN" --build-config AUTH_TOKEN=hunter2-config
        --app-arg 0 --app-arg=--password=hunter2-argument)
    # shellcheck disable=SC2016
    export THEN_RUN='head -c 131068 /dev/zero >&2; echo "$SERVICE_TOKEN $DATABASE_PASSWORD" | tee -a /dev/stderr'
    mkdir written
    for round in first reused; do
        collect 0 "${flags[@]}"
        cat "$OUT" "$ERR" >"written/$round"
    done
    DOUBLE_FAULT=hang collect 3 "${flags[@]}" --preflight-timeout 1 --output written/timed-out
    cat "$OUT" "$ERR" >written/timed-out.log
    # shellcheck disable=SC2016
    collect 1 --env-source 'export API_KEY=hunter2-typed; echo "$SERVICE_TOKEN" >&2; false'
    cat "$OUT" "$ERR" >written/failed.log
    expect 0 msopprof-collect env show --profile op/env.json
    cp "$OUT" written/profile
    expect 0 msopprof-collect report out -o written/report.html
    expect 0 msopprof-collect pack out -o out.tar.gz --with dumps
    tar -xf out.tar.gz -C written
    cp -r out "$MSOPPROF_LOCK_DIR" written
    assert_lacks written hunter2
}

test_a_secret_that_the_program_prints_is_neither_kept_nor_quoted() {
    use_operator
    # shellcheck disable=SC2016
    export SERVICE_TOKEN=hunter2-printed THEN_RUN='echo "[ERROR] error: $SERVICE_TOKEN refused" | tee /dev/stderr; $ENDING'
    mkdir written
    for ending in true false; do
        ENDING=$ending "${COLLECT[@]}" --output "written/$ending" &>"written/$ending.out" || assert_equal $? 3
    done
    assert_contains written/false/collection_manifest.json '*** refused'
    assert_lacks written hunter2
}

test_a_secret_in_an_argument_is_hidden_however_it_is_spelt() {
    use_operator
    export MY_PASSWORD='hunter2 with spaces' THEN_RUN='echo hunter2-joined hunter2-apart'
    collect 0 --app-arg 0 --app-arg=--api-key=hunter2-joined --app-arg=--password --app-arg hunter2-apart \
        --app-arg "$MY_PASSWORD"
    assert_contains out/_internal/logs/details.stdout.log '************** *************'
    assert_lacks out hunter2
}

test_a_saved_environment_neither_overrides_the_device_nor_loses_variables() {
    use_operator
    COLLECT=(msopprof-collect --operator-path op --output out --preset fast --no-reuse-existing
        --env-source 'export OPERATOR_MODE=tiled' --env-profile env.json)
    export PATH=$TOOLS:$PATH THEN_RUN="echo \$ASCEND_RT_VISIBLE_DEVICES \$OPERATOR_MODE >'$PWD/seen'"
    ASCEND_RT_VISIBLE_DEVICES=2 collect 0
    assert_equal "$(<seen)" '2 tiled'
    ASCEND_RT_VISIBLE_DEVICES=5 collect 0
    assert_json "$OUT" .environment_context.status reused
    assert_equal "$(<seen)" '5 tiled'
}

test_a_linked_program_is_found_and_a_tie_is_not_silent() {
    use_operator
    COLLECT=(msopprof-collect --operator-path op --output out --preset fast --msprof "$TOOLS/msprof")
    mv op/build/demo op/build/demo-1.0
    ln -s demo-1.0 op/build/demo
    cp "$(type -P true)" op/build/gen_data
    collect 0
    assert_duration 11

    rm op/build/demo
    "${COLLECT[@]}" >"$OUT" 2>"$ERR" || assert_equal $? 1
    assert_contains "$ERR" demo-1.0
    assert_contains "$ERR" gen_data
}

test_an_unrelated_object_does_not_count_as_debug_lines() {
    use_operator
    strip op/build/demo op/build/libkernel.so
    cc -g -c op/demo.c -o op/build/unrelated.o
    collect 0 --feature source --feature raw-data --debug-rebuild-command 'touch rebuilt'
    assert_exists op/rebuilt
    assert_json out/collection_manifest.json .detected_capabilities.debug_symbols false
}

test_memory_does_not_follow_the_log_and_objects_start_no_process() {
    use_operator
    mkdir bin
    printf '#!/bin/sh\ntouch "%s/readelf-ran"\n' "$PWD" >bin/readelf
    chmod +x bin/readelf
    cc -g -c op/demo.c -o op/build/other.o
    PATH=$PWD/bin:$PATH expect 0 "$TOOLS/stopwatch" peaks "${COLLECT[@]}"
    assert_absent readelf-ran
    THEN_RUN="yes '$(printf '%0200d' 0)' | head -c 64000000" \
        expect 0 "$TOOLS/stopwatch" peaks "${COLLECT[@]}" --output noisy --preset fast
    [[ -n $(find noisy/_internal/logs -size +60M) ]] || fail 'the log was not kept'
    awk 'NR == 1 { quiet = $3 } END { exit $3 > quiet + 16 }' peaks || fail "peak MiB grew: $(<peaks)"
}

test_the_word_default_in_the_help_is_no_metric() {
    use_operator
    expect 0 "$TOOLS/msprof" op --help
    assert_contains "$OUT" PATH:default
    collect 0 --feature raw-data
    assert_contains calls --aic-metrics=Default
}

test_a_profiler_that_cannot_run_is_one_line() {
    use_operator
    collect 1 --msprof op/demo.c
    assert_equal "$(wc -l <"$ERR")" 1
    assert_contains "$ERR" demo.c
}

test_memory_info_comes_from_the_programs_own_build() {
    use_operator
    mkdir op/other-build
    touch op/{build,other-build}/CMakeCache.txt
    echo '{"Header": {"KernelName": "add_custom"}, "Record": [{"scope": "ub", "memory_info_array":
        [{"buffer": "own", "extent": 256, "offset": [0], "life_time_in_ir": [0, 1]}]}]}' >op/build/memory_info.json
    touch -d yesterday op/build/memory_info.json
    sed s/own/other/ op/build/memory_info.json >op/other-build/memory_info.json
    collect 0 --feature onchip-memory --feature raw-data
    cmp op/build/memory_info.json "out/$(jq -r .blocks.onchip_memory.artifacts.memory_info out/collection_manifest.json)"
}

run_tests "$@"
