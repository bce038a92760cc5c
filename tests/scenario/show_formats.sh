#!/usr/bin/env bash
# What `show` prints, for one result and for several.
# shellcheck disable=SC2016
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/summaries.sh
source "$ROOT/tests/lib/summaries.sh"

setup_file() {
    summary one.json 'kernel("add"; [16.5, 16, 18]) | metric("pipe_vec_pct"; "%"; [25]) | metric("pipe_mte2_pct"; "%"; [75])
        | lines("a/very/long/path/of/folders/that/goes/on/and/on/add.asc"; [[7, 10], [42, 30]])
        | .advice = ["Use two buffers, so that the copy of the next tile overlaps the work on this one."]' \
        '.line_cost_unit = "cycles" | .warnings = ["The clock was low."] | metric("idle_us"; "us"; [3])'
}

# on_terminal VARIABLE=VALUE...: shows one.json on a pseudo-terminal, into $OUT.
on_terminal() {
    env -u NO_COLOR TERM=xterm LC_ALL=C.UTF-8 SHELL=/bin/sh RESULT="$SHARED/one.json" "$@" \
        script -qec 'msopprof-collect show "$RESULT"' /dev/null | tr -d '\r' >"$OUT"
}

test_the_first_screen_answers_the_four_questions() {
    expect 0 env LC_ALL=C msopprof-collect show "$SHARED/one.json"
    assert_contains "$OUT" 'Duration      16.5 us; 16 to 18 in 3 repeats'
    assert_contains "$OUT" 'Limited by    mte2, 75% busy'
    assert_contains "$OUT" 'mte2  75.0%  #########'
    assert_contains "$OUT" 'on/add.asc:42      30  ############'
    assert_contains "$OUT" 'Try           Use two buffers'
    assert_contains "$OUT" 'idle_us   3 us'
    assert_contains "$OUT" '- The clock was low.'
    assert_lacks "$OUT" $'\033'
}

test_colour_is_for_terminals_that_want_it() {
    on_terminal
    assert_contains "$OUT" $'\033[1m'
    assert_contains "$OUT" '█████████'
    on_terminal NO_COLOR=1
    assert_lacks "$OUT" $'\033'
    on_terminal TERM=dumb
    assert_lacks "$OUT" $'\033'
}

test_a_narrow_terminal_keeps_the_figures_and_the_line_number() {
    on_terminal NO_COLOR=1 COLUMNS=40
    (($(LC_ALL=C.UTF-8 wc -L <"$OUT") <= 40))
    assert_contains "$OUT" '/add.asc:42      30'
    assert_contains "$OUT" 'one.'
}

test_wide_names_line_up() {
    summary k.json 'kernel("矩阵乘法算子"; [20]), kernel("add"; [10])'
    expect 0 msopprof-collect show k.json
    local wide narrow
    wide=$(grep -m1 -o '.*20 us' "$OUT" | LC_ALL=C.UTF-8 wc -L)
    narrow=$(grep -m1 -o '.*10 us' "$OUT" | LC_ALL=C.UTF-8 wc -L)
    assert_equal "$wide" "$narrow"
}

test_kernels_can_be_chosen() {
    summary k.json 'range(5) | . as $n | kernel("k\($n)"; [10 + $n]) | .advice = ["advice \($n)"]'
    expect 0 msopprof-collect show k.json
    assert_contains "$OUT" 'advice 4'
    assert_lacks "$OUT" 'advice 0'
    expect 0 msopprof-collect show k.json --all
    assert_contains "$OUT" 'advice 0'
    expect 0 msopprof-collect show k.json --kernel 'k[01]' --format json
    assert_json "$OUT" '[.kernels[].name]' '["k0","k1"]'
    expect 1 msopprof-collect show k.json --kernel none
    assert_contains "$ERR" 'k0, k1, k2, k3, k4'
}

test_spreadsheets_comments_and_dashboards_get_the_same_figures() {
    expect 0 msopprof-collect show "$SHARED/one.json" --format csv
    assert_equal "$(sed -n '1p;2p;$p' "$OUT")" \
        $'kernel,metric,unit,median,min,max,repeats\nadd,duration_us,us,16.5,16,18,3\n,idle_us,us,3,3,3,1'
    expect 0 msopprof-collect show "$SHARED/one.json" --format markdown
    assert_contains "$OUT" '| mte2 | 75.0% | █████████ |'
    summary k.json 'kernel("Add_0123456789abcdef0123456789abcdef_0"; [2, 4])' '.name = "demo"'
    expect 0 msopprof-collect show k.json --format github-benchmark
    assert_json "$OUT" 'map([.name, .unit, .value, .range])' '[["demo / Add_0","us",3,"± 1"]]'
}

test_a_long_run_lists_every_launch_with_its_main_metric() {
    summary k.json 'kernel("k"; [1]) | metric("cycles"; "cycles"; [7]) | .launches = [range(2001) | {index: ., duration_us: 1, cycles: 7}]'
    expect 0 msopprof-collect show k.json --format json
    assert_json "$OUT" '.kernels[0].launches[2000]' '{"index":2000,"device":null,"repeat":0,"duration_us":1}'
}

