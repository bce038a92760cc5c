# shellcheck shell=bash
# Source this, define test_* functions, and end with: run_tests "$@"
# Each test runs under `set -e` in a new empty folder. Arguments are globs that choose tests.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${MSOPPROF_TEST_BUILD:-$ROOT/build/dev}
TOOLS=$BUILD/test-tools
DATA=${MSOPPROF_TEST_DATA:-$ROOT/../shared/data}
export ROOT BUILD TOOLS DATA
export PATH=$BUILD/bin:$PATH
# A sanitizer's finding must not pass for one of our own exit statuses.
export ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

# expect STATUS COMMAND...: runs it with its output in the files $OUT and $ERR.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >"$OUT" 2>"$ERR" || status=$?
    if [[ $status != "$wanted" ]]; then
        tail -n 40 "$OUT" "$ERR" >&2
        fail "exit status $status, not $wanted: $*"
    fi
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# assert_contains FILE TEXT
assert_contains() {
    grep -qaF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(tail -n 40 "$1" | cut -c1-400)"
}

# assert_lacks FILE_OR_FOLDER TEXT
assert_lacks() {
    [[ -e $1 ]] || fail "$1 does not exist"
    ! grep -raF -- "$2" "$1" >&2 || fail "$1 holds '$2'"
}

# assert_json FILE JQ_FILTER EXPECTED: strings are compared bare, anything else as compact JSON.
assert_json() {
    local actual
    actual=$(jq -cr "$2" "$1") || fail "jq failed on $1: $2"
    [[ $actual == "$3" ]] || fail "$1: $2 is '$actual', expected '$3'"
}

assert_exists() {
    [[ -e $1 ]] || fail "$1 does not exist"
}

assert_absent() {
    [[ ! -e $1 && ! -L $1 ]] || fail "$1 exists"
}

# wait_until COMMAND...: for up to a minute.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.02
    done
}

need_recorded_data() {
    [[ -d $DATA/$1 ]] || fail "no recorded data at $DATA/$1; set MSOPPROF_TEST_DATA"
}

is_chosen() {
    local name=$1 glob
    shift
    for glob in "${@:-*}"; do
        # shellcheck disable=SC2053
        [[ $name == $glob || $name == test_$glob ]] && return 0
    done
    return 1
}

# If the file defines `setup_file`, it runs once, first, in $SHARED, a folder that all its tests can read.
run_tests() {
    local passed=0 failed=0 name
    SCRATCH=$(cd "$(mktemp -d)" && pwd -P)
    SHARED=$SCRATCH/shared
    trap 'chmod -R u+rwX "$SCRATCH"; rm -rf "$SCRATCH"' EXIT
    for name in $(declare -F setup_file) $(compgen -A function test_); do
        [[ $name == setup_file ]] || is_chosen "$name" "$@" || continue
        mkdir -p "$SCRATCH/$name"/{work,locks,tmp} "$SHARED"
        (
            set -eEo pipefail
            trap 'echo "FAILED: ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
            OUT=$SCRATCH/$name/stdout ERR=$SCRATCH/$name/stderr
            export MSOPPROF_LOCK_DIR=$SCRATCH/$name/locks TMPDIR=$SCRATCH/$name/tmp
            if [[ $name == setup_file ]]; then cd "$SHARED"; else cd "$SCRATCH/$name/work"; fi
            "$name"
        ) >"$SCRATCH/$name/log" 2>&1 </dev/null
        # Testing the subshell in an `if` would switch `set -e` off inside it.
        # shellcheck disable=SC2181
        if (($? != 0)); then
            failed=$((failed + 1))
            echo "FAIL $name"
            sed 's/^/     /' "$SCRATCH/$name/log"
            [[ $name != setup_file ]] || break
        elif [[ $name != setup_file ]]; then
            passed=$((passed + 1))
            echo "ok   $name"
        fi
    done
    echo "$passed passed, $failed failed"
    ((failed == 0 && passed > 0))
}
