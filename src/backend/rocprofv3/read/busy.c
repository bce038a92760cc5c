#include "backend/rocprofv3/read/busy.h"

#include <stdlib.h>

enum { FOLD_FACTOR = 8 };

static int compare_starts(const void *left, const void *right)
{
    uint64_t a = ((const struct busy_interval *)left)->start_ns;
    uint64_t b = ((const struct busy_interval *)right)->start_ns;
    return (a > b) - (a < b);
}

static bool is_solid(const struct busy_interval *interval)
{
    return interval->busy_ns == interval->end_ns - interval->start_ns;
}

/* `next` starts within `into`. */
static void unite(struct busy_intervals *time, struct busy_interval *into, const struct busy_interval *next)
{
    bool solid = is_solid(into) && is_solid(next);
    time->is_upper_bound |= !solid && next->start_ns < into->end_ns;
    into->end_ns = next->end_ns > into->end_ns ? next->end_ns : into->end_ns;
    uint64_t length = into->end_ns - into->start_ns;
    into->busy_ns = into->busy_ns + next->busy_ns < length ? into->busy_ns + next->busy_ns : length;
}

static void put_in_order(struct busy_intervals *time)
{
    if (!time->is_unordered)
        return;
    time->is_unordered = false;
    VECTOR_SORT(&time->intervals, compare_starts);
    struct busy_interval *last = time->intervals.items;
    for (size_t i = 1; i < time->intervals.count; i++) {
        if (time->intervals.items[i].start_ns <= last->end_ns)
            unite(time, last, &time->intervals.items[i]);
        else
            *++last = time->intervals.items[i];
    }
    time->intervals.count = (size_t)(last - time->intervals.items) + 1;
}

/* The latest intervals stay apart: they are the ones that a neighbouring queue's next launches can overlap. */
static void fold(struct busy_intervals *time)
{
    struct busy_interval *items = time->intervals.items;
    size_t spared_from = time->intervals.count - BUSY_INTERVAL_LIMIT / FOLD_FACTOR;
    size_t count = 0;
    for (size_t i = 0; i < time->intervals.count; i++) {
        if (i % FOLD_FACTOR == 0 || i >= spared_from) {
            items[count++] = items[i];
        } else {
            items[count - 1].end_ns = items[i].end_ns;
            items[count - 1].busy_ns += items[i].busy_ns;
        }
    }
    time->intervals.count = count;
}

void busy_add(struct busy_intervals *time, uint64_t start_ns, uint64_t end_ns)
{
    if (time->intervals.count == BUSY_INTERVAL_LIMIT) {
        put_in_order(time);
        if (time->intervals.count > BUSY_INTERVAL_LIMIT / 2)
            fold(time);
    }
    struct busy_interval interval = {start_ns, end_ns, end_ns - start_ns};
    struct busy_interval *last = time->intervals.count ? &time->intervals.items[time->intervals.count - 1] : NULL;
    if (last && start_ns >= last->start_ns && start_ns <= last->end_ns) {
        unite(time, last, &interval);
        return;
    }
    time->is_unordered |= last && start_ns < last->start_ns;
    *VECTOR_PUSH(&time->intervals) = interval;
}

struct busy_total busy_sum(struct busy_intervals *time)
{
    put_in_order(time);
    struct busy_total total = {.is_upper_bound = time->is_upper_bound};
    VECTOR_EACH (interval, &time->intervals) {
        total.start_ns = time->intervals.items[0].start_ns;
        total.busy_ns += interval->busy_ns;
        total.span_ns = interval->end_ns - total.start_ns;
    }
    return total;
}

void busy_release(struct busy_intervals *time)
{
    free(time->intervals.items);
    *time = (struct busy_intervals){0};
}
