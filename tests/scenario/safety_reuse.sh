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

# install_library MICROSECONDS BUILD_ID: every version has the same size and time, and the loader prefers it.
install_library() {
    echo "int extra_us(void) { return $1; }" | cc -shared -fPIC -x c - "-Wl,--build-id=$2" -o toolkit/libkernel.so
    touch -d 2001-02-03 toolkit/libkernel.so
}

test_a_library_in_the_toolkit_counts_by_content_whatever_its_build_id_and_time() {
    use_operator
    mkdir toolkit
    export CANN_LIBRARIES=$PWD/toolkit LD_LIBRARY_PATH=$PWD/toolkit
    install_library 100 sha1
    measures 111
    rm toolkit/libkernel.so
    install_library 100 sha1
    reuses
    install_library 200 sha1
    measures 211
    # As if it were patched in place.
    install_library 300 0x1234
    measures 311
    install_library 350 0x1234
    measures 361
    install_library 400 0x1234
    touch toolkit/libkernel.so
    measures 411
    install_library 500 none
    measures 511
    install_library 600 none
    measures 611
    touch toolkit/libkernel.so
    reuses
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
    use_undeclared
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

# use_undeclared: the operator, with no --input.
use_undeclared() {
    use_operator
    COLLECT=(msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" --app build/demo)
}

test_a_file_counts_whatever_its_suffix_and_also_in_a_format_or_a_library() {
    use_undeclared
    mkdir op/sets
    local format
    for format in shape "$PWD/op/build/shape.dat" sets/n_%d.raw; do
        cc -shared -fPIC -x c - -o op/build/libkernel.so <<TEXT
#include <stdio.h>
int extra_us(void)
{
    char path[999];
    int us = 0;
    sprintf(path, "$format", 7);
    return fscanf(fopen(path, "r"), "%d", &us) ? us : 0;
}
TEXT
        (cd op && echo 1 >"${format/\%d/7}")
        measures 12
        reuses
        (cd op && echo 900 >"${format/\%d/7}")
        measures 911
    done
}

test_folders_count_through_links_when_declared_or_named() {
    use_undeclared
    mkdir op/data elsewhere
    ln -s ../../elsewhere op/data/set
    ln -s ../op/data elsewhere/back
    local flag
    for flag in --input=data --app-arg=--from=data/ "--env-var=SETS=none:$PWD/op/data"; do
        measures 11 "$flag"
        reuses "$flag"
        echo more >>elsewhere/n
        measures 11 "$flag"
        mv elsewhere/n elsewhere/m
        measures 11 "$flag"
    done
}

test_outputs_in_a_named_folder_count_only_once_they_are_edited() {
    use_undeclared
    mkdir op/data
    # shellcheck disable=SC2016
    export THEN_RUN='echo $$ >data/last; echo $$ >data/run-$$'
    measures 11 --app-arg data
    reuses --app-arg data
    rm op/data/run-*
    reuses --app-arg data
    echo edited >op/data/last
    measures 11 --app-arg data
    reuses --app-arg data
}

test_an_input_saved_during_a_run_is_measured_again() {
    use_operator
    export THEN_RUN='[ -e saved ] || { touch saved; echo 500 >input.txt; }'
    COLLECT=(msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" --app build/demo
        --preflight-mode off --kernel-name add_custom --op-type vector)
    measures 11
    measures 500
    reuses
    echo 600 >op/input.txt
    measures 600
}

test_an_inherited_variable_counts_if_the_program_names_it() {
    use_operator
    measures 11
    UNRELATED=1 reuses
    THEN_RUN=true measures 11
    THEN_RUN=true reuses
    measures 11
}

test_a_variable_counts_when_its_name_is_built_by_instructions() {
    use_operator
    c++ -O3 -shared -fPIC -x c++ - -o op/build/libkernel.so <<'TEXT'
#include <cstdlib>
#include <string>
__attribute__((noinline)) static int number(const std::string &name) { return getenv(name.c_str()) ? 100 : 0; }
extern "C" int extra_us() { return number(std::string{'Q'}) + number("SCALE") + number("WORK_FACTOR"); }
TEXT
    local name
    for name in Q SCALE WORK_FACTOR; do
        measures 11
        export "$name=1"
        measures 111
        UNRELATED=1 reuses
        unset "$name"
    done
}

test_a_failure_is_not_covered_by_the_success_before_it() {
    use_operator
    export THEN_RUN='[ ! -e ../broken ]'
    local cache_seconds
    for cache_seconds in 0 600; do
        measures 11
        touch broken
        collect 3 --preset fast --no-reuse-existing --preflight-cache-seconds $cache_seconds
        collect 3 --preset fast
        rm broken
    done
}

test_more_repeats_keep_the_samples_already_taken() {
    use_operator
    collect 0
    local repeat
    for repeat in 2 3; do
        collect 0 --repeat $repeat
        assert_equal "$PASSES" 1
        assert_json out/summary.json '.kernels[0].metrics.duration_us.samples | length' $repeat
    done
    collect 0 --repeat 2
    assert_equal "$PASSES" 0
    assert_json out/summary.json '.kernels[0].metrics.duration_us.samples | length' 2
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
    export DOUBLE_CHIP=950
    DOUBLE_FAULT=no-samples collect 0 --preset standard
    assert_json out/collection_manifest.json .blocks.timeline.status empty
    collect 0 --preset standard
    assert_json out/collection_manifest.json .blocks.timeline.status ok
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
