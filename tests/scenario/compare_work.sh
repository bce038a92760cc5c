#!/usr/bin/env bash
# A case is judged and ranked on all its work, and never while it is in doubt.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/summaries.sh
source "$ROOT/tests/lib/summaries.sh"

# gate STATUS [RULE]: compares base.json with new.json.
gate() {
    expect "$1" msopprof-collect compare base.json new.json --limit "${2:-duration_us:+5%}"
}

ranks() {
    expect 0 msopprof-collect show ./*.json --format json
    assert_json "$OUT" '[.cases[] | [.name, .rank]]' "$1"
}

test_a_summary_has_totals_groups_and_coverage() {
    summary new.json 'launched("a"; [["big", 100], ["small", 4], ["big", 110]]), launched("b"; [[null, 6]])' \
        'census({a: 5, b: 1})'
    expect 0 msopprof-collect show new.json --format json
    assert_json "$OUT" '[.metrics, .kernels[].metrics] | map(.total_duration_us.median)' '[220,214,6]'
    assert_json "$OUT" '.kernels[0].groups | map([.shape, .launch_count, .metrics.duration_us.median])' \
        '[["big",2,105],["small",1,4]]'
    assert_json "$OUT" '[.coverage.measured, .coverage.launched]' '[4,6]'
    expect 0 msopprof-collect show new.json
    assert_contains "$OUT" 'Total duration: 220 us; 4 of 6 launches measured'
    grep -E 'big +2 +105 us +210 us' "$OUT"
    expect 0 msopprof-collect show new.json --kernel-name b --format json
    assert_json "$OUT" '[.metrics.total_duration_us.median, .coverage.launched]' '[6,1]'
}

test_new_kernels_and_more_launches_count_in_the_total() {
    summary base.json 'launched("matmul"; [[null, 100]])'
    summary new.json 'launched("matmul"; [[null, 90]]), launched("reduce"; [[null, 500]])'
    gate 4
    assert_contains "$ERR" 'on the total: 100 to 590 us'
    assert_contains "$ERR" 'reduce is new, and adds 500 us'
    gate 0 duration_us:+5%@matmul
    summary new.json 'launched("matmul"; [[null, 90]]), launched("reduce"; [[null, 12]])'
    gate 0
    assert_contains "$OUT" 'Total duration: 100 to 102 us (+2.0%); 2 launches measured.'
    summary new.json 'launched("matmul"; [[null, 100], [null, 100]])'
    gate 4
    summary new.json 'launched("renamed"; [[null, 200]])'
    gate 4
    summary new.json 'launched("renamed"; [[null, 100]])'
    gate 5
}

test_each_shape_is_held_to_the_limit() {
    summary base.json 'launched("k"; [["s", 2], ["m", 50], ["l", 1000]])'
    summary new.json 'launched("k"; [["s", 6], ["m", 50], ["l", 1000]])'
    gate 4
    assert_contains "$ERR" 'on k (s): 2 to 6 us'
    summary new.json 'launched("k"; [["s2", 6], ["m2", 50], ["l2", 900]])'
    gate 4
    assert_contains "$ERR" 'on k (s2, was s)'
    summary new.json 'launched("k"; [["s", 2], ["m", 50], ["half", 490], ["rest", 490]])'
    gate 0
    summary new.json 'launched("k"; [["s", 2], ["m", 50]])'
    gate 5
    assert_contains "$ERR" 'no launch of this shape'
}

test_a_change_that_was_not_measured_is_unjudged() {
    local counts
    summary base.json 'launched("k"; [[null, 10]])' 'census({k: 6})'
    cp base.json new.json
    gate 0
    assert_contains "$OUT" '1 of 6 launches measured; the others may have changed'
    for counts in '{k: 7}' '{k: 5}' '{k: 6, other: 1}'; do
        summary new.json 'launched("k"; [[null, 10]])' "census($counts)"
        gate 5
        assert_contains "$ERR" 'LAUNCH_COUNT all'
    done
    gate 0 duration_us:+5%@k
    summary new.json 'launched("k"; [range(6) | [null, 10]])' 'census({k: 6})'
    gate 5
    assert_contains "$ERR" 'the baseline measured 1 and the new result 6'
}

test_a_released_baseline_is_judged_on_what_it_holds() {
    summary base.json 'kernel("k"; [10]) | .launch_count = 1'
    summary new.json 'kernel("k"; [10]) | .launch_count = 6 | metric("total_duration_us"; "us"; [300])' 'census({k: 6})'
    gate 0
    assert_contains "$OUT" 'The baseline holds no total of these launches'
    summary base.json 'kernel("k"; [5]) | .launch_count = 1'
    gate 4
}

test_doubt_on_either_side_never_passes() {
    summary base.json 'kernel("k"; [10])'
    summary new.json 'kernel("k"; [1])' '.doubts = ["it crashed"]'
    gate 5
    assert_contains "$ERR" 'the new result is in doubt: it crashed'
    gate 5 duration_us:max=5
    expect 0 msopprof-collect show new.json --format json
    assert_json "$OUT" .status partial
    expect 0 msopprof-collect show new.json --format github-benchmark
    assert_json "$OUT" length 0
    summary base.json 'kernel("k"; [10])' '.conditions.undercounted_metrics = "*"'
    summary new.json 'kernel("k"; [1])'
    gate 5
}

test_a_count_that_wanders_is_inconclusive_until_it_is_far_past_the_limit() {
    local status count
    summary base.json '{name: "f"} | metric("instructions"; "count"; [1000, 1100])'
    while read -r status count; do
        summary new.json '{name: "f"} | metric("instructions"; "count"; ['"$count"'])' '.exact = true'
        gate "$status" instructions:+2%
    done <<<$'5 1000\n5 1300\n4 9000'
}

test_line_costs_are_compared_per_launch() {
    summary base.json 'launched("k"; [[null, 10]]) | lines("k.c"; [[1, 900], [2, 100]])'
    summary new.json 'launched("k"; [range(4) | [null, 12]]) | lines("k.c"; [[1, 3600], [2, 1200]])' \
        '.kernels[0].launch_count = 4'
    expect 0 msopprof-collect compare base.json new.json --format json
    assert_json "$OUT" '.kernels[0].lines | map([.line, .base, .new])' '[[2,100,300]]'
}

test_the_failed_check_leads() {
    summary base.json 'kernel("big"; [1000]), (kernel("small"; [10]) | metric("spills"; "count"; [1]))'
    summary new.json 'kernel("big"; [500]), (kernel("small"; [10]) | metric("spills"; "count"; [9]))'
    expect 4 msopprof-collect compare base.json new.json --limit duration_us:+5% --limit spills:+5% --format json
    assert_json "$OUT" '.kernels[0].name' small
    expect 0 msopprof-collect report new.json --baseline base.json --limit spills:+5% -o page.html
    grep -A3 'id="overview"' page.html | grep -F 'spills:+5% on small'
}

test_cases_are_ranked_by_their_total_among_rivals_only() {
    local edit='.group = "g" | .name ='
    summary a.json 'launched("fused"; [[null, 100]])' "$edit \"fused\""
    summary b.json '("x", "y", "z" | launched(.; [[null, 60]]))' "$edit \"three\""
    summary c.json 'launched("k"; [[null, 1]])' "$edit \"crashed\" | .doubts = [\"it crashed\"]"
    summary d.json 'launched("k"; [[null, 60]])' "$edit \"glimpsed\" | census({k: 3})"
    summary e.json 'launched("k"; [[null, 500]])' "$edit \"elsewhere\" | .conditions.chip = \"B\""
    ranks '[["fused",1],["three",2],["crashed",null],["glimpsed",null],["elsewhere",1]]'
    cp "$OUT" index.txt
    rm ./?.json
    mv index.txt index.json
    ranks '[["fused",1],["three",2],["crashed",null],["glimpsed",null],["elsewhere",1]]'
    rm index.json
    summary a.json 'launched("k"; [[null, 9]])' "$edit \"slow\" | census({k: 10})"
    summary b.json 'launched("k"; [[null, 5]])' "$edit \"fast\" | census({k: 10})"
    ranks '[["fast",1],["slow",2]]'
}

run_tests "$@"
