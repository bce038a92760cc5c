#!/usr/bin/env bash
# A collector and a CMake package that do not belong together.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"

VERSION=$(<"$ROOT/cmake/version")

setup_file() {
    install_package
}

# A project, and a copy of the package that the test may change.
start() {
    cp -r "$SHARED/the prefix" 'own prefix'
    PREFIX="$PWD/own prefix"
    new_project NONE <<<'msopprof_collect(demo COMMAND true BACKEND perf PRESET timing)'
}

# replace_collector COMMAND
replace_collector() {
    printf '#!/bin/sh\n%s\n' "$1" >"$PREFIX/bin/msopprof-collect"
}

test_find_package_refuses_a_collector_of_another_version() {
    start
    replace_collector 'echo msopprof-collect 9.8.7'
    expect 1 configure_command "-DCMAKE_PREFIX_PATH=$PREFIX"
    assert_contains "$ERR" "$PREFIX/bin/msopprof-collect is version 9.8.7, but its CMake package is version $VERSION. \
Install both from one release"
}

test_find_package_refuses_a_collector_that_does_not_run() {
    start
    replace_collector 'echo libjansson.so.4: not found >&2; exit 127'
    expect 1 configure_command "-DCMAKE_PREFIX_PATH=$PREFIX"
    assert_contains "$ERR" 'msopprof-collect does not run (libjansson.so.4: not found). Install the package again'
    rm "$PREFIX/bin/msopprof-collect"
    expect 1 configure_command "-DCMAKE_PREFIX_PATH=$PREFIX"
    assert_contains "$ERR" 'msopprof-collect is missing. Install the package again'
}

test_the_collector_refuses_a_build_whose_package_is_of_another_version() {
    start
    configure "-DCMAKE_PREFIX_PATH=$PREFIX"
    echo 9.8.7 >"$PREFIX/share/msopprof-collect/version"
    local said="ERROR: this msopprof-collect is version $VERSION, but the build uses version 9.8.7 of its CMake package, in \
$PREFIX/share/msopprof-collect; use the program and the package of one release"
    build_target profile fails
    assert_contains "$OUT" "$said"
    run_all 1
    assert_equal "$(<"$ERR")" "$said"
    expect 1 msopprof-collect history build
    assert_equal "$(<"$ERR")" "$said"
    assert_absent build/profiles/demo
}

run_tests "$@"
