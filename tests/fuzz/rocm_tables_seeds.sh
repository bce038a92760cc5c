# shellcheck shell=bash
events='call 2000 50 hip_api hipMemcpy
copy 2100 40 1 4096 HOST_TO_DEVICE
kernel 2200 500 1 0 1024 64 add(float*)'
for kind in rocpd counters; do
    GROUP_COUNTERS='VALUBusy TCC_HIT_sum TCC_MISS_sum' bash "$ROOT/tests/doubles/rocprofv3/tables.sh" "$kind" "$kind" <<<"$events"
done
printf '%s\n' Name,Calls,TotalDurationNs,MinNs,MaxNs add,2,11000,2000,9000 >statistics
printf '%s\n' Kernel_Name,Start_Timestamp,End_Timestamp,Grid_Size_X,Grid_Size_Y,Grid_Size_Z add,1,9,64,2,1 >kernels
