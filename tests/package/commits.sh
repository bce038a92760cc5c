#!/usr/bin/env bash
# Results across commits, with the double. tests/heavy/commits has the real profilers and the odd repositories.
# shellcheck disable=SC2119
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../lib/repository.sh
source "$ROOT/tests/lib/repository.sh"

setup_file() {
    install_package
}

test_each_run_says_what_changed_and_enters_the_history() {
    timed_project INPUTS kernel.sh
    set_time 10
    commit first
    configure
    run_all 0
    assert_lacks "$ERR" 'Since the last run'
    commit $'=1+1 <script>alert(1)</script> \e[31m'
    run_all 0
    set_time 15
    run_all 0
    assert_contains "$ERR" '[k] Since the last run: Duration 10 to 15 us (+50.0%)'
    commit slower
    run_all 0
    describe_checkout build/profiles/history >before
    run_all 0
    describe_checkout build/profiles/history | cmp - before

    expect 0 msopprof-collect history build --format json
    assert_json "$OUT" '.cases[] | [.name, [.points[] | [.value, .uncommitted]]]' \
        '["k",[[10,false],[10,false],[15,true],[15,false]]]'
    assert_json "$OUT" '.cases[0].points[3].commit' "$(hash_of HEAD)"
    assert_contains build/profiles/index.html 'href="./history.html"'
    assert_contains build/profiles/history.html '&#60;script&#62;alert(1)'
    assert_lacks build/profiles/history.html '<script'
    expect 0 msopprof-collect history build --format csv
    assert_contains "$OUT" "'=1+1 <script>"
    assert_lacks "$OUT" $'\e'

    local damaged
    damaged=$(echo build/profiles/history/points/*/"$(hash_of HEAD)"-*)
    truncate -s 200 "$damaged"
    expect 0 msopprof-collect history build/profiles/history --format json
    assert_contains "$ERR" "$damaged"
    assert_json "$OUT" '[.cases[0].points[].value]' '[10,10,15]'
    run_all 0
    expect 0 msopprof-collect history build --format json
    assert_json "$OUT" '[.cases[0].points[].value]' '[10,10,15,15]'
}

test_against_takes_turns_and_needs_no_baseline() {
    timed_project INPUTS kernel.sh LIMITS duration_us:+5%
    set_time 10
    commit first
    git -C project checkout -q -b work
    set_time 10.2
    configure
    describe_checkout >before
    MSOPPROF_AGAINST=main run_all 0
    assert_contains "$ERR" "Against main ($(hash_of main | cut -c1-10)): Passed"
    assert_equal "$(sed 's|.*/against/.*|T|; s|.*/project/.*|O|' runs | tr -d '\n')" TTOOOTTOOTTO
    describe_checkout | cmp - before

    : >runs
    MSOPPROF_AGAINST=main run_all 0
    assert_statuses 'k=up to date'
    set_time 10.3
    MSOPPROF_AGAINST=main run_all 0
    assert_lacks runs /against/
    : >runs
    MSOPPROF_FRESH=1 MSOPPROF_AGAINST=main run_all 0
    assert_equal "$(wc -l <runs)" 12

    git -C project remote add origin "$PWD/nowhere"
    MSOPPROF_AGAINST=origin/main run_all 1
    assert_contains "$ERR" 'git fetch origin main:refs/remotes/origin/main'
}

test_a_limit_that_tests_nothing_never_reads_as_a_pass() {
    timed_project INPUTS kernel.sh LIMITS duration_us:+5% duration_us:max=50
    set_time 10 && commit first
    configure -DMSOPPROF_ADD_TESTS=ON
    for revision in '' main; do
        MSOPPROF_AGAINST=$revision run_all 0
        assert_statuses k=unchecked
        assert_contains "$ERR" 'duration_us:+5% was not checked'
        assert_lacks "$ERR" Passed
    done
    assert_contains "$ERR" 'is this very tree'
    expect 0 ctest --test-dir build
    assert_contains "$OUT" 'profile-k (Skipped)'
    set_time 60
    expect 8 ctest --test-dir build
    run_all 4
    assert_equal "$(cat "$OUT" "$ERR" | grep -c 'duration_us:max=50 on')" 2
}

test_a_checkout_that_changes_during_the_run_gives_no_committed_result() {
    timed_project "SETUP git -C $PWD/project commit -q --allow-empty -m meanwhile"
    set_time 10 && commit first
    configure
    run_all 0
    expect 0 msopprof-collect history build --format json
    assert_json "$OUT" '[.cases[0].points[].uncommitted]' '[true]'
}

run_tests "$@"
