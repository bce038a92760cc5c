#!/usr/bin/env bash
# One operator on a 910B2, before and after it was tuned.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"

FIELD=$DATA/msprof/field
RUNS=("$FIELD"/910b2-vector-before-after/OPPROF_*)

setup_file() {
    need_recorded_data msprof/field/910b2-vector-before-after
}

# mean RUN COLUMN: of PipeUtilization.csv, over the cores, in whole tenths.
mean() {
    awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i; next }
        { sum += $column } END { printf "%.0f", 10 * sum / (NR - 1) }' "$1/PipeUtilization.csv"
}

test_the_gain_is_found_and_explained() {
    expect 0 msopprof-collect compare "${RUNS[@]}" --limit duration_us:+5%
    assert_contains "$OUT" 'Duration: 22,123 to 5,929 us (-73.2%)'
    assert_contains "$OUT" 'The mte3 unit moved most'
    assert_contains "$OUT" 'The cores share the work more evenly'
    expect 0 msopprof-collect compare "${RUNS[@]}" --format json
    assert_json "$OUT" '.kernels[0].pipes[0].busy_us | [.base, .new] | map(. * 10 | round)' \
        "[$(mean "${RUNS[0]}" 'aiv_mte3_time(us)'),$(mean "${RUNS[1]}" 'aiv_mte3_time(us)')]"
}

test_reversed_it_fails_the_limit_in_every_format() {
    local format
    for format in text json markdown junit; do
        expect 4 msopprof-collect compare "${RUNS[1]}" "${RUNS[0]}" --limit duration_us:+5% --format "$format"
        assert_contains "$OUT" '5929.400391 to 22122.779297 us (+273.1%) is past the limit'
    done
}

test_their_folder_is_listed_by_show_and_refused_by_compare() {
    expect 0 msopprof-collect show "$FIELD/910b2-vector-before-after" --format json
    assert_json "$OUT" '[.cases[].median]' '[5929.400391,22122.779297]'
    expect 1 msopprof-collect compare "$FIELD/910b2-vector-before-after" "${RUNS[0]}"
    assert_contains "$ERR" "${RUNS[0]}"
    assert_contains "$ERR" "${RUNS[1]}"
}

test_another_chip_or_the_simulator_is_not_comparable() {
    expect 5 msopprof-collect compare "${RUNS[0]}" "$FIELD/910b3-mix-2025-03"
    assert_contains "$OUT" 'differ in chip'
    expect 5 msopprof-collect compare "${RUNS[0]}" "$FIELD/sim-source-lines-cann852"
    assert_contains "$OUT" 'differ in mode'
}

test_no_result_differs_from_its_own_summary() {
    local result
    for result in "${RUNS[@]}" "$FIELD"/{three-kernels-2026-07,bin-mix-roofline,sim-source-lines-cann852}; do
        msopprof-collect show "$result" --format json >summary.json
        expect 0 msopprof-collect compare summary.json "$result" --format json
        assert_json "$OUT" '[.differences[], (.kernels[] | select(.status != "matched"), .pipes[], .metrics[], .lines[])]' '[]'
    done
}

run_tests "$@"
