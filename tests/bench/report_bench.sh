# shellcheck shell=bash
# The traces come from the double. A page counts as open once its timeline has been painted.
# shellcheck source=../../tools/setup.sh
source "$ROOT/tools/setup.sh"

# trace_of SPANS: leaves a run in `case`.
trace_of() {
    rm -rf case
    DOUBLE_CHIP=950 DOUBLE_SPANS=$1 "$TOOLS/msprof" op --aic-metrics=Default,PipeTimeline --output=case true >/dev/null
}

# opening PAGE: prints its figures in words.
opening() {
    node "$ROOT/tests/bench/open_report.mjs" "$1" |
        awk '{ printf "%d ms (%d ms CPU); a frame while zooming, %d ms (%d ms CPU)", $1, $2, $3, $4 }'
}

megabytes() {
    calculate "$(stat -c %s "$1") / 1000000"
}

bench() {
    need_packages chromium >&2
    need_node_modules >&2
    local own small
    trace_of 12
    measure msopprof-collect report case -o page.html
    own="$CPU_MS ms CPU, $RSS_MIB MiB"
    measure msopprof-collect show case
    row 'report of one small launch' "$own" "show: $CPU_MS ms CPU"
    small="a page of 12 spans: $(opening page.html)"

    trace_of $((2030000 * SCALE))
    RUNS=3 measure msopprof-collect report case -o page.html
    own="$CPU_MS ms CPU, $RSS_MIB MiB"
    assert_contains page.html "\"spanCount\":$((2030000 * SCALE)),"
    RUNS=3 measure msopprof-collect show case
    row "report of a $(megabytes case/*/trace.json) MB trace" "$own; a page of $(megabytes page.html) MB" \
        "show: $CPU_MS ms CPU"
    own=$(opening page.html)
    row 'opening it, binned, in Chromium' "$own" "$small"

    trace_of 100000
    RUNS=1 measure msopprof-collect report case -o page.html
    assert_contains page.html '"binCount":0,'
    own=$(opening page.html)
    row "opening 100,000 whole spans ($(megabytes page.html) MB, written in $RSS_MIB MiB)" \
        "$own" "$small"
}
