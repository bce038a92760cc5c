#!/usr/bin/env bash
# Callgrind on aarch64, where it misses returns. The oracle is qemu's own log of the instructions that it runs.
# shellcheck source=../../lib/callgrind.sh
source "$(dirname "$0")/../../lib/callgrind.sh"
# shellcheck source=../../lib/aarch64.sh
source "$(dirname "$0")/../../lib/aarch64.sh"

export CC=$AARCH64_CC

setup_file() {
    write_aarch64_valgrind valgrind
}

profile_arm() {
    profile "$@" --profiler "$SHARED/valgrind"
}

# traced PROGRAM FUNCTION...: how many instructions run from each entry of one of the functions
# until `main` goes on.
traced() {
    local one_by_one=-singlestep
    qemu-aarch64 -h | grep -q one-insn-per-tb && one_by_one=-one-insn-per-tb
    "${AARCH64_RUN[@]}" "$one_by_one" -d exec,nochain -D "$TMPDIR/trace" "./$1" >/dev/null
    awk -v names=" ${*:2} " '$NF == "main" { on = 0 } index(names, " " $NF " ") { on = 1 } on { count++ }
        END { print count }' "$TMPDIR/trace"
}

# A kernel with a stack frame and a plain jump, in a program that goes on working after it.
make_branchy() {
    compile branchy "$@" <<'C'
#include <stdio.h>
#include <string.h>
float a[2000], b[2000];
volatile float sink;
KERNEL float helper(float x) { return x > 3 ? x * x : x + 1; }
KERNEL void kernel(int n)
{
    for (int i = 0; i < n; i++)
        b[i] = i % 3 == 0 ? helper(a[i]) : i % 3 == 1 ? -a[i] : helper(b[i]) + 1;
    memcpy(a, b, n);
    sink = b[3];
}
KERNEL void after(int n) { for (int i = 0; i < n; i++) sink += helper(i); }
KERNEL void leaf(int n) { for (int i = 0; i < n; i++) { sink += 1; __asm__ volatile("b 1f\n1:"); } }
int main(int count, char **words)
{
    for (int round = 1; round <= 3; round++) {
        kernel(600 * round * count);
        printf("%d\n", round);
        after(5000 * count);
        leaf(1000 * round * count);
    }
}
C
}

TOTALS='[.kernels[] | [.name, .launch_count, .metrics.total_instructions.median]] | sort'

test_a_kernel_whose_return_is_lost_gets_its_own_work() {
    make_branchy -static
    profile_arm 0 branchy --kernel-name kernel
    assert_block details ok
    assert_summary "$TOTALS" "[[\"kernel\",3,$(traced branchy kernel)]]"
    assert_summary '.kernels[0] | ([.functions[].cost] | add) == .metrics.total_instructions.median' true
    assert_summary '.kernels[0].functions | map(select(.name == ("kernel", "main", "after")) | [.name, .calls])' '[["kernel",3]]'
    assert_summary '[.kernels[0].hot_lines[] | select(.file == "branchy.c") | .line] | max' 12
    assert_contains out/summary.json 'metrics are the mean of all launches'
    expect 0 msopprof-collect report out -o report.html
}

test_several_kernels_are_told_apart() {
    make_branchy -static
    profile_arm 0 branchy --kernel-name 'kernel|after'
    assert_summary "$TOTALS" "[[\"after\",3,$(traced branchy after)],[\"kernel\",3,$(traced branchy kernel)]]"
}

test_a_kernel_whose_return_is_seen_keeps_its_launches() {
    make_branchy -static
    profile_arm 0 branchy --kernel-name leaf --launch-count all
    assert_summary '[.kernels[0].launches[].data_writes]' '[1000,2000,3000]'
    assert_summary "$TOTALS" "[[\"leaf\",3,$(traced branchy leaf)]]"
    assert_summary '[.kernels[0].functions[].calls]' '[3]'
}

test_a_kernel_that_calls_a_shared_library_is_counted() {
    make_branchy
    profile_arm 0 branchy --kernel-name kernel
    assert_summary "$TOTALS" "[[\"kernel\",3,$(LD_BIND_NOW=1 traced branchy kernel)]]"
}

test_the_whole_program_charges_each_function_for_its_own_code() {
    make_branchy -static
    profile_arm 0 branchy
    assert_summary '.kernels[0].functions[] | select(.name == "leaf") | [.calls, .cost]' "[3,$(traced branchy leaf)]"
    assert_summary '.kernels[0].functions[] | select(.name == "main") | .cost' "$(grep -c ' main$' "$TMPDIR/trace")"
    local total
    total=$(jq .metrics.total_instructions.median out/summary.json)
    rm -r out
    (
        for i in $(seq 50); do export "MORE_$i=value"; done
        profile_arm 0 branchy
    )
    assert_summary .metrics.total_instructions.median "$total"
}

test_library_code_is_counted_unless_other_code_shares_it() {
    cat >sorting.c.in <<'C'
#include <stdlib.h>
int data[100];
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
KERNEL void kernel(void)
{
    for (int i = 0; i < 100; i++)
        data[i] = i * 7919 % 101;
    qsort(data, 100, sizeof(int), compare);
    data[0]++;
}
int main(void)
{
    kernel();
    kernel();
    if (SHARES)
        qsort(data, 100, sizeof(int), compare);
}
C
    compile sorting -static -DSHARES=0 <sorting.c.in
    profile_arm 0 sorting --kernel-name kernel
    assert_summary "$TOTALS" "[[\"kernel\",2,$(traced sorting kernel)]]"
    rm -r out
    compile sorting -static -DSHARES=1 <sorting.c.in
    profile_arm 3 sorting --kernel-name kernel
    assert_block details failed 'on aarch64 Valgrind misses the return of qsort'
}

test_a_return_that_is_lost_on_the_way_out_of_a_library_is_refused() {
    compile libkernel.so -shared -fPIC <<'C'
static KERNEL int twice(int x) { return 2 * x; }
int kernel(int n) { int x = twice(n); __asm__ volatile("b 1f\n1:"); return twice(x + 1) + x; }
C
    compile caller -L. -lkernel "-Wl,-rpath,$PWD" <<<'int kernel(int); int main(void) { return kernel(1) + kernel(2) == 0; }'
    profile_arm 3 caller --kernel-name kernel
    assert_block details failed 'misses its return into another binary'
}

run_tests "$@"
