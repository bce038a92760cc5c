#!/usr/bin/env bash
# Ascend C builds, with the stand-in toolkit and the msprof double.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../lib/build_styles.sh
source "$ROOT/tests/lib/build_styles.sh"

setup_file() {
    install_package
}

# one_kernel KEYWORDS [CMAKE_CODE]
one_kernel() {
    use_double
    write_kernel main.asc kernel
    echo 'int main() {}' >>project/main.asc
    new_project ASC <<CMAKE
add_executable(demo main.asc)
${2:-}
msopprof_collect(demo $1)
CMAKE
}

test_the_sample_is_profiled_and_needs_its_profiler() {
    cp -r "$ROOT/samples/ascend-add" project
    configure
    build_target profile fails
    assert_contains "$OUT" 'is not on PATH'
    assert_absent build/profiles/add
    assert_absent build/_msopprof/nested
    use_double
    DOUBLE_CHIP=none build_target profile fails
    assert_contains "$OUT" 'no Ascend driver'
    assert_absent build/_msopprof/nested
    build_target profile
    assert_json build/profiles/add/summary.json '[.backend, .kernels[0].name]' '["msprof","add_custom"]'
    assert_manifest add '.build_provenance.settings.CMAKE_ASC_ARCHITECTURES' dav-2201
}

test_a_variant_is_not_built_for_a_machine_with_no_profiler_or_driver() {
    one_kernel 'PRESET timing VARIANT TILE=2'
    configure
    PATH=${PATH#*:} build_target profile fails
    assert_contains "$OUT" 'is not on PATH'
    DOUBLE_CHIP=none build_target profile fails
    assert_contains "$OUT" 'no Ascend driver'
    assert_equal "$(find build/_msopprof -type f -name demo)" ''
    build_target profile
    assert_contains "$OUT" 'building the variant'
}

test_the_sample_is_tuned() {
    cp -r "$ROOT/samples/ascend-add" project
    use_double
    configure -DSWEEP=ON
    MSOPPROF_PRESET=fast MSOPPROF_SHARD=1/2 build_target profile-tune
    assert_json build/profiles/tune/sweep.json '[[.points[].status], .best[].parameters.TILE, .best[].gb_per_s > 0]' \
        '[["ok","ok"],256,true]'
    assert_exists build/profiles/tune/best/N_16384/report.html
}

test_every_build_style_gets_its_lines() {
    check_styles ON
}

test_the_second_build_gives_only_source() {
    # shellcheck disable=SC2016
    one_kernel '' 'target_compile_options(demo PRIVATE $<$<BOOL:${_MSOPPROF_NESTED}>:${NESTED_FLAG}>)'
    configure
    build_target profile
    assert_manifest demo .build_provenance.debug_build.code_matches true
    assert_equal "$(grep -c nested/lines calls)" 1
    assert_lacks "$OUT" mislead

    # What finding it up to date had to hash is not hashed the next time.
    rm build/profiles/demo/_internal/hash_cache
    build_target profile
    assert_statuses 'demo=up to date'
    [[ -s build/profiles/demo/_internal/hash_cache ]] || fail 'the hashes were not saved'

    : >calls
    configure -DNESTED_FLAG=-Os
    MSOPPROF_FRESH=1 build_target profile
    assert_manifest demo .build_provenance.debug_build.code_matches false
    assert_contains build/profiles/demo/summary.json 'its machine code is not the same'
    assert_equal "$(grep -c nested/lines calls)" 1
    grep nested/lines calls | grep -q -- '--aic-metrics=Source '
}

test_host_lines_do_not_pass_for_device_lines() {
    one_kernel '' 'target_compile_options(demo PRIVATE -Xhost-start -g -Xhost-end)'
    configure
    build_target profile
    assert_equal "$(count_images build/_msopprof/nested/lines/demo)" '1 of 1'
}

test_in_place_and_off_build_nothing_twice() {
    # shellcheck disable=SC2016
    one_kernel 'DEBUG_INFO ${MODE}'
    configure -DMODE=off
    build_target profile
    assert_manifest demo .blocks.source.status unavailable
    configure -DMODE=in-place
    build_target profile
    assert_equal "$(count_images build/demo)" '1 of 1'
    assert_manifest demo '.blocks.source.status | IN("ok", "aliased")' true
    assert_absent build/_msopprof/nested
}

test_run_modes_choose_the_simulator_or_are_refused() {
    one_kernel 'DEBUG_INFO off'
    cp -r "$ASCEND_HOME_PATH" toolkit
    mkdir -p toolkit/tools/simulator/Ascend910B1/lib
    ASCEND_HOME_PATH=$PWD/toolkit
    local mode
    for mode in CMAKE_ASC_RUN_MODE=sim RUN_MODE=sim ENABLE_SIMULATOR=ON; do
        configure -U '*RUN_MODE' "-D$mode" -DSOC_VERSION=Ascend910B1
        : >calls
        MSOPPROF_FRESH=1 build_target profile
        grep -q 'simulator .*--soc-version=Ascend910B1' calls || fail "$mode: $(cat calls)"
    done
    configure -U ENABLE_SIMULATOR -DCMAKE_ASC_RUN_MODE=cpu
    build_target profile fails
    assert_contains "$OUT" 'CMAKE_ASC_RUN_MODE=cpu builds the kernels for the host'
}

test_a_project_is_told_keywords_and_variables() {
    one_kernel 'PRESET fast KERNEL_NAME absent'
    configure
    build_target profile fails
    assert_contains "$OUT" 'KERNEL_NAME absent matched no kernel'
    assert_lacks "$OUT" --kernel-name
    cp -r "$ASCEND_HOME_PATH" toolkit
    mkdir -p toolkit/tools/simulator/Ascend910B1/lib
    ASCEND_HOME_PATH=$PWD/toolkit
    configure -DENABLE_SIMULATOR=ON
    build_target profile fails
    assert_contains "$OUT" 'a simulator build needs -DSOC_VERSION'
    configure -DNPU_MODEL=Ascend910B1
    build_target profile fails
    assert_contains calls --soc-version=Ascend910B1
}

test_only_the_last_device_optimisation_flag_counts() {
    # shellcheck disable=SC2016
    one_kernel 'PRESET fast' 'set_source_files_properties(main.asc PROPERTIES COMPILE_OPTIONS "${OPTIONS}")'
    # With Make, ASC sources are missing from compile_commands.json.
    GENERATOR='Unix Makefiles'
    configure -DCMAKE_BUILD_TYPE=Debug
    build_target profile fails
    assert_contains "$OUT" 'main.asc is compiled with -O0'
    configure -DCMAKE_BUILD_TYPE=Debug '-DOPTIONS=-O3;-Xhost-start;-O0;-Xhost-end'
    build_target profile
}

test_a_legacy_library_chooses_msprof_and_has_its_options_checked() {
    use_double
    write_kernel kernel.cpp kernel
    echo 'extern "C" int kernel(int); int main() { return kernel(0); }' | write main.cpp
    new_project CXX <<'CMAKE'
include($ENV{ASCEND_HOME_PATH}/legacy/ascendc.cmake)
ascendc_library(kernels SHARED kernel.cpp)
ascendc_compile_options(kernels PRIVATE -O0)
add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE kernels)
msopprof_collect(demo)
CMAKE
    configure
    build_target profile fails
    assert_contains "$OUT" 'the device code of kernels is compiled with -O0'
}

