# shellcheck shell=bash
# The profiler is the double, which hands over files made beforehand by hard link, so that only our work is timed.

COLLECT=(msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" --preflight-mode off
    --kernel-name k --op-type vector --format json)

LOAD_SECTIONS='
import json, struct, sys
with open(sys.argv[1], "rb") as file:
    while header := file.read(12):
        length, kind = struct.unpack("<QB3x", header)
        body = file.read(length + (4096 if kind == 1 else 0))
        if kind != 1:
            json.loads(body.rstrip(b"\0"))'

# record METRICS [FLAG...]: leaves one run of the double in `case`.
record() {
    rm -rf case out
    "$TOOLS/msprof" op "--aic-metrics=$1" --output=case "${@:2}" sh announce.sh >/dev/null
}

# replay FLAG...: measures a first collection of `case`.
replay() {
    DOUBLE_REPLAY=$PWD/case DOUBLE_REPLAY_LINK=1 BEFORE='rm -rf out' RUNS=${RUNS:-3} measure "${COLLECT[@]}" --strict "$@"
}

# rerun WHAT FLAG...
rerun() {
    # The first rerun hashes again what was changed in the very second of its hashing.
    sleep 2
    measure "${COLLECT[@]}" --strict "${@:2}"
    row "unchanged rerun over $1" "$CPU_MS ms CPU" ''
}

against_python() {
    local work=$1 own_ms=$WALL_MS own_cpu_ms=$CPU_MS own_mib=$RSS_MIB python_ms python_cpu_ms file=$3
    # Python needs several times the file's size in memory.
    if ((SCALE > 1)); then
        row "$work" "$own_ms ms, $own_mib MiB" -
        return
    fi
    RUNS=1 measure python3 -c "$2" "$file"
    python_ms=$WALL_MS python_cpu_ms=$CPU_MS
    RUNS=3 measure dd "if=$file" of=/dev/null bs=128K
    row "$work" "$own_ms ms ($own_cpu_ms ms CPU with the hashing thread), $own_mib MiB: $(calculate "$python_ms / $own_ms") times faster" \
        "json.load: $python_ms ms ($python_cpu_ms ms CPU); reading it: $WALL_MS ms"
}

bench_trace() {
    DOUBLE_SPANS=$((2030000 * SCALE)) record PipeTimeline
    mv case/*/trace.json trace.json
    record PipeTimeline
    mv trace.json case/OPPROF_*/
    replay --feature timeline
    assert_json out/collection_manifest.json .blocks.timeline.coverage.trace_events $((2030000 * SCALE))
    against_python "$(du -m case/*/trace.json | cut -f1) MiB trace.json: validate, hash, summarise" \
        'import json, sys; json.load(open(sys.argv[1]))' case/*/trace.json
    rerun 'the trace' --feature timeline
}

# On a 950, Source would bring a second pass for the duration.
bench_source() {
    local -x DOUBLE_CHIP=a2
    DOUBLE_INSTRUCTIONS=$((510000 * SCALE)) record Source
    replay --feature source --source-stall off
    assert_json out/collection_manifest.json .blocks.source.coverage.instruction_count $((510000 * SCALE))
    against_python "$(du -m case/*/*.bin | cut -f1) MiB Source bin" "$LOAD_SECTIONS" case/*/*.bin
    rerun 'the Source bin' --feature source --source-stall off
}

bench_log() {
    local tag own_ms own_mib
    for tag in INFO WARN; do
        record Default
        awk -v count=$((5000000 * SCALE)) -v tag=$tag 'BEGIN { for (i = 0; i < count; i++)
            printf "[%s] <Replay> step %09d of the program says that all its values are well within their limits\n", tag, i
            print "[INFO]  Op profiling finish." }' >case/stdout.txt
        replay --feature raw-data
        own_ms=$WALL_MS own_mib=$RSS_MIB
        rm -rf out
        BEFORE='rm -f copy' RUNS=3 measure dd if=case/stdout.txt of=copy bs=128K
        rm copy
        row "$((500 * SCALE)) MB of log, every line tagged $tag, its writing included" \
            "$own_ms ms, $own_mib MiB: $(calculate "$own_ms / $WALL_MS") times the copy" "copying it to a file: $WALL_MS ms"
    done
}

bench_launches() {
    local count
    for count in $((1000 * SCALE)) $((10000 * SCALE)); do
        awk -v count=$count 'BEGIN { for (i = 0; i < count; i++) print "k" i % 20, 10 + i % 7, int(i / 5000) }' >launches
        record Default --launch-count=5000
        replay --feature raw-data
        assert_json out/summary.json '[.kernels[].launches[]] | length' $count
        local own_ms=$CPU_MS own_mib=$RSS_MIB
        DOUBLE_REPLAY=$PWD/case DOUBLE_REPLAY_LINK=1 BEFORE='rm -rf out' RUNS=3 measure "$TOOLS/msprof" op --output=out true
        row "$count launches" "$(calculate "$own_ms - $CPU_MS") ms CPU of our own, $own_mib MiB" \
            "the double alone: $CPU_MS ms CPU"
    done
}

bench() {
    export DOUBLE_CHIP=950
    mkdir -p op/build
    cp /bin/true op/build/demo
    echo 'k 16.5' >launches
    # shellcheck disable=SC2016
    echo 'cat launches >>"$DOUBLE_LAUNCH_FILE"' >announce.sh
    local part
    for part in ${MSPROF_PARTS:-trace source log launches}; do
        "bench_$part"
    done
}
