# shellcheck shell=bash
# The CMake package with many cases, under the msprof double.
SHARED=$PWD
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"

# Each case has a program and a folder of its own.
write_many() {
    local count=$1 index
    for ((index = 0; index < count; index++)); do
        echo "int main() { return 0; } int kernel(int x) { return x + $index; }" | write "k$index/main.asc"
        printf 'add_executable(k%d main.asc)\nif(CASES)\n  msopprof_collect(k%d)\nendif()\n' "$index" "$index" |
            write "k$index/CMakeLists.txt"
    done
    new_project ASC <<CMAKE
if(_MSOPPROF_NESTED)
  file(APPEND "$PWD/nested-configures" "once\n")
endif()
foreach(index RANGE $((count - 1)))
  add_subdirectory(k\${index})
endforeach()
CMAKE
}

bench_configure() {
    local count=$1 plain_ms
    BINARY=configure-${GENERATOR// /}
    configure -DCASES=OFF
    RUNS=3 measure cmake "$BINARY"
    plain_ms=$CPU_MS
    RUNS=3 measure cmake "$BINARY" -DCASES=ON
    row "configuring $count cases, $GENERATOR" "$(calculate "($CPU_MS - $plain_ms) / $count") ms CPU more a case" \
        "$plain_ms ms CPU with no case"
}

bench_up_to_date() {
    local count=$1 plain_ms plain_cpu_ms
    BINARY=build
    configure -DCASES=ON
    build_target profile
    measure cmake --build build
    plain_ms=$WALL_MS plain_cpu_ms=$CPU_MS
    measure cmake --build build --target profile
    assert_json build/profiles/index.json '[.cases[] | select(.status == "up to date")] | length' "$count"
    row "up-to-date \`profile\`, $count cases" \
        "$(calculate "($WALL_MS - $plain_ms) / $count") ms more a case, $(calculate "($CPU_MS - $plain_cpu_ms) / $count") ms CPU" \
        "$plain_ms ms for the no-op build"
    row "nested trees for $count cases" "configured $(wc -l <nested-configures) time" ''
}

# What CTest runs for one case.
measure_one_test() {
    RUNS=10 measure "$SHARED/the prefix/bin/msopprof-collect" run "$(find build/_msopprof -name '*.case' | sort | sed -n 1p)"
}

bench_one_test() {
    local among_all_ms
    measure_one_test
    among_all_ms=$CPU_MS
    mkdir ../few
    cd ../few || return
    write_many 10
    configure -DCASES=ON
    build_target profile
    measure_one_test
    row "one up-to-date test among $1 cases" "$among_all_ms ms CPU" "among 10: $CPU_MS ms CPU"
}

bench_devices() {
    local one_ms
    write_many 40
    configure -DCASES=ON
    build_target profile
    export MSOPPROF_FRESH=1 DOUBLE_SLEEP_MS=500
    MSOPPROF_DEVICES=0 RUNS=1 measure cmake --build build --target profile
    one_ms=$WALL_MS
    MSOPPROF_DEVICES=0,1,2,3 RUNS=1 measure cmake --build build --target profile
    row '40 cases on four devices, 500 ms a pass' "$(calculate "$one_ms / $WALL_MS") times as fast" \
        "$one_ms ms on one device"
}

bench() {
    local count=$((1000 * SCALE))
    install_package
    use_double
    mkdir many devices
    cd many || return
    write_many "$count"
    GENERATOR='Unix Makefiles' bench_configure "$count"
    bench_configure "$count"
    bench_up_to_date "$count"
    bench_one_test "$count"
    cd ../devices || return
    bench_devices
}
