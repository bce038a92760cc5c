#!/usr/bin/env bash
source "$(dirname "$0")/../lib/harness.sh"
source "$(dirname "$0")/../lib/faults.sh"

setup_file() {
    build_operator
}

profile_natively() {
    mkdir -p native
    (cd op && "$TOOLS/msprof" op --aic-metrics="$1" --output="$PWD/../native" build/demo >/dev/null)
}

test_native_output_becomes_a_collection_and_is_left_as_it_was() {
    use_operator
    profile_natively Default,Roofline
    snapshot native >before
    expect 0 msopprof-collect import native --output out
    snapshot native | cmp - before
    assert_duration 11
    assert_json out/collection_manifest.json '.blocks | [has("roofline"), has("source")]' '[true,false]'
    expect 0 msopprof-collect verify out
    rm -r native
    expect 0 msopprof-collect show out
    assert_contains "$OUT" add_custom
}

test_several_runs_a_stranger_or_an_overlap_is_refused() {
    use_operator
    profile_natively Default
    expect 1 msopprof-collect import native --output "$(echo native/OPPROF_*)/out"
    profile_natively Default
    expect 1 msopprof-collect import native --output out
    assert_contains "$ERR" "$(basename "$(find native -name 'OPPROF_*' | head -n 1)")"
    expect 1 msopprof-collect import op/demo.c --output out
    assert_absent out
}

test_a_measured_collection_is_not_replaced() {
    use_operator
    collect 0 --preset fast
    profile_natively Default
    expect 1 msopprof-collect import native --output out
    expect 0 msopprof-collect verify out
}

test_a_collection_of_the_reference_collector_is_judged_anew() {
    use_operator
    profile_natively Roofline
    mkdir old
    mv native old/02_roofline
    jq -n --arg dir "$(cd old && echo 02_roofline/OPPROF_*)" '{schema: "msopprof-collection/v2", blocks: {
        roofline: {status: "ok", result_dir: $dir, artifacts: {}},
        timeline: {status: "ok", result_dir: $dir, artifacts: {}}}}' >old/collection_manifest.json
    expect 0 msopprof-collect import old --output out
    assert_duration 11
    assert_json out/collection_manifest.json '.blocks | [.roofline.status, has("timeline")]' '["ok",false]'
}

test_a_file_is_imported_over_another_of_its_name() {
    use_operator
    local duration
    for duration in 11 12; do
        echo "$duration" >op/input.txt
        rm -rf native
        profile_natively Default
        expect 0 msopprof-collect import native/OPPROF_*/visualize_data.bin --output out
        assert_duration "$duration"
        expect 0 msopprof-collect verify out
    done
}

test_an_archive_imports_with_its_repeats() {
    use_operator
    collect 0 --preset fast --repeat 3
    expect 0 msopprof-collect pack out -o out.zip
    expect 0 msopprof-collect import out.zip --output again
    assert_json again/summary.json '.kernels[0].metrics.duration_us.samples' '[11,11,11]'
}

run_tests "$@"
