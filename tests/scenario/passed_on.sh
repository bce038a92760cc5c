#!/usr/bin/env bash
# Results as people pass them on, and files that are none.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"

# write_run FOLDER DURATION
write_run() {
    mkdir -p "$1"
    printf '%s\n' 'Op Name,Op Type,Task Duration(us),Block Dim,Current Freq' "add,vector,$2,1,1800" >"$1/OpBasicInfo.csv"
    printf '%s\n' 'block_id,sub_block_id,aiv_time(us),aiv_vec_ratio,aiv_icache_miss_rate' "0,vector0,$2,0.75,0" \
        >"$1/PipeUtilization.csv"
}

setup_file() {
    write_run run 16.5
    msopprof-collect import run --output first
    cp -r first second
    msopprof-collect pack first -o first.tar.zst
    msopprof-collect pack second -o second.zip
}

make_zip() {
    cmake -E tar cf "$1" --format=zip "${@:2}"
}

assert_duration() {
    expect 0 msopprof-collect show "$1" --format json
    assert_json "$OUT" '.kernels[0].metrics.duration_us.median' 16.5
}

test_a_folder_of_folders_of_tables_is_a_ranking() {
    write_run perf/small 10
    write_run perf/more/large 80
    expect 0 msopprof-collect show perf --format json
    assert_json "$OUT" '[.cases[] | [.name, .median]]' '[["small",10],["large",80]]'
    expect 1 msopprof-collect report perf -o page.html
    assert_contains "$ERR" 'holds 2 results'
}

test_renamed_tables_are_known_by_their_header() {
    write_run renamed 16.5
    mv renamed/{OpBasicInfo,basics}.csv
    mv renamed/{PipeUtilization,pipes}.csv
    assert_duration renamed
    assert_json "$OUT" '.kernels[0].metrics.pipe_vector_pct.median' 75
    printf '%s\n' 'instr,addr,pipe,call_count,cycles,running_time(us),detail' 'COPY,4100,MTE2,10,18000,10,""' >mine.csv
    expect 0 msopprof-collect show mine.csv --format json
    assert_json "$OUT" '.kernels[0].metrics.instructions.median' 10
}

test_renamed_tables_of_one_kind_are_separate_results() {
    write_run one 10
    write_run two 80
    mkdir both
    cp one/OpBasicInfo.csv both/before.csv
    cp two/OpBasicInfo.csv both/after.csv
    expect 0 msopprof-collect show both --format json
    assert_json "$OUT" '[.cases[].median]' '[10,80]'
}

test_archives_are_read_and_verified_however_they_were_made() {
    local archive
    mkdir -p top/inner __MACOSX/first
    cp -r "$SHARED/first" "$SHARED/first.tar.zst" .
    cp -r first top/inner
    echo 'attributes' | tee __MACOSX/first/._summary.json ._first first/.DS_Store >/dev/null
    make_zip finder.zip first __MACOSX
    tar -czf mac.tgz ._first first
    make_zip top.zip top
    make_zip artifact.zip first.tar.zst
    cmake -E tar cJf first.tar.xz first
    cmake -E tar cjf first.tar.bz2 first
    for archive in finder.zip mac.tgz top.zip artifact.zip first.tar.xz first.tar.bz2; do
        assert_duration "$archive"
        expect 0 msopprof-collect verify "$archive"
        expect 0 msopprof-collect import "$archive" --output "from-$archive"
    done
}

test_every_archive_of_an_artifact_is_shown_and_verified() {
    cp "$SHARED"/{first.tar.zst,second.zip} .
    make_zip artifact.zip first.tar.zst second.zip
    expect 0 msopprof-collect show artifact.zip --format json
    assert_json "$OUT" '[.cases[].name]' '["first","second"]'
    expect 0 msopprof-collect verify artifact.zip
    assert_contains "$OUT" 'artifact.zip/second.zip: ok'

    truncate -s 100 first.tar.zst
    make_zip damaged.zip first.tar.zst second.zip
    expect 1 msopprof-collect verify damaged.zip
    assert_contains "$OUT" 'damaged.zip/second.zip: ok'
    assert_contains "$ERR" damaged.zip/first.tar.zst

    make_zip deeper.zip artifact.zip
    expect 1 msopprof-collect show deeper.zip
    assert_contains "$ERR" 'unpack the outer one first'
}

test_anything_else_says_what_it_seems_to_be() {
    local path seems
    mkdir empty build
    touch build/CMakeCache.txt
    echo 'version https://git-lfs.example/spec/v1' >pointer.json
    echo '{"traceEvents": []}' >trace.json
    printf 'size,seconds\n1,2\n' >mine.csv
    gzip -c mine.csv >mine.csv.gz
    sqlite3 other.db 'CREATE TABLE other(value)'
    while read -r path seems; do
        expect 1 msopprof-collect show "$path"
        assert_contains "$ERR" "it seems to be $seems"
    done <<'TABLE'
empty an empty folder
build a build tree with no result yet
/bin/sh a program
pointer.json a Git LFS pointer
trace.json a timeline
mine.csv a table of size, seconds
mine.csv.gz one compressed file
other.db an SQLite database
TABLE
}

run_tests "$@"
