#!/usr/bin/env bash
# Reading reports, with the double of ncu. tests/heavy/ncu reads real ones.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

# capture FILE LAUNCH...: a report with every section.
capture() {
    announce "${@:2}"
    "$NCU_DOUBLE" --export "$1" --set full --launch-count 5000 -- ./app >/dev/null
}

import_count() {
    grep -c -e '--import ' calls
}

test_a_report_gives_metrics_lines_and_ranked_advice() {
    capture a.ncu-rep '1500 0 add(float *)'
    expect 0 msopprof-collect show a.ncu-rep --profiler "$NCU_DOUBLE" --format json
    assert_json "$OUT" '.kernels[0] | [.name, .block_dim, .grid, .limiter.unit, .limiter.verdict]' \
        '["add(float *)",128,"64x2x1","memory","memory bound"]'
    assert_json "$OUT" '.kernels[0].metrics | [.duration_us, .pipe_sm_pct, .fp32_gflop_per_s, .fp32_flop_per_byte,
        .l1_hit_pct, .fp64_gflop_per_s] | map(.median)' '[1.5,20.5,9,0.5,null,null]'
    # L1 was 90% busy in the half of the cycles in which an SM had work.
    assert_json "$OUT" .kernels[0].metrics.pipe_l1_pct.median 45
    assert_json "$OUT" '[.kernels[0].hot_lines[] | [.line, .cost]]' '[[3,70],[2,30]]'
    assert_json "$OUT" '[.kernels[0].diagnosis.findings[] | [.rule, .gain]]' '[["uncoalesced_access",1.681],["pipe_use",null]]'
    assert_json "$OUT" '[.kernels[0].remarks[] | split(":")[0]] | sort' \
        '["HighPipeUtilization (estimated local speed-up 96.2%)","SOLBottleneck","UncoalescedGlobalAccess (estimated speed-up 40.5%)"]'
}

# edited SED_SCRIPT: the double as ./ncu, with its output changed.
edited() {
    printf '#!/usr/bin/env bash\n%q "$@" | sed -E %q\n' "$NCU_DOUBLE" "$1" >ncu
    chmod +x ncu
}

test_negligible_and_failed_rules_are_no_advice() {
    capture a.ncu-rep '50000 0 add(float *)'
    edited 's/"global","40.5"/"global","0.002"/; s/"SOLBottleneck","INF","[^"]*"/"Occupancy","ERR","a metric is missing"/'
    expect 0 msopprof-collect show a.ncu-rep --profiler ./ncu --format json
    assert_json "$OUT" '.kernels[0] | [.diagnosis.findings[].rule, (.remarks | length)]' '["pipe_use",1]'
    assert_json "$OUT" '.warnings | map(test("rule Occupancy failed"))' '[true]'
}

test_a_unit_that_is_nearly_idle_is_not_the_limit() {
    capture a.ncu-rep '3000 0 add(float *)'
    edited 's/"81\.2[0-9]*"/"0.6"/; s/"20\.5"/"0.1"/'
    expect 0 msopprof-collect show a.ncu-rep --profiler ./ncu
    assert_contains "$OUT" 'Limited by    latency bound: no unit is nearly full'
}

test_a_collection_is_read_in_full_without_ncu() {
    announce '1500 0 add(float *)'
    expect 0 collect_ncu
    capture a.ncu-rep '1500 0 add(float *)'
    DOUBLE_CALLS=$PWD/import_calls expect 0 msopprof-collect import a.ncu-rep --output imported --profiler "$NCU_DOUBLE"
    assert_equal "$(sed 's/--import [^ ]*//' import_calls | sort | uniq -d)" ''
    cmp a.ncu-rep "$(find imported -name a.ncu-rep)"
    local result
    for result in out imported; do
        expect 0 msopprof-collect report "$result" -o page.html --profiler /bin/false
        report_parts page.html >parts.json
        assert_json parts.json '[.. | objects | select(.points?) | [.name, .points]]' '[["sm__cycles_active.avg",[[0,1],[2,9]]]]'
        assert_json parts.json '[.. | strings | select(startswith("log(") or startswith("// made"))] | unique' \
            '["// made up","log(\"a\",\"b\");"]'
        assert_json parts.json '[.. | strings | select(contains(".E "))]' '["LDG.E R0, [R4]","STG.E [R2], R0"]'
        assert_contains parts.json 'GPU Speed Of Light Throughput'
        assert_lacks page.html /bin/false
    done
}

