#!/usr/bin/env bash
# What pack leaves out of real collections, and what still opens.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"

setup_file() {
    build_operator
}

# unpack ARCHIVE: into the folder `collection`.
unpack() {
    rm -rf collection
    tar -xf "$1"
}

test_dumps_stay_out_unless_asked_for() {
    use_operator
    collect 0 --feature timeline-detail --feature raw-data --dump on
    expect 0 msopprof-collect pack out -o lean.tar.gz
    unpack lean.tar.gz
    assert_json collection/left_out.json '[.files[].reason] | unique' '["dump"]'
    jq -r '.files | to_entries[] | "\(.value.sha256)  \(.key)"' collection/left_out.json >omitted
    assert_equal "$(sort omitted collection/SHA256SUMS | grep -v left_out.json)" "$(sort out/SHA256SUMS)"
    expect 0 msopprof-collect verify lean.tar.gz
    assert_contains "$OUT" "$(wc -l <omitted) more were left out"

    expect 0 msopprof-collect pack collection -o again.tar.gz
    cmp lean.tar.gz again.tar.gz

    expect 0 msopprof-collect pack out -o full.tar.gz --with dumps
    unpack full.tar.gz
    assert_json collection/left_out.json .files '{}'
    (cd collection && sha256sum --quiet -c ../omitted)
}

test_a_damaged_dump_is_noticed_though_it_stays_out() {
    use_operator
    collect 0 --feature timeline-detail --feature raw-data --dump on
    expect 0 msopprof-collect pack out -o out.tar.gz
    unpack out.tar.gz
    echo more >>"out/$(jq -r '.files | keys[0]' collection/left_out.json)"
    expect 1 msopprof-collect pack out -o out.tar.gz
}

# check_source_can_stay_out MARKER: for the collection `out`.
check_source_can_stay_out() {
    expect 0 msopprof-collect pack out -o with.tar.gz
    unpack with.tar.gz
    grep -rqF "$1" collection || fail 'the source text was not there to begin with'
    expect 0 msopprof-collect pack out -o without.tar.gz --without source --with dumps
    unpack without.tar.gz
    assert_lacks collection "$1"
    assert_json collection/left_out.json '[.files[].reason] | unique' '["source"]'
    for result in without.tar.gz collection; do
        expect 0 msopprof-collect verify "$result"
        expect 0 msopprof-collect show "$result" --format json
        assert_json "$OUT" '.kernels[0].metrics' "$(jq -c '.kernels[0].metrics' out/summary.json)"
        expect 0 msopprof-collect report "$result" -o report.html
        assert_lacks report.html "$1"
    done
}

test_source_text_can_stay_out_of_an_msprof_archive() {
    use_operator
    printf 'int trade_secret_%d;\n' {1..8} >op/kernel.asc
    DOUBLE_SOURCE=$PWD/op/kernel.asc collect 0 --preset deep
    check_source_can_stay_out trade_secret
}

test_source_text_can_stay_out_of_a_callgrind_archive() {
    echo 'int main(void) { for (volatile int i = 0; i < 99999; i++) /* trade_secret */; }' >main.c
    cc -g main.c -o main
    expect 0 msopprof-collect --backend callgrind --operator-path . --app main --kernel-name main --output out
    check_source_can_stay_out trade_secret
}

run_tests "$@"
