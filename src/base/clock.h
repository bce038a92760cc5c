#pragma once

struct timestamp {
    char text[40];
};

/* Monotonic, from an arbitrary start. */
double clock_seconds(void);
double clock_epoch_seconds(void);
/* Local ISO 8601 to the second, with the offset. */
struct timestamp clock_timestamp(double epoch_seconds);
struct timestamp clock_now(void);
