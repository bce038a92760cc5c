#!/usr/bin/env bash
# The real perf. The bounds are several times the sampling error, and hold on a busy machine.
# shellcheck source=../../lib/perf.sh
source "$(dirname "$0")/../../lib/perf.sh"

sample() {
    time_it "$1" "$2" --preset standard --perf-samples 1000 "${@:3}"
}

# share_of FUNCTION: a jq filter for its percentage of the samples.
share_of() {
    echo ".kernels[0].functions | 100 * (.[] | select(.name == \"$1\").cost) / (map(.cost) | add)"
}

make_family() {
    { burner && cat; } <<'C' | compile family -pthread
KERNEL void *in_thread(void *unused) { BURN(30); return unused; }
KERNEL void in_child(void) { BURN(20); }
KERNEL void in_main(void) { BURN(10); }
int main(void)
{
    pthread_t thread;
    in_main();
    if (fork() == 0)
        return in_child(), 0;
    pthread_create(&thread, NULL, in_thread, NULL);
    wait(NULL);
    return pthread_join(thread, NULL);
}
C
}

test_an_ordinary_user_gets_functions_and_lines_of_threads_and_children() {
    local drop=()
    make_family
    cp "$BUILD/bin/msopprof-collect" .
    chmod -R a+rwX "$SCRATCH/${FUNCNAME[0]}"
    chmod a+x "$SCRATCH"
    ((EUID != 0)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    expect 0 "${drop[@]}" env "HOME=$PWD" PRIVATE=not-for-reports ./msopprof-collect --backend perf --operator-path . \
        --app family --output out --preset standard --perf-seconds 0 --perf-samples 1000
    assert_between "$(share_of in_thread)" 35 65
    assert_between "$(share_of in_child)" 20 47
    assert_between "$(share_of in_main)" 7 28
    assert_summary '.kernels[0].hot_lines[0].line' "$(grep -n 'KERNEL void \*in_thread' family.c | cut -d: -f1)"
    assert_lacks out not-for-reports
    assert_equal "$(find out -name 'perf.data*')" ''
    assert_absent .debug
    expect 0 msopprof-collect report out --output page.html
    assert_contains page.html in_thread
    assert_json out/summary.json "[.. | strings | select(. == \"$(uname -n)\")]" '[]'
}

# Through a script, so that each process has had another C library before its exec.
test_a_named_kernel_has_its_callees_and_neither_set_up_nor_sleep() {
    { burner && cat; } <<'C' | compile app
KERNEL int compare(const void *a, const void *b) { BURN(20); return a != b; }
KERNEL void set_up(void) { BURN(20); }
KERNEL int kernel(void)
{
    int pair[2] = {1, 2};
    qsort(pair, 2, sizeof(*pair), compare);
    return pair[0];
}
int main(void)
{
    set_up();
    usleep(200000);
    return !kernel();
}
C
    printf '#!/bin/sh\nexec env ./app\n' >run.sh
    chmod +x run.sh
    sample 0 run.sh --input app --kernel-name kernel
    assert_summary '[.kernels[].name, .conditions.mode, .doubts]' '["kernel","sampled function",[]]'
    assert_between '.kernels[0].metrics.duration_us.median' 12000 28000
    assert_between '.kernels[0].metrics.cpu_share_pct.median' 30 62
    assert_between '.kernels[0].metrics.cpu_share_error_pct.median' 1 10
    assert_between '.metrics.wall_time_us.median' 240000 1e9
    assert_summary '[.kernels[0].functions[].name] | [.[0], index("set_up")]' '["compare",null]'
    assert_contains out/summary.json 'goes to waiting or to the system'
}

test_a_name_that_no_sample_has_lists_the_candidates() {
    make_family
    time_it 3 family --kernel-name absent --perf-samples 200 --retries 0
    assert_block raw_data failed in_thread
}

test_a_kernel_that_waits_for_workers_is_in_doubt() {
    { burner && cat; } <<'C' | compile app -pthread
KERNEL void *worker(void *unused) { BURN(20); return unused; }
KERNEL int kernel(void)
{
    pthread_t thread;
    BURN(20);
    pthread_create(&thread, NULL, worker, NULL);
    return pthread_join(thread, NULL) != 0;
}
int main(void) { return kernel() != 0 ? 7 : 0; }
C
    time_it 0 app --kernel-name kernel --perf-samples 500
    assert_block raw_data partial 'other threads or processes may work for kernel'
}

test_openmp_workers_belong_to_the_kernel() {
    { burner && cat; } <<'C' | compile app -fopenmp
KERNEL void kernel(void)
{
#pragma omp parallel num_threads(2)
    BURN(20);
}
int main(void) { kernel(); }
C
    OMP_WAIT_POLICY=passive time_it 0 app --kernel-name kernel --perf-samples 500
    assert_block raw_data ok
    assert_between '.kernels[0].metrics.cpu_time_us.median' 28000 50000
}

test_an_inlined_system_header_is_shown_at_the_users_line() {
    make_filler 20000
    sample 0 filler
    assert_filler_lines
}

test_the_cmake_package_ranks_a_stripped_release_build_with_lines() {
    # shellcheck source=../../lib/project.sh
    source "$ROOT/tests/lib/project.sh"
    install_package
    { burner && cat; } <<'C' | write app.c
__attribute__((noinline)) void brief(void) { BURN(10); }
__attribute__((noinline)) void lengthy(void) { BURN(30); }
int main(void) { brief(); lengthy(); }
C
    # VERIFY fails if a timed run could start while it runs.
    new_project C <<CMAKE
add_executable(app app.c)
foreach(kernel lengthy brief)
  msopprof_collect(\${kernel} TARGET app BACKEND perf KERNEL_NAME \${kernel} GROUP both
                   VERIFY sh -c "! flock -n $MSOPPROF_LOCK_DIR/msopprof-host.lock true"
                   COLLECTOR_ARGS --perf-seconds=0 --perf-samples=500)
endforeach()
CMAKE
    configure -DCMAKE_EXE_LINKER_FLAGS=-s
    MSOPPROF_JOBS=2 build_target profile
    assert_json build/profiles/index.json '[.cases[] | [.name, .rank]]' '[["brief",1],["lengthy",2]]'
    assert_json build/profiles/brief/summary.json '.kernels[0].hot_lines[0] | [.file, .line]' \
        "[\"app.c\",$(grep -n 'void brief' project/app.c | cut -d: -f1)]"
}

run_tests "$@"
