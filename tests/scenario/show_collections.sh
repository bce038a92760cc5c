#!/usr/bin/env bash
# Collections, their archives and folders of them as results. The figures come from the profiler's double.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"

# collect NAME DURATION_US [FLAG...]
collect() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\necho "add_custom %s vector" >>"$DOUBLE_LAUNCH_FILE"\n' "$2" >operator/app
    chmod 755 operator/app
    expect 0 msopprof-collect --msprof "$TOOLS/msprof" --operator-path operator --app app --preset standard \
        --output "$PWD/profiles/$1" "${@:3}"
}

setup_file() {
    mkdir -m 755 operator profiles
    collect slow 30
    collect fast 10 --repeat 2
}

# edit_manifest JQ_FILTER: of the collection `copy`.
edit_manifest() {
    jq "$1" "$SHARED/profiles/fast/collection_manifest.json" >copy/collection_manifest.json
}

test_native_files_and_the_summary_give_the_same_profile() {
    cp -r "$SHARED/profiles/fast" copy
    rm copy/summary.json
    expect 0 msopprof-collect show copy --format json
    assert_json "$OUT" '.kernels[0].metrics.duration_us.samples' '[10,10]'
    diff <(jq -S 'del(.content_id)' "$SHARED/profiles/fast/summary.json") <(jq -S . "$OUT")
    expect 0 msopprof-collect show "$SHARED/profiles/fast/collection_manifest.json" --format json
    diff <(jq -S 'del(.content_id)' "$SHARED/profiles/fast/summary.json") <(jq -S . "$OUT")
}

test_a_stale_summary_is_not_believed() {
    cp -r "$SHARED/profiles/fast" copy
    cp "$SHARED/profiles/slow/summary.json" copy
    expect 0 msopprof-collect show copy --format json
    assert_json "$OUT" '.kernels[0].metrics.duration_us.median' 10
}

test_a_folder_of_cases_and_the_archives_of_shards_give_one_table() {
    cp -r "$SHARED/profiles" .
    mkdir -p shards/{1,2}
    expect 0 msopprof-collect pack profiles/slow -o shards/1/slow.tar.zst
    expect 0 msopprof-collect pack profiles/fast -o shards/2/fast.zip
    cp shards/1/slow.tar.zst profiles
    local folder
    for folder in profiles shards; do
        expect 0 msopprof-collect show "$folder" --format json
        assert_json "$OUT" '[.cases[] | [.name, .median, .ratio]]' '[["fast",10,1],["slow",30,3]]'
    done
    expect 4 msopprof-collect compare shards/2/fast.zip shards/1/slow.tar.zst --limit duration_us:+5%
    expect 1 msopprof-collect compare shards profiles/slow
    assert_contains "$ERR" 'shards/2/fast.zip'
    assert_equal "$(ls -A "$TMPDIR")" ''
}

test_an_archive_without_source_keeps_its_hot_lines() {
    expect 0 msopprof-collect pack "$SHARED/profiles/fast" -o bare.tar.gz --without source
    expect 0 msopprof-collect show bare.tar.gz
    assert_contains "$OUT" "$(jq -r '.kernels[0].hot_lines[0] | "\(.file):\(.line)"' "$SHARED/profiles/fast/summary.json")"
    assert_contains "$OUT" 'packed without the files that hold source text'
    assert_contains "$OUT" 'the same in 2 repeats'
}

test_lost_native_files_are_a_warning_while_a_summary_remains() {
    cp -r "$SHARED/profiles/fast" copy
    rm -r copy/0*
    expect 0 msopprof-collect show copy
    assert_contains "$OUT" '10 us'
    assert_contains "$OUT" 'it is missing'
    rm copy/summary.json
    expect 1 msopprof-collect show copy
    assert_contains "$ERR" 'copy holds no usable data'
}

test_a_manifest_with_the_v2_keys_alone_is_read() {
    cp -r "$SHARED/profiles/fast" copy
    edit_manifest 'del(.backend, .passes, .files, .content_id, .conditions, .gaps, .case)
        | .blocks.timeline = {status: "failed", reason: "it crashed", result_dir: "nowhere"}'
    expect 0 msopprof-collect show copy --format json
    assert_json "$OUT" '[.status, .gaps.timeline, .warnings, .kernels[0].metrics.duration_us.samples]' \
        '["partial","it crashed",[],[10]]'
}

test_a_manifest_cannot_lead_outside_its_collection() {
    local location
    cp -r "$SHARED/profiles/fast" copy
    cp -r "$SHARED/profiles/slow" other
    location=$(jq -r '.passes[0].location' other/collection_manifest.json)
    ln -s ../other copy/link
    for location in "../other/$location" "$PWD/other/$location" "link/$location"; do
        edit_manifest ".passes[0].location = \"$location\""
        expect 1 msopprof-collect show copy
    done
    edit_manifest .
    ln -s "$PWD/other/summary.json" "copy/$(jq -r '.passes[0].location' copy/collection_manifest.json)/trace.json"
    expect 1 msopprof-collect show copy
    assert_contains "$ERR" 'is a link'
}

test_an_aborted_collection_says_why() {
    mkdir -m 755 operator profiles
    cp "$SHARED/operator/app" operator
    DOUBLE_FAULT=no-kernel expect 3 msopprof-collect --msprof "$TOOLS/msprof" --operator-path operator --app app \
        --output "$PWD/profiles/broken"
    expect 1 msopprof-collect show profiles "$SHARED/profiles/fast" --format json
    assert_json "$OUT" '[.cases[] | [.name, .status]]' '[["fast","ok"],["broken","failed"]]'
    assert_contains "$OUT" 'the collection was aborted'
}

test_compile_flags_are_compared_without_paths_dates_or_credentials() {
    cp -r "$SHARED/profiles/fast" copy
    edit_manifest '.build_provenance += {configuration: "Release", compilers: [{version: "cc 1"}, {version: "cc 1"}],
        sub_builds: [{flags: ["--cce-auto-sync"]}], compile_commands: [
        {command: "/bin/cc -O3 -DTILE=32 -D DATE=20240101 -DPASSWORD=abc -I\"/a b\" -I inc -MD -MF a.d -o a.o -c a.c"},
        {command: "cc -O3 -ffile-prefix-map=/a=. -DDIR=\\\"/some/where\\\" -arch sm_80 -o b.o -c /b.c"}]}'
    expect 0 msopprof-collect show copy --format json
    cp "$OUT" base.json
    assert_json base.json '.conditions | [.build_type, .compilers, .flags]' \
        '["Release","cc 1","-O3 -DTILE=32 -DDATE -DPASSWORD -DDIR -arch sm_80 --cce-auto-sync"]'
    edit_manifest '.build_provenance.cmake_caches = [{values: {CMAKE_BUILD_TYPE: "Debug", CMAKE_C_FLAGS: "-O1"}}]'
    expect 0 msopprof-collect compare base.json copy --limit duration_us:+5%
    assert_contains "$OUT" 'build_type: was Release, is Debug'
    assert_contains "$OUT" '--cce-auto-sync, is -O1'
}

run_tests "$@"
