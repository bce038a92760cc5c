#!/usr/bin/env bash
# On random projects and edits, no regression passes the gate and no harmless edit fails it.
# PROJECTS says how many to try, from the seed FIRST_SEED on. Ascend cases run against the double.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/random_project.sh
source "$ROOT/tests/lib/random_project.sh"

setup_file() {
    install_package
}

# Prints a line of the tally.
try_seed() {
    local before after fresh result=succeeds
    seed_dice "$1"
    choose_project
    write_project
    use_double
    configure -DCMAKE_C_FLAGS=-Wall
    build_target profile-accept
    before=$(true_work)
    [[ $before != crash ]] || fail "the generated program does not run"

    make_edit
    build_target app
    after=$(true_work)
    if [[ $after != "$before" ]]; then
        [[ $after == crash ]] || ((after > before * 5 / 4)) || fail "$EDIT took the work from $before only to $after"
        result=fails
    fi
    roll fresh 0 1
    echo "seed $1: $GENERATOR, $PROFILER, fresh=$fresh, $EDIT: work $before to $after" >&2
    MSOPPROF_FRESH=$fresh build_target profile "$result"
    if [[ $result == fails && $after != crash ]]; then
        assert_json "$BINARY/profiles/index.json" '.cases[0].status | . == "exceeded" or . == "unjudged"' true
    fi
    # A verdict must not change when the result is reused.
    build_target profile "$result"
    echo "$result"
}

test_no_regression_passes_and_no_harmless_edit_fails() {
    local seed first=${FIRST_SEED:-1} wrong=()
    : >tally
    for ((seed = first; seed < first + ${PROJECTS:-20}; seed++)); do
        mkdir "$seed"
        # In the background, since testing a subshell directly would switch `set -e` off inside it.
        (cd "$seed" && try_seed "$seed" >>../tally) &
        wait $! || wrong+=("$seed")
        rm -rf "$seed"
    done
    ((${#wrong[@]} == 0)) || fail "wrong on the seeds ${wrong[*]}; try one with FIRST_SEED=${wrong[0]} PROJECTS=1"
    echo "$(grep -c fails tally) regressions were caught, and $(grep -c succeeds tally) harmless edits passed" >&3
}

run_tests "$@" 3>&1
