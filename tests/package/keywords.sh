#!/usr/bin/env bash
# Mistakes in a call of msopprof_collect() stop the configuration and name the way out.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

# refused MESSAGE CMAKE_CODE
refused() {
    new_project NONE <<CMAKE
add_executable(demo IMPORTED)
add_library(library INTERFACE)
$2
CMAKE
    expect 1 configure_command
    tr -s ' \n' ' ' <"$ERR" >message
    assert_contains message "$1"
}

test_a_wrong_keyword_is_named() {
    refused 'unknown keyword KERNAL_NAME. Did you mean KERNEL_NAME?' 'msopprof_collect(demo KERNAL_NAME add)'
    refused 'unknown keyword COLOUR. The keywords are:' 'msopprof_collect(demo FEATURES source COLOUR red)'
    refused 'unknown keyword "stray"' 'msopprof_collect(demo REPEAT 2 stray)'
    refused 'Did you mean LAUNCH_COUNT? To pass it to the program, write ARG LAUNCH_CUONT' \
        'msopprof_collect(demo ARGS 1 LAUNCH_CUONT 2)'
}

test_a_wrong_value_is_named() {
    refused 'KERNEL_NAME needs a value' 'msopprof_collect(demo KERNEL_NAME)'
    refused 'GROUP needs a value, and this one is empty' 'msopprof_collect(demo GROUP "")'
    refused 'SETUP needs a value before STRICT' 'msopprof_collect(demo SETUP STRICT)'
    refused 'BACKEND is "gprof". Choose from callgrind|' 'msopprof_collect(demo BACKEND gprof)'
    refused 'REPEAT needs a whole number above 0' 'msopprof_collect(demo REPEAT 0)'
    refused 'VARIANT takes NAME=VALUE' 'msopprof_collect(demo VARIANT two)'
    refused 'Leave out the -D' 'msopprof_collect(demo VARIANT -DSIZE=2)'
    refused '"duration_us:5" is not a limit' 'msopprof_collect(demo LIMITS duration_us:5)'
    refused 'DEVICE is given twice' 'msopprof_collect(demo DEVICE 1 DEVICE 2)'
}

test_contradictions_are_refused() {
    refused 'TARGET and COMMAND contradict' 'msopprof_collect(case TARGET demo COMMAND sh)'
    refused 'PRESET and FEATURES contradict' 'msopprof_collect(demo PRESET fast FEATURES source)'
    refused 'Add INSTALLED' 'msopprof_collect(demo COMPONENT runtime)'
    refused 'contradicts BACKEND ncu' 'msopprof_collect(demo BACKEND ncu SOC_VERSION Ascend910B1)'
    refused 'has the same BASELINE' 'msopprof_collect(demo BASELINE a.json)
        msopprof_collect(other TARGET demo BASELINE ./a.json)'
}

test_names_and_targets_are_checked() {
    refused 'duplicate name' $'msopprof_collect(demo)\nmsopprof_collect(demo)'
    refused 'this name is reserved' 'msopprof_collect(accept TARGET demo)'
    refused 'there is no target called absent' 'msopprof_collect(absent)'
    refused 'library is not an executable' 'msopprof_collect(library)'
}

test_a_target_called_profile_has_a_way_out() {
    refused -DMSOPPROF_TARGET_NAME $'msopprof_collect(demo COMMAND true)\nadd_custom_target(profile)'
    configure -DMSOPPROF_TARGET_NAME=measure
    build_target help
    assert_contains "$OUT" 'measure-demo:'
    assert_contains "$OUT" 'measure-accept:'
    assert_lacks "$OUT" profile-demo
}

test_awkward_arguments_arrive_intact() {
    use_double
    write record.sh <<'SCRIPT'
#!/bin/sh
name=plain
[ -z "$DOUBLE_LAUNCH_FILE" ] || name=profiled
printf '<%s>\n' "$@" "$WORDS" >"$name"
SCRIPT
    new_project NONE <<'CMAKE'
msopprof_collect(words COMMAND record.sh BACKEND msprof PRESET fast VERIFY true ENVIRONMENT "WORDS=a b;c"
  ARGS "two words" "x;y" "$HOME" "Add|Sub" "'" "\"" "#" "*" "算子" "" "|" ">" "&&" "[open" "back\\" "$(FOO)" "new\nline"
  ARG COMMAND PARENT_SCOPE --help FP16 "$<UPPER_CASE:evaluated>" ARG "$<kept>" ARG ARG)
CMAKE
    # shellcheck disable=SC1003,SC2016
    printf '<%s>\n' 'two words' 'x;y' '$HOME' 'Add|Sub' "'" '"' '#' '*' 算子 '' '|' '>' '&&' '[open' 'back\' '$(FOO)' \
        $'new\nline' COMMAND PARENT_SCOPE --help FP16 EVALUATED '$<kept>' ARG 'a b;c' >expected
    configure
    build_target profile
    diff expected build/plain
    diff expected build/profiled
}

test_what_is_missing_at_run_time_is_one_line() {
    use_double
    write_launcher_script
    new_project NONE <<'CMAKE'
msopprof_collect(program COMMAND no-such-program)
msopprof_collect(folder COMMAND kernel.sh WORKING_DIRECTORY ../nowhere)
msopprof_collect(input COMMAND kernel.sh BACKEND msprof INPUTS absent.bin)
msopprof_collect(flag COMMAND kernel.sh COLLECTOR_ARGS --no-such-flag)
CMAKE
    configure
    run_all 1
    assert_contains "$ERR" '[program] ERROR: COMMAND no-such-program is not an executable file on PATH; install it'
    assert_contains "$ERR" "[folder] ERROR: the WORKING_DIRECTORY $PWD/nowhere does not exist; correct it"
    assert_contains "$ERR" 'absent.bin does not exist; create it, or correct INPUTS'
    assert_contains "$ERR" --no-such-flag
    assert_statuses flag=failed,folder=failed,input=failed,program=failed
}

run_tests "$@"
