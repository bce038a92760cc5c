#!/usr/bin/env bash
# MSOPPROF_LAUNCHER against a real slurmctld and slurmd. The profilers are doubles.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"
# shellcheck source=../../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"
# shellcheck source=../../lib/slurm.sh
source "$ROOT/tests/lib/slurm.sh"

slurm_isolate "$@"

setup_file() {
    expect 0 cmake --install "$BUILD" --prefix prefix
    mkdir project
    cat >project/main.c <<'TEXT'
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments)
{
    FILE *launches = fopen(getenv("DOUBLE_LAUNCH_FILE"), "a");
    fprintf(launches, "add_custom %s vector\n", arguments[count - 1]);
    fclose(launches);
    return system(getenv("THEN_RUN")) != 0;
}
TEXT
    cat >project/CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.16)
project(Cases LANGUAGES C)
add_executable(demo main.c)
find_package(MsOpProfCollect REQUIRED)
foreach(device 0 1 2)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/work ${device}")
  msopprof_collect(case${device} TARGET demo ARGS 1${device} BACKEND msprof PRESET fast DEVICE ${device}
                   WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/work ${device}")
endforeach()
TEXT
}

start_cluster_and_configure() {
    slurm_start "$PWD/slurm"
    export PATH=$TOOLS:$PATH MSOPPROF_LAUNCHER='srun --ntasks=1 --job-name=profile' THEN_RUN=true
    expect 0 cmake -S "$SHARED/project" -B build -G Ninja "-DCMAKE_PREFIX_PATH=$SHARED/prefix"
}

count_jobs() {
    wait_until slurm_queue_is_empty
    grep -c "Name=profile JobState=$1" slurm/jobs.log || true
}

test_each_case_is_a_job_and_they_run_side_by_side() {
    start_cluster_and_configure
    mkdir started
    # Each program waits until all three have started.
    export THEN_RUN="touch '$PWD/started/'\$SLURM_JOB_ID; for i in \$(seq 600); do
        [ \$(ls '$PWD/started' | wc -l) = 3 ] && exit; sleep 0.1; done; false"
    expect 0 cmake --build build --target profile
    assert_equal "$(count_jobs COMPLETED)" 3
    for device in 0 1 2; do
        assert_json "build/profiles/case$device/summary.json" '.kernels[0].metrics.duration_us.median' "1$device"
        expect 0 msopprof-collect verify "build/profiles/case$device.tar.zst"
        assert_contains build/profiles/index.csv "case$device"
    done

    DOUBLE_CALLS=$PWD/calls expect 0 cmake --build build --target profile
    assert_absent calls
}

test_each_job_keeps_to_its_own_card() {
    slurm_start "$PWD/slurm"
    mkdir started
    announce 'kernel 10000 9000 1 0 64 64 scale(float*)'
    sed -i '$d' app
    cat >>app <<'SCRIPT'
echo "$ROCR_VISIBLE_DEVICES$CUDA_VISIBLE_DEVICES$GPU_DEVICE_ORDINAL" >"started/$SLURM_JOB_ID"
until [ "$(ls started | wc -l)" = 3 ]; do sleep 0.1; done
SCRIPT
    local job jobs=() collect=(srun --ntasks=1 --gres=gpu:1 msopprof-collect collect --backend rocprofv3
        --profiler "$ROCPROFV3_DOUBLE" --operator-path . --app "$PWD/app" --timeout 30)
    for job in 1 2 3; do
        "${collect[@]}" --device 0 --output "out$job" >/dev/null 2>"log$job" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" || fail "$(cat log?)"
    done
    assert_equal "$(sort started/* | xargs)" '0 1 2'
    expect 1 "${collect[@]}" --device 5 --output out
    assert_contains "$ERR" 'gives this job only'
}

test_a_failed_job_fails_alone() {
    start_cluster_and_configure
    # shellcheck disable=SC2016
    THEN_RUN='[ $ASCEND_RT_VISIBLE_DEVICES != 1 ]' expect 1 cmake --build build --target profile
    assert_equal "$(count_jobs COMPLETED) $(count_jobs FAILED)" '2 1'
    assert_exists build/profiles/case0.tar.zst
    assert_json build/profiles/case1/collection_manifest.json .run_status aborted
    assert_exists build/profiles/case2.tar.zst
}

test_a_refused_job_shows_what_slurm_said() {
    start_cluster_and_configure
    MSOPPROF_LAUNCHER='srun --partition=nowhere' expect 1 cmake --build build --target profile
    cat "$OUT" "$ERR" >log
    assert_contains log 'Invalid partition'
}

test_an_interrupted_build_leaves_no_job_and_no_process() {
    start_cluster_and_configure
    # As Ctrl-C does, the signal goes to the build's whole process group.
    THEN_RUN="exec '$TOOLS/straggler' '$PWD/pids' hang" setsid env --default-signal ninja -C build profile-case0 &>log &
    local build=$!
    wait_until test -e pids
    kill -INT -- "-$build"
    ! wait "$build" || fail 'the build passed'
    wait_until slurm_queue_is_empty
    wait_until none_alive pids
}

run_tests "$@"
