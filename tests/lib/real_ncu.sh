# shellcheck shell=bash
# For the ncu tier: conda-forge's Nsight Compute, and the sample reports in it. Their licence bars copying them here.
# shellcheck source=../../tools/setup.sh
source "$ROOT/tools/setup.sh"
# shellcheck source=gpu.sh
source "$ROOT/tests/lib/gpu.sh"

export REAL_NCU=$CONDA_ROOT/ncu/bin/ncu

# sample_report NAME
sample_report() {
    find "$CONDA_ROOT/ncu/" -path '*/extras/samples/*' -name "$1.ncu-rep" | grep . ||
        fail "no sample $1 in $CONDA_ROOT/ncu; run ./dev tier ncu"
}
