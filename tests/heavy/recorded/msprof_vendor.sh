#!/usr/bin/env bash
# Output written by the vendor's own program, replayed through the double; and the double held against it.
# shellcheck source=../../lib/msprof.sh
source "$(dirname "$0")/../../lib/msprof.sh"

CASES=$DATA/msprof/vendor-built

setup_file() {
    need_recorded_data msprof/vendor-built
}

# Each row: the case, the feature asked for, its block's status, and part of the reason.
STATUSES='310p-roofline roofline ok
950-all-in-one occupancy ok
950-all-in-one roofline ok
950-all-in-one source ok
950-all-in-one warp-stall ok
950-all-in-one timeline ok
950-all-in-one instruction-timeline empty
950-basicinfo raw-data empty no counters
950-basicinfo occupancy empty no counters
950-debug-log-level raw-data empty no counters
950-default raw-data ok
950-default occupancy partial no core occupancy
950-instrtimeline instruction-timeline ok
950-instrtimeline timeline empty
950-kernelscale kernel-scale ok
950-memorydetail memory-detail ok
950-more-blocks-than-cores raw-data ok
950-multi-device raw-data ok
950-multi-launch raw-data ok
950-multi-launch-basicinfo raw-data empty
950-occupancy occupancy ok
950-pcsampling-not-simt warp-stall unavailable not a SIMT kernel
950-pcsampling-simt warp-stall ok
950-pcsampling-simt timeline empty no pipe activity
950-pipetimeline timeline ok
950-pipetimeline-no-samples timeline empty no pipe activity
950-roofline roofline ok
950-snapshot-fails raw-data failed --replay-mode application
950-source source ok
950-source-output-control source ok
950-source-output-with-space source partial dropped instructions
a2-all-in-one source ok
a2-all-in-one memory-detail ok
a2-basicinfo memory-detail empty
a2-default raw-data ok
a2-lccl-source source unavailable communication kernel
a2-no-l2cache-bin raw-data ok
a2-source-no-debug-line source empty compile the kernel with -g
a2-timelinedetail timeline-detail ok
a2-timelinedetail instruction-timeline ok
a2-timelinedetail-simulator-child-fails timeline-detail unavailable use --simulator
a2-timestamp-marks raw-data ok
fail-analysis-crash raw-data failed died before the end
fail-app-exit-after-kernel raw-data failed return value 3
fail-app-exit-before-kernel raw-data failed return value 3
fail-filter-miss raw-data empty the program launched _Z10add_customPhS_S_
fail-interrupted raw-data failed interrupted
fail-missing-rounds raw-data failed replay round was lost
fail-no-counters raw-data failed no counters
fail-no-kernel raw-data empty no kernel was captured
msinsight-910b4-mix occupancy ok
sim-export source ok
sim-multi-launch timeline ok
sim-run instruction-timeline ok'

test_every_case_gets_its_status() {
    operator
    simulators Ascend910B1
    local name feature status reason flags block
    while read -r name feature status reason; do
        echo "$name $feature"
        flags=(--preflight-mode off --kernel-name add_custom --op-type vector --simt on --kernel-scale on)
        [[ $name != sim-* ]] || flags+=(--simulator --soc-version Ascend910B1)
        block=${feature/occupancy/details}
        rm -rf out
        DOUBLE_REPLAY=$CASES/$name msopprof-collect --operator-path op --output out --msprof "$TOOLS/msprof" \
            --feature "$feature" --source-stall off "${flags[@]}" >/dev/null || (($? == 3))
        assert_block "${block//-/_}" "$status" "$reason"
    done <<<"$STATUSES"
    assert_equal "$(cut -d' ' -f1 <<<"$STATUSES" | sort -u)" \
        "$(find "$CASES" -mindepth 1 -maxdepth 1 -type d ! -name help ! -name rejections -printf '%f\n' | sort)"
}

test_a_census_is_read_from_the_real_log() {
    operator
    cat >profiler <<SCRIPT
#!/bin/sh
case "\$*" in *counts_launches*) DOUBLE_REPLAY='$CASES/fail-filter-miss' ;; esac
export DOUBLE_REPLAY
exec '$TOOLS/msprof' "\$@"
SCRIPT
    chmod +x profiler
    DOUBLE_REPLAY=$CASES/950-default collect 0 --msprof "$PWD/profiler" --feature raw-data --count-launches on
    assert_json $SUMMARY '[.census[0].symbol, .coverage.measured, .coverage.launched]' '["_Z10add_customPhS_S_",1,1]'
}

test_no_failed_run_passes_as_a_whole() {
    operator
    local folder
    for folder in "$CASES"/fail-*; do
        DOUBLE_REPLAY=$folder collect 3 --preset standard --clean
        assert_json $MANIFEST '[.blocks[].status | select(. == "ok" or . == "aliased")]' '[]'
    done
}

test_no_failed_run_passes_when_its_folder_is_read() {
    local name reason
    while read -r name reason; do
        expect 1 msopprof-collect show "$CASES/$name"
        assert_contains "$ERR" "$reason"
        expect 1 msopprof-collect import "$CASES/$name" --output imported
        assert_absent imported
    done <<'TEXT'
fail-app-exit-after-kernel return value 3
fail-app-exit-before-kernel return value 3
fail-filter-miss matched no kernel
fail-interrupted interrupted
fail-missing-rounds replay round was lost
fail-no-counters no counters
fail-no-kernel no kernel was captured
TEXT
}

