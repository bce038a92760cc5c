#!/usr/bin/env bash
# What a run does with the data that it finds in its output.
source "$(dirname "$0")/../lib/msprof.sh"

result_dir() {
    echo "out/$(jq -r ".blocks.$1.result_dir" "$MANIFEST")"
}

# A collection as the reference collector leaves it: one run for each block, and no journal.
reference_collection() {
    local pair
    mkdir -p out/_internal
    for pair in 01_details:Occupancy 02_roofline:Roofline 04_source:Source _internal/preflight_output:BasicInfo; do
        (cd op && "$TOOLS/msprof" op --aic-metrics="${pair#*:}" --output="$PWD/../out/${pair%:*}" build/demo >/dev/null)
    done
    write_memory_info op/build/memory_info.json add_custom
    mkdir out/11_onchip_memory
    cp op/build/memory_info.json out/11_onchip_memory
    echo '{"status": "completed"}' >out/_internal/run_state.json
    (cd out && jq -n '$ARGS.positional | map({status: "ok", result_dir: ., artifacts: {}}) | {
        schema: "msopprof-collection/v2", preflight: .[3], blocks: {details: .[0], roofline: .[1], source: .[2],
        onchip_memory: (.[4] | .artifacts.memory_info = "11_onchip_memory/memory_info.json")}}' \
        --args 0*/OPPROF_* _internal/preflight_output/OPPROF_* 11_onchip_memory >collection_manifest.json)
}

test_data_of_the_reference_collector_goes_only_once_it_is_replaced() {
    operator 'add_custom 16.5 vector'
    reference_collection
    local details roofline source
    details=$(result_dir details) roofline=$(result_dir roofline) source=$(result_dir source)
    echo mine >out/01_details/notes.txt
    DOUBLE_FAULT=crash:Roofline collect 0 --feature occupancy --feature roofline --feature onchip-memory
    assert_absent "$details"
    assert_equal "out/$(jq -r .blocks.roofline.last_good.result_dir "$MANIFEST")" "$roofline"
    assert_json "$MANIFEST" ".files | has(\"${roofline#out/}/OpBasicInfo.csv\")" true
    assert_json "$MANIFEST" .blocks.onchip_memory.artifacts.memory_info 11_onchip_memory/memory_info.json
    assert_exists "$source"
    assert_equal "$(find out/_internal/preflight_output -name 'OPPROF_*' | wc -l)" 1
    expect 0 msopprof-collect verify out
    collect 0 --feature roofline
    assert_absent "$roofline"
    collect 0 --feature roofline --clean
    assert_absent "$source"
    assert_exists out/01_details/notes.txt
}

test_a_run_in_an_unpacked_archive_keeps_and_then_replaces_its_data() {
    operator
    collect 0 --preset fast
    local earlier
    earlier=$(result_dir details)
    expect 0 msopprof-collect pack out -o out.tar.gz --with dumps
    rm -r out
    mkdir out
    tar -xf out.tar.gz -C out --strip-components=1
    DOUBLE_FAULT=crash collect 3 --preset fast
    assert_json "$MANIFEST" ".files | has(\"${earlier#out/}/OpBasicInfo.csv\")" true
    collect 0 --preset fast
    assert_absent "$earlier"
    expect 0 msopprof-collect verify out
}

test_blocks_of_other_options_leave_the_manifest_but_not_the_disk() {
    operator
    export DOUBLE_CHIP=950
    collect 0 --preset core --repeat 2
    local timeline
    timeline=$(result_dir timeline)
    collect 0 --feature instruction-timeline --warm-up 2
    assert_json "$MANIFEST" '.blocks | keys' '["discovery","instruction_timeline"]'
    assert_lacks "$MANIFEST" "${timeline#out/}"
    expect 0 msopprof-collect verify out
    collect 0 --preset core --repeat 2
    assert_runs
    collect 0 --preset core --warm-up 3
    assert_absent "$timeline"
}

test_a_run_that_can_measure_nothing_deletes_nothing() {
    operator
    collect 0 --preset fast
    collect 0 --feature timeline --warm-up 3
    assert_block timeline unavailable
    collect 0 --preset fast
    assert_runs
}

