#!/usr/bin/env bash
# The perf back end's times, which need no perf. tests/heavy/perf has the samples.
# shellcheck source=../lib/perf.sh
source "$(dirname "$0")/../lib/perf.sh"
# shellcheck source=../lib/summaries.sh
source "$ROOT/tests/lib/summaries.sh"

# Without it, the collector would try the machine's own.
hide_perf() {
    local tool
    mkdir bin
    for tool in cc as ld jq cat grep tail cut wc sleep msopprof-collect; do
        ln -s "$(type -P $tool)" bin/
    done
    PATH=$PWD/bin
}

test_without_perf_the_times_come_with_cpu_time_and_memory() {
    hide_perf
    { burner && cat; } <<'C' | compile app
int main(int count, char **words)
{
    char *volatile block = malloc(32 << 20);
    memset(block, 1, 32 << 20);
    printf("given [%s]\n", words[1]);
    if (fork() == 0) {
        BURN(10);
        _exit(0);
    }
    wait(NULL);
    return usleep(30000);
}
C
    time_it 0 app --preset standard --kernel-name main --app-arg='--help me'
    assert_summary '[.kernels[0].name, .kernels[0].type, .conditions.mode, .doubts]' '["app","program","whole program",[]]'
    assert_between '.metrics.cpu_time_us.median' 10000 1e9
    assert_between '.metrics.total_duration_us.median - .metrics.cpu_time_us.median' 20000 1e9
    assert_between '.metrics.peak_memory_bytes.median / 1048576' 32 128
    assert_summary '.metrics.timed_runs.median' 5
    assert_contains out/summary.json "the time is the whole program's, not that of main, because perf is not on PATH"
    assert_block source unavailable 'apt-get install linux-perf'
    assert_equal "$(cat out/_internal/logs/details.stdout.log)" 'given [--help me]'
    time_it 0 app --preset standard --kernel-name main --app-arg='--help me' --format text
    assert_contains "$OUT" '0 profiler runs'
    expect 0 msopprof-collect verify out
    expect 0 msopprof-collect show out --all
    assert_contains "$OUT" Duration
    expect 0 msopprof-collect doctor --backend perf --format text
    assert_contains "$OUT" 'no functions or lines'
}

test_each_repeat_is_one_sample_from_runs_of_its_own() {
    hide_perf
    compile app <<<'#include <stdio.h>
int main(void) { return fputs("run\n", fopen("runs", "a")) < 0; }'
    time_it 0 app --repeat 2 --warm-up 3
    assert_summary '.kernels[0].metrics.duration_us.samples | length' 2
    assert_equal "$(wc -l <runs)" 16
}

test_a_program_that_fails_in_any_run_gives_no_time() {
    hide_perf
    compile app <<'C'
#include <stdio.h>
int main(void)
{
    FILE *runs = fopen("runs", "a");
    fputc('.', runs);
    return ftell(runs) % 4 == 0 ? fprintf(stderr, "out of luck\n") : 0;
}
C
    time_it 3 app --retries 0
    assert_block raw_data failed 'the program exited with status 12 when it was run again: out of luck'
    time_it 0 app --allow-program-failure
    assert_block raw_data partial 'exited with status 12'
    assert_summary '.doubts | length' 1
}

test_a_perf_that_may_not_sample_is_explained() {
    printf '#!/bin/sh\necho "Consider adjusting /proc/sys/kernel/perf_event_paranoid setting" >&2\nexit 255\n' >perf
    chmod +x perf
    compile app <<<'int main(void) { return 0; }'
    time_it 0 app --profiler ./perf --preset standard
    assert_block details ok
    assert_block source unavailable 'sysctl kernel.perf_event_paranoid=2'
    time_it 1 app --profiler ./absent
    time_it 1 app --profiler ./perf --launch-count 3
    assert_contains "$ERR" 'no launches to count'
}

test_a_timed_run_waits_for_other_work_of_ours() {
    compile app <<<'#include <stdio.h>
int main(void) { return !fopen("ran", "w"); }'
    exec 8>"$MSOPPROF_LOCK_DIR/msopprof-host.lock"
    flock --shared 8
    hide_perf
    time_it 0 app 8>&- &
    wait_until grep -qs 'waiting for a quiet machine' "$ERR"
    assert_absent ran
    exec 8>&-
    wait $!
    assert_exists ran
}

test_a_change_within_the_stated_error_is_inconclusive() {
    local row base new error verdict
    for row in '100 107 0.5 exceeded' '100 107 3 inconclusive' '100 130 8 exceeded' '100 104 3 passed' \
        '100 101 8 inconclusive' '100 70 8 passed'; do
        read -r base new error verdict <<<"$row"
        summary base.json "kernel(\"k\"; [$base]) | metric(\"duration_error_pct\"; \"%\"; [$error])"
        summary new.json "kernel(\"k\"; [$new]) | metric(\"duration_error_pct\"; \"%\"; [$error])"
        msopprof-collect compare base.json new.json --limit duration_us:+5% --format json >verdict.json || true
        assert_json verdict.json .verdict "$verdict"
    done
}

test_a_ranking_says_which_times_are_too_close_to_tell() {
    local time
    for time in 100 103 120; do
        summary t$time.json "kernel(\"k\"; [$time]) | metric(\"duration_error_pct\"; \"%\"; [4])"
    done
    expect 0 msopprof-collect show t100.json t103.json t120.json --format text
    assert_equal "$(grep -c 'too close to' "$OUT")" 1
    assert_contains "$OUT" 'too close to t100'
}

test_a_child_that_queues_for_the_processor_is_not_asleep() {
    { burner && cat; } <<'C' | compile app
int main(void)
{
    if (fork() == 0) {
        BURN(20);
        _exit(0);
    }
    return wait(NULL) < 0;
}
C
    local cpus rival
    cpus=$(taskset -cp $BASHPID)
    cpus=${cpus##*[ ,-]}
    taskset -cp "$cpus" $BASHPID >/dev/null
    timeout 20 sh -c 'while :; do :; done' &
    rival=$!
    time_it 0 app
    kill $rival
    assert_summary '.kernels[0] | [.metrics.sleep_time_us.median, .diagnosis.findings]' '[0,[]]'
}

test_kernels_is_refused_before_the_program_runs() {
    hide_perf
    compile app <<<'#include <stdio.h>
int main(void) { return !fopen("ran", "w"); }'
    expect 1 msopprof-collect kernels --backend perf --app ./app
    assert_contains "$ERR" 'has no list of kernels'
    assert_absent ran
}

run_tests "$@"
