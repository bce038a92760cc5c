#include "backend/callgrind/read/events.h"

#include "base/json.h"
#include "base/text.h"

static const struct {
    const char *name;
    const char *metric;
} event_rows[EVENT_COUNT] = {
    {"Ir", "instructions"},
    {"Dr", "data_reads"},
    {"Dw", "data_writes"},
    {"I1mr", "l1_instruction_misses"},
    {"D1mr", "l1_read_misses"},
    {"D1mw", "l1_write_misses"},
    {"ILmr", "ll_instruction_misses"},
    {"DLmr", "ll_read_misses"},
    {"DLmw", "ll_write_misses"},
    {"Bc", "branches"},
    {"Bcm", "branch_misses"},
    {"Bi", "indirect_branches"},
    {"Bim", "indirect_branch_misses"},
};

enum event event_find(const char *name)
{
    enum event event = 0;
    while (event < EVENT_COUNT && !text_equal(event_rows[event].name, name))
        event++;
    return event;
}

const char *event_metric(enum event event)
{
    return event_rows[event].metric;
}

double counts_sum(const struct counts *counts, unsigned events)
{
    double sum = 0;
    for (; events; events &= events - 1)
        sum += (double)counts->of[__builtin_ctz(events)];
    return sum;
}

double counts_estimate_cycles(const struct counts *counts)
{
    return (double)counts->of[EVENT_INSTRUCTIONS] + L1_MISS_CYCLES * counts_sum(counts, EVENTS_L1_MISSES) +
           LL_MISS_CYCLES * counts_sum(counts, EVENTS_LL_MISSES) +
           MISPREDICTION_CYCLES * counts_sum(counts, EVENTS_MISPREDICTIONS);
}

/* Remembered, since a large dump asks for each of its functions and lines. */
static const char *event_unit(int event)
{
    static const char *units[EVENT_COUNT];
    if (!units[event])
        units[event] = metric_unit(event_rows[event].metric);
    return units[event];
}

void counts_to_measures(const struct counts *counts, unsigned events, double launches, struct arena *arena,
                        measure_list *out)
{
    if (!out->items)
        ARENA_RESERVE(arena, out, (size_t)__builtin_popcount(events));
    for (int event = 0; event < EVENT_COUNT; event++)
        if (events & EVENT_BIT(event))
            *ARENA_PUSH(arena, out) =
                (struct measure){event_rows[event].metric, event_unit(event), (double)counts->of[event] / launches};
}

void counts_to_rates(const struct counts *counts, unsigned events, double launches, struct profile *profile,
                     measure_list *out)
{
    static const struct {
        const char *metric;
        unsigned part;
        unsigned whole;
        bool complement;
    } rates[] = {
        {"l1_hit_pct", EVENTS_L1_DATA_MISSES, EVENTS_ACCESSES, true},
        {"ll_hit_pct", EVENTS_LL_MISSES, EVENTS_L1_MISSES, true},
        {"branch_miss_pct", EVENTS_MISPREDICTIONS, EVENTS_BRANCHES, false},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rates); i++) {
        double whole = counts_sum(counts, rates[i].whole);
        if (((rates[i].part | rates[i].whole) & ~events) || whole <= 0)
            continue;
        double percent = 100 * counts_sum(counts, rates[i].part) / whole;
        measure_record(profile, out, rates[i].metric, rates[i].complement ? 100 - percent : percent);
    }
    if (events == EVENTS_ALL)
        measure_record(profile, out, "estimated_cycles", counts_estimate_cycles(counts) / launches);
}

json_t *events_inexact_metrics(void)
{
    return json_text_list((const char *const[]){"*_misses", "*_pct", "estimated_cycles", NULL});
}
