# shellcheck shell=bash
# What a release is built from. Source it after setup.sh.

# need_release_tools ARCH: its compiler and emulator, and Debian's static libraries in $CONDA_ROOT/static-ARCH.
need_release_tools() {
    local debian gcc
    case $1 in
    x86_64) debian=amd64 ;;
    aarch64) debian=arm64 ;;
    *) die "A release is for x86_64 or aarch64, not $1." ;;
    esac
    need_packages "$1-cc"
    [[ $1 == "$(uname -m)" ]] || need_packages "qemu-$1"
    gcc=$("$1-linux-gnu-gcc" -dumpversion)
    # The last line holds no library: the locale, and the notices and licences that other packages point to.
    need_debs "$debian" "static-$1" libc6-dev linux-libc-dev "libgcc-$gcc-dev" "libstdc++-$gcc-dev" libjansson-dev \
        libarchive-dev libelf-dev libssl-dev libsqlite3-dev nettle-dev liblzma-dev libzstd-dev libbz2-dev zlib1g-dev \
        libc-bin "gcc-$gcc-base" libbz2-1.0 base-files
}
