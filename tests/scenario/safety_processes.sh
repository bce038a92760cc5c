#!/usr/bin/env bash
# Survivors and locks.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"

setup_file() {
    build_operator
}

# straggle hang|exit
straggle() {
    export THEN_RUN="exec '$TOOLS/straggler' '$PWD/pids' $1"
}

# start_holder [FLAG...]: starts a collector that stays in its first pass until the file `go` exists. Sets HOLDER.
start_holder() {
    THEN_RUN="touch '$PWD/held'; while [ ! -e '$PWD/go' ]; do sleep 0.02; done" \
        "${COLLECT[@]}" --preset fast "$@" >holder.out 2>holder.err &
    HOLDER=$!
    trap 'touch go; wait' EXIT
    wait_until test -e held
}

# start_waiter [FLAG...]: starts a collector and returns once it says that it waits. Sets WAITER.
start_waiter() {
    "${COLLECT[@]}" --preset fast "$@" >waiter.out 2>waiter.err &
    WAITER=$!
    wait_until grep -qs 'waiting for' waiter.err
}

test_nothing_outlives_a_signalled_collector() {
    use_operator
    straggle hang
    for signal in TERM INT HUP KILL; do
        rm -f pids
        env --default-signal "${COLLECT[@]}" >"$OUT" 2>"$ERR" &
        local collector=$! status=0
        wait_until test -e pids
        ! none_alive pids || fail 'nothing was running'
        kill "-$signal" "$collector"
        wait "$collector" || status=$?
        assert_equal "$status" $((128 + $(kill -l "$signal")))
        if [[ $signal == KILL ]]; then wait_until none_alive pids; else none_alive pids; fi
    done
}

test_nothing_outlives_a_kill_of_the_collectors_whole_group() {
    use_operator
    straggle hang
    setsid "${COLLECT[@]}" >"$OUT" 2>"$ERR" &
    wait_until test -e pids
    kill -KILL -- "-$!"
    wait_until none_alive pids
}

test_nothing_outlives_a_timeout() {
    use_operator
    straggle hang
    collect 3 --preflight-timeout 2
    none_alive pids
    assert_json out/collection_manifest.json .preflight.timed_out true
}

# The stragglers keep the output open for two minutes, so waiting for them would pass the limit.
test_nothing_outlives_or_delays_a_success() {
    use_operator
    straggle exit
    collect 0 --preset fast --timeout 60 --strict
    none_alive pids
    assert_duration 11
}

test_a_second_writer_waits_for_the_first_and_reuses_its_work() {
    use_operator
    start_holder --device 0
    start_waiter --device 0
    assert_contains waiter.err "the output folder $PWD/out, held by pid $HOLDER"
    touch go
    wait "$HOLDER"
    wait "$WAITER"
    assert_equal "$(wc -l <calls)" 2
    expect 0 msopprof-collect verify out
}

test_pack_waits_for_a_writer() {
    use_operator
    collect 0 --preset fast
    echo 7500 >op/input.txt
    start_holder
    msopprof-collect pack out -o out.tar.gz 2>pack.err &
    wait_until grep -qs "held by pid $HOLDER" pack.err
    touch go
    wait $!
    tar -xf out.tar.gz
    assert_duration 7500 collection
}

test_one_profiler_per_device_and_the_timeout_starts_with_the_lock() {
    use_operator
    start_holder --device 1
    collect 0 --preset fast --device 0 --output other-device
    : >calls
    start_waiter --device 1 --output second --preflight-timeout 2 --timeout 2
    assert_contains waiter.err "device 1, held by pid $HOLDER"
    sleep 2.2
    assert_equal "$(wc -l <calls)" 0
    touch go
    wait "$WAITER"
    assert_duration 11 second
}

test_two_jobs_that_both_see_device_0_lock_their_own_cards() {
    use_operator
    export ASCEND_RT_VISIBLE_DEVICES=0
    SLURM_JOB_GPUS=2 start_holder
    SLURM_JOB_GPUS=3 expect 0 timeout 60 "${COLLECT[@]}" --preset fast --output other-job
    ASCEND_RT_VISIBLE_DEVICES=2 start_waiter --output second
    assert_contains waiter.err "device 2, held by pid $HOLDER"
    touch go
    wait "$WAITER"
}

test_a_uuid_keeps_out_numbers_but_not_other_uuids() {
    use_operator
    start_holder --device GPU-8932f937-d72c
    expect 0 timeout 60 "${COLLECT[@]}" --preset fast --device GPU-11aa22bb-d72c --output other-device
    start_waiter --device 1 --output second
    touch go
    wait "$WAITER"
}

test_an_unknown_device_waits_for_all() {
    use_operator
    start_holder --device 3
    start_waiter --output second
    touch go
    wait "$WAITER"
}

test_a_dead_holder_blocks_nobody() {
    use_operator
    start_holder --device 0
    start_waiter --device 0 --output second
    kill -KILL "$HOLDER"
    wait "$WAITER"
    collect 0 --preset fast --device 0
    assert_duration 11
}

test_a_waiter_can_be_stopped() {
    use_operator
    start_holder
    start_waiter --output second
    kill -TERM "$WAITER"
    local status=0
    wait "$WAITER" || status=$?
    assert_equal "$status" 143
}

run_tests "$@"
