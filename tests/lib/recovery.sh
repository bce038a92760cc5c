# shellcheck shell=bash
# Disturbs a rerun at a chosen system call, then checks the collection and the run after it.
# shellcheck source=faults.sh
source "$ROOT/tests/lib/faults.sh"

setup_file() {
    build_operator
}

# Leaves `before`, a collection of 11 us, and an input that now gives 7500 us. This chip takes several passes.
prepare_rerun() {
    use_operator
    export DOUBLE_CHIP=950
    collect 0
    ALL_PASSES=$PASSES
    ((ALL_PASSES >= 3)) || fail "only $ALL_PASSES passes"
    mv out before
    echo 7500 >op/input.txt
    OLD_COUNT=0 NEW_COUNT=0
}

# disturb KIND N ACTION: sets STATUS, CALL_COUNT and ACTED_ON.
disturb() {
    rm -rf out
    cp -a before out
    : >"$DOUBLE_CALLS"
    STATUS=0
    with_fault "$@" "${COLLECT[@]}" >"$OUT" 2>"$ERR" || STATUS=$?
    read -r CALL_COUNT ACTED_ON <"$OUT.fault"
}

# count_calls KIND: sets CALL_COUNT for an undisturbed rerun, and NEW_GAPS.
count_calls() {
    disturb "$1" 0 fail
    assert_equal "$STATUS" 0
    ((CALL_COUNT > 10)) || fail "only $CALL_COUNT calls of the kind $1"
    NEW_GAPS=$(count_gaps)
}

count_gaps() {
    grep -cE '"status": "(failed|empty|partial|unavailable)"' out/collection_manifest.json || true
}

assert_new_collection() {
    assert_equal "$(count_gaps)" "$NEW_GAPS"
    expect 0 msopprof-collect show out --format json
    grep -qE '"duration_us": 7500\b' "$OUT" || fail 'the duration is not the new one'
    ! grep -qE '"duration_us": 11\b' "$OUT" || fail 'the old duration is mixed in'
}

assert_no_litter() {
    local litter
    litter=$(cd out && find . -type f \( -name '*.msopprof-tmp' -o -path './[0-9]*' \) -printf '%P\n' |
        grep -vxFf <(cut -c67- SHA256SUMS)) || true
    assert_equal "$litter" ''
}

check_recovery() {
    local was_published=false
    expect 0 msopprof-collect verify out
    if cmp -s {before,out}/collection_manifest.json; then
        ((STATUS != 0)) || fail 'it reported success, but did not publish'
        OLD_COUNT=$((OLD_COUNT + 1))
    else
        assert_new_collection
        was_published=true
        NEW_COUNT=$((NEW_COUNT + 1))
    fi

    # A keeper holds the output's lock until the profiler is gone. Every pass but the last one begun had finished.
    flock out/_internal/lock true
    count_passes
    local allowed=$((PASSES ? ALL_PASSES - PASSES + 1 : ALL_PASSES))
    ! $was_published || allowed=0
    collect 0
    ((PASSES <= allowed)) || fail "the next run made $PASSES passes; $allowed would do"
    expect 0 msopprof-collect verify out
    assert_new_collection
    assert_no_litter
}

# kill_at_random_points COUNT SEED: the four signals take turns.
kill_at_random_points() {
    local signals=(KILL TERM INT HUP) state=$2 point signal round total
    prepare_rerun
    count_calls step
    total=$CALL_COUNT
    for ((round = 0; round < $1; round++)); do
        # Not $RANDOM, whose sequence depends on the version of bash. Each round draws from its own part of the run.
        state=$(((state * 1103515245 + 12345) % 2147483648))
        point=$((1 + (round * total + state / 65536 % total) / $1))
        signal=${signals[round % 4]}
        disturb step "$point" "$signal"
        echo "SIG$signal at step $point of $total: $ACTED_ON"
        # The count varies by a few, since the hash cache is saved only when it has grown.
        [[ -z $ACTED_ON ]] || assert_equal "$STATUS" $((128 + $(kill -l "$signal")))
        check_recovery
    done
    ((OLD_COUNT && NEW_COUNT)) || fail "the points missed one side of the commit: $OLD_COUNT before, $NEW_COUNT after"
}

# fail_in_turn KIND ACTION [STRIDE]
fail_in_turn() {
    local point total
    prepare_rerun
    count_calls "$1"
    total=$CALL_COUNT
    for ((point = 1; point <= total; point += ${3:-1})); do
        disturb "$1" "$point" "$2"
        echo "$2 at $1 $point of $total: $ACTED_ON"
        if ((STATUS != 0)); then
            assert_equal "$STATUS" 1
            grep -qE '^ERROR: .*(Input/output error|No space left on device)' "$ERR" || fail "no cause: $(<"$ERR")"
        elif [[ $ACTED_ON == *.msopprof-tmp && $ACTED_ON != *hash_cache* ]]; then
            fail 'the failure went unnoticed'
        fi
        check_recovery
    done
    ((OLD_COUNT)) || fail 'no fault stopped a run'
}
