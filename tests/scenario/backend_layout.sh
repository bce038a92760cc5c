#!/usr/bin/env bash
# Every back end is one folder with the same files; src/backend/backend.h says what each is for.
source "$(dirname "$0")/../lib/harness.sh"

list_backends() {
    find "$ROOT/src/backend" -mindepth 1 -maxdepth 1 -type d ! -name kit -printf '%f\n' | grep .
}

test_every_back_end_has_the_standard_files() {
    local names name file
    names=$(list_backends)
    for name in $names; do
        for file in "$name.h" {backend,plan,command,judge,symptoms,doctor,build}.c read/; do
            [[ -e $ROOT/src/backend/$name/$file ]] || fail "src/backend/$name lacks $file"
        done
    done
}

test_no_other_folder_includes_a_back_ends_headers() {
    local names name
    names=$(list_backends)
    for name in $names; do
        expect 1 grep -r --exclude-dir="$name" "#include \"backend/$name/" "$ROOT/src"
    done
}

run_tests "$@"
