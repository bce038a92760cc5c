# shellcheck shell=bash
# The search on recorded and on huge spaces, and what a sweep itself costs a point.

bench_recorded() {
    local file score sum=0 count=0
    need_recorded_data tuning
    for file in "$DATA"/tuning/*.csv; do
        read -r score _ < <("$BUILD/tests/search_replay" "$file" 0 20 "$1")
        row "$(basename "$file" .csv), $1 ahead" "$score of the optimum" -
        sum="$sum + $score" count=$((count + 1))
    done
    row "mean of $count spaces, $1 ahead" "$(awk "BEGIN { printf \"%.3f\", ($sum) / $count }")" -
}

bench_choice() {
    RUNS=1 measure "$BUILD/tests/search_replay" "$1" 10 300
    row "the longest of 300 choices among 10^$1 points" "$(cut -d' ' -f2 "$OUT") ms CPU, $RSS_MIB MiB" -
}

bench_points() {
    local count=$((1000 * SCALE)) command double_ms
    mkdir op
    echo 'int main(void) { return 0; }' | cc -x c - -o op/demo
    local sweep=(msopprof-collect sweep --operator-path op --app demo --msprof "$TOOLS/msprof" --app-arg @A@x@B@)
    DOUBLE_CALLS=$PWD/calls "${sweep[@]}" --output one --parameter A=1 --parameter B=1 >/dev/null 2>&1
    read -ra command <calls
    BEFORE='rm -rf alone' RUNS=20 measure "$TOOLS/msprof" "${command[@]/#--output=*/--output=alone}"
    double_ms=$CPU_MS
    sweep+=(--output out --parameter "A=$(seq -s, $((count / 100)))" --parameter "B=$(seq -s, 100)")
    RUNS=1 measure "${sweep[@]}"
    row "a sweep of $count points" \
        "$(calculate "$CPU_MS / $count - $double_ms") ms CPU of our own and $(calculate "$(du -sk out | cut -f1) / $count") kB a point, $RSS_MIB MiB" \
        "the double's run alone: $double_ms ms CPU"
    RUNS=1 measure "${sweep[@]}"
    row 'the same, up to date' "$(calculate "$CPU_MS / $count") ms CPU a point" -
}

bench() {
    bench_points
    bench_choice 4
    bench_choice 9
    bench_recorded 0
    bench_recorded 3
}
