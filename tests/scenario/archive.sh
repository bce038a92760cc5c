#!/usr/bin/env bash
# pack and verify, on collections written by hand.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/faults.sh
source "$ROOT/tests/lib/faults.sh"
# shellcheck source=../lib/handmade.sh
source "$ROOT/tests/lib/handmade.sh"

FORMATS=(tar.zst tar.gz zip)

unpack_by_hand() {
    mkdir "$2"
    if [[ $1 == *.zip ]]; then LC_ALL=C.UTF-8 unzip -q "$1" -d "$2"; else tar -xf "$1" -C "$2"; fi
}

test_each_format_verifies_packed_and_unpacked_by_hand() {
    handmade_collection c 'a b.csv' '算子.csv'
    for format in "${FORMATS[@]}"; do
        expect 0 msopprof-collect pack c -o "new folder/c.$format"
        expect 0 msopprof-collect verify "new folder/c.$format"
        assert_contains "$OUT" 'ok, 4 files'
        unpack_by_hand "new folder/c.$format" "$format"
        cmp "c/$HANDMADE_RUN/算子.csv" "$format/collection/$HANDMADE_RUN/算子.csv"
        (cd "$format/collection" && sha256sum --quiet --strict -c SHA256SUMS)
        expect 0 msopprof-collect verify "$format/collection"
    done
    assert_equal "$(ls "$TMPDIR")" ''
}

test_only_archives_need_libarchive_and_a_broken_one_is_named() {
    handmade_collection c a.csv
    expect 0 msopprof-collect pack c -o whole.zip
    echo 'int nothing;' | cc -shared -x c - -Wl,-soname,libarchive.so.13 -o empty.so
    local broken=(env LD_PRELOAD=./empty.so msopprof-collect)
    expect 0 "${broken[@]}" verify c
    expect 1 "${broken[@]}" verify whole.zip
    assert_contains "$ERR" 'cannot load libarchive'
    expect 1 "${broken[@]}" pack c -o c.zip
    assert_contains "$ERR" 'install version 3.3.3 or later'
    assert_equal "$(echo c.zip*)" 'c.zip*'
}

test_bytes_do_not_depend_on_folder_umask_locale_zone_or_file_times() {
    handmade_collection c a.csv '算子.csv'
    cp -r c 'moved away'
    chmod -R go-rwx 'moved away'
    find 'moved away' -exec touch -d 2001-02-03 {} +
    ((EUID != 0)) || chown -R 65534:65534 'moved away'
    for format in "${FORMATS[@]}"; do
        LC_ALL=C TZ=UTC0 msopprof-collect pack c -o "first.$format"
    done
    # Long enough for a time stamp in the gzip header to differ.
    sleep 1
    for format in "${FORMATS[@]}"; do
        (umask 077 && cd 'moved away' && LC_ALL=C.UTF-8 TZ=CST-8 msopprof-collect pack . -o "../second.$format")
        cmp "first.$format" "second.$format"
    done
}

test_source_date_epoch_dates_every_entry() {
    handmade_collection c a.csv
    SOURCE_DATE_EPOCH=1700000000 msopprof-collect pack c -o c.tar.gz
    assert_equal "$(TZ=UTC0 tar --full-time -tvf c.tar.gz | awk '{ print $1, $2, $4, $5 }' | sort -u)" \
        '-rw-r--r-- 0/0 2023-11-14 22:13:20'
    SOURCE_DATE_EPOCH=0 msopprof-collect pack c -o c.zip
    assert_equal "$(TZ=UTC0 unzip -Z -T c.zip '*/SHA256SUMS' | awk '{ print $7 }')" 19800101.000000
    expect 1 env SOURCE_DATE_EPOCH=yesterday msopprof-collect pack c -o d.zip
    assert_contains "$ERR" 'SOURCE_DATE_EPOCH is "yesterday"'
}

test_awkward_names_survive() {
    local long
    long=$(printf 'n%.0s' {1..200})
    handmade_collection c $'line\nbreak' 'back\slash' $'return\r' "$long"
    handmade_add c $'gbk-\xcb\xe3' $'gbk-\xee\xbf\x8b\xee\xbf\xa3'
    msopprof-collect pack c -o c.tar.zst
    expect 0 msopprof-collect verify c.tar.zst
    assert_contains "$OUT" 'ok, 7 files'
    unpack_by_hand c.tar.zst out
    (cd out/collection && sha256sum --quiet --strict -c SHA256SUMS)

    handmade_collection d "$long"
    handmade_add d $'gbk-\xcb\xe3' $'gbk-\xee\xbf\x8b\xee\xbf\xa3'
    msopprof-collect pack d -o d.zip
    expect 0 msopprof-collect verify d.zip
}

test_files_of_several_blocks_are_hashed_whole() {
    handmade_collection c
    for size in 0 2097151 2097152 4194305; do
        head -c "$size" /dev/urandom >"c/$HANDMADE_RUN/$size"
        handmade_add c "$size"
    done
    msopprof-collect pack c -o c.tar.zst
    unpack_by_hand c.tar.zst out
    (cd out/collection && sha256sum --quiet --strict -c SHA256SUMS)
}

