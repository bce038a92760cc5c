# shellcheck shell=sh
# The program that the msprof double runs for seeds.
echo 'gather 20 mix simt' >>"$DOUBLE_LAUNCH_FILE"
