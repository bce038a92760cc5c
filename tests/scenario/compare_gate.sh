#!/usr/bin/env bash
# Limits, verdicts and exit statuses.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/summaries.sh
source "$ROOT/tests/lib/summaries.sh"

# gate STATUS RULE...: compares base.json with new.json.
gate() {
    local status=$1 rules=("${@:2}")
    expect "$status" msopprof-collect compare base.json new.json "${rules[@]/#/--limit=}"
}

test_each_kind_of_rule_holds_up_to_its_bound() {
    summary base.json 'kernel("add"; [16]) | metric("hit_pct"; "%"; [90])'
    summary new.json 'kernel("add"; [16.8]) | metric("hit_pct"; "%"; [81])'
    gate 0 duration_us:+5% duration_us:-0% hit_pct:-10% duration_us:max=16.8 hit_pct:min=81
    assert_contains "$OUT" 'Passed: 5 checks passed; 1 kernel compared.'
    assert_contains "$OUT" 'with fewer than 4 repeats a side, the limit alone decides'
    gate 4 duration_us:+4.99%
    assert_contains "$ERR" 'duration_us:+4.99% on add: 16 to 16.8 us (+5.0%) is past the limit'
    gate 4 hit_pct:-9.9%
    gate 4 duration_us:max=16.7
    gate 4 hit_pct:min=81.1
    gate 0
    assert_contains "$OUT" 'No limits given: 1 kernel compared.'
}

test_a_change_must_be_significant_to_fail() {
    summary base.json 'kernel("add"; [100, 101, 99, 102])'
    summary new.json 'kernel("add"; [110, 111, 109, 112])'
    gate 4 duration_us:+5%
    assert_contains "$OUT" 'significant (p = 0.014)'
    summary new.json 'kernel("add"; [110, 130, 90, 112])'
    gate 5 duration_us:+5%
    assert_contains "$OUT" 'Inconclusive: 1 check inconclusive'
    expect 5 msopprof-collect compare base.json new.json --limit duration_us:+5% --format json
    assert_json "$OUT" '.checks[0] | [.outcome, (.p_value * 70 | round), .repeats_needed > 4]' '["inconclusive",12,true]'
    summary new.json 'kernel("add"; [110, 130, 90])'
    gate 4 duration_us:+5%
}

test_exact_counts_fail_by_one() {
    summary base.json '{name: "f"} | metric("instructions"; "count"; [1e15])' '.exact = true'
    summary new.json '{name: "f"} | metric("instructions"; "count"; [1e15 + 1])' '.exact = true'
    gate 4 instructions:+0%
    assert_contains "$OUT" 'the counts are exact'
    gate 0 instructions:+0.001%
}

test_a_rise_from_zero_is_past_any_percentage() {
    summary base.json 'kernel("add"; [1]) | metric("spills"; "count"; [0])'
    summary new.json 'kernel("add"; [1]) | metric("spills"; "count"; [2])'
    gate 4 spills:+1000%
    assert_contains "$OUT" '(from zero)'
}

test_a_glob_chooses_kernels_and_a_failure_outranks_a_doubt() {
    summary base.json 'kernel("ns::add(int)"; [10]), kernel("mul"; [10])'
    summary new.json 'kernel("ns::add(int)"; [10]), kernel("mul"; [20])'
    gate 0 'duration_us:+5%@ns::add'
    gate 4 'duration_us:+5%@m*' 'duration_us:+5%@nothing'
    assert_contains "$OUT" 'Failed: 1 check exceeded; 1 check unjudged; 2 kernels compared.'
}

test_a_limit_that_matches_nothing_cannot_pass() {
    summary base.json 'kernel("add"; [10]) | metric("old"; "count"; [1])'
    summary new.json 'kernel("add"; [10]) | metric("fresh"; "count"; [1])'
    gate 5 duration:+5%
    assert_contains "$ERR" 'matches no metric; add has: duration_us, fresh'
    gate 5 duration_us:+5%@sub
    assert_contains "$ERR" 'matches no kernel; the new result has: add'
    gate 5 old:max=5
    gate 5 fresh:+5%
    gate 0 fresh:max=5
}

