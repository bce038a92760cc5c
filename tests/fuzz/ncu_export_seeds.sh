# shellcheck shell=bash
printf '%s\n' 'ID,Process Name,Kernel Name,Metric Name,Metric Unit,Metric Value,Rule Name,Estimated Speedup' \
    '0,app,add,Duration,us,"1,012.50"' '0,app,add,Memory Throughput,Gbyte/s,"3,5"' '0,app,add,,,,Occupancy,12.5' >details
printf '%s\n' 'ID,Process Name,Kernel Name,gpu__time_duration.sum' ,,,nsecond '0,app,add,"12,500"' >raw
