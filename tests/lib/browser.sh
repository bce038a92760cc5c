# shellcheck shell=bash
# Source this after harness.sh.

# in_browser NAME: runs tests/heavy/browser/NAME.mjs, in the working directory.
in_browser() {
    node --test-reporter=spec "$ROOT/tests/heavy/browser/$1.mjs"
}
