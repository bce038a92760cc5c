# shellcheck shell=bash
# A host project whose one kernel does a known amount of work. Source it after project.sh.

# Standard input follows the target `app`, whose `kern` loops SIZE times, multiplied by the number in any SIZE_FILE.
counting_project() {
    write main.c <<'SOURCE'
#include <stdio.h>
__attribute__((noipa)) void kern(long count)
{
    for (volatile long i = 0; i < count; i++) {}
}
int main(void)
{
    long factor = 1;
#ifdef SIZE_FILE
    if (fscanf(fopen(SIZE_FILE, "r"), "%ld", &factor) != 1)
        return 1;
#endif
    kern(factor * SIZE);
}
SOURCE
    { echo 'add_executable(app main.c)' && cat; } | new_project C
}

# assert_work CASE LOOPS: a loop takes 4 to 9 instructions.
assert_work() {
    assert_json "$BINARY/profiles/$1/summary.json" \
        ".kernels[0].metrics.instructions.median / $2 | if . >= 4 and . < 10 then \"right\" else . end" right
}

describe_sources() {
    find project -type f -printf '%p %m %T@\n' -exec cksum {} \; | sort
}
