#!/usr/bin/env bash
# Matching, explanations and the output formats.
# shellcheck disable=SC2016
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/summaries.sh
source "$ROOT/tests/lib/summaries.sh"

compare_as() {
    expect "$1" msopprof-collect compare base.json new.json --format "${@:2}"
}

test_kernels_are_matched_across_hashed_and_mangled_names() {
    summary base.json '("Mod_0123456789abcdef0123456789abcdef_" | kernel(. + "0"; [1]), kernel(. + "1"; [2]), kernel(. + "2"; [3])),
        kernel("_Z3addPfi"; [4]), kernel("void tile<16>(float*)"; [5]), kernel("mm.constprop.0"; [6])'
    summary new.json '("Mod_fedcba9876543210fedcba9876543210_" | kernel(. + "1"; [2]), kernel(. + "0"; [1]), kernel(. + "7"; [3])),
        kernel("add(float*, long)"; [4]), kernel("void tile<32>(float*)"; [5]), kernel("mm"; [6])'
    compare_as 0 json
    assert_json "$OUT" '[.kernels[] | select(.status == "matched") | .main.change_pct]' '[0,0,0,0,0]'
    assert_json "$OUT" '[.kernels[] | select(.status != "matched") | .status + .name[-2:]]' '["new_7","missing_2"]'
}

test_a_baseline_whose_names_lack_template_arguments_matches_by_symbol() {
    local small='.symbol = "_Z4gemmILi16EEvPh"' large='.symbol = "_Z4gemmILi32EEvPh"'
    summary base.json "(kernel(\"gemm\"; [1]) | $small), (kernel(\"gemm\"; [2]) | $large)"
    summary new.json "(kernel(\"gemm<32>\"; [2]) | $large), (kernel(\"gemm<16>\"; [1]) | $small)"
    compare_as 0 json
    assert_json "$OUT" '[.kernels[] | [.name, .status, .main.change_pct, .explanation]]' \
        '[["gemm<16>","matched",0,[]],["gemm<32>","matched",0,[]]]'
}

test_an_ambiguous_name_is_not_guessed() {
    summary base.json 'kernel("f<1>"; [1]), kernel("f<2>"; [2])'
    summary new.json 'kernel("f<3>"; [1])'
    compare_as 5 json
    assert_json "$OUT" '[.kernels[].status]' '["new","missing","missing"]'
}

test_lone_kernels_of_different_names_are_compared_but_not_gated() {
    summary base.json 'kernel("naive"; [2])'
    summary new.json 'kernel("tiled"; [1])'
    compare_as 0 text
    assert_contains "$OUT" 'In the baseline it is called naive.'
    compare_as 5 text --limit duration_us:+5%
}

test_the_pipe_whose_time_moved_explains_the_change() {
    summary base.json 'kernel("k"; [100]) | metric("pipe_scalar_pct"; "%"; [90]) | metric("pipe_mte2_pct"; "%"; [10])'
    summary new.json 'kernel("k"; [20]) | metric("pipe_scalar_pct"; "%"; [90]) | metric("pipe_mte2_pct"; "%"; [50])'
    compare_as 0 text
    assert_contains "$OUT" 'The scalar unit moved most: its busy time went from about 90 us (90%) to about 18 us (90%).'
    summary new.json 'kernel("k"; [200]) | metric("pipe_scalar_pct"; "%"; [45]) | metric("pipe_mte2_pct"; "%"; [6])'
    compare_as 0 text
    assert_contains "$OUT" 'look at waiting'
}

test_a_measured_busy_time_replaces_the_estimate() {
    summary base.json 'kernel("k"; [100]) | metric("pipe_cube_pct"; "%"; [90]) | metric("pipe_cube_us"; "us"; [45])'
    summary new.json 'kernel("k"; [20]) | metric("pipe_cube_pct"; "%"; [90]) | metric("pipe_cube_us"; "us"; [18])'
    compare_as 0 json
    assert_json "$OUT" '.kernels[0].pipes[0].busy_us' '{"base":45,"new":18,"estimated":false}'
}

