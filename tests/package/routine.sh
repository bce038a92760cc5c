#!/usr/bin/env bash
# SETUP, VERIFY, PASS_REGEX, INPUTS and INSTALLED, with the msprof double.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

write_routine_project() {
    use_double
    write generate.sh <<'SCRIPT'
#!/bin/sh
echo setup >>steps
echo "$GREETING $$" >"$1"
SCRIPT
    write program.sh <<'SCRIPT'
#!/bin/sh
[ -n "$DOUBLE_LAUNCH_FILE" ] || echo plain >>steps
cp input.txt output.txt
echo "copied $(cat input.txt)"
SCRIPT
    write verify.sh <<'SCRIPT'
#!/bin/sh
echo verify >>steps
cmp "$@"
SCRIPT
    echo 1 | write table.txt
    new_project NONE <<'CMAKE'
msopprof_collect(copy COMMAND program.sh BACKEND msprof PRESET fast INPUTS table.txt ENVIRONMENT GREETING=hello
  SETUP ${CMAKE_SOURCE_DIR}/generate.sh input.txt SETUP touch second
  VERIFY ${CMAKE_SOURCE_DIR}/verify.sh input.txt output.txt PASS_REGEX "^copied hello [0-9]+$" ${MORE})
CMAKE
    configure "$@"
}

# assert_steps WORDS: the steps that ran since the last call.
assert_steps() {
    assert_equal "$(xargs <build/steps)" "$1"
    : >build/steps
}