test_odd_places_to_build_in() {
    local folder=$'算子 \xff'
    mkdir "$folder"
    ln -s "$folder" link
    for folder in "$folder" link; do
        cd "$folder"
        rm -rf project
        one_kernel ''
        if [[ $folder == link ]]; then BINARY=project/build; else BINARY=project; fi
        configure
        build_target profile
        assert_manifest demo '.build_provenance | [.debug_build.code_matches, (.compile_commands | length)]' '[true,1]'
        build_target profile
        assert_statuses 'demo=up to date'
        cd ..
    done
}

test_a_nested_build_that_replaces_the_users_program_is_caught() {
    # shellcheck disable=SC2016
    one_kernel '' 'if(_MSOPPROF_NESTED)
        add_custom_command(TARGET demo POST_BUILD COMMAND cp $<TARGET_FILE:demo> ${CMAKE_SOURCE_DIR}/../build)
        endif()'
    configure
    build_target profile fails
    assert_contains "$OUT" 'changed in your own tree during the nested build'
}

test_a_failed_nested_build_costs_only_source() {
    # shellcheck disable=SC2016
    one_kernel 'LIMITS duration_us:max=1000000' 'target_compile_definitions(demo PRIVATE NESTED=$<BOOL:${_MSOPPROF_NESTED}>)'
    printf '#if NESTED\n#include "later.h"\n#endif\n' >>project/main.asc
    configure
    build_target profile
    assert_contains "$OUT" 'the nested build exited with status'
    assert_statuses demo=ok
    assert_json build/profiles/demo/summary.json \
        '[.kernels[0].metrics.duration_us.median > 0, (.gaps.source | test("with line tables.*later.h"))]' '[true,true]'

    write later.h </dev/null
    : >calls
    build_target profile
    assert_manifest demo .blocks.source.status ok
    assert_equal "$(grep -c 'build/demo$' calls)" 0
}

