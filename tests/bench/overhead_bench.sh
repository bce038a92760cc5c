# shellcheck shell=bash
# What the collector itself costs around a profiler that takes no time.

make_operator() {
    mkdir -p op/build
    echo 'int main(void) { return 0; }' | cc -x c - -o op/build/demo
    echo 'CMAKE_BUILD_TYPE:STRING=Release' >op/build/CMakeCache.txt
}

bench_first_run() {
    local command double_ms=0
    DOUBLE_CALLS=$PWD/calls "${COLLECT[@]}" >/dev/null 2>&1
    while read -ra command; do
        BEFORE='rm -rf alone' RUNS=20 measure "$TOOLS/msprof" "${command[@]/#--output=*/--output=alone}"
        double_ms=$(calculate "$double_ms + $CPU_MS")
    done < <(grep -v -e --version calls && printf 'op %s\n' --help --version)
    BEFORE='rm -rf out' RUNS=20 measure "${COLLECT[@]}"
    row "\`complete\` with an instant profiler" "$(calculate "$CPU_MS - $double_ms") ms CPU of our own, $RSS_MIB MiB" \
        "the double's runs alone: $double_ms ms CPU"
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
    COLLECT=(msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof")
    bench_first_run
    bench_tree
}
