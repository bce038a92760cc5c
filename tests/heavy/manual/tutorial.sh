#!/usr/bin/env bash
# docs/tutorial.md, followed as a user would: its own commands, in one shell, with an installed prefix on PATH.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/manual.sh
source "$ROOT/tests/lib/manual.sh"

setup_file() {
    install_package
}

test_the_commands_print_what_the_page_shows() {
    follow_page tutorial.md
    assert_equal "$(find pages -name 'shown.*' | wc -l)" 6

    # The fix moves and edits the kernel's statement. It must still be set against its old self.
    expect 0 msopprof-collect compare tutorial/before tutorial/build/profiles/matmul --format json
    assert_json "$OUT" '.kernels[0].lines[] | select(.line == 13) | .base' \
        "$(jq '.kernels[0].hot_lines[] | select(.line == 8) | .cost' tutorial/before/summary.json)"
    # A case with no rival is not ranked, so nothing is said of ranking.
    assert_lacks pages 'ranks instructions'
}

test_only_figures_and_layout_may_differ_from_the_page() {
    printf 'Duration  1,234.5 us (-3%%) at k.c:7\n...\nslower is 0123456abc Skip\n' >shown
    shows shown <<<$'Duration 9 us\n  (-12.5%) at k.c:7\nmore\nslower is fedcba9876 Skip'
    local other
    for other in 'Duration 9 us (+12%) at k.c:7 slower is fedcba9876 Skip' \
        'Duration 9 us (-12%) at k.c:8 slower is fedcba9876 Skip' \
        'slower is fedcba9876 Skip Duration 9 us (-12%) at k.c:7'; do
        ! shows shown <<<"$other" || fail "this passed: $other"
    done
}

run_tests "$@"