test_a_failed_run_of_the_second_build_costs_only_source() {
    one_kernel 'LIMITS duration_us:max=1000000'
    mkdir failing
    printf '#!/bin/sh\ncase "$*" in *nested/lines*) exit 1;; esac\nexec "%s" "$@"\n' "$TOOLS/msprof" >failing/msprof
    chmod +x failing/msprof
    configure
    PATH=$PWD/failing:$PATH build_target profile
    assert_statuses demo=ok
    assert_manifest demo .blocks.source.status failed
}

test_cases_share_one_nested_tree_and_only_changed_ones_run_again() {
    use_double
    local name
    for name in a b c; do
        echo "int main() { return 0; } int $name(int x) { return x + 1; }" | write $name.asc
    done
    new_project ASC <<'CMAKE'
set(AWKWARD "" CACHE STRING "")
file(APPEND ${CMAKE_SOURCE_DIR}/../configured "${AWKWARD}\n")
foreach(name a b c)
  add_executable(${name} ${name}.asc)
  msopprof_collect(${name})
endforeach()
CMAKE
    # shellcheck disable=SC2016
    local awkward='x;"y" $z [w'
    GENERATOR='Unix Makefiles' configure "-DAWKWARD=$awkward"
    expect 0 make -C build -j3 profile-a profile-b profile-c
    assert_equal "$(cat configured)" "$awkward"$'\n'"$awkward"
    assert_statuses a=ok,b=ok,c=ok

    sed -i 's/x + 1/x + 2/' project/b.asc
    STANDIN_COMPILES=$PWD/compiled build_target profile
    assert_statuses 'a=up to date,b=ok,c=up to date'
    assert_equal "$(cat compiled)" "$PWD/project/b.asc"$'\n'"$PWD/project/b.asc"
    assert_equal "$(wc -l <configured)" 2
}

test_a_variant_is_built_apart_and_may_rename_its_target() {
    use_double
    write main.asc <<'SOURCE'
#include <stdio.h>
#include SCENARIO
int main() { puts(TEXT); }
SOURCE
    echo '#define TEXT "first"' | write 1.h
    echo '#define TEXT "second"' | write 2.h
    new_project ASC <<'CMAKE'
set(SCENARIO_NUM 1 CACHE STRING "")
add_executable(demo_${SCENARIO_NUM} main.asc)
target_compile_definitions(demo_${SCENARIO_NUM} PRIVATE SCENARIO="${SCENARIO_NUM}.h")
msopprof_collect(one TARGET demo_${SCENARIO_NUM} PASS_REGEX ^first$ PRESET fast)
msopprof_collect(two TARGET demo_${SCENARIO_NUM} PASS_REGEX ^second$ VARIANT SCENARIO_NUM=2)
CMAKE
    configure
    build_target profile
    assert_manifest two '.build_provenance | [.target, .variant.SCENARIO_NUM, .debug_build.code_matches]' \
        '["demo_2","2",true]'
    assert_equal "$(build/demo_1)" first
    build_target profile
    assert_statuses 'one=up to date,two=up to date'

    # The user's own tree does not see this change.
    echo '#define TEXT "wrong"' | write 2.h
    build_target profile fails
    assert_statuses 'one=up to date,two=failed'
}

test_auto_gives_the_chosen_executables_a_case() {
    use_double
    local name
    for name in add add_fast tool; do
        echo 'int main() {}' | write "$name/main.asc"
        printf 'project(%s LANGUAGES ASC)\nadd_executable(%s main.asc)\n' $name $name | write "$name/CMakeLists.txt"
    done
    write CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(Unedited LANGUAGES ASC)
add_subdirectory(add)
add_subdirectory(add_fast)
add_subdirectory(tool)
CMAKE
    configure -DCMAKE_PREFIX_PATH= "-DCMAKE_PROJECT_INCLUDE=$SHARED/the prefix/share/msopprof-collect/auto.cmake" \
        '-DMSOPPROF_AUTO_TARGETS=a?d;*_fast' '-DMSOPPROF_AUTO_OPTIONS=GROUP "all adds" ARCHIVE zip SETUP touch here'
    build_target profile
    assert_json build/profiles/index.json '[.cases[] | [.name, .group, .status]] | sort' \
        '[["add","all adds","ok"],["add_fast","all adds","ok"]]'
    assert_manifest add .build_provenance.debug_build.code_matches true
    assert_exists build/add_fast/here
    assert_exists build/profiles/add.zip
    configure '-DMSOPPROF_AUTO_OPTIONS=PRESET fast BASELINE @TARGET@.json' '-DMSOPPROF_AUTO_OPTIONS_add=REPEAT 2'
    build_target profile-accept
    assert_exists project/add/add.json
    assert_exists project/add_fast/add_fast.json
    assert_json project/add/add.json '.kernels[0].metrics.duration_us.samples | length' 2
}

run_tests "$@"
