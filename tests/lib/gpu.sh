# shellcheck shell=bash
# For tests of the Nsight Compute and rocprofv3 back ends. Source it after harness.sh.

NCU_DOUBLE=$ROOT/tests/doubles/ncu/ncu.sh
ROCPROFV3_DOUBLE=$ROOT/tests/doubles/rocprofv3/rocprofv3.sh
MANIFEST=out/collection_manifest.json
export MANIFEST

# announce LINE...: writes ./app, which tells either double that it did these things and exits with $APP_STATUS.
announce() {
    printf '%s\n' "$@" >announced
    cat >app <<SCRIPT
#!/bin/sh
cat '$PWD/announced' >>"\${DOUBLE_LAUNCH_FILE:-\$DOUBLE_TRACE_SCRIPT}"
echo "app got: \$*"
exit "\${APP_STATUS:-0}"
SCRIPT
    chmod +x app
}

# These two collect ./app into ./out, and log the double's runs in ./calls.
collect_ncu() {
    DOUBLE_CALLS=$PWD/calls msopprof-collect collect --backend ncu --profiler "${PROFILER:-$NCU_DOUBLE}" \
        --operator-path . --app "$PWD/app" --output out "$@"
}

collect_rocprofv3() {
    DOUBLE_CALLS=$PWD/calls msopprof-collect collect --backend rocprofv3 --profiler "$ROCPROFV3_DOUBLE" \
        --operator-path . --app "$PWD/app" --output out "$@"
}

# write_trace FILE GENERATION LINE...: a synthetic trace of process 7.
write_trace() {
    printf '%s\n' 'process 7' "${@:3}" | "$TOOLS/pftrace" "$2" >"$1"
}

# assert_block BLOCK STATUS [PART_OF_THE_REASON]
assert_block() {
    assert_json "$MANIFEST" ".blocks.$1.status" "$2"
    [[ -z ${3:-} ]] || assert_contains <(jq -r ".blocks.$1.reason" "$MANIFEST") "$3"
}

# report_parts PAGE: the data of an HTML report, as one JSON array of its parts.
report_parts() {
    sed -n 's|.*<script type="application/json" id="blob-[0-9]*">\(.*\)</script>.*|\1|p' "$1" | jq -s .
}