test_a_missing_kernel_or_baseline_cannot_pass_and_a_new_kernel_is_named() {
    summary base.json 'kernel("add"; [10]), kernel("gone"; [10])'
    summary new.json 'kernel("add"; [10]), kernel("fresh"; [10])'
    gate 5 duration_us:+5%
    assert_contains "$ERR" 'on gone: this kernel of the baseline is missing'
    gate 0 duration_us:+5%@add
    assert_contains "$OUT" '1 kernel compared, 1 new with no baseline, 1 missing.'
    gate 5 'duration_us:+5%@fresh'
    summary new.json 'kernel("other"; [10])'
    gate 5
    rm base.json
    gate 5 duration_us:+5%
    assert_contains "$ERR" 'the baseline base.json does not exist'
    rm new.json
    gate 1
}

test_results_measured_differently_are_refused_or_flagged() {
    local edit
    summary base.json 'kernel("add"; [10])' '.conditions += {replay_mode: "kernel", mode: "board", clock_mhz: 1800}'
    for edit in '.backend = "ncu"' '.conditions.chip = "B"' '.conditions.replay_mode = "range"' '.conditions.mode = "x"'; do
        jq "$edit" base.json >new.json
        gate 5
        assert_contains "$OUT" 'so nothing was compared'
    done
    jq '.conditions += {clock_mhz: 800, flags: "-O0"}' base.json >new.json
    gate 0 duration_us:+5%
    assert_contains "$OUT" 'clock_mhz: was 1800, is 800'
    assert_contains "$OUT" 'flags: was not recorded, is -O0'
    jq '.kernels[0].metrics.duration_us.unit = "ms"' base.json >new.json
    gate 5 duration_us:+5%
}

test_metrics_of_the_whole_program_can_be_limited() {
    summary base.json 'kernel("add"; [10])' 'metric("idle_us"; "us"; [5])'
    summary new.json 'kernel("add"; [10])' 'metric("idle_us"; "us"; [9])'
    gate 4 idle_us:+5%
}

test_a_malformed_rule_is_a_syntax_error() {
    local rule
    for rule in duration_us duration_us:5% duration_us:+5 duration_us:+-5% :+5% a:max= a:max=nan a:+5,5% a:+5%@ a:max=0x10; do
        gate 2 "$rule"
        assert_contains "$ERR" "the limit \"$rule\""
    done
    expect 2 msopprof-collect compare only-one.json
}

test_an_edited_baseline_is_read_or_refused_with_its_place() {
    summary new.json 'kernel("add"; [10])'
    summary plain.json '{name: "add", metrics: {duration_us: {median: 9}}}'
    sed 's/$/\r/' plain.json | iconv -t UTF-16 >base.json
    gate 4 duration_us:+5%
    jq '.kernels[0].metrics.duration_us.median = 20' new.json >base.json
    gate 1
    assert_contains "$ERR" 'base.json: kernels[0]: metric duration_us: "median" is 20, but that of "samples" is 10'
    jq '.kernels[0].metrics.duration_us.samples = ["10 us"]' new.json >base.json
    gate 1
    assert_contains "$ERR" '"samples" should be an array of numbers'
    jq '.kernels += .kernels' new.json >base.json
    gate 1
    assert_contains "$ERR" 'add is listed twice'
    jq '.schema = "msopprof-summary/v2"' new.json >base.json
    gate 1
    assert_contains "$ERR" 'update msopprof-collect'
}

test_a_missing_baseline_still_gives_every_format_its_verdict() {
    summary new.json 'kernel("add"; [10])'
    local format
    for format in text markdown junit json; do
        expect 5 msopprof-collect compare base.json new.json --limit duration_us:max=20 --format "$format"
        assert_contains "$OUT" 'Cannot judge: 1 check passed; the baseline base.json does not exist'
    done
    assert_json "$OUT" .verdict unjudged
    expect 5 msopprof-collect compare base.json new.json --format junit
    assert_contains "$OUT" 'tests="1" failures="0" errors="1"'
    gate 4 duration_us:max=5 duration_us:+5%
}

run_tests "$@"
