#!/usr/bin/env bash
# ./dev demo, in a copy of the sources with nothing built.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/manual.sh
source "$ROOT/tests/lib/manual.sh"

test_it_prints_the_diagnosis_of_the_readme_and_ends_with_a_tuned_kernel() {
    find "$ROOT" -mindepth 1 -maxdepth 1 ! -name '.*' ! -name build ! -name node_modules -exec cp -r -t . {} +
    expect 0 ./dev demo
    sed -n '/^    matmul_naive /,/^    .*matmul.c:.*+=/p' README.md >shown
    assert_contains shown 'Limited by'
    shows shown <"$OUT" || fail "the README shows other output than: $(cat "$OUT")"
    tail -n 20 "$OUT" >ending
    assert_contains ending 'Speed-up over untuned'
    assert_json build/demo/matmul/profiles/tune/sweep.json \
        '[([.points[].status] | unique), (.points | length), (.best[] | .parameters.N, .speedup > 0)]' '[["ok"],8,256,true]'
}

run_tests "$@"
