# shellcheck shell=bash
# The static program of the release archive, against the same source linked with shared libraries.
# shellcheck source=overhead_bench.sh
source "$ROOT/tests/bench/overhead_bench.sh"

bench_start() {
    local empty_ms dynamic_ms
    echo 'int main(void) { return 0; }' | cc -static -x c - -o empty
    RUNS=200 measure ./empty
    empty_ms=$WALL_MS
    RUNS=200 measure msopprof-collect --version
    dynamic_ms=$WALL_MS
    RUNS=200 measure bin/msopprof-collect --version
    row "static program: \`--version\`" "$WALL_MS ms, $RSS_MIB MiB" \
        "with shared libraries: $dynamic_ms ms; an empty static program: $empty_ms ms"
}

bench_complete() {
    local dynamic_ms
    make_operator
    measure_complete msopprof-collect
    dynamic_ms=$OWN_MS
    measure_complete bin/msopprof-collect
    row "static program: \`complete\`" "$OWN_MS ms CPU of our own, $RSS_MIB MiB" \
        "with shared libraries: $dynamic_ms ms CPU; the double's runs alone: $DOUBLE_MS ms CPU"
}

bench() {
    bash "$ROOT/tools/release.sh" "$(uname -m)" >/dev/null
    tar -xzf "$ROOT/build/release/msopprof-collect-$(<"$ROOT/cmake/version")-linux-$(uname -m).tar.gz" --strip-components=1
    bench_start
    bench_complete
}
