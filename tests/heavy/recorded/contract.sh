#!/usr/bin/env bash
# Our output against the key paths and types that the reference collector was seen to write.
source "$(dirname "$0")/../../lib/harness.sh"

KEYS=$DATA/collection-v2/keys.json

# An operator with all that a complete run can find: a SIMT kernel, line tables, a cache, buffers and a data file.
setup_file() {
    need_recorded_data collection-v2
    mkdir -p op/build
    echo 'int kernel(int x) { return x + 1; }' | cc -g -c -x c - -o device.o
    cat >op/demo.c <<'TEXT'
#include <stdio.h>
#include <stdlib.h>
__asm__(".section .aicore_binary,\"a\"\n.incbin \"device.o\"\n.text");
int main(void)
{
    FILE *launches = fopen(getenv("DOUBLE_LAUNCH_FILE"), "a");
    return !fopen("./input.bin", "r") || fputs("add_custom 16.5 vector 0 simt\n", launches) < 0;
}
TEXT
    cc op/demo.c -o op/build/demo
    touch op/input.bin
    echo 'CMAKE_BUILD_TYPE:STRING=Release' >op/build/CMakeCache.txt
    cp "$DATA/msprof/field/triton-memory-info/memory_info_aiv.json" op/build/memory_info.json
}

# assert_keys JQ_PATH_IN_KEYS FILE...: each listed path is in one of the files, and only with listed types.
# With EITHER set, one of the listed types is enough, beside any other.
assert_keys() {
    jq -nr --slurpfile keys "$KEYS" --arg either "${EITHER:-}" '
        def kind: if type == "number" then (if . == floor then "integer" else "number" end) else type end;
        def name: if length == 0 then "$" else
            reduce .[] as $step (""; if ($step | type) == "number" then . + "[]" elif . == "" then $step
                                     else . + "." + $step end) end;
        ([inputs | . as $root | ([], paths) as $path | {name: ($path | name), kind: ($root | getpath($path) | kind)}]
            | unique) as $ours
        | $keys[0]'"$1"' | if length == 0 then "no keys are listed" else to_entries[] | . as $row
        | ("^" + (.key | gsub("(?<c>[.$\\[\\]])"; "\\\(.c)") | gsub("<file>"; ".+") | gsub("<[a-z]+>"; "[^.]+")) + "$") as $pattern
        | [$ours[] | select(if $row.key | contains("<") then .name | test($pattern) else .name == $row.key end) | .kind
           # jq cannot tell 1.0 from 1.
           | if . == "integer" and ($row.value | index("number")) then "number" else . end] | unique
        | select(if $either == "" then length == 0 or (. - $row.value | length) > 0 else . - $row.value == . end)
        | "\($row.key): \(.), not \($row.value)" end' "${@:2}" >mismatches
    [[ ! -s mismatches ]] || fail "${*:2}:"$'\n'"$(cat mismatches)"
}

collect() {
    expect "$1" msopprof-collect --operator-path "$SHARED/op" --output out --msprof "$TOOLS/msprof" "${@:2}"
}

test_a_complete_run_has_every_key_with_its_type() {
    DOUBLE_CHIP=950 collect 0
    local name
    while read -r name; do
        # shellcheck disable=SC2206
        local files=(out/${name//<*>/*})
        [[ $name != '<stdout summary>' ]] || files=("$OUT")
        assert_keys ".complete_run[\"$name\"]" "${files[@]}"
    done < <(jq -r '.complete_run | keys[]' "$KEYS")
}

test_diagnostics_have_every_key() {
    local driver=$PWD/toolkit/driver/lib64/driver holder
    mkdir -p "$driver" bin
    printf '#!/bin/sh\necho NPU 0\n' >bin/npu-smi
    chmod +x bin/npu-smi
    export ASCEND_HOME_PATH=$PWD/toolkit PATH=$PWD/bin:$PATH
    flock --no-fork "$driver/sink_file_mutex_0" sh -c 'touch held; exec sleep 60' &
    holder=$!
    wait_until test -e held
    DOUBLE_FAULT=hang collect 3 --preflight-timeout 1
    cp out/_internal/diagnostics/preflight/device_diagnostics.json preflight.json
    DOUBLE_FAULT=no-kernel collect 3
    cp out/_internal/diagnostics/preflight/device_diagnostics.json failed.json
    DOUBLE_FAULT=hang:Roofline collect 3 --feature roofline --block-timeout roofline=1
    kill "$holder"
    EITHER=1 assert_keys '.also_seen["_internal/diagnostics/<stage>/device_diagnostics.json"]' \
        preflight.json failed.json out/_internal/diagnostics/roofline/device_diagnostics.json
}

test_environment_profiles_and_explanations_have_every_key() {
    echo 'export ASCEND_HOME_PATH=/toolkit' >set_env.sh
    expect 0 msopprof-collect env init --profile env.json --source 'source set_env.sh' --msprof "$TOOLS/msprof"
    assert_keys .environment_profile env.json
    expect 0 msopprof-collect --explain details
    assert_keys .explain_output "$OUT"
}

run_tests "$@"
