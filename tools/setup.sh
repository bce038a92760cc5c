# shellcheck shell=bash
# Installs what is missing: system packages by apt or dnf, and test-only programs from conda-forge.

# Daemons are installed where an ordinary user's PATH does not look.
PATH=$PATH:/usr/sbin:/sbin
CONDA_ROOT=${MSOPPROF_TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/msopprof-collect}

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

# package_row NAME: how to tell that it is there | its Debian packages | its RPM packages.
# A name with no row is a Debian package that provides the program of the same name.
package_row() {
    case $1 in
    cc) echo 'type cc|gcc libc6-dev|gcc' ;;
    c++) echo 'type c++|g++|gcc-c++' ;;
    ninja) echo 'type ninja|ninja-build|ninja-build' ;;
    pkg-config) echo 'type pkg-config|pkg-config|pkgconf' ;;
    ps) echo 'type ps|procps|procps-ng' ;;
    jansson) echo 'pkg-config jansson|libjansson-dev|jansson-devel' ;;
    libarchive) echo 'pkg-config libarchive|libarchive-dev|libarchive-devel' ;;
    libelf) echo 'pkg-config libelf|libelf-dev|elfutils-libelf-devel' ;;
    libcrypto) echo 'pkg-config libcrypto|libssl-dev|openssl-devel' ;;
    libsqlite3) echo 'pkg-config sqlite3|libsqlite3-dev|sqlite-devel' ;;
    sqlite3) echo 'type sqlite3|sqlite3|sqlite' ;;
    cmocka) echo 'pkg-config cmocka|libcmocka-dev|libcmocka-devel' ;;
    libsupc++) echo 'can_link cc -l:libsupc++.a|g++|libstdc++-static' ;;
    libasan) echo 'can_link cc -fsanitize=address,undefined|gcc|libasan libubsan' ;;
    libfuzzer) echo 'can_link clang -fsanitize=fuzzer-no-link,address|clang libclang-rt-dev|clang compiler-rt' ;;
    libbenchmark) echo 'pkg-config benchmark|libbenchmark-dev|google-benchmark-devel' ;;
    cmake-lint) echo 'type cmake-lint|cmake-format|cmakelang' ;;
    clang-format | clang-tidy) echo "type $1|$1|clang-tools-extra" ;;
    xz) echo 'type xz|xz-utils|xz' ;;
    xmllint) echo 'type xmllint|libxml2-utils|libxml2' ;;
    script) echo 'type script|bsdutils|util-linux' ;;
    dpkg-shlibdeps) echo 'type dpkg-shlibdeps|dpkg-dev|dpkg-dev' ;;
    man) echo 'type man|man-db|man-db' ;;
    srun) echo 'type srun|slurm-client|slurm' ;;
    slurmctld | slurmd) echo "type $1|$1|slurm-$1" ;;
    munged) echo 'type munged|munge|munge' ;;
    ip) echo 'type ip|iproute2|iproute' ;;
    qemu-aarch64 | qemu-x86_64) echo "type $1|qemu-user|qemu-user" ;;
    x86_64-cc) echo 'can_link x86_64-linux-gnu-gcc -static|gcc-x86-64-linux-gnu libc6-dev-amd64-cross|gcc-x86_64-linux-gnu' ;;
    aarch64-cc) echo 'can_link aarch64-linux-gnu-gcc -static|gcc-aarch64-linux-gnu libc6-dev-arm64-cross|gcc-aarch64-linux-gnu' ;;
    perf) echo 'perf --version|linux-perf|perf' ;;
    addr2line) echo 'type addr2line|binutils|binutils' ;;
    npm) echo 'type npm|nodejs npm|nodejs npm' ;;
    *) echo "type $1|$1|$1" ;;
    esac
}

can_link() {
    echo 'int main(void) { return 0; }' | "$@" -x c - -o /dev/null
}

