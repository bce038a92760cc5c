#!/usr/bin/env bash
# Programs that callgrind miscounts unless it is driven with care.
# shellcheck source=../../lib/callgrind.sh
source "$(dirname "$0")/../../lib/callgrind.sh"

THOUSANDS='[.kernels[] | [.name, (.launches[].data_reads / 1000 | floor)]] | sort'

test_the_compilers_clones_are_one_kernel() {
    compile clones -O3 <<'C'
volatile int value;
static KERNEL int spin(int n, int step) { int sum = 0; for (int i = 0; i < n; i += step) sum += value; return sum; }
int main(int count, char **words) { return spin(2000 * count, 1); }
C
    nm clones | grep -q 'spin\.'
    profile 0 clones --kernel-name spin
    assert_summary "$THOUSANDS" '[["spin",2]]'
}

test_each_instance_of_a_template_is_a_kernel() {
    compile_cpp templates <<'C'
namespace ns {
template <int N> KERNEL int sum(const volatile int *p) { int s = 0; for (int i = 0; i < N * 1000; i++) s += *p; return s; }
}
int main()
{
    volatile int zero = 0;
    return ns::sum<1>(&zero) + ns::sum<2>(&zero) + ns::sum<3>(&zero) + ns::sum<4>(&zero) + ns::sum<11>(&zero);
}
C
    profile 0 templates --kernel-name sum
    assert_summary "$THOUSANDS" '[["ns::sum<11>",11],["ns::sum<1>",1],["ns::sum<2>",2],["ns::sum<3>",3],["ns::sum<4>",4]]'
    profile 0 templates --kernel-name 'ns::sum<1>'
    assert_summary "$THOUSANDS" '[["ns::sum<1>",1]]'
}

test_many_functions_with_alike_names_are_each_counted() {
    compile_cpp alike <<'C'
volatile int value;
template <int N> KERNEL void instance(int *) { for (int i = 0; i < N * 1000; i++) (void)value; }
template <int N> inline void run() { instance<N>(nullptr); run<N - 1>(); }
template <> inline void run<0>() {}
#define STEP(N) extern "C" KERNEL void step_##N() { for (int i = 0; i < N * 1000; i++) (void)value; }
STEP(1) STEP(11) STEP(111) STEP(12) STEP(2) STEP(21)
int main() { run<60>(); step_1(); step_11(); step_111(); step_12(); step_2(); step_21(); }
C
    profile 0 alike --kernel-name 'instance|step_*'
    assert_summary '[.kernels[] | select((.name | scan("[0-9]+") | tonumber) == (.metrics.data_reads.median / 1000 | floor))]
        | length' 66
}

test_a_kernel_that_ends_the_program_is_counted() {
    compile last <<'C'
#include <stdlib.h>
volatile int value;
KERNEL void finish(void) { for (int i = 0; i < 90000; i++) (void)value; exit(0); }
int main(void) { finish(); }
C
    profile 0 last --kernel-name finish
    assert_summary "$THOUSANDS" '[["finish",90]]'
}

test_a_recursive_kernel_is_one_launch_and_kernels_lists_it() {
    make_scale
    profile 0 scale --kernel-name fib --launch-count 9
    assert_summary '.kernels[0] | [(.launches | length), (.functions[] | .name, .calls > 100, .cost == .inclusive_cost)]' \
        '[1,"fib",true,true]'
    expect 0 msopprof-collect kernels --backend callgrind --operator-path . --app scale --format json
    assert_json "$OUT" '[.. | objects | select(.kernel_name) | [.kernel_name, .launches]]' '[["scale",3],["fib",1],["main",1]]'
    assert_lacks "$ERR" warning
}

test_warm_up_passes_over_launches_and_skipping_all_is_an_error() {
    make_scale
    profile 0 scale --kernel-name scale --warm-up 7
    assert_summary "$THOUSANDS" '[["scale",3]]'
    assert_contains out/summary.json 'not called often enough for a warm-up of 7'
    profile 3 scale --kernel-name scale --launch-skip-before-match 3
    assert_contains "$ERR" 'scale is called 3 times, so skipping 3 leaves no launch'
}

test_a_function_called_very_often_is_averaged_in_one_dump() {
    compile often <<'C'
volatile int value;
KERNEL void twice(void) { value = value; value = value; }
int main(void) { for (int i = 0; i < 200000; i++) twice(); }
C
    profile 0 often --kernel-name twice
    assert_summary '.kernels[0] | [.launch_count, .metrics.data_writes.median]' '[200000,2]'
    assert_contains out/summary.json 'the mean of all'
    assert_equal "$(find out/01_details -name 'callgrind.out.*' | wc -l)" 1
}

test_a_wrapper_script_is_followed() {
    make_scale
    printf '#!/bin/sh\n./scale && echo done\n' >wrapper
    chmod +x wrapper
    profile 0 wrapper --kernel-name scale
    assert_summary "$THOUSANDS" '[["scale",1]]'
    profile 0 wrapper
    assert_summary '[.kernels[].name]' '["scale"]'
}

test_a_program_that_replaces_itself_is_followed_on_request() {
    make_scale
    compile starter <<<$'#include <unistd.h>\nint main(void) { return execl("./scale", "scale", NULL); }'
    profile 3 starter
    assert_block details failed 'add --callgrind-children yes'
    profile 0 starter --kernel-name scale --callgrind-children yes
    assert_summary "$THOUSANDS" '[["scale",1]]'
}

test_work_handed_to_threads_is_reported() {
    compile threads -pthread <<'C'
#include <pthread.h>
volatile int value;
KERNEL void *work(void *unused) { for (int i = 0; i < 400000; i++) (void)value; return unused; }
KERNEL void spread(void)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
int main(void) { spread(); }
C
    profile 0 threads --kernel-name spread
    assert_block details partial 'worker threads ran'
    assert_block details partial 'what the workers run: work'
    assert_summary .exact false
    expect 5 msopprof-collect compare out out --limit instructions:+5%
    profile 0 threads --kernel-name work --launch-count 2
    assert_summary "$THOUSANDS" '[["work",400,400]]'
}

test_source_needs_lines_and_counters_do_not() {
    make_scale -g0
    profile 0 scale --kernel-name scale
    assert_block source unavailable '-g'
    assert_summary '.kernels[0] | [.hot_lines, .metrics.instructions.median > 1000]' '[[],true]'
}

test_the_verdict_tells_a_cache_bound_kernel_from_a_tiled_one() {
    cc -O2 -g "$ROOT"/samples/host-matmul/*.c -o matmul
    profile 0 matmul --kernel-name matmul_naive
    assert_summary '.kernels[0].limiter.verdict' 'cache bound (simulated)'
    assert_summary '.kernels[0].advice[0] | test("miss the L1 cache, [0-9]+% of them on one line, at .*matmul.c:[0-9]+")' true
    profile 0 matmul --kernel-name matmul_tiled --app-arg tiled
    assert_summary '.kernels[0].limiter.verdict' 'instruction bound (simulated)'
}

test_an_inlined_system_header_is_shown_at_the_users_line() {
    make_filler 200
    profile 0 filler
    assert_filler_lines
    profile 0 filler --kernel-name kernel
    assert_filler_lines
    assert_summary '.kernels[0] | ([.hot_lines[].file] | unique | length), (([.hot_lines[].cost] | add) == .metrics.instructions.median)' \
        $'1\ntrue'
    expect 0 msopprof-collect pack out --output out.tar.zst
    rm -r filler filler.cpp out
    expect 0 msopprof-collect show out.tar.zst --all
    assert_contains "$OUT" 'std::accumulate(values.begin()'
}

run_tests "$@"
