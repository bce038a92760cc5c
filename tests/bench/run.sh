#!/usr/bin/env bash
# Run by `./dev bench [NAME...]`. Each NAME_bench.sh defines `bench`, which generates its input in an empty folder and
# prints rows with the functions below. SCALE multiplies the input sizes.
set -euo pipefail
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
export SCALE=${SCALE:-1}

# measure COMMAND...: sets WALL_MS, CPU_MS (children included) and RSS_MIB (the largest process), each the least of
# RUNS runs. BEFORE, if set, is a command to run before each.
measure() {
    local run
    for ((run = 0; run < ${RUNS:-5}; run++)); do
        eval "${BEFORE:-}"
        "$TOOLS/stopwatch" "$SCRATCH/times" "$@" >"$OUT" 2>"$ERR" || fail "$*: $(tail -n 5 "$ERR")"
    done
    read -r WALL_MS CPU_MS RSS_MIB < <(awk '{ for (i = 1; i <= 3; i++) if (NR == 1 || $i < least[i]) least[i] = $i }
        END { print least[1], least[2], least[3] }' "$SCRATCH/times")
    export WALL_MS CPU_MS RSS_MIB
    rm "$SCRATCH/times"
}

# calculate EXPRESSION: prints it to one decimal.
calculate() {
    awk "BEGIN { printf \"%.1f\", $1 }"
}

# row WORK FIGURE BASELINE
row() {
    printf '| %s | %s | %s |\n' "$@"
}

SCRATCH=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$SCRATCH"' EXIT
OUT=$SCRATCH/stdout ERR=$SCRATCH/stderr
export MSOPPROF_LOCK_DIR=$SCRATCH
row Work Figure 'Baseline in the same run'
row --- --- ---
for file in "$ROOT"/tests/bench/*_bench.sh; do
    is_chosen "$(basename "$file" _bench.sh)" "$@" || continue
    mkdir "$SCRATCH/work"
    (
        cd "$SCRATCH/work"
        # shellcheck source=/dev/null
        source "$file"
        bench
    )
    rm -rf "$SCRATCH/work"
done
