#!/usr/bin/env bash
# Every fuzz target builds, takes its seeds, and survives a few seconds of mutations.
exec bash "$(dirname "$0")/../../fuzz/run.sh" 3
