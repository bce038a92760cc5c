# shellcheck shell=bash
# What the collector itself costs around a profiler that takes no time.

make_operator() {
    mkdir -p op/build
    echo 'int main(void) { return 0; }' | cc -x c - -o op/build/demo
    echo 'CMAKE_BUILD_TYPE:STRING=Release' >op/build/CMakeCache.txt
}

# measure_complete PROGRAM: sets COLLECT, DOUBLE_MS to the CPU time of the double's runs, and OWN_MS to the rest.
measure_complete() {
    local command
    COLLECT=("$1" --operator-path op --output out --msprof "$TOOLS/msprof")
    DOUBLE_MS=0
    rm -rf out calls
    DOUBLE_CALLS=$PWD/calls "${COLLECT[@]}" >/dev/null 2>&1
    while read -ra command; do
        BEFORE='rm -rf alone' RUNS=50 measure "$TOOLS/msprof" "${command[@]/#--output=*/--output=alone}"
        DOUBLE_MS=$(calculate "$DOUBLE_MS + $CPU_MS")
    done < <(grep -v -e --version calls && printf 'op %s\n' --help --version)
    BEFORE='rm -rf out' RUNS=50 measure "${COLLECT[@]}"
    OWN_MS=$(calculate "$CPU_MS - $DOUBLE_MS")
}

bench_first_run() {
    measure_complete msopprof-collect
    row "\`complete\` with an instant profiler" "$OWN_MS ms CPU of our own, $RSS_MIB MiB" \
        "the double's runs alone: $DOUBLE_MS ms CPU"
    RUNS=20 measure "${COLLECT[@]}"
    row 'unchanged rerun' "$WALL_MS ms" -
}

# Sources, objects and data, 100 files to a folder.
bench_tree() {
    local folder small_ms=$WALL_MS
    for ((folder = 0; folder < 500 * SCALE; folder++)); do
        mkdir -p "op/src/$((folder / 25))/$folder"
        (cd "op/src/$((folder / 25))/$folder" && touch f{1..30}.{cpp,h} f{1..20}.o f{1..10}.{py,bin})
    done
    RUNS=10 measure "${COLLECT[@]}"
    local walk_ms
    walk_ms=$(calculate "$WALL_MS - $small_ms")
    RUNS=10 measure find op -name 'memory_info*.json'
    row "operator tree of $((50000 * SCALE)) files" \
        "$walk_ms ms more than an empty tree, $(calculate "$walk_ms / $WALL_MS") times" "\`find -name\`: $WALL_MS ms"
}

bench() {
    make_operator
    bench_first_run
    bench_tree
}
