#!/usr/bin/env bash
# A case's total holds every call once, and work that cannot be counted is a doubt.
# shellcheck source=../../lib/callgrind.sh
source "$(dirname "$0")/../../lib/callgrind.sh"

# Each kernel's launches, and its total in units of WORK.
TOTALS='[.kernels[] | [.name, .launch_count, (.metrics.total_instructions.median / 30000 | round)]] | sort'

# compile_work PROGRAM [FLAG...] <C_SOURCE, in which WORK(n) runs n times 30,000 instructions.
compile_work() {
    local step='nop; dec %0; jnz 1b'
    [[ $(uname -m) == x86_64 ]] || step='nop; subs %0, %0, 1; b.ne 1b'
    {
        printf '#include <%s.h>\n' stdlib sys/wait time unistd
        echo "#define WORK(n) do { long left = (n) * 10000L; __asm__ volatile(\"1: $step\" : \"+r\"(left) : : \"cc\"); } while (0)"
        cat
    } | compile "$@" -fno-optimize-sibling-calls
}

assert_doubt() {
    assert_block details partial "$1"
    assert_summary "any(.doubts[]; contains(\"$1\"))" true
}

test_a_match_that_another_calls_is_counted_once_wherever_it_is_called() {
    compile_work nested <<'C'
KERNEL void k_leaf(void) { WORK(1); }
KERNEL void k_inner(void) { WORK(2); k_leaf(); }
KERNEL void k_outer(void) { WORK(4); k_inner(); }
KERNEL void k_deep(int n) { WORK(1); if (n) k_deep(n - 1); WORK(1); }
int main(int count, char **words) { k_outer(); k_outer(); k_inner(); k_leaf(); k_leaf(); k_deep(4 * count); }
C
    profile 0 nested --kernel-name 'k_*'
    assert_block details ok
    assert_summary "$TOTALS" '[["k_deep",1,10],["k_inner",1,3],["k_leaf",2,2],["k_outer",2,14]]'
    assert_summary '[.exact, .coverage.measured, .coverage.launched]' '[true,6,6]'
}

test_outside_calls_that_cannot_be_told_from_inside_ones_are_a_doubt() {
    compile_work mixed <<'C'
KERNEL void k_inner(void) { WORK(2); }
KERNEL void between(void) { k_inner(); }
KERNEL void k_outer(void) { WORK(4); between(); }
int main(void) { k_outer(); between(); }
C
    profile 0 mixed --kernel-name 'k_*'
    assert_doubt 'k_inner runs both inside another matching function and outside it'
}

test_a_million_calls_of_two_kernels_are_all_counted() {
    compile often <<'C'
volatile int value;
KERNEL void shared(void) { value = 0; }
KERNEL void k_one(void) { shared(); value = 1; }
KERNEL void k_two(void) { shared(); value = 1; shared(); value = 2; }
int main(void) { for (int i = 0; i < 500000; i++) { k_one(); k_two(); shared(); } }
C
    profile 0 often
    local wanted
    wanted=$(jq -c '[.kernels[0].functions[] | select(.name | test("^k_")) | [.name, .calls, .inclusive_cost]] | sort' out/summary.json)
    profile 0 often --kernel-name 'k_*' --launch-count all
    assert_summary '[.kernels[] | [.name, .launch_count, .metrics.total_instructions.median]] | sort' "$wanted"
    assert_summary '[.exact, .coverage.launched]' '[true,1000000]'
    assert_summary '[.kernels[] | ([.hot_lines[].cost] | add) == .metrics.total_instructions.median]' '[true,true]'
}

test_work_in_a_forked_child_is_a_doubt_unless_the_kernel_runs_there() {
    compile_work forks <<'C'
KERNEL void work(void) { WORK(5); }
KERNEL void hand_over(void) { if (!fork()) { work(); _exit(0); } wait(0); }
int main(void) { work(); hand_over(); hand_over(); }
C
    profile 0 forks --kernel-name hand_over
    assert_doubt 'the kernel starts or waits for another process'
    profile 0 forks
    assert_doubt 'the program forks'
    profile 0 forks --kernel-name work
    assert_block details ok
    assert_summary "$TOTALS" '[["work",3,15]]'
}

