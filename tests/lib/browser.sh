# shellcheck shell=bash
# Source this after harness.sh.

# in_browser NAME: runs tests/heavy/browser/NAME.mjs, in the working directory.
in_browser() {
    # Chromium puts a socket there, and the path of a socket must be short.
    TMPDIR=$SCRATCH node --test-reporter=spec "$ROOT/tests/heavy/browser/$1.mjs"
}
