#!/usr/bin/env bash
# The archives of `./dev release`. This machine's runs in an empty root, the other one under qemu, and the oracle for both
# is the ordinary build.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/packaged.sh
source "$ROOT/tests/lib/packaged.sh"

VERSION=$(<"$ROOT/cmake/version")
NATIVE=$(uname -m) FOREIGN=aarch64
[[ $NATIVE == x86_64 ]] || FOREIGN=x86_64
FORMATS=(tar.zst tar.gz zip)
export LC_ALL=C.UTF-8

archive_of() {
    echo "build/release/msopprof-collect-$VERSION-linux-$1.tar.gz"
}

prefix_of() {
    echo "$SHARED/my tools/msopprof-collect-$VERSION-linux-$1"
}

sysroot_of() {
    sed -n 's/^CMAKE_SYSROOT:[A-Z]*=//p' "$ROOT/build/release/$1/CMakeCache.txt"
}

# The three ways to run the program, in the current folder.
ordinary() {
    "$BUILD/bin/msopprof-collect" "$@"
}

emulated() {
    "qemu-$FOREIGN" "$(prefix_of "$FOREIGN")/bin/msopprof-collect" "$@"
}

# The root holds the archive, the current folder, and what the kernel provides.
in_empty_root() {
    local root=$TMPDIR/root
    mkdir -p "$root"/{proc,dev,tmp,"my tools"} "$root$PWD"
    # shellcheck disable=SC2016
    unshare --map-root-user --mount bash -ec '
        for folder in /proc /dev "$PWD"; do mount --rbind "$folder" "$0$folder"; done
        mount --bind "$1" "$0/my tools"
        exec env -i "LC_ALL=$LC_ALL" "$(type -P unshare)" "--root=$0" "--wd=$PWD" "/my tools/bin/msopprof-collect" "${@:2}"' \
        "$root" "$(prefix_of "$NATIVE")" "$@"
}

