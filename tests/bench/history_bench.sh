# shellcheck shell=bash

# A repository of empty commits, and a history in which each has 20 cases with 3% noise and a step every 2,500 commits.
bench() {
    local count=$((10000 * SCALE))
    git init -q .
    git symbolic-ref HEAD refs/heads/main
    awk -v count="$count" 'BEGIN {
        for (i = 0; i < count; i++)
            printf "commit refs/heads/main\ncommitter T <t@example.invalid> %d +0000\ndata <<E\nChange number %d\nE\n", 1e9 + i, i
    }' | git fast-import --quiet
    mkdir -p history/points/{{0..9},{a..f}}{{0..9},{a..f}} history/summaries
    local id
    id=$(printf '{}' | sha256sum | cut -c1-24)
    mkdir "history/summaries/${id:0:2}"
    printf '{}' >"history/summaries/${id:0:2}/$id.json"
    git rev-list --reverse HEAD | awk -v last="$((count - 100))" -v id="$id" '{
        file = "history/points/" substr($1, 1, 2) "/" $1 "-0.json"
        printf "{\"schema\":\"msopprof-history/v1\",\"commit\":\"%s\",\"uncommitted\":false,\"subject\":\"Change number %d\"," \
            "\"committed\":%d,\"depth\":%d,\"recorded\":%d,\"points\":[", $1, NR, 1e9 + NR, NR, 1e9 + NR >file
        for (c = 0; c < 20; c++) {
            value = 100 * (1 + int(NR / 2500) / 10) * (1 + 0.06 * (rand() + rand() + rand() - 1.5))
            printf "%s\n{\"case\":\"case%d\",\"metric\":\"total_duration_us\",\"unit\":\"us\",\"value\":%.4f,\"min\":%.4f," \
                "\"max\":%.4f,\"repeats\":5,\"exact\":false,\"summary\":\"%s\",\"conditions\":{\"backend\":\"device\"," \
                "\"build_type\":\"Release\",\"chip\":\"Some Chip 9\",\"compilers\":\"cc (Debian 12.2.0-14) 12.2.0\"," \
                "\"mode\":\"device\"}}", c ? "," : "", c, value, value * 0.97, value * 1.03,
                (NR > last ? id : sprintf("%024d", NR * 20 + c)) >file
        }
        print "\n]}" >file
        close(file)
    }'
    measure bash -c 'git log --topo-order --format="%H %s" && find history/points -type f -exec cat {} + | wc -l'
    local baseline="\`git log\`, and \`cat\` of its files: $WALL_MS ms, $CPU_MS ms CPU"
    measure msopprof-collect history history --html history.html
    (($(grep -c ' at .* Change number' "$OUT") >= 60)) || fail "the steps were not found: $(head "$OUT")"
    row "\`history\` of $count commits of 20 cases, with its page" "$WALL_MS ms, $CPU_MS ms CPU, $RSS_MIB MiB" "$baseline"
    measure msopprof-collect history history --format json
    row 'the same as JSON' "$WALL_MS ms, $CPU_MS ms CPU, $RSS_MIB MiB" ''
}
