#!/usr/bin/env bash
# docs/ascend.md: its readings on real results, and its captures on the stand-in toolkit and the doubles.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/manual.sh
source "$ROOT/tests/lib/manual.sh"

setup_file() {
    need_recorded_data msprof/steps
    need_recorded_data msprof-task
    install_package
}

# A sample as the vendor lays them out. It knows nothing of the package.
write_sample() {
    cp "$ROOT/samples/ascend-add/add.asc" .
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'find_package(ASC REQUIRED)' 'project(Sample LANGUAGES ASC CXX)' \
        'add_executable(demo add.asc)' >CMakeLists.txt
    mkdir scripts
    echo 'import os; os.makedirs("output", exist_ok=True); open("output/golden.bin", "w")' >scripts/gen_data.py
    echo 'import sys; open(sys.argv[2]); open("verified", "w")' >scripts/verify_result.py
}

test_the_commands_print_what_the_page_shows() {
    cp -r "$DATA/msprof/steps/cummin/round_3" OPPROF_before
    cp -r "$DATA/msprof/steps/cummin/round_4" OPPROF_after
    cp -r "$DATA"/msprof-task/910b3-torch-cann910/*_ascend_pt .
    write_sample
    sed 's/sys.argv\[1\]/"fused"/' "$ROOT/samples/torch-gelu/gelu.py" >model.py
    mkdir bin
    cat >bin/msprof <<'SCRIPT'
#!/bin/sh
[ "$1" != op ] || exec "$TOOLS/msprof" "$@"
exec "$TOOLS/msprof_task" "$@"
SCRIPT
    chmod +x bin/msprof
    export PYTHONPATH=$ROOT/tests/doubles/torch PYTHONDONTWRITEBYTECODE=1 ASC_DIR=$ASCEND_HOME_PATH/cmake

    PATH=$PWD/bin:${PATH#"$BUILD/bin:"} follow_page ascend.md
    assert_equal "$(find pages -name 'shown.*' | wc -l)" 3
    assert_exists change.html
    assert_exists build/verified
    assert_json build/profiles/demo/summary.json '[.status, .kernels[0].name, .kernels[0].hot_lines != []]' \
        '["ok","add_custom",true]'
    assert_json prof/summary.json '.kernels[0].name' add_custom
    assert_json whole/summary.json '[.backend, .coverage.measured]' '["msprof-task",12]'
    assert_json inside/summary.json '[.backend, (.kernels[0].name | contains("Gelu"))]' '["msprof",true]'
}

run_tests "$@"
