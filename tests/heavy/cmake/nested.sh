#!/usr/bin/env bash
# Nested trees after a kill, a move and a change of compiler; their environment; the guard of the sources.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/counting_project.sh
source "$ROOT/tests/lib/counting_project.sh"

# shellcheck source=../../../tools/setup.sh
source "$ROOT/tools/setup.sh"

setup_file() {
    install_package
}

# write_compiler CODE: ./cc runs the code and then gcc.
write_compiler() {
    printf '#!/bin/bash\n%s\nexec gcc "$@"\n' "$1" >cc
    chmod +x cc
}

# Kills a run of all cases once the file ./reached exists.
kill_when_reached() {
    setsid "$SHARED/the prefix/bin/msopprof-collect" run --all build/_msopprof >/dev/null 2>&1 &
    local collector=$!
    wait_until test -e reached
    kill -KILL -- "-$collector"
    wait "$collector" || true
}

assert_sound_lines() {
    assert_json "$BINARY/profiles/app/summary.json" '[.kernels[0].hot_lines[0].file, .warnings]' '["main.c",[]]'
}

variant_project() {
    counting_project <<'CMAKE'
set(SIZE 1000 CACHE STRING "")
include(size_${SIZE}.cmake OPTIONAL)
target_compile_definitions(app PRIVATE SIZE=${SIZE})
msopprof_collect(app KERNEL_NAME kern VARIANT SIZE=2000)
CMAKE
}

test_a_killed_build_leaves_no_broken_object() {
    counting_project <<<$'target_compile_definitions(app PRIVATE SIZE=1000)\nmsopprof_collect(app KERNEL_NAME kern)'
    write_compiler "if [[ \"\$PWD \$*\" == *nested*main.c.o*-c* && ! -e $PWD/reached ]]; then
        : >CMakeFiles/app.dir/main.c.o; touch $PWD/reached; sleep 60; fi"
    GENERATOR='Unix Makefiles' configure "-DCMAKE_C_COMPILER=$PWD/cc"
    build_target app
    kill_when_reached
    build_target profile
    assert_sound_lines
}

