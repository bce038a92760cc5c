#!/usr/bin/env bash
# Each way in which Valgrind fails gets its own message.
# shellcheck source=../../lib/callgrind.sh
source "$(dirname "$0")/../../lib/callgrind.sh"

test_an_instruction_that_valgrind_lacks() {
    local instruction='vpaddd %zmm0, %zmm0, %zmm0' message=AVX-512
    [[ $(uname -m) == x86_64 ]] || instruction='.inst 0x04a0e3e0' message=SVE
    compile wide <<<"int main(void) { __asm__ volatile(\"$instruction\"); }"
    profile 3 wide
    assert_block details failed "$message"
}

test_a_sanitizer_build() {
    make_scale -fsanitize=address
    profile 1 scale
    assert_contains "$ERR" 'built with a sanitizer'
    printf '#!/bin/sh\nexec ./scale\n' >wrapper
    chmod +x wrapper
    ASAN_OPTIONS='' profile 3 wrapper
    assert_block details failed 'built with a sanitizer'
}

test_clangs_dwarf_5() {
    echo 'int other(int x) { return x + 1; }' >other.c
    CC=clang make_scale -gdwarf-5 other.c
    if valgrind -q --tool=none ./scale 2>/dev/null; then
        profile 0 scale --kernel-name scale
    else
        profile 3 scale --kernel-name scale
        assert_contains "$ERR" 'build with -gdwarf-4'
        CC=clang make_scale -gdwarf-4 other.c
        profile 0 scale --kernel-name scale
    fi
    assert_summary '.kernels[0].hot_lines | length > 1' true
}

test_a_stripped_program() {
    make_scale -s
    profile 3 scale --kernel-name scale
    assert_contains "$ERR" 'the program has no symbols'
}

test_a_function_called_through_ctypes_and_both_ways_out() {
    compile libsum.so -shared -fPIC <<'C'
KERNEL int sum(int n) { volatile int total = 0; while (n--) total += n; return total; }
int wrapper(int n) { return sum(n) + 1; }
C
    echo 'import ctypes, sys; ctypes.CDLL("./libsum.so")[sys.argv[1]](10000)' >run.py
    local python
    python=$(python3 -c 'import sys; print(sys.executable)')
    profile 3 "$python" --app-arg run.py --app-arg sum --kernel-name sum
    assert_contains "$ERR" 'from ctypes or cffi'
    profile 0 "$python" --app-arg run.py --app-arg sum --kernel-name ffi_call
    assert_summary '.kernels[0].hot_lines[0] | [.file, .line]' '["libsum.so.c",1]'
    profile 0 "$python" --app-arg run.py --app-arg wrapper --kernel-name sum
    assert_summary '.kernels[0].metrics.instructions.median > 40000' true
}

test_a_program_that_fails_gives_no_counts() {
    compile wrong <<<$'#include <stdio.h>\nint main(void) { fputs("no input file\\n", stderr); return 7; }'
    profile 3 wrong
    assert_block details failed 'the program exited with status 7: no input file'
}

test_launches_before_a_crash_are_kept_as_partial() {
    compile crash <<'C'
#include <signal.h>
volatile int value;
KERNEL void once(void) { value = 1; }
int main(void) { once(); raise(SIGTERM); }
C
    profile 0 crash --kernel-name once
    assert_block details partial 'killed by signal 15'
    assert_summary '.kernels[0].metrics.data_writes.median' 1
    rm -r out
    profile 3 crash
    assert_block details failed 'killed by signal 15'
}

test_options_from_the_environment_are_ignored() {
    make_scale
    echo '--cache-sim=no --collect-atstart=no' >.valgrindrc
    VALGRIND_OPTS=--instr-atstart=no profile 0 scale
    assert_summary '.kernels[0].metrics.data_reads.median > 6000' true
}

test_doctor_tries_valgrind() {
    expect 0 msopprof-collect doctor --backend callgrind
    assert_contains "$OUT" 'callgrind counted a trial program'
    expect 1 msopprof-collect doctor --backend callgrind --profiler ./missing
    assert_contains "$OUT" 'apt-get install valgrind'
}

run_tests "$@"