test_only_the_collections_own_files_are_packed() {
    handmade_collection c a.csv
    echo mine | tee c/notes.txt "c/$HANDMADE_RUN/stray.txt"
    msopprof-collect pack c -o c/inside.tar.gz
    assert_equal "$(tar -tf c/inside.tar.gz | xargs)" "collection/$HANDMADE_RUN/a.csv \
collection/collection_manifest.json collection/left_out.json collection/SHA256SUMS"
}

test_verify_names_every_changed_or_missing_file() {
    handmade_collection c a.csv b.csv c.csv
    touch -r "c/$HANDMADE_RUN/a.csv" earlier
    printf X | dd of="c/$HANDMADE_RUN/a.csv" conv=notrunc status=none
    touch -r earlier "c/$HANDMADE_RUN/a.csv"
    rm "c/$HANDMADE_RUN/b.csv"
    expect 1 msopprof-collect verify c
    assert_contains "$OUT" 'a.csv differs from its hash in the manifest'
    assert_contains "$OUT" 'b.csv is missing'
    assert_lacks "$OUT" c.csv
    assert_contains "$ERR" '2 of its files'
}

test_pack_refuses_damage_and_keeps_the_earlier_archive() {
    handmade_collection c a.csv
    msopprof-collect pack c -o out/c.tar.zst
    cp out/c.tar.zst earlier
    echo more >>"c/$HANDMADE_RUN/a.csv"
    expect 1 msopprof-collect pack c -o out/c.tar.zst
    assert_contains "$ERR" 'a.csv differs'
    rm "c/$HANDMADE_RUN/a.csv"
    expect 1 msopprof-collect pack c -o out/c.tar.zst
    assert_contains "$ERR" 'a.csv is missing'
    cmp earlier out/c.tar.zst
    assert_equal "$(ls out)" c.tar.zst
}

test_a_failed_write_keeps_the_earlier_archive() {
    handmade_collection c
    head -c 1000000 /dev/urandom >"c/$HANDMADE_RUN/noise"
    handmade_add c noise
    mkdir out
    for format in "${FORMATS[@]}"; do
        echo earlier >"out/c.$format"
        for fault in 'write 1 full' 'write 3 fail' 'close 1 fail' 'rename 1 fail'; do
            # shellcheck disable=SC2086
            expect 1 with_fault $fault msopprof-collect pack c -o "out/c.$format"
            assert_contains "$ERR" "cannot write out/c.$format: "
            assert_equal "$(cat out/*)" earlier
        done
        rm "out/c.$format"
    done
}

test_the_next_pack_removes_what_a_killed_one_left() {
    handmade_collection c a.csv
    expect 137 with_fault write 1 KILL msopprof-collect pack c -o out/c.zip
    assert_exists out/c.zip.*.msopprof-tmp
    touch "out/c.zip.$$.msopprof-tmp"
    msopprof-collect pack c -o out/c.zip
    assert_equal "$(echo out/*)" "out/c.zip out/c.zip.$$.msopprof-tmp"
}

test_nothing_unpacked_outlives_a_closed_pipe() {
    handmade_collection c a.csv
    expect 0 msopprof-collect pack c -o c.zip
    # Line by line, so that the write comes while the archive is unpacked.
    # shellcheck disable=SC2016
    expect 141 perl -e 'pipe(R, W); close R; open(STDOUT, ">&W"); $SIG{PIPE} = "DEFAULT"; exec @ARGV' \
        stdbuf -oL msopprof-collect verify c.zip
    assert_equal "$(ls "$TMPDIR")" ''
}

test_what_a_killed_reader_unpacked_goes_a_day_later() {
    handmade_collection c a.csv
    expect 0 msopprof-collect pack c -o c.zip
    mkdir -p "$TMPDIR"/{msopprof-scratch-{oldone,recent},msopprof-mine}/inner
    touch -d '2 days ago' "$TMPDIR"/{msopprof-scratch-oldone,msopprof-mine}
    expect 0 msopprof-collect verify c.zip
    assert_equal "$(cd "$TMPDIR" && echo *)" 'msopprof-mine msopprof-scratch-recent'
}

test_sums_cover_the_manifest_and_may_come_from_windows() {
    handmade_collection c a.csv
    msopprof-collect pack c -o c.tar.gz
    tar -xf c.tar.gz
    sed -i -e 's/^[0-9a-f]*/\U&/' -e 's/  / */' -e 's/$/\r/' -e '1s/^/\xef\xbb\xbf/' collection/SHA256SUMS
    expect 0 msopprof-collect verify collection
    echo >>collection/collection_manifest.json
    expect 1 msopprof-collect verify collection
    assert_contains "$OUT" 'collection_manifest.json differs from its hash in SHA256SUMS'
    sed -i 2,3d collection/SHA256SUMS
    expect 1 msopprof-collect verify collection
    assert_contains "$ERR" 'does not list collection_manifest.json'
    echo 'abc  file' >>collection/SHA256SUMS
    expect 1 msopprof-collect verify collection
    assert_contains "$ERR" 'SHA256SUMS:2: expected a SHA-256'
}

