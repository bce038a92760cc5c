#!/usr/bin/env bash
# No failure looks like success.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"

setup_file() {
    build_operator
}

# assert_usable BLOCK true|false: an unusable block must also list nothing, and say why.
assert_usable() {
    assert_json out/collection_manifest.json ".blocks.$1 | [(.status | IN(\"ok\", \"reused\", \"aliased\", \"partial\")),
        ([.artifacts | .. | strings] != []), (.status == \"partial\" or .reason == null)]" "[$2,$2,$2]"
}

test_words_in_a_payload_do_not_make_a_timeline() {
    use_operator
    DOUBLE_CHIP=950 DOUBLE_FAULT=no-samples collect 0 --preset core
    grep -qai vector "out/$(jq -r .blocks.details.artifacts.visualize_data out/collection_manifest.json)"
    assert_usable timeline false
}

test_cut_or_malformed_artifacts_do_not_pass() {
    use_operator
    echo 'not JSON' >op/build/memory_info.json
    DOUBLE_CHIP=950 DOUBLE_FAULT=cut-trace collect 2 --feature timeline --feature raw-data --feature onchip-memory --strict
    assert_usable timeline false
    assert_usable onchip_memory false
    assert_usable raw_data true
    DOUBLE_FAULT=cut-bin collect 3 --feature roofline --clean
    assert_usable roofline false
}

test_every_launch_of_every_kernel_is_read() {
    use_operator
    # shellcheck disable=SC2016
    THEN_RUN='printf "add_custom 12\nother 13\n" >>"$DOUBLE_LAUNCH_FILE"' collect 0 --preset fast --launch-count 3
    assert_equal "$PASSES" 1
    assert_json out/summary.json '[.kernels[] | [.name, .launches[].duration_us]] | sort' '[["add_custom",11,12],["other",13]]'
    assert_json out/collection_manifest.json '.blocks.raw_data.artifacts.csv | has("PipeUtilization.csv")' true
}

test_a_conflict_costs_no_run_and_changes_nothing() {
    use_operator
    collect 0
    snapshot out >expected
    collect 1 --preset deep --replay-mode application --clean
    assert_equal "$(wc -l <calls)" 0
    snapshot out | diff expected -
}

test_failure_is_an_error_and_a_chips_limits_are_not() {
    use_operator
    DOUBLE_FAULT=no-kernel collect 3 --preflight-mode off
    assert_usable raw_data false
    collect 0 --preset complete --strict
}

test_kernel_scale_can_be_usable() {
    use_operator
    collect 0 --feature kernel-scale --kernel-scale on --strict
    assert_usable kernel_scale true
}

run_tests "$@"
