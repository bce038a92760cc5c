#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double clock_seconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double clock_epoch_seconds(void)
{
    return read_clock(CLOCK_REALTIME);
}

struct timestamp clock_timestamp(double epoch_seconds)
{
    struct timestamp stamp = {""};
    time_t seconds = (time_t)epoch_seconds;
    struct tm local;
    if (!localtime_r(&seconds, &local))
        return stamp;
    size_t length = strftime(stamp.text, sizeof(stamp.text), "%Y-%m-%dT%H:%M:%S", &local);
    int minutes = abs((int)local.tm_gmtoff) / 60;
    snprintf(stamp.text + length, sizeof(stamp.text) - length, "%c%02d:%02d", local.tm_gmtoff < 0 ? '-' : '+',
             minutes / 60, minutes % 60);
    return stamp;
}

struct timestamp clock_now(void)
{
    return clock_timestamp(clock_epoch_seconds());
}
