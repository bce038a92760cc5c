# shellcheck shell=bash
# For tests of the msprof back end, against the double in tests/doubles/msprof.
# shellcheck source=harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

MANIFEST=out/collection_manifest.json
SUMMARY=out/summary.json
export MANIFEST SUMMARY

# operator [LAUNCH...]: an operator tree, op, whose program announces these launches and records its arguments.
operator() {
    mkdir -p op/build
    printf '%s\n' "${@:-add_custom 16.5 vector}" >op/launches
    cat >op/build/demo <<'PROGRAM'
#!/bin/sh
cat launches >>"$DOUBLE_LAUNCH_FILE"
printf '<%s>' "$@" >../arguments
PROGRAM
    chmod 755 op/build/demo
    export DOUBLE_CALLS=$PWD/calls
}

# collect STATUS [FLAG...]: collects op into out. `calls` then holds this run's profiler commands.
collect() {
    : >calls
    expect "$1" msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" --input launches "${@:2}"
}

# assert_runs METRICS...: the profiler ran once with each, in this order.
assert_runs() {
    assert_equal "$(sed 's/.*--aic-metrics=\([^ ]*\).*/\1/' calls | paste -sd' ')" "$*"
}

# assert_block ID STATUS [PART_OF_REASON]
assert_block() {
    local reason
    reason=$(jq -r ".blocks.$1 | \"\(.status): \(.reason)\"" "$MANIFEST")
    [[ $reason == "$2: "*"${3:-}"* ]] || fail "$1 is '$reason', expected '$2: ... ${3:-}'"
}

# simulators VERSION...: a toolkit with these simulators.
simulators() {
    local version
    for version; do
        mkdir -p "toolkit/tools/simulator/$version/lib"
    done
    export ASCEND_HOME_PATH=$PWD/toolkit
}

# write_memory_info FILE KERNEL: two buffers, of which one is doubled and one is listed twice.
write_memory_info() {
    local single='{"buffer": "%a = memref.alloc() : memref<8xf32, ub>", "extent": 256, "life_time_in_ir": [1, 9],
        "offset": [0], "source_location": "loc(\"/op/k.py\":5:2)"}'
    mkdir -p "$(dirname "$1")"
    echo "{\"Header\": {\"KernelName\": \"$2\"}, \"Record\": [{\"scope\": \"ub\", \"memory_info_array\": [$single, $single,
        {\"buffer\": \"%b\", \"extent\": 512, \"life_time_in_ir\": [2, 4], \"offset\": [32, 96]}]}]}" >"$1"
}

# What is said when the profiler calls the chip unsupported, as it also does on a machine that has none.
unsupported_cause() {
    if compgen -G '/dev/davinci[0-9]*' >/dev/null; then
        echo 'does not support this chip'
    else
        echo 'no Ascend device is visible'
    fi
}
