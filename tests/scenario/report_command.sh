#!/usr/bin/env bash
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
source "$ROOT/tests/lib/summaries.sh"

setup_file() {
    # shellcheck disable=SC2016
    printf '%s\n' 'printf "add 10\nadd 30\nmul 7.123456\n" >>"$DOUBLE_LAUNCH_FILE"' >announce.sh
    DOUBLE_CHIP=950 "$TOOLS/msprof" op --aic-metrics=Default,Roofline,Source,PipeTimeline --launch-count=3 --output=run \
        sh announce.sh
}

# page_document PAGE ID: prints that JSON document of the page.
page_document() {
    sed -n "s|^<script type=\"application/json\" id=\"$2\">\(.*\)</script>$|\1|p" "$1"
}

test_the_answers_are_plain_html_and_the_detail_is_inside() {
    expect 0 msopprof-collect report "$SHARED/run" -o page.html
    assert_equal "$(cat "$OUT")" ''
    sed '/<script/,$d' page.html >static.html
    local text
    for text in 'How long' 'What limits it' 'Where in the source' 'What to try' 'title="7.123456">7.123 <span class="unit">µs' \
        'href="#view=source" data-file=' "default-src 'none'"; do
        assert_contains static.html "$text"
    done
    page_document page.html catalog >catalog.json
    assert_json catalog.json '[.kernels[] | [.name, .launches[].value]]' '[["add",10,30],["mul",7.123456]]'
    assert_json catalog.json '.kernels[1].launches[0].parts | [.cores, .rooflines, .source, .timeline, .tables] | min >= 0' true
    assert_equal "$(grep -oE '(src|href)="[^#"][^"]*"' page.html)" 'href="data:,"'
}

test_the_same_result_gives_the_same_bytes_anywhere() {
    expect 0 msopprof-collect import "$SHARED/run" --output first/case
    expect 0 msopprof-collect report first/case -o first.html
    mkdir 'other place'
    cp -r first/case 'other place'
    TZ=Asia/Shanghai LC_ALL=C.UTF-8 expect 0 msopprof-collect report 'other place/case' -o second.html
    cmp first.html second.html
}

test_an_archive_holds_the_same_detail_as_its_collection() {
    expect 0 msopprof-collect import "$SHARED/run" --output case
    expect 0 msopprof-collect pack case -o case.tar.gz
    expect 0 msopprof-collect report case -o folder.html
    expect 0 msopprof-collect report case.tar.gz -o archive.html
    assert_equal "$(page_document archive.html 'blob-[0-9]*')" "$(page_document folder.html 'blob-[0-9]*')"
    assert_contains archive.html '"spanCount"'
}

test_a_kernel_and_a_launch_can_be_chosen() {
    expect 0 msopprof-collect report "$SHARED/run" -o page.html --kernel-name 'a*' --launch 1
    page_document page.html catalog >catalog.json
    assert_json catalog.json '[.kernels[] | [.name, .launches[0].value]]' '[["add",30]]'
    assert_contains page.html "chose 1 of the result&#39;s 2 kernels"
    expect 1 msopprof-collect report "$SHARED/run" -o none.html --kernel-name div
    assert_contains "$ERR" 'the result has: add, mul'
    expect 1 msopprof-collect report "$SHARED/run" -o none.html --launch 2
    assert_contains "$ERR" 'no kernel has a launch 2'
    assert_absent none.html
}

test_a_baseline_is_drawn_and_never_gates() {
    summary base.json 'kernel("k"; [10]) | lines("k.c"; [[3, 100]]), kernel("gone"; [1])'
    summary new.json 'kernel("k"; [15]) | lines("k.c"; [[3, 400]]), kernel("fresh"; [1])'
    expect 0 msopprof-collect report new.json -o page.html --baseline base.json --limit 'duration_us:+5%@k'
    sed -n '/id="comparison"/,/<\/section>/s/<[^>]*>/ /gp' page.html | tr -s ' ' >comparison.txt
    local text
    for text in 'exceeded duration_us:+5%@k' '10 µs → 15 µs ▲ + 50%' 'k.c:3 100 400 ▲ + 300' 'fresh – 1 µs new' \
        'gone 1 µs – missing'; do
        assert_contains comparison.txt "$text"
    done
}

test_a_baseline_from_another_chip_is_flagged() {
    summary base.json 'kernel("k"; [10])' '.conditions.chip = "B"'
    summary new.json 'kernel("k"; [5])'
    expect 0 msopprof-collect report new.json -o page.html --baseline base.json
    assert_contains "$ERR" 'differ in chip'
    assert_contains page.html 'must be equal'
    assert_lacks page.html 'against the baseline:'
}

test_names_stay_text() {
    # shellcheck disable=SC2016
    summary new.json 'kernel($hostile + "</script>"; [1]) | lines($hostile; [[1, 5]]) | .advice = [$hostile]' \
        '.warnings = [$hostile] | .gaps.roofline = $hostile | .conditions.chip = $hostile'
    expect 0 msopprof-collect report new.json -o page.html --baseline new.json
    assert_contains page.html '=x&#60;b&#62;&#38;&#34;|'
    assert_lacks page.html 'x<b>'
    assert_lacks page.html $'\033'
    assert_equal "$(grep -o '</script>' page.html | wc -l)" "$(grep -o '<script' page.html | wc -l)"
}

test_a_result_with_no_kernel_says_so() {
    summary empty.json ''
    expect 0 msopprof-collect report empty.json -o page.html
    assert_contains page.html 'This result holds no kernel'
}

test_mistakes_are_explained_and_cost_no_file() {
    summary new.json 'kernel("k"; [1])'
    cp new.json kept.json
    echo earlier >page.html
    expect 2 msopprof-collect report new.json
    assert_contains "$ERR" '-o FILE.html'
    expect 2 msopprof-collect report -o page.html
    expect 2 msopprof-collect report new.json -o page.html --limit nonsense
    expect 1 msopprof-collect report new.json -o new.json
    assert_contains "$ERR" 'not an .html file'
    cmp new.json kept.json
    expect 1 msopprof-collect report new.json -o .
    assert_contains "$ERR" 'is a folder'
    expect 1 msopprof-collect report new.json -o /dev/full
    assert_contains "$ERR" 'No space left'
    expect 1 msopprof-collect report absent -o page.html
    expect 1 msopprof-collect report new.json -o page.html --baseline absent
    assert_contains "$ERR" absent
    assert_equal "$(cat page.html)" earlier
    assert_equal "$(echo *)" 'kept.json new.json page.html'
}

test_a_comparison_shows_points_the_simulator_and_the_warnings_of_its_baseline() {
    summary base.json 'kernel("k"; [10]) | metric("core_imbalance_pct"; "%"; [0.1])' '.warnings = ["low clock"]'
    summary new.json 'kernel("k"; [20]) | metric("core_imbalance_pct"; "%"; [42.1])' '.conditions.mode = "simulator"'
    expect 0 msopprof-collect report new.json --baseline base.json -o page.html
    assert_contains page.html 'Base: low clock'
    assert_contains page.html '<span class="tag">simulator</span>'
    assert_contains page.html 'change bad">▲ +<data value="42" title="42">42 <span class="unit">points'
    expect 0 msopprof-collect compare base.json new.json
    assert_contains "$OUT" '+42.0 points'
}

run_tests "$@"