test_one_run_gives_the_whole_standard_preset() {
    operator
    DOUBLE_REPLAY=$CASES/a2-all-in-one collect 0 --preset standard --strict
    assert_equal "$(wc -l <calls)" 1
    assert_json $SUMMARY '.kernels[] | [.name, .type, .block_dim, .metrics.duration_us.median, .hot_lines[0].cost]' \
        '["add_custom","mix",2,16.5,4624]'
    assert_json $MANIFEST '.blocks.source.coverage | [.source_snapshot_count, .unique_source_files, .instruction_count]' '[7,1,33]'
    assert_json $SUMMARY .gaps.cache null
    DOUBLE_REPLAY=$CASES/a2-default collect 0 --feature cache --clean
    assert_json $SUMMARY '.gaps.cache | test("all zeros")' true
}

test_simulated_durations_are_those_that_the_profiler_prints() {
    expect 0 msopprof-collect show "$CASES/sim-run" --format json
    assert_json "$OUT" '.kernels[0].metrics.duration_us.median * 100 | round / 100' \
        "$(awk '/^core0.veccore0/ { print $2 }' "$CASES/sim-run/stdout.txt")"
}

# offer [FLAG...]: what the collector reads from the help.
offer() {
    rm -rf out
    collect 0 --dry-run --feature raw-data "$@"
    jq -c '[.supported_metrics, .supported_options] | map(sort)' $MANIFEST
}

test_the_doubles_help_offers_what_the_real_one_does() {
    operator
    simulators Ascend910B1
    local release chip flags
    for release in master 26.0; do
        for chip in 310p a2 950 no-driver simulator; do
            printf '#!/bin/sh\ncat "%s"\n' "$CASES/help/$release-$chip.txt" >recorded
            chmod 755 recorded
            flags=()
            [[ $chip != simulator ]] || flags=(--simulator --soc-version Ascend910B1)
            export DOUBLE_RELEASE=$release DOUBLE_CHIP=${chip/no-driver/none}
            DOUBLE_CHIP=${DOUBLE_CHIP/simulator/a2}
            offer "${flags[@]}" >ours
            offer "${flags[@]}" --msprof "$PWD/recorded" >theirs
            diff ours theirs || fail "$release $chip"
        done
    done
}

# The paths below a run, less stamps, dumps and folders.
shape() {
    (cd "$1"/OPPROF_* && find . -type f ! -name 'DeviceProf*' | sed 's/_[0-9]\{17\}\./_STAMP./' | sort)
}

test_the_doubles_layouts_are_the_real_ones() {
    simulators Ascend910B1
    local name launches words
    while read -r name launches; do
        IFS=, read -ra launches <<<"${launches:-add_custom 1}"
        operator "${launches[@]}"
        read -ra words < <(sed -n '1 { s/^command: msopprof//; s/ --output=.*//; p }' "$CASES/$name/run.txt")
        (cd op && DOUBLE_CHIP=$(sed 's/-.*//; s/sim/a2/' <<<"$name") "$TOOLS/msprof" op "${words[@]}" "--output=../$name" build/demo)
        diff <(shape "$name") <(shape "$CASES/$name/output") || fail "$name"
    done <<'TABLE'
310p-roofline
950-all-in-one
950-basicinfo
950-instrtimeline
950-kernelscale
950-memorydetail
950-occupancy
950-source
950-pcsampling-simt add_custom 1 simt
950-multi-device add_custom 1 0,add_custom 1 1
950-multi-launch add_custom 1,sub_custom 1,add_custom 1
a2-timelinedetail
sim-run
sim-multi-launch add_custom 1,sub_custom 1
TABLE
}

test_the_double_refuses_what_the_real_one_does() {
    simulators Ascend910B1
    mkdir t
    ln -s "$TOOLS/msprof" msopprof
    cp /bin/true t/true
    touch t/file t/noexec
    local chip line words count=0
    # Commands with quotes or placeholders, and --config, which the collector never passes, are left out.
    while read -r _ chip _ line; do
        read -ra words <<<"$line"
        chip=$(sed 's/Ascend910B4:/a2/; s/Ascend310P3:/310p/; s/Ascend950.*/950/; s/nodriver:/none/; s/Ascend910A:/unsupported/' <<<"$chip")
        DOUBLE_CHIP=$chip expect 255 ./msopprof "${words[@]}"
        count=$((count + 1))
    done < <(grep '^### ' "$CASES/rejections/master.txt" | grep -v "['<]\|--config\|nohome")
    ((count > 40))
}

test_every_recorded_refusal_is_explained() {
    local release file
    for release in master 26.0; do
        csplit -sz -f "$release-" -b '%03d.txt' "$CASES/rejections/$release.txt" '/^### /' '{*}'
    done
    for file in ./*.txt; do
        grep -q '^exit: 255' "$file" || continue
        expect 1 msopprof-collect show "$file"
        assert_contains "$ERR" 'is the log of a failed run'
    done
}

run_tests "$@"
