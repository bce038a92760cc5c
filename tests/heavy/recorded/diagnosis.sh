#!/usr/bin/env bash
# The diagnosis against real optimisation steps: what it said before each, and what the step then gained.
# shellcheck source=../../lib/msprof.sh
source "$(dirname "$0")/../../lib/msprof.sh"
# shellcheck source=../../lib/pipes.sh
source "$ROOT/tests/lib/pipes.sh"

STEPS=$DATA/msprof/steps/cummin

setup_file() {
    need_recorded_data msprof/steps
}

# foretold RESULT RULE GAIN [FLAG...]: the rule is among the first three, at 0.95 to 1.35 times the real gain.
foretold() {
    diagnosed "$1" "[(rules[:3] | index(\"$2\") != null), (gain(\"$2\") / $3 | . >= 0.95 and . <= 1.35)]" '[true,true]' "${@:4}"
}

test_the_changes_that_worked_were_findings() {
    local chip
    for chip in '' --chip=910B2; do
        diagnosed "$STEPS/round_1" 'rules | index("small_transfers") != null' true $chip
        foretold "$STEPS/round_3" imbalance 1.63 $chip
    done
}

test_the_changes_that_gained_nothing_were_not_promised() {
    local round
    for round in 2 4; do
        diagnosed "$STEPS/round_$round" '[(rules | index("no_overlap")), gain("no_overlap") <= 1.15]' '[null,true]' --chip 910B2
    done
}

# Only these figures were published. The matrix product's block dim was not, so it gets every cube core.
test_the_published_steps_on_a_950() {
    pipes one_block vector 6790 1 vec=69.0 mte2=27.8 scalar=13.4
    foretold one_block idle_cores 59.8 --chip 950PR
    pipes one_buffer vector 84.1 64 vec=54.5 mte2=41.5 mte3=17.5 scalar=12.4
    foretold one_buffer no_overlap 1.55 --chip 950PR
    pipes two_buffers vector 54.3 64 vec=86.9 mte2=79.2 mte3=28.0 scalar=20.0
    diagnosed two_buffers '[.at_limit, rules]' '[true,[]]' --chip 950PR
    pipes matmul cube 86.87 32 cube=50.4 mte2=59.7 mte1=15.0 fixpipe=3.5 scalar=2.2
    foretold matmul no_overlap 1.32 --chip 950PR
    foretold matmul no_overlap 1.63 --chip 950PR
}

test_the_first_screen_of_an_uneven_scalar_kernel() {
    expect 0 msopprof-collect show "$STEPS/round_3" --chip 910B2
    assert_contains "$OUT" 'scalar bound, on 32 of 48 vector cores'
    assert_contains "$OUT" '1. large      Vectorise the inner loop: scalar is 89% busy and vector 0%'
    assert_contains "$OUT" '2. to 1.65x   Even out the tiles: the slowest core takes 9,142 us and the mean core 5,538'
    assert_contains "$OUT" '3. to 1.5x    Use all 48 cores'
    assert_contains "$OUT" 'Double buffering would gain at most 1.13x.'
}

test_compare_sets_the_gain_against_the_estimate() {
    expect 0 msopprof-collect compare "$STEPS/round_3" "$STEPS/round_4"
    assert_contains "$OUT" 'resolved "Even out the tiles" (imbalance, estimated at up to 1.65x), and gained 1.63x.'
}

test_a_real_stream_at_four_fifths_of_the_peak_is_at_its_limit() {
    diagnosed "$DATA/msprof/field/910b3-mix-2025-03" '[.bound, .at_limit, rules]' '["memory",true,[]]'
}

test_every_real_kernel_with_counters_gets_a_finding_or_is_at_its_limit() {
    local result count=0
    for result in "$STEPS"/round_* "$DATA"/msprof/field/{910b3-*,910b2-vector-1-block,910b2-vector-before-after/OPPROF*} \
        "$DATA"/msprof/field/{cube-*,three-*,vector-*,bin-*,sim-60-*,sim-decimal-*} \
        "$DATA/rocprofv3/mat_mult_counters" "$DATA"/msprof-task/{310p-*,910b3-*,torch-a*,torch-t*,torch-levels-*/level1}; do
        expect 0 msopprof-collect show "$result" --format json
        assert_json "$OUT" '[.kernels[] | select(.metrics | keys | any(test("^pipe_|_hit_pct$")))] |
            [length > 0, (.[] | select(.diagnosis | .findings == [] and (.at_limit | not)) | .name)]' '[true]'
        count=$((count + 1))
    done
    assert_equal $count 25
}

run_tests "$@"
