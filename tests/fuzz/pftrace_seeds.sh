# shellcheck shell=bash
events='call 2000 50 hip_api hipMemcpy
copy 2100 40 1 4096 HOST_TO_DEVICE
kernel 2200 500 1 0 1024 64 add(float*)
counter 2800 4 ALLOCATE BYTES on AGENT [1]'
for generation in 6 7; do
    for style in plain inline deltas lost unended gap typed compressed; do
        "$TOOLS/pftrace" "$generation" <<<"process 7"$'\n'"$style"$'\n'"$events" >"$generation-$style"
    done
done
