#!/usr/bin/env bash
# The `sweep` command, with the msprof double.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"

# Its kernel takes as many microseconds as the arithmetic in $1 gives. 13 crashes, and 14 hangs.
make_operator() {
    mkdir op
    cat >op/kernel.sh <<'SCRIPT'
#!/bin/sh
[ -z "$(ls mine 2>/dev/null)" ] || [ -n "${MAY_RUN_TWICE:-}" ] || exit 9
touch mine
[ "$(($1))" != 13 ] || exit 3
[ "$(($1))" != 14 ] || sleep 600
echo "kernel $(($1)) vector" >>"$DOUBLE_LAUNCH_FILE"
SCRIPT
    chmod +x op/kernel.sh
    export DOUBLE_CALLS=$PWD/calls
    : >calls
}

sweep() {
    msopprof-collect sweep --operator-path op --app kernel.sh --input kernel.sh --output out --msprof "$TOOLS/msprof" \
        --format text "$@"
}

count_calls() {
    grep -c . calls || true
}

test_shapes_get_a_row_each_and_a_wider_sweep_measures_only_the_new() {
    make_operator
    expect 0 sweep --app-arg '@M@*2' --parameter M=1,4 --flops '4e6 * M * M'
    assert_contains "$OUT" TFLOP/s
    assert_json out/sweep.json '[.schema, .metric, .points[1], .best[1].tflop_per_s]' \
        '["msopprof-sweep/v1","duration_us",{"parameters":{"M":4},"status":"ok","value":8},8]'
    assert_equal "$(count_calls)" 2
    cp out/sweep.json before.json
    expect 0 sweep --app-arg '@M@*2' --parameter M=1,2,4
    assert_equal "$(count_calls)" 3

    # shellcheck disable=SC2016
    sed -i 's/kernel $(($1))/kernel $((($1) == 8 ? 12 : $1))/' op/kernel.sh
    expect 0 sweep --app-arg '@M@*2' --parameter M=1,4
    assert_equal "$(count_calls)" 5
    expect 4 msopprof-collect compare before.json out --limit duration_us:max=10 --format json
    assert_json "$OUT" '[.shapes[] | [(.change_pct | round), .verdict]]' '[[0,"passed"],[50,"exceeded"]]'
    expect 0 msopprof-collect show out --format json
    cmp "$OUT" out/sweep.json
}

test_a_point_that_fails_never_wins_and_equals_tie() {
    make_operator
    MAY_RUN_TWICE=1 expect 0 sweep --app-arg '@A@+@B@' --tune A=13,20,21 --tune B=0,1 --timeout 1 --where 'A + B != 22'
    assert_json out/sweep.json '[.points[].status]' '["failed","failed","ok","ok","ok"]'
    assert_json out/sweep.json '[.points[1].reason | test("timed out")]' '[true]'
    assert_json out/sweep.json '.best[0] | [.parameters, .value, .tied_with]' '[{"A":20,"B":0},20,null]'
    assert_exists out/best/winner/report.html
    assert_contains out/best.h '#define OUT_A 20'
    assert_contains out/sweep.html 'Progress of the search'
    MAY_RUN_TWICE=1 expect 0 sweep --app-arg '@A@+@B@' --tune A=20,21 --tune B=0,1 --timeout 1 --where 'A + B == 21'
    assert_contains "$OUT" 'a tie with A=21 B=0'
}

test_a_point_does_not_win_by_splitting_its_work_over_more_launches() {
    make_operator
    # shellcheck disable=SC2016
    echo 'for _ in $(seq 2 "$2"); do echo "kernel $(($1)) vector" >>"$DOUBLE_LAUNCH_FILE"; done' >>op/kernel.sh
    local flags=(--app-arg '20+40/@S@' --app-arg @S@ --tune 'S=1,4')
    export MAY_RUN_TWICE=1
    expect 0 sweep "${flags[@]}"
    assert_json out/sweep.json '[.best[0].parameters.S, .points[1].status]' '[1,"partial"]'
    assert_contains "$OUT" 'only 1 of its 4 launches is measured'
    jq -S . out/sweep.json >sorted.json
    expect 0 sweep "${flags[@]}" --launch-count 1
    assert_json out/sweep.json '.best[0].parameters.S' 4
    expect 5 msopprof-collect compare sorted.json out --limit duration_us:+5%
    assert_contains "$ERR" 'unlike parts of their launches'
}

test_a_new_winner_is_held_against_the_old_one() {
    make_operator
    export MAY_RUN_TWICE=1
    expect 0 sweep --app-arg '@M@*@T@' --parameter M=10 --tune T=2,3 --output before
    expect 0 sweep --app-arg '@M@*@T@' --parameter M=10 --tune T=3,4
    assert_json out/sweep.json '[.swept, .tuned, .best[0].coverage.launched]' '[["M"],["T"],1]'
    expect 0 msopprof-collect compare before out --limit duration_us:max=30
    assert_contains "$OUT" 'T=3, was T=2'
    expect 4 msopprof-collect compare before out --limit duration_us:+5%
    expect 0 msopprof-collect compare out before --limit duration_us:+5%
}

