#!/usr/bin/env bash
# Nothing is lost, and only our own files go.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"

setup_file() {
    build_operator
}

test_clean_spares_the_operator_folder_and_its_parent() {
    use_operator
    find op -type f -exec sha256sum {} + >sums
    for output in op .; do
        collect 0 --preset fast --output "$output" --clean
        collect 0 --preset fast --output "$output" --clean
        assert_equal "$PASSES" 1
        sha256sum --quiet -c sums
    done
}

test_clean_and_reruns_spare_files_put_among_ours() {
    use_operator
    collect 0
    local run
    run=$(jq -r .blocks.raw_data.result_dir out/collection_manifest.json)
    echo mine | tee out/{notes.txt,report.html,01_details/notes.txt,_internal/logs/notes.log,"$run/notes.csv"} >/dev/null
    grep -rlx mine out | xargs sha256sum >sums
    collect 0 --no-reuse-existing
    collect 0 --clean
    sha256sum --quiet -c sums
    assert_equal "$(ls "out/$run")" notes.csv
}

test_clean_follows_no_link() {
    use_operator
    collect 0 --preset fast
    local run
    run=$(jq -r .blocks.raw_data.result_dir out/collection_manifest.json)
    mv "out/$run" elsewhere
    ln -s "$PWD/elsewhere" "out/$run"
    snapshot elsewhere >expected
    collect 0 --preset fast --clean
    snapshot elsewhere | diff expected -

    mv out/_internal/logs logs
    ln -s "$PWD/logs" out/_internal/logs
    snapshot logs >expected
    collect 1 --preset fast --clean
    assert_contains "$ERR" 'is a link'
    snapshot logs | diff expected -
}

test_an_edited_manifest_cannot_make_us_delete_other_files() {
    use_operator
    echo mine >outside
    for flag in --no-reuse-existing --clean; do
        rm -rf out
        collect 0 --preset fast
        jq --arg absolute "$PWD/outside" '.files["../outside"] = {} | .files[$absolute] = {} |
            .blocks[].result_dir = ".." | .passes[].location = ".."' out/collection_manifest.json >edited
        mv edited out/collection_manifest.json
        "${COLLECT[@]}" --preset fast "$flag" >"$OUT" 2>"$ERR" || assert_equal $? 1
        assert_exists outside
    done
}

test_a_foreign_summary_is_not_overwritten() {
    use_operator
    mkdir out
    echo mine >out/summary.json
    collect 1 --clean
    assert_equal "$(<out/summary.json)" mine
}

test_a_failed_rerun_keeps_the_earlier_data() {
    use_operator
    collect 0 --feature roofline
    local artifact
    artifact=out/$(jq -r .blocks.roofline.artifacts.visualize_data out/collection_manifest.json)
    cp "$artifact" earlier
    for _ in 1 2; do
        DOUBLE_FAULT=empty:Roofline collect 3 --feature roofline --no-reuse-existing
        cmp earlier "$artifact"
        assert_json out/collection_manifest.json '"out/" + .blocks.roofline.last_good.artifacts.visualize_data' "$artifact"
        expect 0 msopprof-collect verify out
    done
}

test_a_dry_run_changes_nothing() {
    use_operator
    collect 0
    snapshot out >expected
    for flags in '' '--warm-up 3' --clean '--preflight-cache-seconds 0 --no-reuse-existing'; do
        # shellcheck disable=SC2086
        collect 0 --dry-run $flags
        assert_equal "$(wc -l <calls)" 0
        snapshot out | diff expected -
    done
}

test_a_narrower_run_keeps_earlier_blocks() {
    use_operator
    local usable='[.blocks[] | select(.result_dir) | .block_id] | sort' earlier
    collect 0
    earlier=$(jq -c "$usable" out/collection_manifest.json)
    collect 0 --feature roofline
    assert_json out/collection_manifest.json "$usable" "$earlier"
    assert_json out/collection_manifest.json '.blocks.raw_data.artifacts.csv | has("PipeUtilization.csv")' true
}

test_an_environment_profile_overwrites_no_other_file() {
    use_operator
    echo '{"schema": "another/v1"}' >op/settings.json
    snapshot op >expected
    for file in demo.c settings.json; do
        for mode in auto refresh; do
            collect 1 --env-profile "$file" --env-profile-mode "$mode"
            assert_contains "$ERR" "$file"
        done
        expect 1 msopprof-collect env init --profile "op/$file" --msprof "$TOOLS/msprof"
    done
    snapshot op | diff expected -
}

test_unrelated_folders_keep_their_write_bits() {
    use_operator
    mkdir -p out/team
    chmod 775 out out/team
    collect 0 --preset fast
    assert_equal "$(stat -c %a out out/team | xargs)" '755 775'
}

test_chinese_and_non_utf8_paths_work_throughout() {
    for name in '算子 目录' $'gbk-\xcb\xe3\xd7\xd3'; do
        mkdir "$name"
        (
            cd "$name"
            use_operator
            collect 0 --output "$name"
            collect 0 --output "$name"
            assert_equal "$PASSES" 0
            iconv -f UTF-8 -t UTF-8 "$OUT" "$name/collection_manifest.json" >/dev/null
            expect 0 msopprof-collect pack "$name" -o "$name.tar.zst"
            expect 0 msopprof-collect verify "$name.tar.zst"
            expect 0 msopprof-collect show "$name.tar.zst" --format json
            assert_json "$OUT" '.kernels[0].metrics.duration_us.median' 11
            expect 0 msopprof-collect report "$name" -o "$name.html"
            collect 0 --output "$name" --clean
        )
    done
}

run_tests "$@"
