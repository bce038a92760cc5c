#!/usr/bin/env bash
# The oldest and the newest CMake.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"

# shellcheck source=../../../tools/setup.sh
source "$ROOT/tools/setup.sh"

setup_file() {
    install_package
}

test_arguments_and_staged_installs_work_with_each() {
    local version
    for version in 3.16 4; do
        export CMAKE=$CONDA_ROOT/cmake-$version/bin/cmake
        bash "$ROOT/tests/package/keywords.sh" 'awkward*' 'a_wrong*' 'a_target*'
        bash "$ROOT/tests/package/routine.sh" 'a_program_finds*'
    done
    bash "$ROOT/tests/package/ascend.sh" 'auto*' 'a_variant*'
}

test_3_16_says_what_it_cannot_do() {
    CMAKE=$CONDA_ROOT/cmake-3.16/bin/cmake GENERATOR='Unix Makefiles'
    new_project ASC <<<'msopprof_collect(demo COMMAND true)'
    configure
    assert_contains "$ERR" 'CMake before 3.20'
    expect 1 configure_command "-DCMAKE_PROJECT_INCLUDE=$SHARED/the prefix/share/msopprof-collect/auto.cmake"
    assert_contains "$ERR" 'auto.cmake needs CMake 3.19'
}

test_find_package_may_come_before_project() {
    use_double
    write_launcher_script
    write CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.16)
find_package(MsOpProfCollect 0.1 REQUIRED)
project(Early LANGUAGES NONE)
add_subdirectory(below)
CMAKE
    write below/CMakeLists.txt <<'CMAKE'
find_package(MsOpProfCollect REQUIRED)
msopprof_collect(early COMMAND ../kernel.sh BACKEND msprof PRESET fast)
CMAKE
    local version
    for version in 3.16 4; do
        CMAKE=$CONDA_ROOT/cmake-$version/bin/cmake BINARY=build-$version
        configure
        build_target profile
        assert_statuses early=ok
    done
}

test_clang_gets_dwarf_4_even_when_it_has_lines() {
    cp -r "$ROOT/samples/host-matmul" project
    configure -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=RelWithDebInfo
    build_target profile-naive
    assert_manifest naive .build_provenance.debug_build.code_matches true
    assert_json build/profiles/naive/summary.json '.kernels[0].hot_lines[0].file' matmul.c
}

run_tests "$@"