test_a_slowdown_that_may_be_noise_does_not_pass() {
    make_operator
    export MAY_RUN_TWICE=1
    # Each run takes the next of the durations in the file.
    # shellcheck disable=SC2016
    sed -i '2a set -- "$(head -n 1 "$DURATIONS")"; sed -i 1d "$DURATIONS"' op/kernel.sh
    export DURATIONS=$PWD/durations
    printf '%s\n' 20 30 40 50 60 >durations
    expect 0 sweep --app-arg @M@ --parameter M=1 --repeat 5 --output before
    printf '%s\n' 21 31 48 51 61 >durations
    expect 0 sweep --app-arg @M@ --parameter M=1 --repeat 5
    expect 5 msopprof-collect compare before out --limit duration_us:+5% --format json
    assert_json "$OUT" '[.verdict, (.shapes[0].change_pct | round)]' '["inconclusive",20]'
    expect 5 msopprof-collect compare before out --limit duration_us:+5% --format junit
    assert_contains "$OUT" 'failures="0" errors="1"'
    expect 0 msopprof-collect compare before out --limit duration_us:+25%
}

test_a_killed_search_goes_on_to_the_same_points() {
    make_operator
    local flags=(--app-arg '20+(@A@-7)*(@A@-7)+@B@' --tune "A=$(seq -s, 1 12)" --tune "B=$(seq -s, 1 9)" --budget 12)
    export MAY_RUN_TWICE=1
    expect 0 sweep "${flags[@]}" --output whole
    local whole
    whole=$(count_calls)
    : >calls
    msopprof-collect sweep --operator-path op --app kernel.sh --input kernel.sh --output out \
        --msprof "$TOOLS/msprof" "${flags[@]}" >/dev/null 2>&1 &
    wait_until test -s out/_msopprof/journal
    kill -9 $! || true
    wait $! || true
    expect 0 sweep "${flags[@]}"
    assert_contains "$ERR" 'up to date'
    (($(count_calls) <= whole + 1)) || fail "$(count_calls) runs, where a whole sweep takes $whole"
    assert_equal "$(jq -c .points out/sweep.json)" "$(jq -c .points whole/sweep.json)"
}

test_points_spread_over_devices_and_shards() {
    make_operator
    MSOPPROF_DEVICES=0,1 MSOPPROF_SHARD=2/2 MSOPPROF_LAUNCHER='env LAUNCHED=1' \
        expect 0 sweep --app-arg @M@ --parameter M=1,2,3,4
    assert_json out/sweep.json '[.points[].value]' '[2,4]'
    assert_equal "$(jq -r .device out/_msopprof/journal | sort | xargs)" '0 1'
}

test_a_sweep_that_is_stopped_says_so_once() {
    make_operator
    MSOPPROF_DEVICES=0,1 msopprof-collect sweep --operator-path op --app kernel.sh --input kernel.sh --output out \
        --msprof "$TOOLS/msprof" --app-arg 14+@M@-@M@ --parameter M=1,2 >/dev/null 2>messages &
    wait_until test -s calls
    kill $!
    wait $! || true
    assert_equal "$(grep -c interrupted messages)" 1
}

test_a_spreadsheet_gives_clean_shapes_and_values_stay_text() {
    make_operator
    # shellcheck disable=SC2016,SC1003
    local text='=<b>"$(x)${y};\'
    printf '\xef\xbb\xbfShapes;\r\nM;NOTE\r\n"1 024";"%s"\r\n;\r\n2,0;b\r\n' "${text//\"/\"\"}" >shapes.csv
    expect 0 sweep --app-arg @M@ --app-arg @NOTE@ --parameters-from shapes.csv
    assert_json out/sweep.json '[.points[].parameters.M]' '[1024,2]'
    assert_json out/sweep.json '.points[0].parameters.NOTE' "$text"
    assert_lacks out/sweep.html '<b>"'
    assert_contains out/sweep.csv "'=<b>"
    printf '#include <stdio.h>\n#include "out/best.h"\n#define ROW(m, note) puts(note);\n%s\n' \
        'int main(void) { OUT_FOR_EACH_BEST(ROW) }' | cc -x c - -o print
    assert_equal "$(./print | sed -n 1p)" "$text"
    # shellcheck disable=SC2016
    printf 'include(out/best.cmake)\nlist(GET out_SHAPES 0 key)\nmessage("${out_${key}_NOTE}")\n' >print.cmake
    assert_equal "$(cmake -P print.cmake 2>&1)" "$text"
}

# refused TEXT FLAG...
refused() {
    expect 1 sweep "${@:2}"
    assert_contains "$ERR" "$1"
    assert_absent out
}

test_bad_input_is_refused_with_its_place() {
    make_operator
    local many
    many=$(seq -s, 1 1000)
    refused '--app-arg: "@N@": unknown name @N@' --app-arg @N@ --parameter M=1
    refused '--tune: nothing uses T' --app-arg @M@ --parameter M=1 --tune T=1,2 --where 'T < 3'
    refused '--where: "N > 1", column 1: unknown name N' --app-arg @M@ --parameter M=1 --where 'N > 1'
    refused 'leaves no point' --app-arg @M@ --parameter M=1,2 --where 'M > 2'
    refused '--flops, at M=2: "8 / (2 - M)", column 3: division by zero' --app-arg @M@ --parameter M=1,2 --flops '8 / (2 - M)'
    refused 'add --budget' --app-arg @A@@B@@C@ --tune "A=$many" --tune "B=$many" --tune "C=$many"
    refused 'the value 1 twice' --app-arg @M@ --parameter M=1,1
    assert_equal "$(count_calls)" 0
}

test_the_help_gives_a_sweeps_own_default_preset() {
    expect 0 msopprof-collect sweep --help
    assert_contains "$OUT" 'a set of features (default: timing)'
}

run_tests "$@"
