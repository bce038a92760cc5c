#!/usr/bin/env bash
# The source builds, and works, with the oldest compiler and libraries that docs/install.md names.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../../tools/setup.sh
source "$ROOT/tools/setup.sh"

LIBRARIES=$CONDA_ROOT/oldest-libraries
COMPILER=$CONDA_ROOT/gcc-7.3/bin/x86_64-conda_cos6-linux-gnu-gcc
CMAKE=$CONDA_ROOT/cmake-3.16/bin/cmake
SYSROOT=$LIBRARIES/x86_64-conda-linux-gnu/sysroot

old_pkg_config() {
    PKG_CONFIG_LIBDIR=$LIBRARIES/lib/pkgconfig pkg-config "$@"
}

# Without optimisation, which would double the time.
setup_file() {
    PKG_CONFIG_LIBDIR=$LIBRARIES/lib/pkgconfig expect 0 "$CMAKE" -S "$ROOT" -B . -G Ninja -DCMAKE_BUILD_TYPE=None \
        "-DCMAKE_C_COMPILER=$COMPILER" "-DCMAKE_SYSROOT=$SYSROOT" -DCMAKE_C_FLAGS=-Werror=implicit-function-declaration
    expect 0 "$CMAKE" --build .
    ln -s "$TOOLS" test-tools
}

test_the_manual_names_the_versions_that_were_used() {
    local name version library
    while read -r name version; do
        grep -qP "^\| $name \| \Q$version\E \|" "$ROOT/docs/install.md" || fail "docs/install.md lacks $name $version"
    done <<ROWS
GCC $("$COMPILER" -dumpfullversion | cut -d. -f1,2)
CMake $("$CMAKE" --version | grep -oP '\d+\.\d+' | head -n 1)
glibc 2.$(awk '$2 == "__GLIBC_MINOR__" { print $3 }' "$SYSROOT/usr/include/features.h")
jansson $(old_pkg_config --modversion jansson | cut -d. -f1,2)
libarchive $(old_pkg_config --modversion libarchive)
libelf $(old_pkg_config --modversion libelf)
OpenSSL $(old_pkg_config --modversion libcrypto | tr -d '[:alpha:]')
SQLite $(old_pkg_config --modversion sqlite3 | cut -d. -f1,2)
ROWS
    touch empty.zip
    LD_DEBUG=libs expect 1 "$SHARED/bin/msopprof-collect" verify empty.zip
    grep 'calling init' "$ERR" >loaded
    sqlite3 empty_results.db 'CREATE TABLE other (a)'
    LD_DEBUG=libs expect 1 "$SHARED/bin/msopprof-collect" show empty_results.db
    grep 'calling init' "$ERR" >>loaded
    for library in jansson archive elf crypto sqlite3; do
        assert_contains loaded "$LIBRARIES/lib/lib$library.so"
    done
}

# Between them these use every library.
for name in archive callgrind rocprofv3_tables; do
    eval "test_$name() { MSOPPROF_TEST_BUILD=\$SHARED bash \"\$ROOT/tests/scenario/$name.sh\"; }"
done

run_tests "$@"
