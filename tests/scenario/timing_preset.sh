#!/usr/bin/env bash
# The timing preset on msprof: the duration and nothing else, from one replay round.
# shellcheck source=../lib/msprof.sh
source "$(dirname "$0")/../lib/msprof.sh"

test_timing_gives_a_sound_duration_for_each_repeat() {
    operator 'add_custom 16.5 vector'
    collect 0 --preset timing --repeat 3 --strict
    assert_runs BasicInfo BasicInfo BasicInfo
    assert_block raw_data ok
    assert_json "$SUMMARY" '.kernels[0].metrics | [keys, .duration_us.samples]' \
        '[["duration_us","total_duration_us"],[16.5,16.5,16.5]]'
    expect 0 msopprof-collect compare out out --limit duration_us:+5%
}

test_its_durations_are_never_mixed_or_compared_with_a_counters_pass() {
    operator 'add_custom 16.5 vector'
    collect 0 --preset timing
    cp -r out timed
    collect 0 --feature raw-data
    assert_contains calls aic-metrics=Default
    expect 5 msopprof-collect compare timed out --limit duration_us:+5%
    assert_contains "$ERR" 'timing preset'
}

run_tests "$@"