install_packages() {
    local manager=$1 command
    shift
    if [[ $manager == apt-get ]]; then
        command="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $*"
    else
        command="dnf install -y $*"
    fi
    echo "Installing $*"
    if ((EUID == 0)); then
        sh -c "$command" >/dev/null && return
    elif type sudo &>/dev/null; then
        sudo sh -c "$command" >/dev/null && return
    fi
    die "Could not install them. Run this as root, then try again:"$'\n'"  $command"
}

# need_packages NAME...
need_packages() {
    local name check debian rpm for_apt=() for_dnf=()
    for name; do
        IFS='|' read -r check debian rpm < <(package_row "$name")
        if ! $check &>/dev/null; then
            for_apt+=("$debian")
            for_dnf+=("$rpm")
        fi
    done
    if ((${#for_apt[@]} == 0)); then
        return
    elif type apt-get &>/dev/null; then
        install_packages apt-get "${for_apt[@]}"
    elif type dnf &>/dev/null; then
        install_packages dnf "${for_dnf[@]}"
    else
        die "Found neither apt nor dnf. Install your system's equivalent of: ${for_apt[*]}"
    fi
}

need_basics() {
    need_packages cc c++ libsupc++ make cmake ninja pkg-config jansson libarchive libelf libcrypto cmocka valgrind perl git jq \
        libsqlite3 sqlite3 zstd unzip ps xmllint script
}

# need_conda NAME SPEC...: installs the conda-forge packages into $CONDA_ROOT/NAME, once.
need_conda() {
    local prefix=$CONDA_ROOT/$1 installer log
    shift
    [[ ! -f $prefix/.complete ]] || return 0
    installer=$(type -p micromamba mamba conda | head -n 1) || true
    [[ -n $installer ]] || die "This needs $* from conda-forge. Install micromamba, mamba or conda, then try again."
    echo "Installing $* from conda-forge into $prefix"
    rm -rf "$prefix"
    log=$("$installer" create -y -p "$prefix" --override-channels -c conda-forge "$@" 2>&1) ||
        die "$(tail -n 20 <<<"$log")"$'\n'"Could not install $* from conda-forge."
    touch "$prefix/.complete"
}

# need_debs ARCH NAME PACKAGE...: unpacks Debian's packages for ARCH, without their dependencies, into $CONDA_ROOT/NAME,
# once for each list. They come from the machine's own apt sources, through lists of their own, so the system is left as
# it is. Each leaves its control file and the names of its files in .packages/.
need_debs() {
    local arch=$1 prefix=$CONDA_ROOT/$2 log deb record
    shift 2
    ! grep -qsxF -- "$*" "$prefix/.complete" || return 0
    type apt-get &>/dev/null || die "This needs Debian's $arch packages $*, and so a machine with apt."
    echo "Unpacking $* for $arch into $prefix"
    rm -rf "$prefix"
    mkdir -p "$prefix/apt/lists/partial" "$prefix/.packages"
    local apt=(apt-get -qq -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "Dir::State::Lists=$prefix/apt/lists"
        -o Dir::State::status=/dev/null -o "Dir::Cache=$prefix/apt")
    log=$(cd "$prefix/apt" && "${apt[@]}" update 2>&1 && "${apt[@]}" download "$@" 2>&1) ||
        die "$(tail -n 20 <<<"$log")"$'\n'"Could not download $* for $arch."
    for deb in "$prefix"/apt/*.deb; do
        record=$prefix/.packages/$(dpkg-deb --field "$deb" Package)
        dpkg-deb --field "$deb" >"$record.control"
        dpkg-deb --vextract "$deb" "$prefix" >"$record.files" || die "Could not unpack $deb."
    done
    rm -rf "$prefix/apt"
    echo "$*" >"$prefix/.complete"
}

# The linters and the browser driver of package.json.
need_node_modules() {
    need_packages npm
    # Debian 12 has Node.js 18, which is too old for the browser driver.
    if (($(node -p 'parseInt(process.versions.node)') < 20)); then
        need_conda node nodejs=22
        export PATH=$CONDA_ROOT/node/bin:$PATH
    fi
    [[ $ROOT/node_modules/.package-lock.json -nt $ROOT/package-lock.json ]] || (cd "$ROOT" && npm ci --silent)
}
