# shellcheck shell=bash
for fault in none app-exit lost-rounds no-kernel busy refuse; do
    DOUBLE_RELEASE=26.0 DOUBLE_FAULT=$fault "$TOOLS/msprof" op --output=run true >"log-$fault"
done
"$TOOLS/msprof" op --output=run --kernel-name=other true >missed
rm -r run
printf '[INFO]  Summary Report:\n\t1) advice.\n[INFO]  x\n\tOp Name: _ZN1a1bE\n\tTask Duration(us): 4.5\n' >console
echo '{"Record":[{"scope":"ub","memory_info_array":[{"buffer":"%a = memref<8xf32>","extent":8,"life_time_in_ir":[1,2],
"offset":[0],"source_location":"loc(\"k.py\":1:2)"}]}]}' >plan
