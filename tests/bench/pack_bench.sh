# shellcheck shell=bash
# shellcheck source=../lib/handmade.sh
source "$ROOT/tests/lib/handmade.sh"

bench() {
    handmade_collection c
    awk -v limit="$((256 * SCALE << 20))" 'BEGIN {
        srand(1)
        while (size < limit) {
            line = sprintf("{\"name\": \"op%d\", \"ph\": \"X\", \"pid\": \"core%d\", \"tid\": \"pipe%d\", \"ts\": %.3f, " \
                "\"dur\": %.3f, \"args\": {\"pc\": \"0x%x\", \"detail\": \"an instruction of the generated trace\"}},",
                rand() * 40, rand() * 24, rand() * 6, time += rand(), rand() * 4, 4 * int(rand() * 4096))
            size += length(line) + 1
            print line
        }
    }' >"c/$HANDMADE_RUN/trace.json"
    handmade_add c trace.json
    measure bash -c 'tar -cf - c | zstd -q -3 >baseline.tar.zst'
    local baseline="\`tar\` piped to \`zstd -3\`: $WALL_MS ms, $CPU_MS ms CPU"
    measure msopprof-collect pack c -o c.tar.zst
    row "packing and hashing $((256 * SCALE)) MiB" "$WALL_MS ms, $CPU_MS ms CPU, $RSS_MIB MiB" "$baseline"
}
