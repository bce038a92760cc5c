# shellcheck shell=bash
# For tests that profile small host programs with the real Valgrind.
# shellcheck source=harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# compile PROGRAM [FLAG...] <C_SOURCE: the source stays as PROGRAM.c, and KERNEL keeps a function whole.
compile() {
    cat >"$1.c"
    "${CC:-cc}" -O2 -g '-DKERNEL=__attribute__((noinline))' "$1.c" -o "$1" "${@:2}"
}

compile_cpp() {
    cat >"$1.cpp"
    c++ -O2 -g '-DKERNEL=__attribute__((noipa))' "$1.cpp" -o "$1" "${@:2}"
}

# profile STATUS PROGRAM [OPTION...]: collects into ./out.
profile() {
    expect "$1" msopprof-collect --backend callgrind --operator-path . --app "$2" --output out --preset standard "${@:3}"
}

assert_summary() {
    assert_json out/summary.json "$@"
}

# assert_block BLOCK STATUS [TEXT_OF_THE_REASON]
assert_block() {
    assert_json out/collection_manifest.json ".blocks.$1.status" "$2"
    jq -r ".blocks.$1.reason" out/collection_manifest.json >"$TMPDIR/reason"
    assert_contains "$TMPDIR/reason" "${3:-}"
}

# A program whose function `scale` reads 1000, 2000 and 3000 floats in turn, on a line inlined from a header.
# Arguments go to the compiler.
# shellcheck disable=SC2120
make_scale() {
    echo 'static inline float triple(volatile float *x) { return 3 * *x; }' >triple.h
    compile scale "$@" <<'C'
#include "triple.h"
volatile float data[3000];
KERNEL float scale(int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += triple(&data[i]);
    return sum;
}
KERNEL int fib(int n) { return n < 2 ? n : 3 * fib(n - 1) ^ fib(n - 2); }
int main(int count, char **words)
{
    float sum = 0;
    for (int i = 1; i <= 3; i++)
        sum += scale(1000 * i * count);
    return sum != 0 || fib(12 * count) == 0;
}
C
}

# make_filler ROUNDS: a program whose function `kernel` spends its time in the C++ library's inlined code, which line 6
# calls, by way of a function of its own that is inlined too.
make_filler() {
    compile_cpp filler "-DROUNDS=$1" <<'CPP'
#include <numeric>
#include <vector>
static inline double add_up(const std::vector<double> &values, double sum)
{
    asm volatile("" ::: "memory");
    return std::accumulate(values.begin(), values.end(), sum);
}
KERNEL double kernel(const std::vector<double> &values)
{
    double sum = 0;
    for (int i = 0; i < ROUNDS; i++)
        sum = add_up(values, sum);
    return sum;
}
int main() { return kernel(std::vector<double>(2000, 1)) < 0; }
CPP
}

assert_filler_lines() {
    assert_summary '.kernels[0].hot_lines | [(.[0].file | split("/")[-1]), .[0].line, .[0].cost > 0.8 * (map(.cost) | add)]' \
        '["filler.cpp",6,true]'
}

# annotated_costs DUMP EVENT: "function cost" lines, sorted, as callgrind_annotate sees them.
annotated_costs() {
    callgrind_annotate --auto=no --threshold=100 "--show=$2" --show-percs=no "$1" | perl -ne '
        $in_table ||= /file:function/;
        next unless $in_table && /^\s*([\d,]+)\s+[^:]*:(.*?)(\x27\d+)?( \[[^]]*\])?$/;
        my ($cost, $name) = ($1, $2);
        $cost =~ tr/,//d;
        $sum{$name} += $cost if $cost;
        END { print "$_ $sum{$_}\n" for keys %sum }' | LC_ALL=C sort
}