test_an_archive_without_source_holds_none_and_can_be_read() {
    announce '1500 0 add(float *)'
    expect 0 collect_ncu
    expect 0 msopprof-collect pack out -o out.tar.gz --without source
    mkdir unpacked
    tar -xf out.tar.gz -C unpacked
    assert_lacks unpacked 'y[i] += x[i]'
    assert_equal "$(find unpacked -name '*.ncu-rep')" ''
    expect 0 msopprof-collect report out.tar.gz -o page.html
    assert_contains page.html 'GPU Speed Of Light Throughput'
}

test_a_thousand_launches_take_no_more_imports_than_one() {
    announce '1500 0 add(float *)'
    expect 0 collect_ncu
    local for_one launches
    for_one=$(import_count)
    mapfile -t launches < <(seq -f '%.0f 0 add(float *)' 1000 1000 1000000)
    announce "${launches[@]}"
    rm calls
    expect 0 collect_ncu --launch-count 1000
    DOUBLE_CALLS=$PWD/calls expect 0 msopprof-collect report out -o page.html --profiler "$NCU_DOUBLE"
    assert_equal "$(import_count)" "$for_one"
    assert_json out/summary.json '.kernels[0] | [(.launches | length), .metrics.duration_us.median]' '[1000,500.5]'
    assert_contains out/summary.json "source lines and advice are those of each kernel's first launch"
    assert_contains page.html 'only for the first launch of the 16 kernels that took longest'
}

test_kernels_past_the_studied_ones_are_reported() {
    local launches
    mapfile -t launches < <(seq 18 | sed 's/.*/&000 0 kernel_&()/')
    capture a.ncu-rep "${launches[@]}"
    expect 0 msopprof-collect show a.ncu-rep --profiler "$NCU_DOUBLE" --format json
    assert_json "$OUT" '[.kernels[] | select(.hot_lines == []) | .name] | sort' '["kernel_1()","kernel_2()"]'
    assert_json "$OUT" '[.kernels[].remarks | length] | unique' '[3]'
    assert_contains "$OUT" 'the 16 kernels that took longest, of 18'
}

test_each_feature_is_confirmed_in_the_report() {
    announce '1500 0 add(float *)'
    DOUBLE_FAULT=vgpu expect 0 collect_ncu --clean
    assert_block timeline unavailable 'no PmSampling'
    DOUBLE_FAULT=old expect 0 collect_ncu --clean --no-reuse-existing
    assert_block timeline unavailable 'has no section PmSampling'
    DOUBLE_FAULT=source-error expect 0 collect_ncu --clean
    assert_block source failed 'The source page failed'
    assert_block details ok
    DOUBLE_FAULT=import-cut expect 0 collect_ncu --clean
    assert_block details partial 'cut short'
}

test_code_with_no_lines_still_has_instructions() {
    announce '1500 0 add(float *)'
    DOUBLE_FAULT=no-lines expect 0 collect_ncu
    assert_block source unavailable -lineinfo
    expect 0 msopprof-collect report out -o page.html
    assert_contains <(report_parts page.html) '"EXIT"'
}

test_files_with_no_launch_are_errors_that_name_the_cause() {
    : >empty.ncu-rep
    echo 'some text' >foreign.ncu-repz
    echo DOUBLE >none.ncu-rep
    local row
    for row in 'empty.ncu-rep:is empty' 'foreign.ncu-repz:Failed to load' 'none.ncu-rep:holds no launch'; do
        expect 1 msopprof-collect show "${row%:*}" --profiler "$NCU_DOUBLE"
        assert_contains "$ERR" "${row#*:}"
    done
    expect 1 msopprof-collect show none.ncu-rep --profiler ./absent
    assert_contains "$ERR" "only NVIDIA's ncu can read"
}

test_a_slower_kernel_fails_the_gate() {
    capture old.ncu-rep '1000 0 add(float *)'
    capture new.ncu-rep '2000 0 add(float *)'
    expect 4 msopprof-collect compare old.ncu-rep new.ncu-rep --limit duration_us:+5% --profiler "$NCU_DOUBLE"
}

run_tests "$@"
