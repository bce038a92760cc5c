#!/usr/bin/env bash
# MSOPPROF_AGAINST in the repositories that people have.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/repository.sh
source "$ROOT/tests/lib/repository.sh"
# shellcheck source=../../../tools/setup.sh
source "$ROOT/tools/setup.sh"

setup_file() {
    install_package
}

test_a_worktree_with_a_subfolder_a_submodule_and_a_cached_source_path() {
    new_repository
    write_loops main.c 1000 1000 && commit fast
    write_loops main.c 1000 3000 && commit slow
    mv project library
    new_repository
    git -C project -c protocol.file.allow=always submodule -q add "$PWD/library" 'third party'
    git -C 'project/third party' checkout -q HEAD^
    write ops/CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.16)
project(Test C)
get_filename_component(folder "${CMAKE_SOURCE_DIR}/../third party" ABSOLUTE)
set(KERNELS "${folder}" CACHE PATH "")
configure_file(CMakeLists.txt "${CMAKE_SOURCE_DIR}/generated.txt" COPYONLY)
add_executable(app "${KERNELS}/main.c")
CMAKE
    commit 'With no profiling'
    mv project first
    git -C first worktree add -q -b work ../project
    git -C project -c protocol.file.allow=always submodule -q update --init
    git -C 'project/third party' checkout -q main
    printf 'find_package(MsOpProfCollect REQUIRED)\nmsopprof_collect(app KERNEL_NAME kern ARGS 2 LIMITS instructions:+5%%)\n' \
        >>project/ops/CMakeLists.txt
    commit 'Take the newer library'
    git -C first commit -q --allow-empty -m 'Later on main'
    configure -S project/ops
    build_target all
    (describe_checkout first && describe_checkout) >before

    MSOPPROF_AGAINST=main run_all 4
    assert_contains "$OUT" "against main ($(hash_of main^ | cut -c1-10))"
    assert_contains "$OUT" 'main.c:5'
    assert_exists build/profiles/app.changes.html
    (describe_checkout first && describe_checkout) | cmp - before
    expect 0 msopprof-collect history build --format json
    assert_json "$OUT" '.cases[0] | [(.segments | length), [.steps[].commit]]' "[1,[\"$(hash_of HEAD)\"]]"
}

test_both_sides_do_this_trees_work_and_build_their_own_variant() {
    new_repository
    write_loops main.c 1000 ROUNDS
    cases() {
        new_project C <<CMAKE
add_executable(app main.c)
set(ROUNDS 1000 CACHE STRING "")
target_compile_definitions(app PRIVATE ROUNDS=\${ROUNDS})
msopprof_collect(sized TARGET app KERNEL_NAME kern PRESET timing ARGS $1 LIMITS instructions:+5%)
msopprof_collect(tuned TARGET app KERNEL_NAME kern PRESET timing VARIANT ROUNDS=$2 LIMITS instructions:+5%)
${3:-}
CMAKE
    }
    cases 1 2000 && commit first
    cases 9 4000 $'add_executable(more main.c)\ntarget_compile_definitions(more PRIVATE ROUNDS=1)
msopprof_collect(more KERNEL_NAME kern PRESET timing LIMITS instructions:+5%)'
    configure
    build_target all
    MSOPPROF_JOBS=2 MSOPPROF_AGAINST=HEAD run_all 4
    assert_statuses more=unchecked,sized=ok,tuned=exceeded
    assert_contains "$ERR" 'more is new since HEAD'
}