test_a_narrower_run_keeps_a_partial_block() {
    operator
    export DOUBLE_CHIP=950
    DOUBLE_FAULT=marks-full collect 0 --feature instruction-timeline
    collect 0 --feature roofline
    assert_block instruction_timeline partial 'out of marks'
}

test_a_lost_repeat_keeps_its_log_and_its_block_outlasts_a_narrower_run() {
    operator
    export DOUBLE_CHIP=950
    cat >>op/build/demo <<'PROGRAM'
echo >>../starts
[ "$(wc -l <../starts)" != 2 ]
PROGRAM
    collect 0 --preset fast --repeat 3
    assert_block details partial 'repeat 2 of 3'
    assert_contains out/_internal/logs/details_repeat_02.stdout.log 'Child process exited'
    assert_exists out/_internal/logs/details_repeat_03.stdout.log
    collect 0 --feature timeline --repeat 3
    assert_block details partial '2 of 3 repeats'
    assert_json "$SUMMARY" '.kernels[0].metrics.duration_us.samples' '[16.5,16.5]'
}

test_unchanged_memory_info_keeps_its_path_and_a_copied_project_uses_its_own() {
    operator
    write_memory_info op/build/memory_info.json add_custom
    collect 0 --feature onchip-memory
    collect 0 --feature onchip-memory --no-reuse-existing
    assert_json "$MANIFEST" .blocks.onchip_memory.artifacts.memory_info 11_onchip_memory/memory_info.json
    expect 0 msopprof-collect verify out
    mkdir copy
    cp -a op out copy
    cd copy || exit
    write_memory_info op/build/memory_info.json other_kernel
    collect 0 --feature onchip-memory
    assert_contains "out/$(jq -r .blocks.onchip_memory.artifacts.memory_info "$MANIFEST")" other_kernel
}

test_memory_info_stays_usable_when_it_or_the_program_changes() {
    operator
    local kernel
    for kernel in first first second third; do
        write_memory_info op/build/memory_info.json "$kernel"
        echo '# rebuilt' >>op/build/demo
        collect 0 --feature onchip-memory --strict
        assert_json "$SUMMARY" '[.kernels[].name]' "[\"$kernel\"]"
        assert_equal "$(find out/11_onchip_memory -type f)" \
            "out/$(jq -r .blocks.onchip_memory.artifacts.memory_info "$MANIFEST")"
        expect 0 msopprof-collect verify out
    done
}

test_a_pass_whose_record_was_damaged_is_measured_again_and_its_files_go() {
    operator
    collect 0 --preset fast
    local edit record
    for edit in '.places = []' '.places[0] = ""' 'empty'; do
        record=out/_internal/passes/$(jq -r '.blocks.details.pass_ids[0]' "$MANIFEST")/record.json
        jq "$edit" "$record" >edited
        mv edited "$record"
        collect 0 --preset fast
        assert_runs Default,Occupancy,MemoryDetail
        assert_equal "$(echo out/01_details/*)" "$(result_dir details)"
        expect 0 msopprof-collect verify out
    done
}

test_reuse_forgets_an_earlier_op_type_and_heeds_independent_default() {
    operator
    collect 0 --preset fast --op-type mine
    assert_json "$MANIFEST" .detected_capabilities.operator_type mine
    collect 0 --preset fast
    assert_runs
    assert_json "$MANIFEST" .detected_capabilities.operator_type vector
    collect 0 --preset fast --independent-default
    assert_block memory_detail ok
}

test_a_clean_dry_run_writes_its_plan_in_a_new_folder() {
    operator
    collect 0 --preset fast --dry-run --clean
    assert_block details planned
}

test_a_blocks_command_file_is_that_of_its_own_pass() {
    operator
    collect 0 --preset fast
    # As if the merged pass had given the others, but not this block.
    local record
    record=out/_internal/passes/$(jq -r '.blocks.details.pass_ids[0]' "$MANIFEST")/record.json
    jq '.blocks.details.status = "empty"' "$record" >edited
    mv edited "$record"
    collect 0 --preset fast
    assert_runs Occupancy
    assert_json out/_internal/commands/details.json .metric Occupancy
}

run_tests "$@"
