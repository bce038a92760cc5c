# shellcheck shell=bash
# For tests of the perf back end. None may depend on the machine being quiet: they burn a set CPU time, or sleep.
# shellcheck source=callgrind.sh
source "$(dirname "${BASH_SOURCE[0]}")/callgrind.sh"

# time_it STATUS PROGRAM [OPTION...]: collects into ./out, with the fewest runs.
time_it() {
    expect "$1" msopprof-collect --backend perf --operator-path . --app "$2" --output out --preset timing \
        --perf-seconds 0 "${@:3}"
}

# assert_between JQ_FILTER LOW HIGH: of the summary.
assert_between() {
    local value
    value=$(jq "$1" out/summary.json)
    jq -en "$value >= $2 and $value <= $3" >/dev/null || fail "$1 is $value, not from $2 to $3"
}

# Prints C for BURN(milliseconds), which spends that much of the thread's CPU time in the function that holds it.
burner() {
    cat <<'C'
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
static inline double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}
#define BURN(ms) for (double end = thread_ms() + (ms); thread_ms() < end;) for (volatile int i = 0; i < 100000; i++)
C
}
