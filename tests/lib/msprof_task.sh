# shellcheck shell=bash
# For tests of the msprof-task back end, against the double in tests/doubles/msprof_task.
# shellcheck source=msprof.sh
source "$(dirname "${BASH_SOURCE[0]}")/msprof.sh"

# collect STATUS [FLAG...]: collects op into out. `calls` then holds this run's profiler commands.
collect() {
    : >calls
    expect "$1" msopprof-collect collect --backend msprof-task --profiler "$TOOLS/msprof_task" --operator-path op \
        --output out --input launches "${@:2}"
}

# record FOLDER [LAUNCH...]: a run as a user makes it by hand. Sets TABLE to its op_summary.
record() {
    # shellcheck disable=SC2016
    "$TOOLS/msprof_task" --output="$1" sh -c 'printf "%s\n" "$@" >>"$DOUBLE_LAUNCH_FILE"' sh "${@:2}" >/dev/null
    TABLE=$(find "$1" -name 'op_summary*' | sort | head -n 1)
    export TABLE
}

# summarise RESULT: leaves its summary in $OUT.
summarise() {
    expect 0 msopprof-collect show "$1" --format json
}

# assert_kernel FILE NAME JQ_FILTER EXPECTED: `m(NAME)` is the median of a metric.
assert_kernel() {
    assert_json "$1" "def m(n): .metrics[n].median; .kernels[] | select(.name | startswith(\"$2\")) | $3" "$4"
}
