#!/usr/bin/env bash
# Run by `./dev release [ARCH...]`. Makes build/release/msopprof-collect-VERSION-linux-ARCH.tar.gz.
# The bytes depend on the source, on the date of its commit, and on Debian's compiler and libraries, but on nothing else.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/.." && pwd -P)
cd "$ROOT"
# shellcheck source=setup.sh
source tools/setup.sh
# shellcheck source=release_needs.sh
source tools/release_needs.sh

umask 022
export LC_ALL=C
unset CFLAGS CPPFLAGS LDFLAGS CPATH C_INCLUDE_PATH LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH CMAKE_TOOLCHAIN_FILE \
    CMAKE_INSTALL_MODE DESTDIR GZIP TAR_OPTIONS

quietly() {
    local log
    log=$("$@" 2>&1) || die "$(grep -v '^\[[0-9]*/[0-9]*\]' <<<"$log")"
}

# build ARCH TREE SYSROOT
build() {
    quietly cmake -S . -B "$2" -G Ninja -DCMAKE_BUILD_TYPE=Release "-DCMAKE_TOOLCHAIN_FILE=$ROOT/packaging/static.cmake" \
        "-DMSOPPROF_ARCH=$1" "-DCMAKE_SYSROOT=$3"
    quietly cmake --build "$2"
}

# stage ARCH TREE SYSROOT PREFIX
stage() {
    local tree=$2 sysroot=$3 prefix=$4 private=$4/lib/msopprof-collect
    quietly cmake --install "$tree" --prefix "$prefix" --strip
    install -D -m 644 "$sysroot/usr/lib/locale/C.utf8/LC_CTYPE" "$private/locale/LC_CTYPE"
    "$1-linux-gnu-ld" -r -o "$private/msopprof-collect.o" "$tree/src/CMakeFiles/msopprof-collect.dir/cli/main.c.o" \
        "$tree/src/libmsopprof_core.a"
    bash tools/notices.sh "$tree/msopprof-collect.map" "$sysroot" "$prefix/share/doc/msopprof-collect/licenses"
}

# release ARCH
release() {
    local name tree=$ROOT/build/release/$1 sysroot=$CONDA_ROOT/static-$1
    name=msopprof-collect-$(<cmake/version)-linux-$1
    need_release_tools "$1"
    echo "Building build/release/$name.tar.gz"
    # Always afresh: a newer library can have an older date, and would not be linked in.
    rm -rf "$tree" "build/release/$name.tar.gz"
    build "$1" "$tree" "$sysroot"
    stage "$1" "$tree" "$sysroot" "$tree/stage/$name"
    tar -C "$tree/stage" --format=gnu --sort=name "--mtime=@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
        --mode=a-st,u+w,go-w,a+rX -cf - "$name" | gzip -n >"$tree/archive"
    mv "$tree/archive" "build/release/$name.tar.gz"
}

SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)} ||
    die "A release is dated by its commit. Outside a git checkout, set SOURCE_DATE_EPOCH to seconds since 1970."
(($#)) || set -- x86_64 aarch64
for arch; do
    release "$arch"
done
