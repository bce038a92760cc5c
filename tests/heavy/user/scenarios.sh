#!/usr/bin/env bash
# Every scenario script as an ordinary user with umask 002: root would hide the profilers' permission rules.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"

setup_file() {
    # The checkout and the build may be where only their owner can read.
    mkdir -p source build/{bin,test-tools} tmp
    tar -C "$ROOT" --exclude=./build --exclude=./node_modules --exclude=./.git -cf - . | tar -xf - -C source
    cp -r "$BUILD/bin" "$TOOLS" build
    chmod -R a+rX,go-w "$SCRATCH"
    ((EUID != 0)) || chown 65534:65534 tmp
}

as_ordinary_user() {
    local drop=()
    ((EUID != 0)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    cd "$SHARED/tmp"
    umask 002
    "${drop[@]}" env "MSOPPROF_TEST_BUILD=$SHARED/build" "HOME=$PWD" "TMPDIR=$PWD" "PATH=${PATH#"$BUILD/bin:"}" "$@"
}

test_the_user_is_ordinary() {
    # shellcheck disable=SC2016
    as_ordinary_user bash -c '((EUID != 0)) && [[ $(umask) == 0002 ]]'
}

# Run by root, the two are different users; otherwise this shows only that the holder's umask does no harm.
test_a_device_lock_holds_across_users() {
    local collect=(collect --preset fast --device 0 --msprof "$SHARED/build/test-tools/msprof" --operator-path "$SHARED/tmp")
    mkdir -m 1777 "$SHARED/locks"
    export MSOPPROF_LOCK_DIR=$SHARED/locks
    (umask 077 && DOUBLE_FAULT=hang DOUBLE_CALLS=$PWD/calls exec msopprof-collect "${collect[@]}" --app "$(type -P true)" \
        --output held) &
    HOLDER=$!
    trap 'kill "$HOLDER" 2>/dev/null || true' EXIT
    wait_until test -s calls
    as_ordinary_user "$SHARED/build/bin/msopprof-collect" "${collect[@]}" --app "$(type -P true)" --output waited 2>log &
    wait_until grep -qs "device 0, held by pid $HOLDER of $(id -un)" log
    kill "$HOLDER"
    wait $!
}

for script in "$ROOT"/tests/scenario/*.sh; do
    name=$(basename "$script" .sh)
    eval "test_$name() { as_ordinary_user bash \"\$SHARED/source/tests/scenario/$name.sh\"; }"
done

run_tests "$@"
