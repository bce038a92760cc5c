#!/usr/bin/env bash
# The Python sample, under the doubles of torch and of whole-application msprof.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

test_a_python_program_is_ranked_by_all_its_launches_and_measured_again_when_edited() {
    mkdir bin
    ln -s "$TOOLS/msprof_task" bin/msprof
    export PATH=$PWD/bin:$PATH PYTHONPATH=$ROOT/tests/doubles/torch PYTHONDONTWRITEBYTECODE=1
    cp -r "$ROOT/samples/torch-gelu" project
    configure -DCMAKE_BUILD_TYPE=Release
    build_target profile
    assert_statuses composed=ok,fused=ok
    assert_contains "$OUT" 5.00x
    assert_json build/profiles/composed/summary.json '[.backend, .coverage.measured, .metrics.total_duration_us.median]' \
        '["msprof-task",60,600]'
    expect 0 msopprof-collect show build/profiles/fused.tar.zst
    assert_contains "$OUT" 'msprof op --kernel-name=Gelu_ '
    assert_contains "$OUT" 'gelu.py fused'

    sed -i 's/STEPS = 12/STEPS = 3/' project/gelu.py
    build_target profile
    assert_json build/profiles/fused/summary.json .coverage.measured 3
}

run_tests "$@"
