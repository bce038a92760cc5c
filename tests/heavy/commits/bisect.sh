#!/usr/bin/env bash
# bisect and history --measure, on generated repositories and with real profilers.
# shellcheck disable=SC2119
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/repository.sh
source "$ROOT/tests/lib/repository.sh"

setup_file() {
    install_package
}

# long_repository KEYWORD...: 64 commits. Number 41 slows the kernel, 33 and 48 do not build, 26 merges a branch of
# five, and only the last calls msopprof_collect().
long_repository() {
    local number second=1000
    new_repository
    printf 'cmake_minimum_required(VERSION 3.16)\nproject(Test C)\nadd_executable(app main.c)\n' | write CMakeLists.txt
    for ((number = 1; number <= 64; number++)); do
        case $number in
        18) git -C project checkout -q -b side ;;
        23) git -C project checkout -q main ;;
        26) git -C project merge -q --no-ff --no-commit side ;;
        41) second=19000 ;;
        64) new_project C <<<"add_executable(app main.c)"$'\n'"msopprof_collect(app $*)" ;;
        esac
        if ((number >= 18 && number <= 22)); then
            write side.txt <<<"$number"
        else
            write_loops main.c 1000 "$second" "$number"
        fi
        ((number != 33 && number != 48)) || echo 'this is not C' >>project/main.c
        commit "Commit <b>$number</b>" "c$number"
    done
    assert_equal "$(git -C project rev-list --count HEAD) $(git -C project rev-list --count --merges HEAD)" '64 1'
    configure
}

test_callgrind_names_the_commit_and_the_line_among_64() {
    long_repository KERNEL_NAME kern
    echo '/* not committed */' >>project/main.c
    git -C project stash -q
    write staged.txt <<<staged
    git -C project add staged.txt
    build_target all
    describe_checkout >before
    cp build/app built

    expect 0 msopprof-collect bisect build --case app --good c1 --format json
    assert_json "$OUT" '[.first_bad, .candidates]' "[\"$(hash_of c41)\",[\"$(hash_of c41)\"]]"
    assert_json "$OUT" '[(.passed_over | length) > 0, .measured <= 10]' '[true,true]'
    describe_checkout | cmp - before
    cmp built build/app

    expect 0 msopprof-collect bisect build --case app --good c1 --limit instructions:+50%
    assert_contains "$OUT" "The first commit past the limit is $(hash_of c41 | cut -c1-10) Commit <b>41</b>"
    assert_contains "$OUT" 'Of 64 commits, 0 measured'
    assert_contains "$OUT" 'main.c:5'
    assert_contains "$OUT" 'sink ^= i * 3'
    assert_contains build/profiles/history.html 'Commit &#60;b&#62;41&#60;/b&#62;'
    assert_contains build/profiles/history.html 'main.c:5'

    expect 5 msopprof-collect bisect build --case app --good c41 --format json
    assert_json "$OUT" '[.first_bad, .candidates, .message[:22]]' '[null,[],"The ends do not differ"]'
    expect 1 msopprof-collect bisect build --case app --good HEAD --bad c1
    assert_contains "$ERR" 'is not an ancestor'
    expect 3 msopprof-collect bisect build --case app --good c33
    assert_contains "$ERR" 'the good end'
}

test_perf_finds_it_by_real_time() {
    long_repository BACKEND perf PRESET timing ARGS 1000 COLLECTOR_ARGS --perf-seconds=0
    expect 0 msopprof-collect bisect build --case app --good c1 --format json
    assert_json "$OUT" .first_bad "$(hash_of c41)"
}

test_a_change_beside_a_commit_that_does_not_run_is_not_pinned_on_either() {
    timed_project
    set_time 10 && commit first good
    commit harmless
    write kernel.sh <<<$'#!/bin/sh\nexit 1' && commit broken broken
    set_time 20 && commit mended mended
    commit last
    configure
    expect 5 msopprof-collect bisect build --good good --format json
    assert_json "$OUT" '[.first_bad, .candidates]' "[null,[\"$(hash_of broken)\",\"$(hash_of mended)\"]]"

    expect 0 msopprof-collect history build --measure good..HEAD
    assert_contains "$ERR" '1 passed over'
    assert_contains "$OUT" "+100.0% in the 2 commits after $(hash_of broken^ | cut -c1-10)"
    expect 0 msopprof-collect history build --measure good..HEAD --format json
    assert_contains "$ERR" '0 measured, 3 already in the history'
    assert_json "$OUT" '.cases[0].steps | map([.commit, (.change_pct | round)])' "[[\"$(hash_of mended)\",100]]"
}

test_a_machine_that_slows_down_midway_does_not_get_a_commit_blamed() {
    timed_project COLLECTOR_ARGS --count-launches=off
    local number time=10
    for number in 1 2 3 4 5; do
        ((number != 4)) || time=20
        set_time "\$((call > 12 ? 3 * $time : $time))" && commit "$number" "c$number"
    done
    configure
    expect 0 msopprof-collect bisect build --good c1 --format json
    assert_contains "$ERR" 'the times have drifted'
    assert_json "$OUT" .first_bad "$(hash_of c4)"
}

test_a_branch_that_only_lacks_a_speed_up_is_not_blamed() {
    timed_project
    set_time 30 && commit slow
    git -C project checkout -q -b side
    commit 'side 1' && commit 'side 2' && commit 'side 3'
    git -C project checkout -q main
    set_time 10 && commit fast good
    git -C project merge -q --no-ff -m merge side
    set_time 30 && commit 'slow again' culprit
    configure
    expect 0 msopprof-collect bisect build --good good --format json
    assert_json "$OUT" .first_bad "$(hash_of culprit)"
}

run_tests "$@"