# The build lies in the repository, whose path has a space, and the project never names the package.
test_automatic_cases_with_make_and_with_several_configurations() {
    mkdir 'my work' && cd 'my work'
    new_repository
    printf 'cmake_minimum_required(VERSION 3.16)\nproject(Test C)\nadd_executable(app main.c)\n' | write CMakeLists.txt
    write .gitignore <<<'/build*'
    write_loops main.c 1000 1000 && commit fast
    write_loops main.c 1000 2000 && commit slow
    for GENERATOR in 'Unix Makefiles' 'Ninja Multi-Config'; do
        BINARY=project/build-${GENERATOR%% *}
        configure "-DCMAKE_PROJECT_INCLUDE=$SHARED/the prefix/share/msopprof-collect/auto.cmake" \
            '-DMSOPPROF_AUTO_OPTIONS=KERNEL_NAME kern PRESET timing LIMITS instructions:+5%'
        MSOPPROF_AGAINST=HEAD^ build_target profile fails
        assert_contains "$OUT" 'Failed: 1 check exceeded'
        MSOPPROF_LAUNCHER=env MSOPPROF_FRESH=1 expect 0 msopprof-collect bisect "$BINARY" --good HEAD^ --format json
        assert_json "$OUT" '[.first_bad, .measured]' "[\"$(hash_of HEAD)\",2]"
    done
    assert_equal "$(git -C project status --porcelain)" ''
}

test_a_changed_default_is_measured_unless_the_cache_overrides_it() {
    new_repository
    write_loops main.c 1000 ROUNDS
    new_project C <<'CMAKE'
# set(ROUNDS 5 CACHE STRING "")
set(ROUNDS "1000" CACHE STRING "Rounds (of the second loop)")
add_executable(app main.c)
target_compile_definitions(app PRIVATE ROUNDS=${ROUNDS}$ENV{DIGIT})
msopprof_collect(app KERNEL_NAME kern PRESET timing LIMITS instructions:+5%)
CMAKE
    commit first good
    configure
    sed -i 's/"1000"/"3000"/' project/CMakeLists.txt && commit slow slow
    commit last
    MSOPPROF_AGAINST=good build_target profile
    assert_contains "$OUT" 'both are given "1000" from your cache'

    configure -UROUNDS
    MSOPPROF_AGAINST=good build_target profile fails
    assert_contains "$OUT" 'Failed: 1 check exceeded'
    expect 0 msopprof-collect bisect build --good good --format json
    assert_json "$OUT" .first_bad "$(hash_of slow)"

    # What the user chooses, in the cache or the environment, holds for both sides and is no commit's doing.
    configure -DROUNDS=9000
    commit more
    MSOPPROF_AGAINST=good build_target profile
    expect 0 msopprof-collect history build --format json
    assert_json "$OUT" '[.cases[0].steps[].commit]' "[\"$(hash_of slow)\"]"
    DIGIT=0 configure
    MSOPPROF_AGAINST=good build_target profile
}

test_a_side_that_would_run_todays_code_is_refused() {
    new_repository
    write_loops main.c 1000 1000
    write .gitignore <<<'/by-hand'
    new_project C <<CMAKE
add_executable(absolute "$PWD/project/main.c")
set(rest KERNEL_NAME kern PRESET timing BACKEND callgrind LIMITS instructions:+5%)
msopprof_collect(absolute \${rest})
msopprof_collect(prebuilt COMMAND \${CMAKE_SOURCE_DIR}/by-hand WORKING_DIRECTORY \${CMAKE_SOURCE_DIR} \${rest})
CMAKE
    commit first
    write_loops main.c 1000 3000
    cc -O2 project/main.c -o project/by-hand
    configure
    build_target all
    MSOPPROF_AGAINST=HEAD run_all 5
    assert_statuses absolute=unjudged,prebuilt=unjudged
    assert_contains "$ERR" 'main.c from your own checkout'
    assert_contains "$ERR" 'by-hand is neither in git nor built by the project'
}

test_ctest_does_not_file_an_old_program_under_a_commit_that_changed_a_header() {
    new_repository
    write_loops loops.h 1000 1000
    write main.c <<<'#include "loops.h"'
    new_project C <<<$'add_executable(app main.c)\nmsopprof_collect(app KERNEL_NAME kern PRESET timing)'
    commit first
    configure -DMSOPPROF_ADD_TESTS=ON
    build_target all
    expect 0 ctest --test-dir build
    write_loops loops.h 1000 3000 && commit slow
    expect 0 ctest --test-dir build
    expect 0 msopprof-collect history build --format json
    assert_json "$OUT" '[.cases[0].points[].uncommitted]' '[false,true]'
}

