#!/usr/bin/env bash
# The driver: preflight, timeouts, retries, repeats and the records of a run.
source "$(dirname "$0")/../lib/harness.sh"
source "$(dirname "$0")/../lib/faults.sh"

MANIFEST=out/collection_manifest.json

setup_file() {
    build_operator
}

canary_count() {
    grep -c =BasicInfo calls || true
}

test_a_collection_has_its_summary_sums_and_aliases() {
    use_operator
    collect 0 --preset standard
    assert_duration 11
    (cd out && sha256sum --quiet -c SHA256SUMS)
    assert_json "$MANIFEST" '.blocks | map_values(.status)' \
        '{"discovery":"reused","details":"ok","roofline":"aliased","timeline":"unavailable","source":"aliased","warp_stall":"unavailable","memory_detail":"aliased","raw_data":"aliased"}'
    assert_json "$MANIFEST" '.blocks.source.pid == .blocks.details.pid' true
    assert_contains "out/$(jq -r .blocks.source.logs.stdout "$MANIFEST")" 'Op profiling finish'
    assert_json out/04_source/block_reference.json .provider_block details
    assert_exists "out/$(jq -r .preflight.op_basic_info "$MANIFEST")"
    assert_json out/_internal/timing_summary.json '[.saved_replay_count, .preflight_discovery_fused]' '[5,true]'
    assert_json "$MANIFEST" '[.preflight | .status, .elapsed_seconds, .derived_from]' '["ok",0,"details"]'
    assert_json out/_internal/run_state.json .status completed
}

test_an_unchanged_rerun_runs_nothing_and_keeps_the_summary() {
    use_operator
    collect 0
    local before
    before=$(stat -c %i out/summary.json)
    collect 0 --preflight-cache-seconds 0
    assert_equal "$(wc -l <calls)" 0
    assert_json "$MANIFEST" '[.blocks.details.status, .blocks.details.reused_from_state, .preflight.status]' \
        '["reused",true,"reused"]'
    assert_equal "$(stat -c %i out/summary.json)" "$before"
    collect 0 --no-reuse-existing
    assert_equal "$(wc -l <calls)" 2
}

test_a_wider_run_measures_only_what_is_new_and_trusts_a_recent_preflight() {
    use_operator
    collect 0 --preset fast --preflight-mode on --replay-mode application
    assert_equal "$(grep -c '=BasicInfo.*--replay-mode=application' calls) $PASSES" '1 1'
    collect 0 --preset core --preflight-mode on --replay-mode application
    assert_equal "$(canary_count) $PASSES" '0 1'
    assert_lacks calls Occupancy
    assert_json out/summary.json '.kernels[0].metrics.duration_us.samples' '[11]'
    collect 0 --preset standard --preflight-mode on --replay-mode application --preflight-cache-seconds 0
    assert_equal "$(canary_count) $PASSES" '1 1'
}

test_with_the_preflight_off_discovery_is_still_derived() {
    use_operator
    collect 0 --preset fast --preflight-mode off
    assert_json "$MANIFEST" '[.preflight.status, .blocks.discovery.status, .detected_capabilities.operator_type]' \
        '["skipped","reused","vector"]'
    collect 0 --preset fast --preflight-mode off --kernel-name add_custom --op-type cube
    assert_equal "$(canary_count)" 0
    assert_json "$MANIFEST" .detected_capabilities.operator_type cube
}

test_a_failed_preflight_aborts_with_diagnostics_whatever_the_breaker() {
    use_operator
    DOUBLE_FAULT=no-kernel collect 3 --no-circuit-breaker
    assert_equal "$(canary_count) $PASSES" '1 1'
    assert_json "$MANIFEST" '[.run_status, .preflight.status, ([.blocks[].status] | unique), .timeout_profile]' \
        '["aborted","failed",["empty","unavailable"],{}]'
    assert_json "$MANIFEST" '.preflight.log_excerpt | contains("Profiling results are empty")' true
    assert_json "$(jq -r .diagnostics "$OUT")" '[.command_result.status, .process_snapshot.return_code]' '["failed",0]'
    assert_json out/_internal/run_state.json .diagnostics diagnostics/preflight/device_diagnostics.json
    expect 0 msopprof-collect verify out
}

test_a_program_that_fails_under_the_preflight_too_is_not_tried_apart() {
    use_operator
    THEN_RUN=false collect 3
    assert_equal "$(canary_count) $PASSES" '1 1'
    assert_contains "$ERR" 'the preflight failed: the program failed'
}