test_a_reference_collection_gains_hashes_when_packed() {
    handmade_collection c a.csv b.csv
    handmade_edit c 'del(.files, .backend) | .blocks.raw_data.artifacts.csv["a.csv"] = .blocks.raw_data.result_dir + "/a.csv"'
    expect 1 msopprof-collect verify c
    assert_contains "$ERR" 'records no hashes'
    msopprof-collect pack c -o c.zip
    expect 0 msopprof-collect verify c.zip
    assert_contains "$OUT" 'ok, 4 files'
    rm "c/$HANDMADE_RUN/a.csv"
    expect 1 msopprof-collect pack c -o c.zip
    assert_contains "$ERR" 'a.csv is missing'
}

test_a_manifest_cannot_lead_outside() {
    echo private >outside
    local hash name
    hash=$(sha256sum <outside | cut -c1-64)
    for name in ../outside "$PWD/outside" link folder/outside; do
        rm -rf c
        handmade_collection c a.csv
        ln -s ../outside c/link
        ln -s .. c/folder
        handmade_edit c ".files[\"$name\"] = {size: 8, sha256: \"$hash\"}"
        expect 1 msopprof-collect verify c
        grep -qE 'leads outside|is a link' "$OUT"
        expect 1 msopprof-collect pack c -o c.tar.gz
        assert_absent c.tar.gz
    done
}

test_an_archive_cannot_lead_outside() {
    echo payload >file
    tar -cPf climbs.tar --transform 's|^|../../|' file
    tar -cPf absolute.tar --transform "s|^|$PWD/written-|" file
    ln file second
    tar -cPf hard.tar --transform "s|^file|$PWD/file|RS" file second
    for archive in climbs absolute hard; do
        expect 1 msopprof-collect verify "$archive.tar"
        assert_contains "$ERR" 'leads outside the archive'
    done
    ln -s "$PWD" link
    tar -cf link.tar --transform 's|^file|link/written-file|' link file
    mkfifo pipe
    tar -cf pipe.tar pipe
    for archive in link pipe; do
        expect 1 msopprof-collect verify "$archive.tar"
        assert_contains "$ERR" 'is a link or special file'
    done
    assert_equal "$(find .. -name 'file' -o -name 'written-*')" ../work/file
    assert_equal "$(ls "$TMPDIR")" ''
}

test_archives_past_the_limits_are_refused() {
    truncate -s 5G huge
    tar --sparse -czf huge.tar.gz huge
    expect 1 msopprof-collect verify huge.tar.gz
    assert_contains "$ERR" 'expands past 4 GiB'
    touch file
    tar -cf deep.tar --transform "s|^|$(printf 'd/%.0s' {1..64})|" file
    expect 1 msopprof-collect verify deep.tar
    assert_contains "$ERR" 'limit of 64 folders'
    tar --hard-dereference -cf twice.tar file file
    expect 1 msopprof-collect verify twice.tar
    assert_contains "$ERR" 'holds "file" twice'
}

test_a_cut_archive_is_refused() {
    handmade_collection c
    head -c 300000 /dev/urandom >"c/$HANDMADE_RUN/noise"
    handmade_add c noise
    for format in "${FORMATS[@]}"; do
        msopprof-collect pack c -o "c.$format"
        for size in 0 10 150000 299000; do
            head -c "$size" "c.$format" >"cut.$format"
            expect 1 msopprof-collect verify "cut.$format"
            assert_contains "$ERR" "cut.$format"
        done
    done
}

test_archives_that_people_make_themselves_verify() {
    handmade_collection 我的 '算子.csv' copy
    ln -f "我的/$HANDMADE_RUN/算子.csv" "我的/$HANDMADE_RUN/copy"
    handmade_add 我的 copy
    LC_ALL=C.UTF-8 tar --format=pax -czf pax.tgz 我的
    tar -cf flat.tar -C 我的 .
    msopprof-collect pack 我的 -o c.tar.zst
    mv c.tar.zst download
    for archive in pax.tgz flat.tar download; do
        expect 0 msopprof-collect verify "$archive"
    done
}

test_mistakes_on_the_command_line_name_the_fix() {
    handmade_collection c a.csv
    expect 1 msopprof-collect pack c -o c.rar
    assert_contains "$ERR" '.tar.zst, .tar.gz or .zip'
    expect 2 msopprof-collect pack c
    expect 2 msopprof-collect pack c -o c.zip --with source
    expect 1 msopprof-collect pack "c/$HANDMADE_RUN" -o c.zip
    assert_contains "$ERR" 'is not a collection'
    expect 2 msopprof-collect verify
    expect 1 msopprof-collect verify nowhere
    assert_contains "$ERR" 'cannot open nowhere'
    expect 1 msopprof-collect verify "c/$HANDMADE_RUN"
    assert_contains "$ERR" 'name a collection, its archive'
}

run_tests "$@"
