#!/usr/bin/env bash
# The command line of `collect`, and how it finds the program.
source "$(dirname "$0")/../lib/harness.sh"
source "$(dirname "$0")/../lib/faults.sh"

setup_file() {
    build_operator
}

test_syntax_errors_exit_2_and_bad_requests_exit_1_with_nothing_written() {
    use_operator
    local case
    for case in '2|--bogus|--bogus' '2|--preset huge|fast' '2|--launch-count 5001|1 to 5000' '2|--timeout 0|--timeout' \
        '2|--warm-up|needs a value' '2|--pre x|ambiguous' '2|--strict=yes|takes no value' '2|stray|stray' \
        '2|--backend gprof|callgrind' '1|--feature heat|roofline' '1|--block-timeout nope=5|unknown block' \
        '1|--block-timeout details|BLOCK=SECONDS' '1|--env-var NOEQUALS|KEY=VALUE' '1|--build-config =x|KEY=VALUE' \
        '1|--app nothing|does not exist' '1|--app demo.c|not an executable' '1|--app-cwd nowhere|working folder' \
        '1|--operator-path nowhere|operator folder' '1|--input nothing|does not exist' \
        '1|--backend callgrind|--msprof belongs to' '1|--env-profile-mode readonly|--env-profile'; do
        IFS='|' read -r status flags text <<<"$case"
        # shellcheck disable=SC2086
        collect "$status" $flags
        assert_contains "$ERR" "$text"
        assert_equal "$(wc -l <"$ERR")" 1
        assert_absent out
    done
    expect 2 msopprof-collect --output out
    assert_contains "$ERR" --operator-path
}

test_prefixes_that_the_reference_accepted_keep_their_meaning() {
    use_operator
    expect 0 msopprof-collect --oper op --out=out --msp "$TOOLS/msprof" --f ' Raw_Data ' --f raw-data --rep kernel --dr
    assert_json "$OUT" '[.requested_features, .selection_mode, .preset]' '[["raw-data"],"features","complete"]'
    assert_contains out/_internal/commands/raw_data.json --replay-mode=kernel
}

test_features_are_listed_and_explained_without_a_profiler() {
    expect 0 msopprof-collect --list-features
    assert_equal "$(wc -l <"$OUT")" 17
    assert_contains "$OUT" 09_timeline_detail
    expect 0 msopprof-collect --explain details
    assert_json "$OUT" '[.collector_blocks, .metric_policy.memory_detail]' \
        '[["details","memory_detail"],["MemoryDetail","Default"]]'
    expect 1 msopprof-collect --explain nothing
}

test_source_brings_in_stalls_unless_told_not_to() {
    use_operator
    collect 0 --feature source --strict
    assert_json out/collection_manifest.json '.blocks.warp_stall | [.status, .requested_by]' \
        '["unavailable",["source:optional-stall-augmentation"]]'
    collect 0 --feature source --source-stall off
    assert_json out/collection_manifest.json '.blocks | keys' '["discovery","source"]'
    collect 2 --feature source --feature warp-stall --strict
    assert_json out/collection_manifest.json .run_status completed
}

test_a_dry_run_prints_passes_and_reasons_and_runs_nothing() {
    use_operator
    collect 0 --dry-run
    assert_equal "$(wc -l <calls)" 0
    assert_json "$OUT" '[.passes[].blocks]' \
        '[["details","roofline","source","memory_detail","raw_data"],["instruction_timeline"]]'
    assert_json "$OUT" '.blocks[] | select(.block_id == "timeline") | [.status, (.reason | length > 0)]' \
        '["unavailable",true]'
    assert_json out/collection_manifest.json '[.blocks.details.status, .preflight.status]' '["planned","planned"]'
    collect 0 --dry-run --format text
    assert_contains "$OUT" --aic-metrics=Default
    collect 0
    assert_duration 11
}

test_the_likeliest_executable_is_chosen_and_the_scores_recorded() {
    use_operator
    mkdir -p op/build_npu/CMakeFiles op/tools
    cp op/build/demo op/build_npu/gen_data
    cp op/build/demo op/build_npu/CMakeFiles/main
    cp op/build/demo op/tools/main
    cp op/build/demo op/build/run.sh
    expect 0 msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" --preset fast
    assert_json out/_internal/executable_selection.json '[.selection_mode, .ambiguous, [.candidates[] | [.relative_path, .score]]]' \
        '["auto",false,[["build/demo",178],["tools/main",118],["build_npu/gen_data",108]]]'
}

test_missing_resources_and_a_test_like_name_are_pointed_out() {
    use_operator
    mv op/build/demo op/build/unit_Test
    mkdir op/elsewhere
    collect 0 --app build/unit_Test --app-cwd elsewhere --dry-run
    assert_contains "$ERR" 'looks like a test'
    assert_json out/_internal/executable_selection.json '.relative_resource_hints | [.missing_count, .missing[0].hint]' \
        '[1,"./input.txt"]'
}

test_a_script_needs_declared_inputs_and_an_interpreter_is_reused_only_with_them() {
    use_operator
    printf '#!/bin/sh\nexec build/demo\n' >op/run.sh
    chmod +x op/run.sh
    COLLECT=(msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" --preset fast)
    collect 1 --app run.sh
    assert_contains "$ERR" --input
    collect 0 --app sh --app-arg run.sh
    collect 0 --app sh --app-arg run.sh
    assert_equal "$PASSES" 1
    collect 0 --app run.sh --input build
    collect 0 --app run.sh --input build
    assert_equal "$PASSES" 0
}

test_the_build_is_recorded() {
    use_operator
    printf 'X_CMAKE_BUILD_TYPE:STRING=no\nCMAKE_BUILD_TYPE:STRING=Release\nSCENARIO_NUM:UNINITIALIZED=2\nOTHER:BOOL=ON\n' \
        >op/build/CMakeCache.txt
    collect 0 --preset fast --build-config ' tile = 64 ' --validation-note 'checked, 好'
    assert_json out/collection_manifest.json \
        '.build_provenance | [.cmake_caches[0].values, .user_build_config, .validation_notes]' \
        '[{"SCENARIO_NUM":"2","CMAKE_BUILD_TYPE":"Release"},{"tile":"64"},["checked, 好"]]'
}

run_tests "$@"
