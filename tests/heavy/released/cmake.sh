#!/usr/bin/env bash
# The CMake package against each release: its keywords and targets, and a profiled build tree that outlives an upgrade.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/releases.sh
source "$ROOT/tests/lib/releases.sh"

write_project() {
    print_host_program | write host.cpp
    write_announcer project/announce
    write_launches project
    write_kernel kernel.asc add_custom
    write main.asc <<'SOURCE'
#include <stdio.h>
#include <stdlib.h>
extern "C" int add_custom(int);
int main(int count, char **)
{
    char log[4096];
    snprintf(log, sizeof(log), "%s.log", getenv("RUN_STEM"));
    fputs("device\n", fopen(log, "a"));
    return add_custom(count);
}
SOURCE
    new_project 'ASC CXX' <<'CMAKE'
enable_testing()
add_executable(host host.cpp)
target_compile_definitions(host PRIVATE TILE=${TILE})
target_compile_options(host PRIVATE -g)
add_library(kernel SHARED kernel.asc)
add_executable(device main.asc)
target_link_libraries(device PRIVATE kernel)
install(TARGETS device kernel COMPONENT device)

msopprof_collect(host ARGS 100 KERNEL_NAME "gemm*" GROUP tiles PASS_REGEX "^sum 0" ARCHIVE zip
  BASELINE baselines/host.json LIMITS instructions:+0% instructions:-0%)
msopprof_collect(small_tile TARGET host ARG 100 KERNEL_NAME "gemm*" GROUP tiles VARIANT TILE=8 DEBUG_INFO off PRESET fast
  ARCHIVE none BASELINE baselines/small_tile.json LIMITS "instructions:+0%@gemm*")
msopprof_collect(device REPEAT 2 DEVICE 0 STRICT TIMEOUT 600 BASELINE baselines/device.json LIMITS duration_us:+0%)
msopprof_collect(installed TARGET device INSTALLED COMPONENT device FEATURES details roofline ENVIRONMENT WORD=hello
  SETUP touch input.bin VERIFY test -e input.bin WARM_UP 2 ARCHIVE tar.gz COLLECTOR_ARGS --separate-passes)
msopprof_collect(simulated TARGET device SOC_VERSION Ascend910B1 PRESET fast)
foreach(backend msprof ncu rocprofv3)
  msopprof_collect(${backend} COMMAND announce ARGS ${backend}.txt INPUTS ${backend}.txt BACKEND ${backend} DEPENDS kernel
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} LAUNCH_COUNT 4 PRESET core BASELINE baselines/${backend}.json
    LIMITS duration_us:+0% duration_us:-0%)
endforeach()
CMAKE
    cp -r "$ASCEND_HOME_PATH" toolkit
    mkdir -p toolkit/tools/simulator/Ascend910B1/lib
}

# enter_project COPY
enter_project() {
    enter_site "$1"
    export ASCEND_HOME_PATH=$PWD/toolkit
}

profile_project() {
    enter_project sources
    configure -DTILE=16 -DMSOPPROF_ADD_TESTS=ON
    build_target profile-accept
    build_target profile
}

# slow_down: one case's kernel takes twice as long, and the gate says so.
slow_down() {
    sed -i 's/^1000 /2000 /' project/ncu.txt
    build_target profile-ncu fails
    run_all 4
    assert_json build/profiles/index.json '[.cases[] | select(.status != "up to date") | [.name, .status]]' \
        '[["ncu","exceeded"]]'
    assert_exists build/profiles/ncu.changes.html
}

# Leaves a case of each status in the table.
fail_the_gates() {
    slow_down
    rm project/baselines/msprof.json project/rocprofv3.txt
    run_all 1
    MSOPPROF_CASES=msprof run_all 5
    MSOPPROF_CASES='msprof,ncu' run_all 4
    MSOPPROF_CASES=device MSOPPROF_FRESH=1 DOUBLE_CHIP=none run_all 3
    build_target profile fails
}

setup_file() {
    link_doubles
    enter_site
    write_project
    keep_site sources
    install_release
    profile_project
    keep_site profiled
    fail_the_gates
    keep_site failed
    install_this_build
}

# keywords PREFIX: those that its package lists when it meets an unknown one.
keywords() {
    rm -rf project build
    new_project NONE <<<'msopprof_collect(case COMMAND true FEATURES source NO_SUCH_KEYWORD)'
    expect 1 configure_command "-DCMAKE_PREFIX_PATH=$1"
    tr -s ' \n' ' ' <"$ERR" | grep -oP 'The keywords are: \K([A-Z_]+ )+' | xargs -n 1
}

test_every_keyword_is_kept_and_is_used_here() {
    local keyword
    assert_kept keywords "$RELEASE" "$SHARED/the prefix"
    assert_contains "$TMPDIR/released" BASELINE
    while read -r keyword; do
        grep -qw "$keyword" "$SHARED/sources/project/CMakeLists.txt" || fail "no case uses $keyword"
    done <"$TMPDIR/released"
}

