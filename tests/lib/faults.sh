# shellcheck shell=bash

# with_fault KIND N ACTION COMMAND...: see tests/tools/fault.c. Its report goes to $OUT.fault.
with_fault() {
    local options=$ASAN_OPTIONS
    # LeakSanitizer cannot work while the program is still traced.
    [[ $2 != 0 && $3 != full ]] || options+=:detect_leaks=0
    ASAN_OPTIONS=$options "$TOOLS/fault" "$1" "$2" "$3" "$OUT.fault" "${@:4}"
}

# Builds $SHARED/op: the program build/demo announces one launch to the msprof double. Its duration is the number in
# input.txt, plus what its shared library returns, plus its argument. With THEN_RUN set, it then runs that command.
build_operator() {
    mkdir -p op/build
    cat >op/demo.c <<'TEXT'
#include <stdio.h>
#include <stdlib.h>
int extra_us(void);
int main(int count, char **arguments)
{
    int duration_us = 0;
    FILE *input = fopen("./input.txt", "r");
    FILE *launches = fopen(getenv("DOUBLE_LAUNCH_FILE"), "a");
    if (!input || !launches || fscanf(input, "%d", &duration_us) != 1)
        return 1;
    fprintf(launches, "add_custom %d vector\n", duration_us + extra_us() + (count > 1 ? atoi(arguments[1]) : 0));
    fclose(launches);
    return getenv("THEN_RUN") && system(getenv("THEN_RUN")) != 0;
}
TEXT
    echo 11 >op/input.txt
    build_library 0
    # shellcheck disable=SC2016
    cc -g op/demo.c -o op/build/demo -Lop/build -lkernel '-Wl,-rpath,$ORIGIN'
}

# build_library EXTRA_US
build_library() {
    echo "int extra_us(void) { return $1; }" | cc -g -shared -fPIC -x c - -o op/build/libkernel.so
}

# Copies the operator here, and sets COLLECT to the command that profiles it into `out`.
use_operator() {
    cp -a "$SHARED/op" .
    export DOUBLE_CALLS=$PWD/calls
    : >"$DOUBLE_CALLS"
    COLLECT=(msopprof-collect --operator-path op --app build/demo --input "$PWD/op/input.txt" --output out
        --msprof "$TOOLS/msprof")
}

# collect STATUS [FLAG...]: sets PASSES to the number of profiler runs that it made, the canary aside.
collect() {
    : >"$DOUBLE_CALLS"
    expect "$1" "${COLLECT[@]}" "${@:2}"
    count_passes
}

# shellcheck disable=SC2034
count_passes() {
    PASSES=$(grep -vc =BasicInfo "$DOUBLE_CALLS") || true
}

# assert_duration MICROSECONDS [COLLECTION]
assert_duration() {
    assert_json "${2:-out}/summary.json" '.kernels[0].metrics.duration_us.median' "$1"
}

# snapshot FOLDER: prints every name, mode and content hash below it.
snapshot() {
    find "$1" -printf '%p %m %l\n' | sort
    find "$1" -type f -print0 | sort -z | xargs -0r sha256sum
}

# none_alive PID_FILE
none_alive() {
    local pid pids
    read -ra pids <"$1"
    ((${#pids[@]})) || fail "$1 names no process"
    for pid in "${pids[@]}"; do
        [[ ! -e /proc/$pid ]] || return 1
    done
}
