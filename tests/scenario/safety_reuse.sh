#!/usr/bin/env bash
# What is measured again, and what is not.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"

setup_file() {
    build_operator
}

# measures DURATION [FLAG...]
measures() {
    collect 0 --preset fast "${@:2}"
    assert_equal "$PASSES" 1
    assert_duration "$1"
}

# reuses [FLAG...]
reuses() {
    collect 0 --preset fast "$@"
    assert_equal "$(wc -l <calls)" 0
}

test_a_changed_library_input_argument_or_device_is_measured_again() {
    use_operator
    measures 11
    build_library 100
    measures 111
    echo 20 >op/input.txt
    measures 120
    measures 123 --app-arg 3
    measures 123 --app-arg 3 --device 1
    measures 123 --app-arg 3 --env-var ASCEND_RT_VISIBLE_DEVICES=2
    ASCEND_RT_VISIBLE_DEVICES=3 measures 123 --app-arg 3
}

test_an_undeclared_data_file_that_the_program_names_counts() {
    use_operator
    COLLECT=(msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof")
    measures 11
    reuses
    echo 7500 >op/input.txt
    measures 7500
}

test_a_data_file_counts_however_the_program_spells_its_path() {
    use_operator
    COLLECT=(msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" --app build/demo)
    mkdir op/in 'op/输入 files'
    local path
    for path in input.txt in/x.bin "$PWD/op/in/y.json" '输入 files/z.bin'; do
        sed "s|\./input.txt|$path|" "$SHARED/op/demo.c" >op/demo.c
        cc op/demo.c -o op/build/demo -Lop/build -lkernel "-Wl,-rpath,$PWD/op/build"
        (cd op && echo 11 >"$path")
        measures 11
        reuses
        (cd op && echo 7500 >"$path")
        measures 7500
    done
}

test_a_change_that_keeps_size_and_mtime_is_seen() {
    use_operator
    measures 11
    reuses
    echo 99 >op/input.txt
    touch -r "$SHARED/op/input.txt" op/input.txt
    measures 99
}

test_a_changed_profiler_is_measured_again() {
    use_operator
    cp "$TOOLS/msprof" .
    measures 11 --msprof ./msprof
    echo >>msprof
    measures 11 --msprof ./msprof
}

test_a_run_after_a_change_never_mixes_old_blocks_with_new() {
    use_operator
    collect 0
    echo 7500 >op/input.txt
    collect 0 --feature raw-data
    jq -r '.blocks[].artifacts.csv["OpBasicInfo.csv"] // empty' out/collection_manifest.json >listed
    assert_equal "$(cd out && xargs grep -c ',7500\.' <../listed | sed 's/.*://' | sort -u)" 1
}

test_a_damaged_artifact_is_never_reused() {
    use_operator
    measures 11
    local file
    for damage in overwrite remove; do
        reuses
        file=out/$(jq -r '.blocks.raw_data.artifacts.csv["Memory.csv"]' out/collection_manifest.json)
        touch -r "$file" earlier
        printf X | dd of="$file" bs=1 seek=5 conv=notrunc status=none
        touch -r earlier "$file"
        [[ $damage != remove ]] || rm "$file"
        measures 11
        expect 0 msopprof-collect verify out
    done
}

test_a_rerun_mends_damaged_derived_files() {
    use_operator
    measures 11
    for file in summary.json SHA256SUMS feature_catalog.json; do
        truncate -s 20 "out/$file"
        reuses
        expect 0 msopprof-collect verify out
        jq empty out/summary.json out/feature_catalog.json
    done
}

test_an_empty_block_is_tried_again() {
    use_operator
    DOUBLE_FAULT=no-roofline collect 0 --preset core
    assert_json out/collection_manifest.json '.blocks.roofline.status | IN("empty", "partial", "failed")' true
    collect 0 --preset core
    assert_json out/collection_manifest.json '.blocks.roofline.coverage.roofline_structure' true
}

test_new_mtimes_a_mistake_or_a_move_cost_no_pass() {
    use_operator
    measures 11
    rm -r op
    cp -r "$SHARED/op" .
    reuses
    collect 1 --app build/dmeo
    reuses
    mv out moved
    reuses --output moved
    assert_duration 11 moved
}

test_a_timeout_costs_only_its_own_pass() {
    use_operator
    export DOUBLE_CHIP=950
    DOUBLE_FAULT=hang:InstrTimeline collect 3 --block-timeout instruction_timeline=1
    collect 0
    assert_equal "$PASSES" 1
    assert_contains calls InstrTimeline
}

test_a_block_that_fell_back_is_reused() {
    use_operator
    export DOUBLE_FAULT=empty:MemoryDetail
    collect 0 --feature memory
    assert_json out/collection_manifest.json .blocks.memory_detail.metric Default
    collect 0 --feature memory
    assert_equal "$PASSES" 0
}

run_tests "$@"