test_the_oldest_cmake_lends_a_case_to_a_commit_without_the_call() {
    CMAKE=$CONDA_ROOT/cmake-3.16/bin/cmake GENERATOR='Unix Makefiles'
    new_repository
    printf 'cmake_minimum_required(VERSION 3.16)\nproject(Test C)\nadd_executable(app main.c)\n' | write CMakeLists.txt
    write_loops main.c 1000 1000 && commit first
    write_loops main.c 1000 2000
    new_project C <<<$'add_executable(app main.c)\nmsopprof_collect(app PRESET timing KERNEL_NAME kern LIMITS instructions:+5%)'
    configure
    build_target all
    MSOPPROF_AGAINST=HEAD run_all 4
}

test_a_renamed_kernel_is_measured_by_the_old_call() {
    timed_project KERNEL_NAME kernel LIMITS duration_us:max=50
    set_time 10 && commit first
    sed -i 's/echo "kernel/echo "other/' project/kernel.sh
    sed -i 's/KERNEL_NAME kernel/KERNEL_NAME other/' project/CMakeLists.txt
    configure
    MSOPPROF_AGAINST=HEAD run_all 5
    assert_contains "$ERR" "with the keywords of that commit's own call"
    assert_contains "$OUT" missing
}

test_noise_takes_more_repeats_and_a_real_change_fails() {
    timed_project INPUTS kernel.sh LIMITS duration_us:+5%
    set_time "\$((100 + call % 7))" && commit first
    set_time "\$((108 + call % 7))"
    configure
    MSOPPROF_AGAINST=HEAD run_all 4
    assert_contains "$ERR" 'taking 10 repeats a side'
    : >runs
    MSOPPROF_AGAINST=HEAD run_all 4
    assert_equal "$(wc -l <runs)" 0
}

test_a_script_that_is_never_reused_still_runs_once_for_each_repeat() {
    timed_project LIMITS duration_us:+5% COLLECTOR_ARGS --count-launches=off
    set_time 10 && commit first
    configure
    for _ in 1 2; do
        : >runs
        MSOPPROF_AGAINST=HEAD run_all 0
        assert_equal "$(wc -l <runs)" 10
    done
}

test_a_revision_that_does_not_build_cannot_pass() {
    timed_project LIMITS duration_us:+5%
    set_time 10
    echo 'message(FATAL_ERROR "broken then")' >>project/CMakeLists.txt
    commit first
    sed -i '$d' project/CMakeLists.txt
    configure
    MSOPPROF_AGAINST=HEAD run_all 5
    assert_contains "$ERR" 'broken then'
}

test_a_shallow_clone_gets_the_command_that_mends_it() {
    timed_project LIMITS duration_us:max=50
    set_time 10 && commit first
    git -C project checkout -q -b work
    commit second
    mv project upstream
    git clone -q --depth 1 "file://$PWD/upstream" project
    configure
    MSOPPROF_AGAINST=origin/main run_all 1
    local -a words
    read -ra words < <(sed -n 's/.*run: git //p' "$ERR")
    git -C project "${words[@]}"
    MSOPPROF_AGAINST=origin/main run_all 0
}

test_a_kill_leaves_the_checkout_alone_and_the_next_run_whole() {
    timed_project LIMITS duration_us:max=50
    set_time 10
    cat >>project/CMakeLists.txt <<CMAKE
if(EXISTS "$PWD/hold")
  execute_process(COMMAND touch "$PWD/held")
  execute_process(COMMAND sleep 60)
endif()
CMAKE
    commit first
    configure
    describe_checkout >before
    touch hold
    MSOPPROF_AGAINST=HEAD msopprof-collect run --all build/_msopprof &
    wait_until test -e held
    kill -KILL $!
    wait $! || true
    describe_checkout | cmp - before
    rm hold
    MSOPPROF_AGAINST=HEAD run_all 0
}

run_tests "$@"