test_steps_run_once_for_each_measurement() {
    write_routine_project
    echo stale >build/input.txt
    build_target profile
    assert_steps 'setup plain verify'
    assert_exists build/second

    touch project/*.sh
    echo 'what setup writes is no input' >build/input.txt
    build_target profile
    assert_steps ''

    local input
    for input in generate.sh verify.sh table.txt; do
        echo '# changed' >>project/$input
        build_target profile
        assert_steps 'setup plain verify'
    done
    MSOPPROF_FRESH=1 build_target profile
    assert_steps 'setup plain verify'
    build_target profile
    assert_steps ''
}

# breaks FILE LINE MESSAGE: with that line added, the case fails before any profiling and keeps its results.
breaks() {
    cp "project/$1" saved
    sed -i "1a $2" "project/$1"
    : >calls
    run_all 3
    assert_contains "$ERR" "$3"
    assert_equal "$(cat calls)" ''
    assert_statuses copy=failed
    cmp manifest build/profiles/copy/collection_manifest.json
    expect 0 msopprof-collect verify build/profiles/copy
    cp saved "project/$1"
}

test_a_failed_step_stops_the_case_and_keeps_the_results() {
    write_routine_project
    build_target profile
    cp build/profiles/copy/collection_manifest.json manifest
    breaks generate.sh 'seq 1000; echo no numpy >&2; exit 7' $'1000\nno numpy'
    breaks program.sh 'exit 1' 'the plain run of program.sh exited with status 1'
    breaks program.sh 'echo garbage; exit' 'printed nothing that matches PASS_REGEX'
    breaks verify.sh 'echo 3 values differ; exit 1' '3 values differ'
}

test_a_failed_check_is_not_forgotten() {
    use_double
    printf '#!/bin/sh\n[ -e ../broken ] || echo postgres ok\n' | write program.sh
    new_project NONE <<<'msopprof_collect(db COMMAND program.sh BACKEND msprof PRESET fast INPUTS program.sh
  PASS_REGEX "postgres ok")'
    configure
    # The pattern must see the password, and the log must not keep it.
    export POSTGRES_PASSWORD=postgres
    build_target profile
    assert_equal "$(find build -name plain-run.log -exec cat {} +)" '******** ok'
    touch broken
    MSOPPROF_FRESH=1 run_all 3
    run_all 3
    rm broken
    build_target profile
    assert_statuses db=ok
    build_target profile
    assert_statuses 'db=up to date'
}

test_an_input_saved_while_setup_runs_is_measured_again() {
    use_double
    write generate.sh <<'SCRIPT'
#!/bin/sh
echo "$(cat "$1")$SCALE" >made
[ -e saved ] || { touch saved; echo 2 >"$1"; }
SCRIPT
    printf '#!/bin/sh\n' | write program.sh
    echo 1 | write shape
    new_project NONE <<'CMAKE'
msopprof_collect(one COMMAND program.sh BACKEND msprof PRESET fast INPUTS shape
  SETUP ${CMAKE_SOURCE_DIR}/generate.sh ${CMAKE_SOURCE_DIR}/shape)
CMAKE
    configure
    build_target profile
    build_target profile
    assert_equal "$(cat build/made)" 2
    build_target profile
    assert_statuses 'one=up to date'
    SCALE=k build_target profile
    assert_equal "$(cat build/made)" 2k
}

test_cases_that_write_into_one_named_folder_stay_up_to_date() {
    use_double
    write program.sh <<'SCRIPT'
#!/bin/sh
echo $$ | tee "$1/last" >"$1/of-$2"
SCRIPT
    new_project NONE <<'CMAKE'
foreach(name a b)
  msopprof_collect(${name} COMMAND program.sh ARGS ${CMAKE_BINARY_DIR} ${name} BACKEND msprof PRESET fast INPUTS program.sh)
endforeach()
CMAKE
    configure
    build_target profile
    build_target profile
    assert_statuses 'a=up to date,b=up to date'
    echo 900 >build/shape
    build_target profile
    assert_statuses a=ok,b=ok
}

test_timeout_covers_a_step() {
    write_routine_project '-DMORE=TIMEOUT;1;SETUP;sleep;600'
    run_all 3
    assert_contains "$ERR" 'timed out'
}

test_a_program_finds_beside_itself_what_setup_and_install_put_there() {
    use_double
    write_kernel library/kernel.asc kernel
    write library/CMakeLists.txt <<'CMAKE'
add_library(kernel SHARED kernel.asc)
install(TARGETS kernel DESTINATION ${CMAKE_SOURCE_DIR}/output/lib COMPONENT demo)
CMAKE
    write sample/main.asc <<'SOURCE'
#include <stdio.h>
#include <string.h>
#include <unistd.h>
extern "C" int kernel(int);
int main()
{
    char path[4096] = "";
    if (readlink("/proc/self/exe", path, sizeof(path) - 20) < 0)
        return 1;
    strcpy(strrchr(path, '/'), "/input.bin");
    printf("input %s\n", access(path, R_OK) ? "missing" : "found");
    return kernel(access(path, R_OK) ? 9 : 0);
}
SOURCE
    printf '#!/bin/sh\ntouch input.bin\n' | write sample/generate.sh
    echo 'this does not compile' | write sample/sibling.asc
    write sample/CMakeLists.txt <<'CMAKE'
add_executable(demo main.asc)
add_executable(sibling sibling.asc)
target_link_libraries(demo PRIVATE kernel)
install(TARGETS demo sibling DESTINATION bin COMPONENT demo)
install(PROGRAMS generate.sh DESTINATION bin COMPONENT demo)
install(CODE "message(FATAL_ERROR \"another component\")" COMPONENT other)
msopprof_collect(installed TARGET demo INSTALLED COMPONENT demo SETUP ./generate.sh PASS_REGEX found STRICT)
msopprof_collect(built TARGET demo SETUP touch input.bin PASS_REGEX found STRICT)
CMAKE
    new_project ASC <<<$'add_subdirectory(library)\nadd_subdirectory(sample)'
    # CMake 4 frowns on the absolute destination, which real projects have.
    configure -Wno-error=dev
    build_target profile
    assert_statuses built=ok,installed=ok
    assert_manifest installed '[.build_provenance.binaries[].path | select(test("demo|libkernel")) | test("/stage/")]' \
        '[true,true]'
    assert_absent project/output
    assert_absent build/install_manifest_demo.txt

    build_target profile
    assert_statuses 'built=up to date,installed=up to date'
    assert_lacks "$OUT" installing
    echo '# changed' >>project/sample/generate.sh
    build_target profile
    assert_statuses 'built=up to date,installed=ok'
}

run_tests "$@"
