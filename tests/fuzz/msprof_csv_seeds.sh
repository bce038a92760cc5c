# shellcheck shell=bash
"$TOOLS/msprof" op --aic-metrics=Default,TimelineDetail --output=run sh "$ROOT/tests/fuzz/msprof_launch.sh" >/dev/null
choice=0
for file in run/*/{OpBasicInfo,PipeUtilization,Memory}.csv run/*/simulator/core0.veccore0/*_{instr,code}_exe.csv; do
    { printf '%b' "\\x0$choice" && cat "$file"; } >"seed$choice"
    choice=$((choice + 1))
done
rm -r run
