# shellcheck shell=bash
DOUBLE_CHIP=950 "$TOOLS/msprof" op --aic-metrics=Occupancy,Roofline,PCSampling,PipeTimeline --output=run \
    sh "$ROOT/tests/fuzz/msprof_launch.sh" >/dev/null
mv run/*/visualize_data.bin whole
rm -r run
# Each JSON section again, after one byte that is its id.
offset=0
while ((offset < $(stat -c %s whole))); do
    length=$(($(od -An -tu8 -j $offset -N8 whole)))
    read -r id padding < <(od -An -tu1 -j $((offset + 8)) -N2 whole)
    offset=$((offset + 12 + (id == 1 ? 4096 : 0)))
    { printf '%b' "\\x$(printf %02x "$id")" && dd if=whole bs=1 skip=$offset count=$((length - padding)) status=none; } >"section$id"
    offset=$((offset + length))
done
printf '\x0e{"Cacheline Records":[{"Hit":{"Value":[3,1.0]},"Miss":{"Value":[1,1.0]}}]}' >section14
