#!/usr/bin/env bash
# The real ncu on a machine with no GPU; and a capture by the double that leaves a real report.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/real_ncu.sh
source "$ROOT/tests/lib/real_ncu.sh"

# The cases below expect no driver; where there is one, a program that launches nothing is the failure.
NO_DATA='no_driver: |no_kernels: '

test_the_real_ncu_accepts_each_kind_of_capture_command() {
    local flags words
    printf '#!/bin/sh\n' >app
    chmod +x app
    for flags in '--preset deep' '--ncu-set full --compress-report --cache-control none --clock-control boost' \
        '--ncu-section Occupancy --replay-mode app-range' '--replay-mode range' \
        '--kernel-name a*|b --warm-up 2 --launch-count 3 --launch-skip-before-match 4 --replay-mode application'; do
        read -ra words <<<"$flags"
        PROFILER=$REAL_NCU expect 3 collect_ncu "${words[@]}" --app-arg=--help
        jq -r .blocks.details.reason "$MANIFEST" | grep -E "^($NO_DATA)"
    done
}

test_the_real_ncu_accepts_the_census_command_and_reads_its_report() {
    announce ''
    local report
    report=$(sample_report sobelDouble)
    DOUBLE_REPORT=$report DOUBLE_REAL_NCU=$REAL_NCU expect 0 collect_ncu --feature details --count-launches on
    assert_json out/summary.json '[.census[0].name == .kernels[0].name, .coverage.launched]' '[true,1]'
    local words
    read -ra words < <(grep launch__grid_size calls | sed "s|$PWD/out/[^ ]*/|$PWD/|g")
    HOME=$PWD "$REAL_NCU" "${words[@]}" >said 2>&1 || true
    cat said ncu.log | grep -E 'failed to connect to the CUDA driver|were profiled'
}

test_doctor_tells_reading_from_the_driver() {
    msopprof-collect doctor --backend ncu --profiler "$REAL_NCU" --format json >checks.json || true
    assert_json checks.json '.sections[1].checks[:2] | map(.status)' '["available","available"]'
    local driver=degraded
    HOME=$PWD "$REAL_NCU" --query-metrics >/dev/null && driver=available
    assert_json checks.json '.sections[1].checks[2].status' "$driver"
    # Only a driver can refuse the counters, and nothing short of profiling a kernel shows that it allows them.
    local permission=not_exercised
    [[ $driver == degraded ]] || permission+='|permission_required'
    jq -r '.sections[1].checks[3] | "\(.name): \(.status)"' checks.json | grep -Ex "counter_permission: ($permission)"
}

test_a_collection_of_a_real_report_has_every_view() {
    announce ''
    DOUBLE_REPORT=$(sample_report addConstDouble3) DOUBLE_REAL_NCU=$REAL_NCU expect 0 collect_ncu
    assert_json "$MANIFEST" '.blocks | [.details, .roofline, .timeline, .source, .warp_stall, .memory_detail, .raw_data]
        | map(.status) | unique' '["aliased","ok"]'
    cmp "$(sample_report addConstDouble3)" "$(find out -name report.ncu-rep)"
    expect 0 msopprof-collect report out -o page.html --profiler /bin/false
    report_parts page.html >parts.json
    assert_json parts.json '[.. | objects | select(.chart? == "FP64") | (.peak, .bandwidth, .achieved) / 1e8 | round]' \
        '[2317,6058,350]'
    assert_json parts.json '[.. | objects | select(.points?) | .points | length] | length == 19 and min > 20' true
    assert_json parts.json '[.. | objects | select(.from? == "DRAM") | .bytes]' '[25172480]'
    assert_json parts.json '[.. | strings | select(startswith("DADD "))] | length' 3
    local text
    for text in 'a.x += k;' long_scoreboard 'Executed instructions by opcode' 'Compute Throughput Breakdown' \
        'L1 global load' 'context 1, stream 7'; do
        assert_contains parts.json "$text"
    done
}

run_tests "$@"
