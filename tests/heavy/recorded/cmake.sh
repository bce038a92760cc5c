#!/usr/bin/env bash
# The target `profile`, with the msprof double replaying what the real profiler wrote.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

# replay CASE
replay() {
    need_recorded_data "msprof/$1"
    use_double
    export DOUBLE_REPLAY=$DATA/msprof/$1
    echo 'int main(void) { return 0; }' | write main.c
    new_project C <<<$'add_executable(demo main.c)\nmsopprof_collect(demo BACKEND msprof)'
    configure -DCMAKE_BUILD_TYPE=Release
    build_target profile
    expect 0 msopprof-collect verify build/profiles/demo.tar.zst
}

test_the_vendors_own_output_keeps_its_name_and_duration() {
    replay vendor-built/a2-all-in-one
    local name duration
    IFS=, read -r name _ duration _ < <(sed -n 2p "$(find "$DOUBLE_REPLAY" -name 'OpBasicInfo*.csv' | head -n 1)")
    assert_json build/profiles/demo/summary.json \
        ".kernels[0] | [(.symbol // .name), .metrics.duration_us.median == $duration]" "[\"$name\",true]"
}

test_a_hardware_capture_keeps_its_name_and_duration() {
    replay field/910b3-mix-2025-03
    assert_json build/profiles/demo/summary.json '.kernels[0] | [.name, .metrics.duration_us.median, .block_dim]' \
        '["FP32RMGemvAiv",269.179993,20]'
    assert_json build/profiles/index.json '.cases[0] | [.kernel, .median]' '["FP32RMGemvAiv",269.179993]'
}

run_tests "$@"