# A profiler and a program that need no library either. The kernel's name is not ASCII.
make_operator() {
    cc -static -O1 -D_GNU_SOURCE "$ROOT"/tests/doubles/msprof/*.c -lm -o msprof
    mkdir -p op/build
    cc -static -x c - -o op/build/demo <<'C'
#include <stdio.h>
#include <stdlib.h>
int main(void)
{
    return fputs("加法 16.5 vector\n_Z4gemmILi16EEvPf 40 cube\n", fopen(getenv("DOUBLE_LAUNCH_FILE"), "a")) < 0;
}
C
}

# collect_with RUNNER FOLDER
collect_with() {
    expect 0 "$1" collect --operator-path op --output "$2" --msprof "$PWD/msprof" --launch-count 2
    assert_json "$2/summary.json" '[.kernels[] | [.name, .metrics.duration_us.median]] | sort' \
        '[["gemm<16>",40],["加法",16.5]]'
}

# One input for each library, and for each thing that glibc would load at run time.
make_inputs() {
    collect_with ordinary collection
    tar -cJf collection.tar.xz collection
    tar -cjf collection.tar.bz2 collection
    tar --format=pax -czf pax.tar.gz collection
    iconv -f UTF-8 -t UTF-16 collection/summary.json >wide.json
    printf 'kernel %s\n' '10000 9000 1 0 4096 64 加法(float*)' '30000 1000 1 0 64 64 scale(float*)' |
        bash "$ROOT/tests/doubles/rocprofv3/tables.sh" rocpd 7_results.db
}

setup_file() {
    local arch
    expect 0 bash "$ROOT/tools/release.sh"
    mkdir 'my tools' inputs
    for arch in x86_64 aarch64; do
        tar -xzf "$ROOT/$(archive_of "$arch")" -C 'my tools'
    done
    cd inputs
    make_operator
    make_inputs
}

# read_and_write RUNNER: leaves all that it printed and wrote in the folder RUNNER.
read_and_write() {
    local input format
    mkdir made
    for input in collection collection.tar.xz collection.tar.bz2 pax.tar.gz wide.json 7_results.db; do
        "$1" show "$input" >"made/$input.txt"
        "$1" show "$input" --format json >"made/$input.json"
        assert_contains "made/$input.txt" 加法
    done
    for format in "${FORMATS[@]}"; do
        "$1" pack collection -o "made/packed.$format" >>made/log
        "$1" verify "made/packed.$format" >>made/log
    done
    "$1" compare wide.json made/packed.zip >>made/log
    "$1" report collection -o made/report.html >>made/log
    mv made "$1"
}

# assert_same_as_ordinary RUNNER
assert_same_as_ordinary() {
    cp -a "$SHARED/inputs/." .
    read_and_write ordinary
    read_and_write "$1"
    assert_contains ordinary/packed.zip 加法
    # Debian's static zstd has no threads, and so cuts its blocks elsewhere.
    zstd -qd --rm {ordinary,"$1"}/packed.tar.zst
    diff -r ordinary "$1"
}

test_in_an_empty_root_it_reads_and_writes_what_the_ordinary_build_does() {
    assert_same_as_ordinary in_empty_root
}

test_under_qemu_it_reads_and_writes_what_the_ordinary_build_does() {
    assert_same_as_ordinary emulated
}

test_each_collects_and_reads_the_archives_of_the_other() {
    local writer reader format
    cp -a "$SHARED"/inputs/{op,msprof} .
    for writer in in_empty_root emulated; do
        reader=emulated
        [[ $writer != emulated ]] || reader=in_empty_root
        collect_with "$writer" "$writer"
        "$writer" show "$writer" --format json | jq .kernels >expected
        for format in "${FORMATS[@]}"; do
            expect 0 "$writer" pack "$writer" -o "$writer.$format"
            expect 0 "$reader" verify "$writer.$format"
            expect 0 "$reader" pack "$writer" -o "again.$format"
            cmp "$writer.$format" "again.$format"
            "$reader" show "$writer.$format" --format json | jq .kernels | diff expected -
        done
    done
}

test_in_an_empty_root_the_doctor_says_what_is_missing() {
    expect 1 in_empty_root doctor --backend callgrind
    assert_contains "$OUT" valgrind
}

# A static program that loads the system's modules for names or encodings can crash on another release of glibc.
test_it_loads_no_library_where_there_are_some() {
    cp -a "$SHARED/inputs/." .
    # shellcheck disable=SC2317
    traced() { strace -A -o opened -e trace=open,openat "$(prefix_of "$NATIVE")/bin/msopprof-collect" "$@"; }
    read_and_write traced
    assert_contains opened wide.json
    ! grep -E '\.so[."]|nsswitch' opened || fail 'it looked for these'
    ! grep -wE 'getpwuid|getpwnam|getgrgid|getaddrinfo' < <(nm "$ROOT/build/release/$NATIVE/bin/msopprof-collect") ||
        fail 'these need name-service libraries'
}

test_it_runs_the_sample() {
    local prefix
    prefix=$(prefix_of "$NATIVE")
    diff -r -x build -x __pycache__ "$ROOT/samples" "$prefix/share/doc/msopprof-collect/samples"
    PATH=$prefix/bin:$PATH expect 0 cmake -S "$prefix/share/doc/msopprof-collect/samples/host-matmul" -B build \
        -DCMAKE_BUILD_TYPE=Release
    assert_contains build/CMakeCache.txt "MsOpProfCollect_DIR:PATH=$prefix/"
    expect 0 cmake --build build --target profile
    assert_json build/profiles/index.json '[.cases[].status] | unique' '["ok"]'
    assert_contains "$OUT" matmul_tiled
    expect 0 emulated verify build/profiles/tiled.tar.zst
}

test_each_holds_all_that_an_install_does() {
    local arch
    cmake --install "$BUILD" --prefix installed >/dev/null
    cmp "$ROOT/README.md" installed/share/doc/msopprof-collect/README.md
    diff -r "$ROOT/docs" installed/share/doc/msopprof-collect/docs
    for arch in x86_64 aarch64; do
        diff -r -x licenses installed/share "$(prefix_of "$arch")/share"
        ! grep -rlF -e "$ROOT" -e "$(sysroot_of "$arch")" "$(prefix_of "$arch")" || fail 'these name this machine'
    done
}

# Many Arm servers have pages of 64 KiB.
test_the_aarch64_program_loads_with_large_pages() {
    assert_equal "$(readelf -lW "$(prefix_of aarch64)/bin/msopprof-collect" | awk '$1 == "LOAD" { print $NF }' | sort -u)" 0x10000
}

test_another_checkout_gives_the_same_bytes() {
    mkdir 'another checkout'
    git -C "$ROOT" ls-files -zco --exclude-standard | (umask 077 && tar -C "$ROOT" --null -T - --ignore-failed-read -cf - |
        tar -xmf - --no-same-permissions -C 'another checkout')
    GIT_DIR=$(git -C "$ROOT" rev-parse --absolute-git-dir) TZ=CST-8 LC_ALL=POSIX CFLAGS=-O0 \
        expect 0 bash 'another checkout/tools/release.sh' "$FOREIGN"
    cmp {"$ROOT",'another checkout'}/"$(archive_of "$FOREIGN")"
}

# The map's list of the members that were taken from archives is not what tools/notices.sh reads.
test_every_linked_library_has_its_notice() {
    local arch folder library notice licence
    for arch in x86_64 aarch64; do
        folder=$(prefix_of "$arch")/share/doc/msopprof-collect/licenses
        grep -oP '^/.*/\K[^/]+\.a(?=\()' "$ROOT/build/release/$arch/msopprof-collect.map" | sort -u >libraries
        assert_contains libraries libsqlite3.a
        while read -r library; do
            notice=$(grep -F " $library " "$folder/README.md" | grep -oP '^\|.*\]\(\K[^)]+') || fail "$library has no notice"
            grep -qi copyright "$folder/$notice"
        done <libraries
        for licence in LGPL-2.1 LGPL-3 GPL-3 Apache-2.0; do
            assert_contains "$folder/common-licenses/$licence" "Version ${licence#*-}"
        done
        assert_contains "$folder"/gcc-*.txt 'GCC RUNTIME LIBRARY EXCEPTION'
    done
}

test_a_library_without_a_notice_stops_the_release() {
    cat "$ROOT/build/release/$NATIVE/msopprof-collect.map" - >map <<<"LOAD $PWD/libstranger.a"
    expect 1 bash "$ROOT/tools/notices.sh" map "$(sysroot_of "$NATIVE")" licenses
    assert_contains "$ERR" 'libstranger.a is linked but has no notice'
}

test_the_notice_tells_how_to_link_it_again() {
    cp -r "$(prefix_of "$NATIVE")"/{lib,share/doc/msopprof-collect/licenses/README.md} .
    LIBRARY_PATH=$(sysroot_of "$NATIVE")/usr/lib/$NATIVE-linux-gnu expect 0 bash -c "$(grep '^    cc ' README.md)"
    expect 0 ./msopprof-collect verify "$SHARED/inputs/collection.tar.xz"
}

test_the_wrong_architecture_gives_one_line() {
    local prefix
    prefix=$(prefix_of "$FOREIGN")
    expect 1 cmake -S "$ROOT/samples/host-matmul" -B build "-DCMAKE_PREFIX_PATH=$prefix"
    assert_contains "$ERR" "$prefix/bin/msopprof-collect is for $FOREIGN, but this machine is $NATIVE. Unpack \
msopprof-collect-$VERSION-linux-$NATIVE.tar.gz instead"

    # Where the kernel hands such programs to qemu, they simply run. So this one gets a machine that nothing emulates.
    cp -r "$prefix" copy
    printf '\xff\x7f' | dd of=copy/bin/msopprof-collect bs=1 seek=18 conv=notrunc status=none
    expect 1 python3 -B copy/share/msopprof-collect/collect.py --help
    assert_equal "$(wc -l <"$ERR")" 1
    assert_contains "$ERR" "is for another architecture, and this machine is $NATIVE"
}

run_tests "$@"
