#!/usr/bin/env bash
source "$(dirname "$0")/../lib/harness.sh"
source "$(dirname "$0")/../lib/faults.sh"

setup_file() {
    build_operator
}

# A toolkit whose script puts the profiler on PATH and counts how often it is sourced.
use_toolkit() {
    use_operator
    cat >set_env.sh <<TEXT
echo 'Welcome to the toolkit'
echo >>'$PWD/sourced'
export PATH='$TOOLS':\$PATH ASCEND_HOME_PATH=/toolkit
TEXT
    export TOOLKIT=$PWD
    # shellcheck disable=SC2016
    SOURCE='source "$TOOLKIT/set_env.sh"'
    COLLECT=(msopprof-collect --operator-path op --output out --preset fast --env-profile "$PWD/env.json")
}

assert_context() {
    assert_json "$OUT" '.environment_context | [.status, .source_commands_executed, .cli_probe_executed]' "$1"
}

test_a_profile_is_created_reused_and_refreshed_when_its_script_changes() {
    use_toolkit
    collect 0 --env-source "$SOURCE" --env-var TILE=64
    assert_context '["created",true,true]'
    assert_equal "$(stat -c %a env.json)" 600
    assert_json env.json '.environment | [.ASCEND_HOME_PATH, .TILE, has("HOME")]' '["/toolkit","64",false]'
    collect 0
    assert_context '["reused",false,false]'
    assert_equal "$PASSES $(wc -l <sourced)" '0 1'
    echo 'export NEW=1' >>set_env.sh
    collect 1 --env-profile-mode readonly
    assert_contains "$ERR" 'set_env.sh has changed'
    collect 0
    assert_context '["refreshed",true,true]'
}

test_mode_off_uses_the_saved_commands_and_writes_nothing() {
    use_toolkit
    collect 0 --env-source "$SOURCE"
    cp env.json before.json
    collect 0 --env-profile-mode off
    assert_context '["probed",true,true]'
    cmp env.json before.json
}

test_another_profiler_or_other_commands_invalidate_it() {
    use_toolkit
    collect 0 --env-source "$SOURCE"
    mkdir other
    cp "$TOOLS/msprof" other/
    collect 1 --env-profile-mode readonly --msprof other/msprof
    assert_contains "$ERR" 'was made for the profiler'
    collect 1 --env-profile-mode readonly --env-source true
    assert_contains "$ERR" 'other source commands'
}

test_help_read_without_a_driver_is_not_trusted_later() {
    use_toolkit
    DOUBLE_CHIP=none expect 0 msopprof-collect env init --profile env.json --source "$SOURCE"
    collect 0
    assert_context '["reused",false,true]'
    assert_json out/collection_manifest.json .blocks.details.status ok
}

test_a_failing_script_or_a_secret_variable_is_one_line() {
    use_toolkit
    collect 1 --env-source 'echo broken toolkit >&2; false' --env-source "$SOURCE"
    assert_contains "$ERR" 'broken toolkit'
    assert_absent sourced
    collect 1 --env-var My_Api-Key=x
    assert_contains "$ERR" credential
    assert_absent env.json
}

test_the_env_command_makes_checks_and_shows_a_profile() {
    use_toolkit
    expect 2 msopprof-collect env validate --profile env.json
    assert_json "$OUT" .valid false
    expect 0 msopprof-collect env init --base-dir op --profile ../env.json --source "$SOURCE" --env-var A=1
    assert_json "$OUT" '[.result.status, .profile.valid, .profile.msprof]' "[\"created\",true,\"$TOOLS/msprof\"]"
    expect 0 msopprof-collect env show --profile env.json
    assert_json "$OUT" '[(.environment_keys | index("A") != null), .source_files[0].path]' "[true,\"$PWD/set_env.sh\"]"
    head -c 200 env.json >cut.json
    expect 2 msopprof-collect env show --profile cut.json
    expect 0 msopprof-collect env init --profile cut.json --msprof "$TOOLS/msprof"
    expect 2 msopprof-collect env erase --profile env.json
}

run_tests "$@"
