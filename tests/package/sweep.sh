#!/usr/bin/env bash
# msopprof_sweep(), with the msprof double.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

# The kernel is in a shared library. TILE 3 does not compile, 4 is fast but wrong, and 5 is 2 again.
write_tunable() {
    write main.c <<'SOURCE'
#include <stdio.h>
#include <stdlib.h>
int cost(void);
int main(int count, char **words)
{
    FILE *launches = fopen(getenv("DOUBLE_LAUNCH_FILE") ? getenv("DOUBLE_LAUNCH_FILE") : "/dev/null", "a");
    fprintf(launches, "kernel %d vector\n", cost() * atoi(words[count - 1]));
    fprintf(fopen("answer", "w"), "%d\n", cost());
}
SOURCE
    { cat project/main.c && echo 'int cost(void) { return 40; }'; } | write plain.c
    echo '#define COST (TILE == 4 ? 1 : TILE == 1 ? 30 : 20)' | write cost.h
    printf '#include "cost.h"\n#if TILE == 3\n#error too wide\n#endif\nint cost(void) { return COST; }\n' | write cost.c
    printf '#!/bin/sh\n! grep -qx 1 answer\n' | write check.sh
    printf '#!/bin/sh\necho "$*" >>"%s/compiled"\nexec "$@"\n' "$PWD" | write count.sh
}

test_macros_are_tuned_with_the_least_building_and_measuring() {
    write_tunable
    mkdir outside
    touch outside/two.h
    printf '#if TILE == 2\n#include <two.h>\n#endif\n' >>project/cost.h
    new_project C <<'CMAKE'
add_library(cost SHARED cost.c)
target_include_directories(cost PRIVATE ../outside)
target_compile_definitions(cost PRIVATE TILE=1)
add_executable(gemm main.c)
target_link_libraries(gemm cost)
msopprof_sweep(gemm BACKEND msprof DEBUG_INFO off ARGS @M@ VERIFY ./check.sh PARAMETER M 1 10
               TUNE GROUP 1 2 3 4 5 DEFINITIONS TILE=@GROUP@ REFERENCE plain)
add_executable(plain EXCLUDE_FROM_ALL plain.c)
msopprof_sweep(plain BACKEND msprof ARGS @M@ PARAMETER M 1 10)
CMAKE
    use_double
    configure "-DCMAKE_C_COMPILER_LAUNCHER=$PWD/project/count.sh"
    build_target profile-gemm
    local result=build/profiles/gemm/sweep.json
    assert_json $result '[.points[:5][] | .value]' '[30,20,null,null,20]'
    assert_json $result '[(.points[2].reason | test("not compile.*too wide"; "p")), (.points[3].reason | test("verify"))]' '[true,true]'
    assert_json $result '[.points[4].identical, .best[1].value, .best[1].definitions, .best[1].tied_with]' \
        '[true,200,["TILE=2"],[{"M":10,"GROUP":5}]]'
    assert_json $result '[.best[].speedup]' '[2,2]'
    assert_equal "$(grep -o '[a-z]*/sweep.html' "$OUT" | xargs)" 'plain/sweep.html gemm/sweep.html'
    assert_contains build/profiles/gemm/best.cmake 'set(gemm_M_10_DEFINITIONS "TILE=2")'
    assert_contains build/profiles/index.html 'gemm/sweep.html'
    assert_equal "$(grep -c '/cost.c$' compiled)" 6
    assert_equal "$(grep -c '/main.c$' compiled)" "$(($(find build/_msopprof/nested -name CMakeCache.txt | wc -l) + 1))"

    rm compiled calls
    build_target profile-gemm
    assert_absent compiled
    assert_absent calls

    printf '#undef COST\n#define COST 25\n' >outside/two.h
    build_target profile-gemm
    assert_json $result '[.points[:5][] | .value]' '[30,25,null,null,20]'
}

test_a_broken_compiler_is_tried_again_and_an_idle_parameter_is_named() {
    write_tunable
    # It fails in nested trees until it is mended, and then edits a source.
    write count.sh <<SCRIPT
#!/bin/sh
case \$PWD in */nested/*) [ -e "$PWD/mended" ] && touch "$PWD/project/plain.c" || exit 1 ;; esac
exec "\$@"
SCRIPT
    new_project C <<'CMAKE'
add_executable(gemm main.c cost.c)
target_compile_definitions(gemm PRIVATE TILE=1)
msopprof_sweep(gemm BACKEND msprof DEBUG_INFO off ARGS 1 TUNE T 1 2 TUNE D 1 2 DEFINITIONS TILE=@T@ DEPHT=@D@)
CMAKE
    use_double
    configure "-DCMAKE_C_COMPILER_LAUNCHER=$PWD/project/count.sh"
    cmake --build build >/dev/null
    run_all 3
    assert_contains "$ERR" 'does not compile'
    touch mended
    run_all 0
    assert_json build/profiles/gemm/sweep.json '[.warnings[] | select(test("changed")) | .[:20]]' \
        '["D never changed the ","the sources changed "]'
}

test_a_group_is_set_against_its_reference_and_each_shape_is_gated() {
    write_launcher_script
    new_project NONE <<'CMAKE'
set(common COMMAND kernel.sh INPUTS kernel.sh BACKEND msprof PARAMETER M 1 2 GROUP gemm)
msopprof_sweep(ours ${common} ARGS @M@ REFERENCE vendor BASELINE ours.json LIMITS duration_us:+5% REPEAT 5)
msopprof_sweep(vendor ${common} ARGS @M@@M@)
CMAKE
    use_double
    configure
    run_all 5
    assert_contains "$OUT" 'Geometric mean'
    assert_json build/profiles/ours/sweep.json '[.best[].speedup, (.geomean_speedup | round)]' '[11,11,11]'
    assert_json build/profiles/vendor/sweep.json '.best[0].coverage' '{"measured":1,"launched":1}'
    build_target profile-accept
    run_all 0
    # shellcheck disable=SC2016
    sed -i 's/${1:-10}/$(($1 == 2 ? 3 : $1))/' project/kernel.sh
    MSOPPROF_CASES=ours run_all 4
    assert_contains "$ERR" '1 of 2 shapes exceeded a limit; M=2'
}

test_a_bad_sweep_is_refused_before_any_case_runs() {
    write_launcher_script
    new_project NONE <<'CMAKE'
msopprof_collect(case COMMAND kernel.sh BACKEND msprof)
msopprof_sweep(bad COMMAND kernel.sh BACKEND msprof ARGS @M@ PARAMETER M 1 ENVIRONMENT A=@N@)
CMAKE
    use_double
    configure
    run_all 1
    assert_contains "$ERR" 'msopprof_sweep(bad): ENVIRONMENT: "A=@N@": unknown name @N@'
    assert_absent build/profiles
}

run_tests "$@"