test_several_results_are_ranked_within_their_groups() {
    summary slow.json 'kernel("k"; [30, 27, 33])' '.name = "slow" | .group = "gemm"'
    summary fast.json 'kernel("tiny"; [1]), kernel("k"; [9])' '.name = "fast" | .group = "gemm"'
    summary lone.json 'kernel("k"; [99])' '.name = "lone"'
    expect 0 msopprof-collect show slow.json lone.json fast.json --format json
    assert_json "$OUT" '[.cases[] | [.name, .kernel, .total, .rank, .spread_pct]]' \
        '[["lone","k",99,null,null],["fast","k",10,1,null],["slow","k",30,2,20]]'
    expect 0 msopprof-collect show slow.json fast.json --format csv
    assert_contains "$OUT" 'slow,gemm,ok,msprof,k,duration_us,us,,30,27,33,3,20,2,3,,'
    expect 0 msopprof-collect show slow.json fast.json
    grep -E '2 +slow +k +30 us +20.0% +3.00x' "$OUT"
}

test_a_result_that_cannot_be_read_does_not_hide_the_others() {
    echo 'plain words' >notes.txt
    expect 1 msopprof-collect show "$SHARED/one.json" notes.txt absent --format json
    assert_json "$OUT" '[.cases[] | [.name, .status, .median]]' \
        '[["one.json","ok",16.5],["absent","failed",null],["notes.txt","failed",null]]'
    expect 1 msopprof-collect show notes.txt
    assert_contains "$ERR" 'notes.txt is not a result; name a collection'
    mkfifo pipe
    expect 1 msopprof-collect show pipe
    expect 2 msopprof-collect show
}

test_hostile_names_stay_text() {
    summary k.json 'kernel($hostile; [1]) | lines($hostile; [[1, 1]]) | .advice = [$hostile] | .type = $hostile
        | metric("pipe_\($hostile)_pct"; "%"; [5]) | metric($hostile; $hostile; [1])' \
        '.name = $hostile | .group = $hostile | .warnings = [$hostile] | .line_cost_unit = $hostile | .gaps.source = $hostile'
    local results=() markup
    for _ in one two; do
        results+=(k.json)
        expect 0 msopprof-collect show --all "${results[@]}"
        assert_lacks "$OUT" $'\033'
        expect 0 msopprof-collect show --format csv "${results[@]}"
        assert_contains "$OUT" "\"'=x<b>&\"\"|"
        assert_equal "$(sed -nE '/(^|,)"?=/p' "$OUT")" ''
        expect 0 msopprof-collect show --all --format markdown "${results[@]}"
        for markup in '<b>' '[a](' 'http://' '@me' '"|' $'\033'; do
            assert_lacks "$OUT" "$markup"
        done
    done
}

test_a_recorded_table_keeps_the_outcome_of_each_gate() {
    summary a.json 'kernel("k"; [10, 12]) | metric("pipe_cube_pct"; "%"; [50])'
    summary b.json 'kernel($hostile; [20])'
    expect 0 msopprof-collect show a.json b.json --format json
    jq '.cases[1] += {status: "exceeded", failed: true, reason: "too slow"}' "$OUT" >index.json
    expect 0 msopprof-collect show index.json --format json
    diff <(jq -S . index.json) <(jq -S . "$OUT")
    expect 0 msopprof-collect show index.json --format markdown
    assert_contains "$OUT" '| **exceeded** |'
    assert_contains "$OUT" 'too slow'
    expect 1 msopprof-collect show index.json a.json
    jq '.cases = [{name: "a", status: "ok", metric: "m", median: 1}, {name: "b", status: "ok", kernel: "k"}]' \
        index.json >index-2.json
    expect 0 msopprof-collect show index.json index-2.json
    jq '.cases[0].name = 1' index.json >index-2.json
    expect 1 msopprof-collect show index-2.json
    assert_contains "$ERR" 'cases[0] has no name'
    jq '.cases[0].median = "11"' index.json >index-2.json
    expect 1 msopprof-collect show index-2.json
    assert_contains "$ERR" 'cases[0].median is not a number'
}

test_a_kernel_is_chosen_by_the_name_that_collect_takes() {
    summary k.json 'kernel("void scale<float>(float*, int)"; [10]), kernel("other(int)"; [5])'
    expect 0 msopprof-collect show k.json --kernel-name scale --format json
    assert_json "$OUT" '[.kernels[].name]' '["void scale<float>(float*, int)"]'
    expect 0 msopprof-collect report k.json --kernel-name 'scale<float>' -o page.html
    assert_lacks page.html 'other(int)'
}

test_the_first_screen_says_when_it_leaves_metrics_of_the_program_out() {
    summary k.json 'kernel("k"; [10])' 'reduce range(20) as $i (.; metric("m\($i)"; "us"; [1]))'
    expect 0 msopprof-collect show k.json
    assert_contains "$OUT" 'And 2 more; show --all lists them.'
}

run_tests "$@"
