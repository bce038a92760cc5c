# shellcheck shell=bash
# Two programs whose work differs by 10% are timed with the defaults, in alternating order. It needs no perf.
bench() {
    local trial name order right=0 right_once=0 trials=${TRIALS:-20} errors=()
    local -A once
    echo 'int main(void) { unsigned long x = 1; for (long i = 0; i < WORK; i++) x = x * x + i; return x == 42; }' >work.c
    cc -O2 -DWORK=20000000 work.c -o fast
    cc -O2 -DWORK=22000000 work.c -o slow
    for ((trial = 0; trial < trials; trial++)); do
        order=(fast slow)
        ((trial % 2 == 0)) || order=(slow fast)
        for name in "${order[@]}"; do
            expect 0 msopprof-collect --backend perf --preset timing --operator-path . --app "$name" --output "$name.out" \
                --no-reuse-existing
            errors+=("$(jq '.kernels[0].metrics.duration_error_pct.median' "$name.out/summary.json")")
            RUNS=1 measure "./$name"
            once[$name]=$WALL_MS
        done
        right=$((right + $(jq -s 'map(.metrics.total_duration_us.median) | if .[0] < .[1] then 1 else 0 end' {fast,slow}.out/summary.json)))
        right_once=$((right_once + $(jq -n "if ${once[fast]} < ${once[slow]} then 1 else 0 end")))
    done
    row 'Ranking two programs 10% apart by the clock' \
        "right in $right of $trials trials; median stated error $(calculate "$(jq -s 'sort | .[length / 2 | floor]' <<<"${errors[*]}")")%" \
        "one run of each: $right_once of $trials"
}
