#!/usr/bin/env bash
# samples/cuda-saxpy, compiled by nvcc. Its kernels are not run: the double's capture leaves a sample report.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/real_ncu.sh
source "$ROOT/tests/lib/real_ncu.sh"

NVCC=$(PATH=$CONDA_ROOT/nvcc/bin:$PATH:/usr/local/cuda/bin type -p nvcc) || fail 'no nvcc; run ./dev tier ncu'

setup_file() {
    install_package
}

configure_sample() {
    cp -r "$ROOT/samples/cuda-saxpy" project
    sed -i 's/ PASS_REGEX "correct"//' project/CMakeLists.txt
    mkdir bin
    # Before it builds, a case asks for the driver, which the real ncu does not find here.
    printf '#!/bin/sh\ncase "$*" in *--query-metrics*) ;; *) exec "%s" "$@" ;; esac\n' "$NCU_DOUBLE" >bin/ncu
    chmod +x bin/ncu
    DOUBLE_REPORT=$(sample_report addConstDouble3)
    export PATH=$PWD/bin:$PATH DOUBLE_CALLS=$PWD/calls DOUBLE_REPORT DOUBLE_REAL_NCU=$REAL_NCU MSOPPROF_CASES=strided
    configure "-DCMAKE_CUDA_COMPILER=$NVCC" "$@"
}

test_lines_come_from_a_nested_build_with_lineinfo() {
    configure_sample
    build_target profile
    assert_manifest strided '[.backend, .blocks.details.status, (.blocks.source.status | IN("ok", "aliased"))]' '["ncu","ok",true]'
    assert_lacks build/build.ninja -lineinfo
    local capture program
    capture=$(grep -e '--import-source yes' calls)
    assert_contains <(echo "$capture") '--kernel-name saxpy_strided'
    program=${capture##* -- } program=${program% strided}
    [[ $program != "$PWD/build/saxpy" ]] || fail 'Source ran the build that has no lines'
    assert_contains "$(dirname "$program")/build.ninja" -lineinfo
    assert_manifest strided '.build_provenance.debug_build.code_matches == false' false
    assert_exists build/profiles/strided/report.html

    rm calls
    build_target profile
    assert_absent calls
}

test_the_sample_is_tuned() {
    configure_sample -DSWEEP=ON
    MSOPPROF_PRESET=fast MSOPPROF_SHARD=1/2 build_target profile-tune_strided
    assert_json build/profiles/tune_strided/sweep.json '[.points[] | [.status, .identical]]' '[["ok",null],["ok",null]]'
    assert_contains build/profiles/tune_strided/best.h '#define TUNE_STRIDED_N_1048576_THREADS'
}

test_device_debugging_is_flagged() {
    configure_sample -DCMAKE_CUDA_FLAGS=-G
    MSOPPROF_FEATURES=occupancy build_target profile
    assert_contains "$OUT" 'is compiled with -G'
}

run_tests "$@"
