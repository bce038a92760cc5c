# shellcheck shell=bash
# The table comes from the double: 45 columns, and 60 kernels in three shapes each.
# shellcheck source=../../tools/setup.sh
source "$ROOT/tools/setup.sh"

# The least that a script does: it gathers the durations, and looks at no counter, start or wait.
GROUP_IN_PYTHON='
import collections, csv, statistics, sys
groups = collections.defaultdict(list)
rows = csv.reader(open(sys.argv[1], newline=""))
header = next(rows)
name, shapes, duration = (header.index(column) for column in ("Op Name", "Input Shapes", "Task Duration(us)"))
for row in rows:
    groups[row[name], row[shapes]].append(float(row[duration]))
for key, values in groups.items():
    print(key, len(values), statistics.median(values), sum(values))'

# table_of ROWS: leaves a run in `case`.
table_of() {
    rm -rf case
    "$TOOLS/msprof_task" --output=case sh -c "echo bulk $1 >>\"\$DOUBLE_LAUNCH_FILE\"" >/dev/null
}

bench() {
    need_packages chromium python3 >&2
    need_node_modules >&2
    local rows=$((1000000 * SCALE)) own_ms own_mib
    table_of $rows
    RUNS=3 measure msopprof-collect show case --format json
    assert_json "$OUT" .coverage.measured $rows
    own_ms=$CPU_MS own_mib=$RSS_MIB
    RUNS=2 measure python3 -c "$GROUP_IN_PYTHON" case/*/*/op_summary*.csv
    row "op_summary of $rows rows: summarise" "$own_ms ms CPU, $own_mib MiB" \
        "Python's csv module: $CPU_MS ms CPU, $(calculate "$CPU_MS / $own_ms") times as long"
    RUNS=1 measure msopprof-collect report case -o page.html
    row 'its report' "$CPU_MS ms CPU, $RSS_MIB MiB; it opens in $(node "$ROOT/tests/bench/open_report.mjs" page.html |
        awk '{ printf "%d ms (%d ms CPU)", $1, $2 }')" -
    ((SCALE == 1)) || return 0
    perl -pe 's/Step\d+/"Step" . $. * 7919 % 5000/ge' case/*/*/op_summary*.csv >op_summary.csv
    RUNS=1 measure msopprof-collect show op_summary.csv --format json
    row 'the same rows, of 5,000 kernels' "$CPU_MS ms CPU, $RSS_MIB MiB" -
    rm op_summary.csv
    table_of $((10 * rows))
    RUNS=1 measure msopprof-collect show case --format json
    row 'ten times as many rows' "$CPU_MS ms CPU, $RSS_MIB MiB" "$(calculate "$CPU_MS / $own_ms") times as long"
}