test_programs_that_a_program_starts_are_a_doubt_until_they_are_followed() {
    compile_work child <<<'int main(void) { WORK(1000); }'
    compile_work parent <<'C'
#include <spawn.h>
KERNEL void start(void) { pid_t pid; posix_spawn(&pid, "./child", 0, 0, (char *[]){"child", 0}, __environ); wait(0); }
int main(void) { WORK(2000); start(); }
C
    profile 0 parent --kernel-name start
    assert_doubt 'the kernel starts or waits for another process'
    profile 0 parent
    assert_doubt 'add --callgrind-children yes'
    profile 0 parent --callgrind-children yes
    assert_block details ok
    assert_summary "$TOTALS" '[["parent",1,3000]]'
}

test_work_that_a_thread_may_do_for_the_kernel_is_a_doubt() {
    compile_work pool -pthread <<'C'
#include <pthread.h>
#include <sched.h>
volatile int posted;
KERNEL void *worker(void *unused) { while (!posted) sched_yield(); WORK(9); return unused; }
KERNEL void post(void) { WORK(1); posted = 1; }
int main(void) { pthread_t thread; pthread_create(&thread, 0, worker, 0); post(); pthread_join(thread, 0); }
C
    profile 0 pool --kernel-name post
    assert_doubt 'worker threads ran'
}

test_openmp_is_a_doubt_only_for_the_kernel_that_uses_it() {
    compile_work regions -fopenmp <<'C'
KERNEL void parallel(void) { _Pragma("omp parallel num_threads(2)") WORK(9); }
KERNEL void serial(void) { WORK(2); }
int main(void) { parallel(); serial(); }
C
    export OMP_WAIT_POLICY=passive
    profile 0 regions --kernel-name parallel
    assert_doubt 'worker threads ran'
    profile 0 regions --kernel-name serial
    assert_block details ok
    assert_summary "[.exact, ($TOTALS)]" '[true,[["serial",1,2]]]'
}

test_kernels_that_do_not_return_are_exact() {
    compile_cpp leaving <<'C'
#include <cstdlib>
KERNEL void k_throws() { throw 1; }
KERNEL void k_exits() { exit(0); }
int main() { for (int i = 0; i < 2; i++) try { k_throws(); } catch (int) {} k_exits(); }
C
    profile 0 leaving --kernel-name 'k_*'
    assert_summary '[.exact, .coverage.launched]' '[true,3]'
}

