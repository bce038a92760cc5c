# shellcheck shell=bash
# For tests that use the installed package from a project of their own. Source it after harness.sh.
# CMAKE and GENERATOR choose the tools; BINARY names the build folder of the project in ./project.

CMAKE=${CMAKE:-cmake}
GENERATOR=${GENERATOR:-Ninja}
BINARY=build
export ASCEND_HOME_PATH=$ROOT/tests/doubles/ascend-toolkit
unset MSOPPROF_{CASES,FRESH,FEATURES,PRESET,DEVICES,SHARD,LAUNCHER,JOBS,AGAINST,HISTORY} MAKEFLAGS

# For setup_file. The package is moved after it is installed, to a path with a space.
install_package() {
    cmake --install "$BUILD" --prefix "$SHARED/first" >/dev/null
    mv "$SHARED/first" "$SHARED/the prefix"
    mkdir "$SHARED/double"
    ln -s "$TOOLS/msprof" "$SHARED/double/msprof"
}

use_double() {
    export PATH=$SHARED/double:$PATH DOUBLE_CALLS=$PWD/calls
    : >"$DOUBLE_CALLS"
}

# write PATH: from standard input, below ./project. A file that starts with #! is executable.
write() {
    mkdir -p "$(dirname "project/$1")"
    cat >"project/$1"
    [[ $(head -c 2 "project/$1") != '#!' ]] || chmod +x "project/$1"
}

# new_project LANGUAGES: standard input is the rest of its CMakeLists.txt.
new_project() {
    {
        echo 'cmake_minimum_required(VERSION 3.16)'
        [[ $1 != *ASC* ]] || echo 'find_package(ASC REQUIRED)'
        echo "project(Test LANGUAGES $1)"
        echo 'find_package(MsOpProfCollect REQUIRED)'
        cat
    } | write CMakeLists.txt
}

configure_command() {
    "$CMAKE" -S project -B "$BINARY" -G "$GENERATOR" --no-warn-unused-cli -Werror=dev -DCMAKE_BUILD_TYPE=Release \
        "-DCMAKE_PREFIX_PATH=$SHARED/the prefix" "-DASC_DIR=$ASCEND_HOME_PATH/cmake" "$@"
}

configure() {
    expect 0 configure_command "$@"
}

# build_target TARGET [succeeds|fails]: all that it printed is in $OUT.
build_target() {
    local result=succeeds
    "$CMAKE" --build "$BINARY" --config Release --target "$1" >"$OUT" 2>&1 || result=fails
    [[ $result == "${2:-succeeds}" ]] || fail "the target $1 $result:"$'\n'"$(tail -n 60 "$OUT")"
}

# run_all STATUS: what the target `profile` runs, for the exit status that Make and Ninja hide.
run_all() {
    expect "$1" "$SHARED/the prefix/bin/msopprof-collect" run --all "$BINARY/_msopprof"
}

# assert_statuses 'NAME=STATUS,...': the table, in the order of the names.
assert_statuses() {
    assert_json "$BINARY/profiles/index.json" '[.cases[] | "\(.name)=\(.status)"] | sort | join(",")' "$1"
}

# assert_manifest CASE JQ_FILTER EXPECTED
assert_manifest() {
    assert_json "$BINARY/profiles/$1/collection_manifest.json" "${@:2}"
}

# A program for COMMAND that launches one kernel of $1 microseconds under the double.
write_launcher_script() {
    write kernel.sh <<'SCRIPT'
#!/bin/sh
echo "kernel ${1:-10} vector" >>"${DOUBLE_LAUNCH_FILE:-/dev/null}"
SCRIPT
}

# write_kernel PATH NAME: a source with one function, which the stand-in compiler takes for a kernel.
write_kernel() {
    write "$1" <<SOURCE
extern "C" int $2(int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += i ^ (sum >> 3);
    return sum;
}
SOURCE
}

# count_images FILE... : prints "N of M", the embedded device images that have line tables.
count_images() {
    local file offset section total=0 with_lines=0
    for file; do
        for section in $(readelf -SW "$file" | grep -oE '\.aicore_binary|\.ascend\.kernel\.[a-z0-9.]+'); do
            objcopy --dump-section "$section=$TMPDIR/images" "$file" "$TMPDIR/unused"
            while IFS=: read -r offset _; do
                total=$((total + 1))
                tail -c "+$((offset + 1))" "$TMPDIR/images" >"$TMPDIR/image"
                [[ $(readelf -SW "$TMPDIR/image") != *.debug_line* ]] || with_lines=$((with_lines + 1))
            done < <(LC_ALL=C grep -obUa $'\x7fELF' "$TMPDIR/images")
        done
    done
    echo "$with_lines of $total"
}

# new_suite: standard input is CMake code, in which add_case(NAME MICROSECONDS [KEYWORD...]) adds a case that has a
# working directory of its own.
new_suite() {
    use_double
    write_launcher_script
    new_project NONE <<CMAKE
function(add_case name duration)
  file(MAKE_DIRECTORY \${CMAKE_BINARY_DIR}/\${name})
  msopprof_collect(\${name} COMMAND kernel.sh ARGS \${duration} INPUTS kernel.sh BACKEND msprof PRESET fast
                   WORKING_DIRECTORY \${name} \${ARGN})
endfunction()
$(cat)
CMAKE
    configure "$@"
}