test_a_killed_configuration_has_the_users_tree_renew_its_files() {
    echo '#define SIZE @SIZE@' | write config.h.in
    counting_project <<'CMAKE'
set(SIZE 1000 CACHE STRING "")
configure_file(config.h.in ${CMAKE_SOURCE_DIR}/config.h)
if(_MSOPPROF_NESTED)
  execute_process(COMMAND sh -c "touch ../reached; sleep 60" WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
endif()
target_compile_options(app PRIVATE -include ${CMAKE_SOURCE_DIR}/config.h)
msopprof_collect(app VARIANT SIZE=2000)
CMAKE
    for GENERATOR in 'Unix Makefiles' Ninja; do
        rm -rf build reached
        configure
        kill_when_reached
        assert_contains project/config.h 2000
        build_target app
        assert_contains project/config.h 1000
    done
}

test_an_edit_made_during_a_nested_configuration_is_kept() {
    counting_project <<'CMAKE'
if(_MSOPPROF_NESTED)
  execute_process(COMMAND sh -c "touch reached; until [ -e edited ]; do sleep 0.1; done"
                  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/..)
endif()
target_compile_definitions(app PRIVATE SIZE=1000)
msopprof_collect(app KERNEL_NAME kern)
CMAKE
    configure
    (wait_until test -e reached && echo '/* mine */' >>project/main.c && touch edited) &
    build_target profile
    assert_contains project/main.c '/* mine */'
    assert_contains "$OUT" 'main.c changed while a nested tree was configured, and is left as it is'
}

test_a_moved_tree_and_a_cleaned_one_start_again() {
    variant_project
    configure
    build_target profile
    mv build moved
    rm moved/CMakeCache.txt
    BINARY=moved
    configure
    build_target profile
    assert_work app 2000
    assert_sound_lines
    build_target clean
    assert_absent moved/_msopprof/nested
}

test_a_variant_follows_its_compiler_and_files_that_only_it_reads() {
    variant_project
    write size_2000.cmake </dev/null
    write_compiler ''
    GENERATOR='Unix Makefiles' configure "-DCMAKE_C_COMPILER=$PWD/cc"
    build_target profile
    assert_work app 2000
    echo 'set(SIZE 9000)' | write size_2000.cmake
    build_target profile
    assert_work app 9000
    # shellcheck disable=SC2016
    write_compiler 'set -- "$@" -USIZE -DSIZE=50000'
    build_target profile
    assert_work app 50000
}

test_a_source_that_a_variants_build_generates_is_put_back() {
    counting_project <<'CMAKE'
set(SIZE 1000 CACHE STRING "")
set(header "${CMAKE_SOURCE_DIR}/the size.h")
file(WRITE ${CMAKE_BINARY_DIR}/size.in "#define SIZE ${SIZE}\n")
add_custom_command(OUTPUT ${header} COMMAND cp size.in ${header} DEPENDS ${CMAKE_BINARY_DIR}/size.in VERBATIM)
target_sources(app PRIVATE ${header})
target_compile_options(app PRIVATE -include ${header})
msopprof_collect(base TARGET app KERNEL_NAME kern)
msopprof_collect(big TARGET app KERNEL_NAME kern VARIANT SIZE=5000)
CMAKE
    for GENERATOR in 'Unix Makefiles' Ninja; do
        rm -rf build
        configure
        build_target app
        describe_sources >before
        build_target profile fails
        assert_statuses base=ok,big=failed
        assert_contains "$OUT" 'building the VARIANT writes the size.h into your sources'
        describe_sources | diff before -
    done
}

test_a_presets_environment_reaches_a_variant() {
    counting_project <<'CMAKE'
target_compile_definitions(app PRIVATE SIZE=$ENV{FROM_PRESET}${ZEROS})
msopprof_collect(app KERNEL_NAME kern VARIANT ZEROS=000)
CMAKE
    write CMakePresets.json <<JSON
{"version": 3, "configurePresets": [{"name": "p", "binaryDir": "$PWD/build", "environment": {"FROM_PRESET": "7"},
  "cacheVariables": {"CMAKE_BUILD_TYPE": "Release", "CMAKE_PREFIX_PATH": "$SHARED/the prefix"}}]}
JSON
    CMAKE=$CONDA_ROOT/cmake-4/bin/cmake
    expect 0 "$CMAKE" -S project --preset p
    build_target profile
    assert_work app 7000
}

test_the_second_build_has_the_configured_environment_and_current_data() {
    echo 1000 | write size.txt
    counting_project <<'CMAKE'
configure_file(size.txt size.txt COPYONLY)
target_compile_definitions(app PRIVATE SIZE_FILE="${CMAKE_BINARY_DIR}/size.txt" "SIZE=$ENV{FACTOR}0$ENV{LATER}")
msopprof_collect(app KERNEL_NAME kern INPUTS size.txt WORKING_DIRECTORY not/there/yet)
CMAKE
    FACTOR=2 SERVICE_TOKEN=very-secret-value configure
    assert_lacks build/_msopprof very-secret-value
    LATER=0 build_target profile
    assert_work app 20000
    assert_exists build/not/there/yet
    assert_lacks "$OUT" mislead

    echo 3000 | write size.txt
    FACTOR=2 build_target profile
    assert_work app 60000
    assert_lacks "$OUT" mislead
}

test_a_variant_that_does_nothing_and_unoptimised_code_are_warnings_in_the_table() {
    CMAKE=$CONDA_ROOT/cmake-3.16/bin/cmake
    counting_project <<'CMAKE'
set(SIZE 1000 CACHE STRING "")
set(HIDDEN 1)
target_compile_definitions(app PRIVATE SIZE=${SIZE} UNUSED=${HIDDEN})
add_executable(plain main.c)
target_compile_options(plain PRIVATE -O0 -DSIZE=10)
msopprof_collect(plain PRESET fast)
msopprof_collect(misspelt TARGET app PRESET fast VARIANT SIZE=1000 SIZES=5)
msopprof_collect(hidden TARGET app PRESET fast VARIANT HIDDEN=2)
CMAKE
    configure
    local round
    for round in ok 'up to date'; do
        build_target profile
        assert_statuses "hidden=$round,misspelt=$round,plain=$round"
        assert_contains build/profiles/index.csv 'the project never reads the VARIANT variable SIZES'
        assert_contains build/profiles/index.csv 'VARIANT HIDDEN=2 changes no code'
        assert_contains build/profiles/index.csv 'main.c is compiled without optimisation'
        assert_lacks "$OUT" SIZE=1000
        touch project/CMakeLists.txt
    done
    assert_contains build/profiles/hidden/summary.json 'changes no code'
}

test_clangs_dwarf_5_in_a_library_does_not_keep_the_shipped_program_from_being_measured() {
    echo 'void work(long count) { for (volatile long i = 0; i < count; i++) {} }' | write work.c
    echo 'void work(long); int main(void) { work(SIZE); }' | write caller.c
    new_project C <<'CMAKE'
add_library(work SHARED work.c)
set_target_properties(work PROPERTIES VERSION 1.2.3 SOVERSION 1)
add_executable(app caller.c)
target_link_libraries(app PRIVATE work)
target_compile_definitions(app PRIVATE SIZE=$<IF:$<BOOL:${_MSOPPROF_NESTED}>,90000,1000>)
msopprof_collect(app KERNEL_NAME work)
CMAKE
    configure -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS=-gdwarf-5
    build_target profile
    assert_work app 1000
    assert_json build/profiles/app/summary.json '.kernels[0].hot_lines[0].file' work.c
    build_target profile
    assert_statuses 'app=up to date'
}

test_3_16_guards_the_sources() {
    CMAKE=$CONDA_ROOT/cmake-3.16/bin/cmake GENERATOR='Unix Makefiles' bash "$ROOT/tests/package/nested.sh" 'what_a*'
}

run_tests "$@"