test_the_first_pass_has_the_preflights_time_to_reach_a_kernel_and_no_more() {
    use_operator
    THEN_RUN='exec sleep 600' collect 3 --preflight-timeout 1 --no-circuit-breaker
    assert_equal "$(wc -l <calls)" 1
    assert_contains "$ERR" 'timed out after 1 s with no sign of a kernel'
    assert_json "$MANIFEST" '.preflight | [.status, .timed_out, .return_code]' '["failed",true,124]'
    THEN_RUN="cd '$PWD'/out/_internal/*/*/run/OPPROF_* && mkdir -p device0 && sleep 2.5" \
        collect 0 --preset fast --preflight-timeout 2 --clean
}

test_without_a_driver_even_a_feature_that_is_not_offered_fails_the_preflight() {
    use_operator
    DOUBLE_CHIP=none collect 3 --feature timeline
    assert_json "$MANIFEST" .preflight.status failed
    collect 0 --feature timeline
    assert_equal "$(canary_count)" 0
}

test_timeouts_follow_floors_ceiling_and_overrides() {
    use_operator
    collect 0 --dry-run --timeout 400 --block-timeout Timeline-Detail=5000 --preflight-timeout 700 --preflight-mode on
    assert_json "$OUT" '.timeout_profile | [.details, .timeline, .timeline_detail]' '[180,400,5000]'
    assert_json "$OUT" '[.passes[].timeout_seconds]' '[700,400,400]'
    collect 0 --dry-run --preset fast --block-timeout details=5000 --no-adaptive-timeout
    assert_json "$OUT" '.passes[0].timeout_seconds' 5540
    collect 0 --dry-run --preset timing --preflight-timeout 100
    assert_json "$OUT" '.passes[0].timeout_seconds' 830
}

test_a_timeout_trips_the_breaker_and_keeps_the_log() {
    use_operator
    export DOUBLE_FAULT=hang:Roofline
    local flags=(--feature roofline --feature timeline-detail --block-timeout roofline=2 --heartbeat-seconds 1)
    collect 3 "${flags[@]}"
    assert_json "$MANIFEST" '.blocks.roofline | [.status, .return_code, .timed_out, .termination.term_sent, .artifacts.csv]' \
        '["failed",124,true,true,{}]'
    assert_json "$MANIFEST" '[.blocks.timeline_detail.status, .blocks.roofline.heartbeat_count > 0]' '["unavailable",true]'
    assert_contains "$ERR" 'still running'
    assert_contains out/_internal/logs/roofline.progress.log 'limit 2 s'
    assert_contains out/_internal/logs/roofline.stdout.log 'manually stopped'
    assert_contains out/_internal/logs/roofline.stderr.log TIMEOUT
    assert_exists out/_internal/diagnostics/roofline/proc_locks.txt
    collect 0 "${flags[@]}" --no-circuit-breaker --block-timeout roofline=1
    assert_json "$MANIFEST" '[.blocks.roofline.status, .blocks.timeline_detail.status]' '["failed","ok"]'
}

test_an_empty_pass_is_retried_and_no_data_at_all_is_exit_3() {
    use_operator
    DOUBLE_FAULT=empty:Roofline collect 3 --feature roofline --retries 2
    assert_equal "$PASSES" 3
    assert_json "$MANIFEST" '.blocks.roofline.attempts | length' 3
    assert_contains "$ERR" 'no pass gave usable data'
    # shellcheck disable=SC2016
    THEN_RUN='echo >>runs; [ $(wc -l <runs) != 1 ]' collect 0 --feature roofline --retries 2 --no-reuse-existing
    assert_json "$MANIFEST" '[.blocks.roofline.attempts[].status]' '["failed","ok"]'
}

test_repeats_give_one_sample_each_and_only_the_counters_are_repeated() {
    use_operator
    # shellcheck disable=SC2016
    THEN_RUN='echo $(($(cat input.txt) + 1)) >input.txt' collect 0 --repeat 3
    assert_equal "$PASSES" 5
    assert_json out/summary.json '.kernels[0].metrics.duration_us | [.samples, .median, .min, .max]' '[[11,12,13],12,11,13]'
}

test_a_lost_repeat_is_partial_and_the_next_run_measures_only_that_one() {
    use_operator
    # shellcheck disable=SC2016
    export THEN_RUN='echo >>runs; [ $(wc -l <runs) != 2 ]'
    collect 0 --preset fast --repeat 3
    assert_json "$MANIFEST" '.blocks.details | [.status, (.reason | startswith("repeat 2 of 3"))]' '["partial",true]'
    assert_json out/summary.json '.kernels[0].metrics.duration_us.samples' '[11,11]'
    collect 0 --preset fast --repeat 3
    assert_equal "$PASSES" 1
    assert_json out/summary.json '.kernels[0].metrics.duration_us.samples' '[11,11,11]'
}

