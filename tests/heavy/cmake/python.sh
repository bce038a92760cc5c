#!/usr/bin/env bash
# A Python program as the COMMAND, under the msprof double.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

test_a_python_program_is_measured_again_when_its_script_or_module_changes() {
    use_double
    new_project C <<'TEXT'
add_library(kernel MODULE kernel.c)
msopprof_collect(torch_add COMMAND python3 ARGS ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:kernel> "two words"
                 INPUTS run.py DEPENDS kernel BACKEND msprof PRESET fast)
TEXT
    echo 'int duration_us(void) { return 20; }' | write kernel.c
    write run.py <<'TEXT'
import ctypes, os, sys
assert sys.argv[2:] == ["two words"]
with open(os.environ["DOUBLE_LAUNCH_FILE"], "a") as launches:
    print("add", 1 * ctypes.CDLL(sys.argv[1]).duration_us(), file=launches)
TEXT
    local duration='.kernels[0].metrics.duration_us.median' summary=build/profiles/torch_add/summary.json
    configure -DCMAKE_BUILD_TYPE=Release
    build_target profile
    assert_json $summary "$duration" 20
    build_target profile
    assert_statuses 'torch_add=up to date'
    sed -i 's/1 \*/2 */' project/run.py
    build_target profile
    assert_json $summary "$duration" 40
    sed -i s/20/30/ project/kernel.c
    build_target profile
    assert_json $summary "$duration" 60
}

run_tests "$@"