test_a_count_that_includes_the_start_up_is_compared_like_for_like() {
    compile_work whole <<<'int main(void) { WORK(10); }'
    profile 0 whole
    mkdir theirs
    cp out/01_details/*/callgrind.out.* theirs
    expect 0 msopprof-collect compare theirs out --limit instructions:+0% --limit instructions:-0% --limit branches:-0%
    expect 0 msopprof-collect compare out theirs --limit instructions:+0% --limit instructions:-0%
    expect 5 msopprof-collect compare theirs out --limit l1_read_misses:+5%
    compile_work whole <<<'int main(void) { WORK(11); }'
    profile 0 whole
    expect 4 msopprof-collect compare theirs out --limit instructions:+2%
}

test_counts_that_differ_between_runs_are_not_exact() {
    compile_work growing <<'C'
KERNEL void kernel(int n) { WORK(n); }
int main(int count, char **words)
{
    struct timespec now;
    if (count > 1)
        clock_gettime(CLOCK_MONOTONIC, &now);
    kernel(unlink("mark") ? 4 : 1);
}
C
    touch mark
    profile 0 growing --kernel-name kernel
    assert_block details ok
    assert_summary .exact false
    touch mark
    profile 0 growing --kernel-name kernel --app-arg clock
    assert_doubt 'its work depends on the clock'
    profile 0 growing --app-arg clock
    assert_block details ok
    assert_summary .exact false
}

test_a_program_that_only_refers_to_the_clock_is_exact() {
    compile_work bound -Wl,-z,now <<'C'
#include <sys/time.h>
int main(int count, char **words)
{
    struct timeval now;
    if (count > 1)
        return *words[1] == 'g' ? gettimeofday(&now, NULL) : time(NULL) < 0;
    WORK(1);
}
C
    profile 0 bound
    assert_summary .exact true
    profile 0 bound --app-arg gettimeofday
    assert_summary .exact false
    profile 0 bound --app-arg time
    assert_summary .exact false
}

test_calls_from_outside_the_kernel_are_not_counted_as_its_own() {
    compile_work outside <<'C'
KERNEL void sum(int n) { if (n) WORK(n); }
KERNEL void wrap(int n) { sum(n); }
KERNEL void kernel(void) { wrap(10); }
int main(int count, char **words)
{
    for (int i = 0; i < 20000; i++)
        wrap(count - 1);
    kernel();
}
C
    profile 0 outside --kernel-name kernel
    assert_summary '[.kernels[0].functions[] | select(.name == "sum") | .calls]' '[1]'
    assert_summary 'any(.kernels[0].diagnosis.findings[]; .rule == "call_overhead")' false
}

test_the_first_launch_is_not_called_the_median_of_all() {
    compile_work uneven <<'C'
KERNEL void kernel(int n) { WORK(n); }
int main(void)
{
    for (int i = 0; i < 4; i++)
        kernel(i ? 1 : 9);
}
C
    profile 0 uneven --kernel-name kernel --format text
    assert_contains "$OUT" 'in 1 of its 4 launches, whose mean is 90,0'
    profile 0 uneven --kernel-name kernel --launch-count all --format text
    assert_contains "$OUT" 'a launch (median)'
}

test_the_start_up_has_only_the_counts_that_were_collected() {
    compile_work whole <<<'int main(void) { WORK(1); }'
    profile 0 whole --preset timing
    assert_summary '[.kernels[0].metrics | keys[] | select(startswith("startup_"))]' '["startup_instructions"]'
}

test_google_benchmark_needs_a_fixed_number_of_iterations() {
    cat >bench.in <<'C'
#include <benchmark/benchmark.h>
static void sum(benchmark::State &state) { for (auto _ : state) benchmark::DoNotOptimize(state.iterations()); }
BENCHMARK(sum) FIXED;
BENCHMARK_MAIN();
C
    compile_cpp bench -DFIXED= -lbenchmark <bench.in
    profile 0 bench --app-arg=--benchmark_min_time=0.01
    assert_doubt 'Google Benchmark chose the number of iterations'
    compile_cpp bench '-DFIXED=->Iterations(1000)' -lbenchmark <bench.in
    profile 0 bench --kernel-name sum
    assert_block details ok
}

test_a_whole_programs_count_does_not_move_with_its_environment_or_folder() {
    local linking total
    for linking in -static -pie; do
        compile_work whole "$linking" <<<'int main(void) { WORK(1); return getenv("MORE_NOT_SET") != 0; }'
        profile 0 whole
        total=$(jq .metrics.total_instructions.median out/summary.json)
        rm -r out
        (
            for i in $(seq 150); do export "MORE_$i=value"; done
            profile 0 whole
        )
        assert_summary '[.exact, .metrics.total_instructions.median]' "[true,$total]"
    done
    mkdir 'a much longer folder'
    cp whole 'a much longer folder'
    cd 'a much longer folder' || exit
    profile 0 whole
    assert_summary .metrics.total_instructions.median "$total"
}

test_a_failing_program_is_kept_as_partial_on_request() {
    compile_work failing <<<'KERNEL void kernel(void) { WORK(3); } int main(void) { kernel(); return 7; }'
    profile 3 failing --kernel-name kernel
    profile 0 failing --kernel-name kernel --allow-program-failure
    assert_doubt 'exited with status 7'
    assert_summary "$TOTALS" '[["kernel",1,3]]'
    profile 0 failing --allow-program-failure
    assert_doubt 'exited with status 7'
}

run_tests "$@"
