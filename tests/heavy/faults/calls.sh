#!/usr/bin/env bash
# Each system call that stores something fails in turn.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/recovery.sh
source "$ROOT/tests/lib/recovery.sh"

test_each_write() {
    fail_in_turn write fail
}

test_each_rename() {
    fail_in_turn rename fail
}

test_each_close() {
    fail_in_turn close fail
}

test_each_new_file_folder_or_link() {
    fail_in_turn create fail
}

test_the_disk_is_full_from_each_write_on() {
    fail_in_turn write full
}

run_tests "$@"
