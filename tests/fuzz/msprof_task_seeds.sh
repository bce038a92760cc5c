# shellcheck shell=bash
for group in PipeUtilization L2Cache Memory; do
    # shellcheck disable=SC2016
    "$TOOLS/msprof_task" --output=run --aic-metrics=$group sh -c \
        'printf "%s\n" "_Z1kIfEvPh 2 mix 4 8,8; K" "hcom_a_1 9 hccl" "b 3" "b 4" >>"$DOUBLE_LAUNCH_FILE"' >/dev/null
    { printf '\0' && cat run/*/*/op_summary*; } >"seed$group"
    { printf '\4' && cat run/*/device_0/*; } >seed4
    rm -r run
done
printf '\1[{"ph":"X","name":"a","pid":7,"tid":9,"ts":"1.5","dur":3},{"name":"process_name","pid":7,"args":{"name":"CANN"}}]' >seed1
printf '\2kernel_name,task_start(us)\nk_1,1.5\n' >seed2
printf '\3Core Type,Count\nAI_CORE,2\n' >seed3
printf '\0Op Name,Task Type,Task Start Time(us),Task Duration(us)\nk,AI_CORE,1,2\nk,AI_CORE,1767225600000000,2\n' >years_apart
