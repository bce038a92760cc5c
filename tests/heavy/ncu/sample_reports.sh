#!/usr/bin/env bash
# NVIDIA's sample reports, read through the real ncu.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/real_ncu.sh
source "$ROOT/tests/lib/real_ncu.sh"

FIGURES='.kernels[0] | [.name, .grid, (.metrics | .duration_us, .pipe_sm_pct, .pipe_memory_pct, .occupancy_pct,
    .l2_hit_pct, .stall_samples | .median), .limiter.verdict, (.diagnosis.findings[0] | .rule, .gain),
    (.hot_lines[0] | "\(.file | split("/")[-1]):\(.line)", .cost)] | join("; ")'

show() {
    expect 0 msopprof-collect show "$1" --profiler "$REAL_NCU" --format json
    assert_json "$OUT" '[.kernels[] | .limiter.percent == ([.metrics | to_entries[] | select(.key | test("^pipe_"))
        | .value.median] | max)] | unique' '[true]'
}

test_uncoalesced_accesses() {
    show "$(sample_report addConstDouble3)"
    assert_json "$OUT" "$FIGURES" 'addConstDouble3(int, double3 *, double, double3 *); 4096x1x1; 89.856; 30.22; 88.35; '\
'76.44; 66.58; 4895; memory bound; uncoalesced_access; 2.83; '\
'uncoalescedGlobalAccesses.cu:56; 1537'
    # The kernel adds three doubles in each of 1,048,576 threads.
    assert_json "$OUT" '.kernels[0].metrics | .fp64_gflop_per_s.median * .duration_us.median * 1000 / 3145728
        | . > 0.999 and . < 1.001' true
    assert_json "$OUT" '.kernels[0].metrics | [.fp32_gflop_per_s.median, (.fp64_flop_per_byte.median * 1e4 | round)]' '[0,654]'
    assert_json "$OUT" '.conditions | [.chip, .replay_mode, .clock_control]' '["NVIDIA RTX A4500","kernel","base"]'
}

test_double_precision_despite_a_locale_and_a_stray_configuration() {
    printf '[*ncu]\n--print-kernel-base = mangled\n' >config.ncu-cfg
    LC_ALL=de_DE.UTF-8 show "$(sample_report sobelDouble)"
    assert_json "$OUT" "$FIGURES" 'void Sobel<double>(uchar4 *, uchar4 *, int, int); 64x64x1; 628.032; 85.25; 1.97; '\
'95.5; 57.64; 35548; compute bound; compute_work; 5.187; instructionMix.cu:78; 23378'
}

test_bank_conflicts_from_a_compressed_report() {
    HOME=$PWD "$REAL_NCU" --import "$(sample_report transposeCoalesced)" --export a.ncu-repz
    show a.ncu-repz
    assert_json "$OUT" "$FIGURES" 'transposeCoalesced(float *, float *, int, int); 256x256x1; 1420.832; 22.6; 90.23; '\
'93.89; 50.04; 81376; memory bound; bank_conflicts; 15.823; '\
'sharedBankConflicts.cu:88; 27795'
}

# A report is a 10-byte header and then blocks, so NVIDIA's one-launch samples can be joined into one of several.
test_each_kernel_of_several_gets_its_own_lines() {
    local name
    cp "$(sample_report addConstDouble)" joined.ncu-rep
    for name in sobelFloat addConstDouble transposeNoBankConflicts; do
        tail -c +11 "$(sample_report "$name")" >>joined.ncu-rep
    done
    show joined.ncu-rep
    assert_json "$OUT" '[.kernels[] | [(.name | split("(")[0]), (.launches | length), (.hot_lines[0].file | split("/")[-1])]] | sort' \
        '[["addConstDouble",2,"uncoalescedGlobalAccesses.cu"],["transposeNoBankConflicts",1,"sharedBankConflicts.cu"],'\
'["void Sobel<float>",1,"instructionMix.cu"]]'
}

test_foreign_and_cut_files_never_pass_for_whole_ones() {
    local sample name
    sample=$(sample_report addConstDouble3)
    echo 'some text' >foreign.ncu-rep
    cp "$sample" misnamed.ncu-repz
    head -c 10 "$sample" >header.ncu-rep
    head -c 150000 "$sample" >half.ncu-rep
    for name in *.ncu-rep*; do
        expect 1 msopprof-collect show "$name" --profiler "$REAL_NCU"
        assert_contains "$ERR" "$name"
    done
    head -c -545 "$sample" >nearly.ncu-rep
    expect 0 msopprof-collect show nearly.ncu-rep --profiler "$REAL_NCU" --format json
    assert_json "$OUT" '.kernels[0] | [.limiter, .diagnosis.bound]' '[null,null]'
    assert_contains "$OUT" 'the report is cut short'
}

# The details page has two decimals, and an export of either has scaled units.
test_an_export_of_either_page_gives_the_reports_figures() {
    local page figures='.kernels[0] | [.name, .grid, (.metrics | .duration_us, .pipe_sm_pct, .pipe_l1_pct, .dram_gb_per_s,
        .occupancy_pct, .instructions | .median * 10 | round)]'
    expect 0 msopprof-collect show "$(sample_report sobelFloat)" --profiler "$REAL_NCU" --format json
    cp "$OUT" report.json
    for page in details raw; do
        "$REAL_NCU" --import "$(sample_report sobelFloat)" --csv --page "$page" >export.csv
        expect 0 msopprof-collect show export.csv --profiler /bin/false --format json
        assert_json "$OUT" "$figures" "$(jq -c "$figures" report.json)"
    done
}

run_tests "$@"
