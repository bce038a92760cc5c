#!/usr/bin/env bash
# Every build style, with each CMake and generator, in a path that holds a space.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/build_styles.sh
source "$ROOT/tests/lib/build_styles.sh"

# shellcheck source=../../../tools/setup.sh
source "$ROOT/tools/setup.sh"

setup_file() {
    install_package
}

# check VERSION GENERATOR
check() {
    CMAKE=$CONDA_ROOT/cmake-$1/bin/cmake GENERATOR=$2
    mkdir 'with space'
    cd 'with space'
    # The stand-in legacy library keeps its options on an interface library, which needs 3.19.
    if [[ $1 == 3.16 ]]; then check_styles OFF; else check_styles ON; fi
}

test_3_16_make() { check 3.16 'Unix Makefiles'; }
test_3_16_ninja() { check 3.16 Ninja; }
test_3_25_make() { check 3.25 'Unix Makefiles'; }
test_3_25_ninja() { check 3.25 Ninja; }
test_3_25_multi_config() { check 3.25 'Ninja Multi-Config'; }
test_4_make() { check 4 'Unix Makefiles'; }
test_4_ninja() { check 4 Ninja; }
test_4_multi_config() { check 4 'Ninja Multi-Config'; }

run_tests "$@"
