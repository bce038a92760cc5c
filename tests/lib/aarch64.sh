# shellcheck shell=bash
# For tests that build aarch64 programs and run them under qemu-user. tests/heavy/aarch64/needs installs what they use.
# shellcheck source=harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

AARCH64_CC=aarch64-linux-gnu-gcc
# Debian's arm64 valgrind and libc6, unpacked.
AARCH64_ROOT=${MSOPPROF_TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/msopprof-collect}/arm64
# A processor without SVE, which Valgrind cannot run.
AARCH64_RUN=(qemu-aarch64 -cpu cortex-a72 -L "$AARCH64_ROOT")
export AARCH64_CC

# write_aarch64_valgrind PATH: a program that stands where `valgrind --tool=callgrind` would on an Arm machine. It starts
# the tool itself, as Valgrind's launcher would leave the emulator.
write_aarch64_valgrind() {
    local tools=$AARCH64_ROOT/usr/libexec/valgrind
    [[ -x $tools/callgrind-arm64-linux ]] || fail "no arm64 Valgrind in $AARCH64_ROOT; run ./dev tier aarch64"
    cat >"$1" <<SCRIPT
#!/bin/bash
export VALGRIND_LIB=${tools@Q} VALGRIND_LAUNCHER=${AARCH64_ROOT@Q}/usr/bin/valgrind.bin
exec ${AARCH64_RUN[*]@Q} "\$VALGRIND_LIB/callgrind-arm64-linux" "\$@"
SCRIPT
    chmod +x "$1"
}
