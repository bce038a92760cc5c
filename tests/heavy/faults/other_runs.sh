#!/usr/bin/env bash
# A first run, --clean and the CMake target, each killed at points throughout.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/recovery.sh
source "$ROOT/tests/lib/recovery.sh"

# kill_throughout STRIDE BEFORE CHECK COMMAND...: BEFORE and CHECK are functions, called around each killed run.
kill_throughout() {
    local point total
    "$2"
    expect 0 with_fault step 0 KILL "${@:4}"
    read -r total _ <"$OUT.fault"
    ((total > 5 * $1)) || fail "only $total steps"
    for ((point = 1; point <= total; point += $1)); do
        "$2"
        with_fault step "$point" KILL "${@:4}" >"$OUT" 2>"$ERR" || assert_equal $? 137
        echo "killed at step $point: $(<"$OUT.fault")"
        "$3"
    done
}

remove_output() {
    rm -rf out
}

restore_output() {
    rm -rf out
    cp -a before out
}

check_absent_or_whole() {
    [[ ! -e out/collection_manifest.json ]] || expect 0 msopprof-collect verify out
    collect 0 --preset fast
    expect 0 msopprof-collect verify out
    assert_no_litter
}

test_a_first_run() {
    use_operator
    kill_throughout 9 remove_output check_absent_or_whole "${COLLECT[@]}" --preset fast
}

test_a_clean_run() {
    use_operator
    collect 0 --preset fast --output before
    kill_throughout 13 restore_output check_absent_or_whole "${COLLECT[@]}" --preset fast --clean
}

change_input() {
    DURATION=$((${DURATION:-7500} + 1))
    echo "$DURATION" >op/input.txt
}

check_case() {
    local result
    for result in build/profiles/demo{,.tar.zst}; do
        expect 0 msopprof-collect verify "$result"
    done
    expect 0 cmake --build build --target profile
    for result in build/profiles/demo{,.tar.zst}; do
        expect 0 msopprof-collect verify "$result"
        expect 0 msopprof-collect show "$result" --format json
        grep -qE "\"duration_us\": $DURATION\b" "$OUT" || fail "$result is stale"
    done
    tr -d , <build/profiles/demo/report.html >page
    assert_contains page "$DURATION"
    assert_contains build/profiles/index.csv "$DURATION"
    assert_equal "$(find build/profiles/demo* -name '*.msopprof-tmp')" ''
}

test_the_profile_target_with_its_report_and_archive() {
    use_operator
    cat >op/CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.16)
project(Killed LANGUAGES NONE)
find_package(MsOpProfCollect REQUIRED)
msopprof_collect(demo COMMAND "${PROJECT_SOURCE_DIR}/build/demo" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                 INPUTS input.txt BACKEND msprof PRESET fast)
TEXT
    export PATH=$TOOLS:$PATH
    expect 0 cmake --install "$BUILD" --prefix prefix
    expect 0 cmake -S op -B build -G Ninja "-DCMAKE_PREFIX_PATH=$PWD/prefix"
    expect 0 cmake --build build --target profile
    kill_throughout 9 change_input check_case prefix/bin/msopprof-collect run "$(find "$PWD/build" -name demo.case)"
}

run_tests "$@"