test_lines_that_an_edit_only_renumbered_are_not_blamed() {
    summary base.json 'kernel("k"; [100]) | lines("/old/k.c"; [[10, 900], [11, 500], [12, 70], [13, 70], [20, 30]])'
    summary new.json 'kernel("k"; [150]) | lines("/new/k.c"; [[13, 900], [14, 800], [15, 70], [16, 70], [17, 40]])'
    compare_as 0 json
    assert_json "$OUT" '[.kernels[0].lines[] | [.line, .base, .new]]' '[[14,500,800],[17,0,40],[20,30,0]]'
    assert_json "$OUT" '.kernels[0].explanation[0]' 'The line that grew most is /new/k.c:14: by 300.'
}

test_a_line_that_the_baseline_left_out_is_not_taken_as_zero() {
    summary base.json 'kernel("k"; [100]) | lines("k.c"; [[1, 900], [2, 50]]) | .omitted_line_cost = 200'
    summary new.json 'kernel("k"; [150]) | lines("k.c"; [[1, 900], [2, 50], [3, 45], [4, 400]])'
    compare_as 0 json
    assert_json "$OUT" '[.kernels[0].lines[] | [.line, .base, .new]]' '[[4,null,400]]'
    assert_contains "$OUT" 'k.c:4: by at least 350'
    summary base.json 'kernel("k"; [100])'
    compare_as 0 text
    assert_contains "$OUT" 'the costliest now is k.c:1.'
}

test_junit_has_a_failure_or_an_error_whenever_the_gate_fails() {
    summary base.json 'kernel("a"; [10]), kernel("b"; [10])'
    summary new.json 'kernel("a"; [10]), kernel("b"; [20])'
    compare_as 4 junit --limit duration_us:+5% --limit none:+5%
    assert_equal "$(xmllint --xpath 'concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)' "$OUT")" 311
    assert_equal "$(xmllint --xpath 'string(//testcase[failure]/@name)' "$OUT")" 'duration_us:+5% on b'
    summary new.json 'kernel("a"; [10])' '.backend = "ncu"'
    compare_as 5 junit
    assert_equal "$(xmllint --xpath 'count(//testcase/error)' "$OUT")" 1
}

test_hostile_names_stay_text() {
    local markup edit='.name = $hostile | .warnings = [$hostile] | .conditions[$hostile] = .kernels[0].hot_lines[0].cost'
    summary base.json 'kernel($hostile; [10]) | lines($hostile; [[1, 5]]) | metric($hostile; $hostile; [1])' "$edit"
    summary new.json 'kernel($hostile; [20]) | lines($hostile; [[1, 9]]) | metric($hostile; $hostile; [2])' "$edit"
    compare_as 4 text --limit duration_us:+5%
    assert_lacks "$OUT" $'\033'
    assert_lacks "$ERR" $'\033'
    compare_as 4 junit --limit duration_us:+5%
    xmllint --xpath 'string(//testcase/@name)' "$OUT" >name
    assert_contains name 'on =x<b>&"|`*[a](http://e) @me \x1b[31m'
    compare_as 4 markdown --limit duration_us:+5%
    assert_equal "$(sed -n 3p "$OUT")" '**Failed: 1 check exceeded; 1 kernel compared.**'
    for markup in '<b>' '[a](' 'http://' '@me' '"|' $'\033'; do
        assert_lacks "$OUT" "$markup"
    done
}

test_a_comment_stays_short_however_many_kernels_fail() {
    summary base.json 'range(2000) | kernel("kernel_\(.)"; [10])'
    summary new.json 'range(2000) | kernel("kernel_\(.)"; [20 + .])'
    compare_as 4 markdown --limit duration_us:+5%
    assert_contains "$OUT" '2,000 checks exceeded'
    assert_contains "$OUT" '| `kernel_1999` |'
    (($(wc -c <"$OUT") < 20000))
}

run_tests "$@"
