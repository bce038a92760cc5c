# shellcheck shell=bash
DOUBLE_CHIP=950 DOUBLE_SPANS=3 "$TOOLS/msprof" op --aic-metrics=PipeTimeline,TimelineDetail --output=run \
    sh "$ROOT/tests/fuzz/msprof_launch.sh" >/dev/null
mv run/*/trace.json board
mv run/*/simulator/trace.json all
mv run/*/simulator/core0.veccore0/trace.json one
rm -r run
