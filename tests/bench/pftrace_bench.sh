# shellcheck shell=bash
# The trace is synthetic, in the layout of ROCm 7: 40 kernels, two calls a launch, and a copy for every tenth.

bench() {
    local megabytes own_ms own_mib
    for megabytes in $((256 * SCALE)) $((2560 * SCALE)); do
        printf 'process 7\nbulk %d\n' $((megabytes * 1000000)) | "$TOOLS/pftrace" 7 >run.pftrace
        RUNS=2 measure msopprof-collect show run.pftrace --format json
        assert_json "$OUT" '.kernels | length' 40
        own_ms=$CPU_MS own_mib=$RSS_MIB
        RUNS=2 measure dd if=run.pftrace of=/dev/null bs=128K
        row "$megabytes MB PFTrace: summarise" \
            "$(calculate "$(stat -c %s run.pftrace) / 1000 / $own_ms") MB/s by CPU time, $own_mib MiB" \
            "reading it alone: $(calculate "$(stat -c %s run.pftrace) / 1000 / $CPU_MS") MB/s"
        ((SCALE == 1)) || break
    done
}
