# shellcheck shell=bash
# Both read the whole file and rank its functions. Ours also ranks the lines and checks the totals.
bench() {
    local megabytes theirs
    megabytes=$(calculate "100 * $SCALE")
    "$TOOLS/make_callgrind" "$((${megabytes%.*} * 1000000))" >callgrind.out
    # callgrind_annotate needs five times the file's size in memory.
    if ((SCALE > 1)); then
        measure msopprof-collect show callgrind.out
        row "${megabytes%.*} MB callgrind file" "$CPU_MS ms CPU, $RSS_MIB MiB" -
        return
    fi
    RUNS=1 measure callgrind_annotate --auto=no callgrind.out
    theirs=$CPU_MS
    local baseline="\`callgrind_annotate\` $CPU_MS ms CPU, $RSS_MIB MiB"
    measure msopprof-collect show callgrind.out
    row "${megabytes%.*} MB callgrind file" "$CPU_MS ms CPU, $RSS_MIB MiB: $(calculate "$theirs / $CPU_MS") times faster" \
        "$baseline"
}
