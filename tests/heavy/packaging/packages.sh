#!/usr/bin/env bash
# The .deb and the .tar.gz, each installed away from the checkout.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/packaged.sh
source "$ROOT/tests/lib/packaged.sh"

setup_file() {
    (umask 077 && make_packages 'DEB;TGZ')
}

# check_prefix PREFIX
check_prefix() {
    ! grep -rlF -e "$ROOT" -e "$BUILD" --exclude=msopprof-collect "$1" || fail 'these files name the checkout'
    assert_equal "$(ls "$1/bin")" msopprof-collect
    assert_equal "$(find "$1" -mindepth 1 \( ! -perm -o=r -o -perm /go=w \))" ''
    assert_exists "$1/share/msopprof-collect/ci/github.yml"
    expect 0 env "PYTHONPATH=$1/share/msopprof-collect" python3 -B -c 'import collect, sys; sys.exit(collect.main(sys.argv[1:]))' \
        --operator-path . --app /bin/true --output wrapped --msprof "$TOOLS/msprof" --preset fast
    assert_json wrapped/summary.json '.kernels[0].name' add_custom
    export PATH=$1/bin:$PATH

    cp -r "$ROOT/samples/host-matmul" sample
    expect 0 cmake -S sample -B sample/build -DCMAKE_BUILD_TYPE=Release
    assert_contains sample/build/CMakeCache.txt "MsOpProfCollect_DIR:PATH=$1/"
    expect 0 cmake --build sample/build --target profile
    assert_contains "$OUT" matmul_tiled
    expect 0 msopprof-collect verify sample/build/profiles/tiled.tar.zst

    expect 0 man -M "$1/share/man" msopprof-collect
    assert_contains "$OUT" 'EXIT STATUS'
    # shellcheck source=../../../packaging/completion.bash
    source "$1/share/bash-completion/completions/msopprof-collect"
    COMP_WORDS=(msopprof-collect pack --witho) COMP_CWORD=2
    _msopprof_collect msopprof-collect
    assert_equal "${COMPREPLY[*]}" --without
}

test_the_tarball_runs_the_sample() {
    mkdir 'my tools'
    tar -xzf "$SHARED"/*.tar.gz --strip-components=1 -C 'my tools'
    check_prefix "$PWD/my tools"
}

# dpkg gets a root of its own, but a copy of this machine's list of packages, so it checks the dependencies for real.
test_the_deb_installs_runs_the_sample_and_is_removed_whole() {
    mkdir -p root database/{info,updates}
    cp /var/lib/dpkg/status database
    [[ ! -f /var/lib/dpkg/arch ]] || cp /var/lib/dpkg/arch database
    echo 1 >database/info/format
    local dpkg=(dpkg --force-not-root --force-bad-path "--instdir=$PWD/root" "--admindir=$PWD/database" "--log=$PWD/log")
    expect 0 "${dpkg[@]}" --install "$SHARED"/*.deb
    check_prefix "$PWD/root/usr"
    expect 0 "${dpkg[@]}" --purge msopprof-collect
    assert_equal "$(find root -type f)" ''
}

test_the_deb_depends_on_each_library() {
    dpkg-deb --field "$SHARED"/*.deb Depends >depends
    for library in libc6 libjansson libarchive libelf libssl libsqlite3; do
        assert_contains depends "$library"
    done
}

test_the_manual_has_every_command_and_option_and_formats_cleanly() {
    tar -xzf "$SHARED"/*.tar.gz --strip-components=1
    local page=share/man/man1/msopprof-collect.1 command
    MANWIDTH=100 expect 0 man --warnings=w -l "$page"
    assert_equal "$(<"$ERR")" ''
    sed 's/\\-/-/g' "$page" >plain
    for command in $(bin/msopprof-collect --help | awk '/^  [a-z]/ { print $1 } /^Usage/ { exit }'); do
        bin/msopprof-collect "$command" --help
    done >helps
    assert_contains helps --kernel-name
    # The same words in the same order, and one tagged paragraph for each option.
    assert_equal "$(sed -n '/^.SH COMMANDS/,/^.SH EXIT/p' plain | grep -vE '^\.(SH|SS|TP|PP)' | sed 's/^\.[BI] //; s/^\\&//' | tr -s ' \n' '\n')" \
        "$(sed 's/^Usage: //' helps | tr -s ' \n' '\n')"
    assert_equal "$(grep -c '^\.B -' plain)" "$(grep -c '^  -' helps)"
}

run_tests "$@"
