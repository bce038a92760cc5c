#!/usr/bin/env bash
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../../packaging/completion.bash
source "$ROOT/packaging/completion.bash"

# offers WORD...: what is offered for the last word.
offers() {
    COMP_WORDS=(msopprof-collect "$@")
    COMP_CWORD=$#
    _msopprof_collect msopprof-collect
    echo "${COMPREPLY[*]}"
}

test_commands_and_their_verbs() {
    assert_equal "$(offers ver)" verify
    assert_equal "$(offers env '')" 'init validate show'
}

test_options_of_the_named_command_or_else_of_collect() {
    assert_equal "$(offers pack --w)" '--with --without'
    assert_equal "$(offers pack -)" '--help -o --output --with --without'
    assert_equal "$(offers --no-reuse)" --no-reuse-existing
    assert_equal "$(offers --output x --reuse)" --reuse-existing
}

test_choices_in_both_spellings() {
    assert_equal "$(offers pack --with '')" dumps
    assert_equal "$(offers collect --preflight-mode o)" 'on off'
    assert_equal "$(offers collect --preflight-mode = a)" auto
    assert_equal "$(offers collect --preflight-mode =)" 'auto on off'
}

test_paths_are_left_to_bash() {
    assert_equal "$(offers pack -o '')" ''
    assert_equal "$(offers pack -o -)" ''
    assert_equal "$(offers verify '')" ''
}

test_every_option_in_the_help_is_offered_and_nothing_else() {
    local command
    for command in $(offers ''); do
        assert_equal "$(offers "$command" -- | tr ' ' '\n' | grep -vx -e --help | sort -u)" \
            "$(msopprof-collect "$command" --help | grep -oE '^  (-., )?--[^ ]+' | grep -oe '--.*' |
                sed -E 's/--\[no-\](.*)/--\1\n--no-\1/' | sort -u)"
    done
}

run_tests "$@"