test_a_program_replaced_during_its_pass_is_not_taken_for_the_old_one() {
    use_operator
    cp op/build/libkernel.so old.so
    local build_dir=$PWD/op/build
    build_library 100
    mv op/build/libkernel.so new.so
    cp old.so op/build/libkernel.so
    THEN_RUN="cp '$PWD/new.so' '$build_dir/next' && mv '$build_dir/next' '$build_dir/libkernel.so'" collect 0 --preset fast
    assert_contains "$ERR" 'changed while it was profiled'
    cp old.so op/build/libkernel.so
    collect 0 --preset fast
    assert_duration 11
}

test_group_write_permission_is_taken_away_and_recorded() {
    use_operator
    mkdir -p out/01_details
    chmod 775 out out/01_details
    collect 0 --preset fast
    assert_equal "$(stat -c %a out out/01_details | xargs)" '755 755'
    assert_json out/_internal/output_permission_fixes.json '[.fix_count, .fixes[0].old_mode, .fixes[0].new_mode]' \
        '[2,"0o775","0o755"]'
}

test_the_rebuild_command_runs_only_while_lines_are_missing() {
    mkdir op
    echo 'int kernel(void) { return 0; } int main(void) { return kernel(); }' >op/main.c
    cc op/main.c -o op/main
    COLLECT=(msopprof-collect --operator-path op --output out --backend callgrind --feature source --strict
        --debug-rebuild-command 'echo rebuilt | tee -a rebuilds; cc -g main.c -o main')
    expect 0 "${COLLECT[@]}"
    assert_json out/_internal/environment.json '[.debug_symbols, .debug_rebuild.return_code]' '[true,0]'
    assert_contains out/_internal/logs/debug_rebuild.stdout.log rebuilt
    expect 0 "${COLLECT[@]}"
    assert_equal "$(wc -l <op/rebuilds)" 1
}

test_a_profiler_whose_offer_needs_no_device_is_not_asked_again_until_it_changes() {
    mkdir op
    echo 'int main(void) { return 0; }' | cc -x c - -o op/main
    printf '#!/bin/sh\necho >>"%s"\nexec valgrind "$@"\n' "$PWD/starts" >wrapper
    chmod +x wrapper
    COLLECT=(msopprof-collect --operator-path op --output out --backend callgrind --profiler ./wrapper --preset fast)
    expect 0 "${COLLECT[@]}"
    rm starts
    expect 0 "${COLLECT[@]}"
    assert_absent starts
    touch wrapper
    expect 0 "${COLLECT[@]}"
    assert_equal "$(wc -l <starts)" 1
}

test_a_huge_log_is_hashed_only_when_packed() {
    use_operator
    THEN_RUN='truncate -s 65M /dev/stderr' collect 0 --feature roofline --preflight-mode off --kernel-name add --op-type cube
    assert_lacks out/SHA256SUMS roofline.stderr.log
    assert_contains out/SHA256SUMS roofline.stdout.log
    expect 0 msopprof-collect verify out
    expect 0 msopprof-collect pack out -o out.tar.zst
    tar -xOf out.tar.zst --wildcards '*SHA256SUMS' >packed
    assert_contains packed roofline.stderr.log
}

test_text_output_shows_the_kernel_and_what_is_missing() {
    use_operator
    collect 0 --preset core --format text
    assert_contains "$OUT" add_custom
    assert_contains "$OUT" 'discovery, details, roofline, memory_detail, raw_data'
    assert_equal "$(grep -cE '^ +(ok|unavailable) ' "$OUT")" 2
    assert_contains "$OUT" '1 profiler run'
}

test_a_pass_large_enough_for_a_second_thread_is_hashed_whole() {
    use_operator
    DOUBLE_CHIP=950 DOUBLE_SPANS=50000 collect 0 --feature timeline
    local trace
    trace=$(jq -r .blocks.timeline.artifacts.trace "$MANIFEST")
    assert_json "$MANIFEST" ".files[\"$trace\"] | [.size > 5e6, .sha256]" "[true,\"$(sha256sum <"out/$trace" | cut -c-64)\"]"
    expect 0 msopprof-collect verify out
}

# The first release saved a claim under the record's own name.
test_the_files_of_a_pass_that_was_never_judged_are_swept() {
    use_operator
    collect 0 --preset fast
    assert_equal "$(find out -name claim.json)" ''
    local name
    for name in claim.json record.json; do
        mkdir out/_internal/passes/00000007 out/01_details/OPPROF_cut
        touch out/01_details/OPPROF_cut/OpBasicInfo.csv
        jq 'del(.files) | .id = "00000007" | .places = ["01_details/OPPROF_cut"]' out/_internal/passes/*1/record.json \
            >"out/_internal/passes/00000007/$name"
        collect 0 --preset fast
        assert_absent out/01_details/OPPROF_cut
        assert_absent out/_internal/passes/00000007
    done
}

run_tests "$@"