# entry_points PREFIX: the installed files that users name. The package's other modules are its own affair.
entry_points() {
    (cd "$1" && find bin share/{cmake,man,bash-completion} share/msopprof-collect/{auto.cmake,ci} -type f)
}

test_every_entry_point_is_installed() {
    cmake --install "$BUILD" --prefix prefix >/dev/null
    assert_kept entry_points "$RELEASE" prefix
}

# targets SITE: and the CTest tests, with their labels.
targets() {
    sed -n 's/^build \(profile[^:]*\): phony.*/\1/p' "$1/build/build.ninja"
    (cd "$1/build" && ctest --show-only=json-v1) |
        jq -r '.tests[] | "test \(.name): \(.properties[] | select(.name == "LABELS") | .value[])"'
}

columns() {
    head -n 1 "$1" | tr , '\n' | nl
}

# The release took the counters of the case `device` from the build with line tables. That build now has a pass of its
# own, and the count of instructions, which only Source gives, is no figure of the shipped program.
without_rebuilt() {
    "$@" | grep -vE '^device(/04_source/|/collection_manifest.json .blocks.source|(/summary)?.json .*instructions)'
}
# MemoryDetail is not repeated, so that case gives it a pass of its own too, where the release referred to another's.
# Its failed rerun has a preflight, which the release skipped.
shipped_layout() {
    without_rebuilt layout "$@" | without_preflight |
        grep -vE -e '^device/(07_memory_detail/|_internal/logs/memory_detail)' \
            -e '^device/.* .(blocks.memory_detail.(coll|provider|status)|preflight.reason: string|.*status = skipped)'
}
shipped_figures() { without_rebuilt figures "$@"; }
shipped_repeatable_figures() { without_rebuilt repeatable_figures "$@"; }

test_the_same_project_gives_the_same_targets_files_keys_and_figures() {
    profile_project
    assert_kept targets "$SHARED/profiled" .
    assert_contains "$TMPDIR/released" profile-accept
    assert_kept shipped_layout {"$SHARED/profiled",.}/build/profiles
    assert_kept shipped_repeatable_figures {"$SHARED/profiled",.}/build/profiles -name summary.json
    assert_kept shipped_layout {"$SHARED/profiled",.}/project/baselines
    assert_kept shipped_figures {"$SHARED/profiled",.}/project/baselines
    fail_the_gates
    assert_kept shipped_layout {"$SHARED/failed",.}/build/profiles
    assert_kept columns {"$SHARED/failed",.}/build/profiles/index.csv
}

test_the_releases_table_opens() {
    local table
    enter_project failed
    expect 0 "$RELEASE/bin/msopprof-collect" show build/profiles/index.json --format json
    mkdir released
    cp "$OUT" released/table.json
    record table.json 0 show build/profiles/index.json --format json
    assert_kept layout released printed
    # The release ranked across back ends.
    for table in {released,printed}/table.json; do
        jq '.cases |= (map(del(.rank, .ratio)) | sort_by(.name))' "$table" >sorted.json
        mv sorted.json "$table"
    done
    assert_kept figures released printed
}

# The gates hold against the release's baselines, and still catch a slower kernel.
carry_on() {
    local name
    build_target profile
    assert_json build/profiles/index.json '[.cases[].status | select(IN("ok", "up to date"))] | length' 8
    assert_kept shipped_repeatable_figures {"$SHARED/profiled",.}/build/profiles -name summary.json
    count_runs build_target profile
    assert_equal "$RUNS runs" '0 runs'
    assert_json build/profiles/index.json '[.cases[].status] | unique' '["up to date"]'
    for name in host host.zip small_tile device device.tar.zst installed.tar.gz simulated msprof ncu rocprofv3; do
        expect 0 msopprof-collect verify "build/profiles/$name"
    done

    # The nested tree and the staged install are the release's too.
    echo '// changed' >>project/main.asc
    sed -i 's/return sum;/return sum * 3;/' project/kernel.asc
    count_runs build_target profile
    grep -q device "$RUN_LOG"
    assert_manifest device .build_provenance.debug_build.code_matches true
    (cd build && expect 0 ctest -R '^profile-host$')
    slow_down
    diff -r {"$SHARED/profiled",.}/project/baselines
}

# A package manager dates files by when they were built, so CMake may see nothing new and keep the release's case files.
test_a_tree_carries_on_after_an_upgrade_that_cmake_does_not_notice() {
    enter_project profiled
    find "$SHARED/the prefix" -exec touch -d 2001-01-01 {} +
    carry_on
    [[ ! build/build.ninja -nt $SHARED/profiled/build/build.ninja ]] || fail 'the tree was configured again'
}

test_a_tree_carries_on_after_an_upgrade_that_configures_it_again() {
    enter_project profiled
    rm -r "$SHARED/the prefix"
    install_this_build
    find "$SHARED/the prefix" -exec touch {} +
    carry_on
    [[ build/build.ninja -nt $SHARED/profiled/build/build.ninja ]] || fail 'the tree was not configured again'
}

run_tests_for_each_release "$@"
