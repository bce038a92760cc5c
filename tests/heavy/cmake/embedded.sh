#!/usr/bin/env bash
# The collector as part of another project. Each test builds it.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"

# shellcheck source=../../../tools/setup.sh
source "$ROOT/tools/setup.sh"

setup_file() {
    install_package
}

# check_embedded CMAKE_CODE: a cross build whose flags and libraries would break the collector's.
check_embedded() {
    use_double
    mkdir collector
    cp -r "$ROOT"/{CMakeLists.txt,cmake,src,templates,tools,packaging} collector
    git -C collector init -q
    git -C collector add .
    git -C collector -c user.name=Test -c user.email=test@example.invalid commit -qm Copy
    git -C collector tag tested
    echo 'int main() {}' | write main.asc
    write toolchain.cmake <<'CMAKE'
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR other)
set(CMAKE_C_COMPILER /no/such/compiler)
set(CMAKE_FIND_ROOT_PATH /no/such/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
CMAKE
    write CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(Parent LANGUAGES ASC)
add_executable(demo main.asc)
install(TARGETS demo DESTINATION bin)
add_compile_options(--no-such-flag)
link_libraries(no_such_library)
$1
msopprof_collect(demo)
CMAKE
    export CC=/no/such/compiler CFLAGS=--no-such-flag CMAKE_TOOLCHAIN_FILE=$PWD/project/toolchain.cmake
    configure -DCMAKE_PREFIX_PATH= "-DCMAKE_TOOLCHAIN_FILE=$CMAKE_TOOLCHAIN_FILE" \
        -DMSOPPROF_COLLECTOR_CMAKE_ARGS=-DCMAKE_BUILD_TYPE=None
    build_target all
    assert_equal "$(find build -name msopprof-collect)" ''
    build_target profile
    assert_manifest demo .build_provenance.debug_build.code_matches true
    assert_equal "$(find build -name msopprof-collect -type f | wc -l)" 1
    build_target profile
    assert_lacks "$OUT" 'Building msopprof-collect'
    "$CMAKE" --install build --prefix installed
    assert_equal "$(find installed -type f)" installed/bin/demo
}

test_add_subdirectory_with_3_16_and_make() {
    CMAKE=$CONDA_ROOT/cmake-3.16/bin/cmake GENERATOR='Unix Makefiles'
    check_embedded 'add_subdirectory(../collector collector)'
}

test_fetch_content_with_4_and_ninja() {
    CMAKE=$CONDA_ROOT/cmake-4/bin/cmake
    check_embedded "include(FetchContent)
FetchContent_Declare(MsOpProfCollect GIT_REPOSITORY file://$PWD/collector GIT_TAG tested)
FetchContent_MakeAvailable(MsOpProfCollect)"
    assert_absent build/_msopprof/nested/lines/_deps/msopprofcollect-src
}

run_tests "$@"
