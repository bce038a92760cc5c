/* A run's dumps as a profile: which way to read them, and what holds for the whole run. */
#include "backend/callgrind/read/read.h"

#include "base/json.h"

#include <math.h>

const char *const callgrind_absent_features[] = {
    "occupancy",       "roofline",     "timeline",      "warp-stall", "instruction-timeline",
    "timeline-detail", "kernel-scale", "onchip-memory", NULL};

static void describe_run(const struct dump_reading *reading)
{
    struct profile *profile = reading->profile;
    const struct dump_header *header = &reading->dumps->items[0].header;
    profile->main_metric = profile->line_cost_unit = "instructions";
    profile->exact = true;
    json_object_update(profile->conditions, reading->findings->conditions);
    if (header->creator)
        json_put_text(profile->conditions, "profiler_version", header->creator);
    if (header->caches)
        json_put_text(profile->conditions, "cache_geometry", header->caches);
    json_put(profile->conditions, "inexact_metrics", events_inexact_metrics());
    if (reading->findings->bad_end)
        reading_doubt(reading, "%s", reading->findings->bad_end);
}

static void record_gaps(const struct dump_reading *reading)
{
    struct profile *profile = reading->profile;
    for (const char *const *feature = callgrind_absent_features; *feature; feature++)
        json_put_text(profile->gaps, *feature, GAP_NO_DEVICE);
    const measure_list *measures = &profile->kernels.items[0]->launches.items[0].measures;
    static const char *const of_caches[] = {"memory", "memory-detail", "cache", "compute"};
    for (size_t i = 0; i < ARRAY_SIZE(of_caches); i++)
        if (isnan(measure_get(measures, event_metric(EVENT_L1_READ_MISSES))))
            json_put_text(profile->gaps, of_caches[i], GAP_NO_CACHES);
    if (reading_wants_lines(reading) && !reading->report->has_own_lines)
        json_put_text(profile->gaps, "source", GAP_NO_LINES);
}

bool callgrind_read_dumps(const struct native *native, const dump_set *dumps, struct profile *profile,
                          struct read_report *report, struct error *err)
{
    *report = (struct read_report){0};
    if (!dumps->count)
        return fail(err, ERROR_INPUT, "%s holds no callgrind output", native->path);
    const struct callgrind_findings nothing = {0};
    struct dump_reading reading = {native, native->findings ? native->findings : &nothing, dumps, profile, report};
    describe_run(&reading);
    bool has_selection = reading.findings->selection.kernels.count;
    bool is_ours = reading.findings->conditions;
    bool sound = false;
    if (has_selection)
        sound = read_chosen(&reading, err);
    else if (!is_ours && has_labelled_launches(dumps))
        sound = read_all_labelled(&reading, err);
    else
        sound = read_program(&reading, err);
    if (!sound)
        return false;
    if (profile->kernels.count) {
        record_gaps(&reading);
        return true;
    }
    if (has_selection)
        return fail(err, ERROR_INPUT,
                    "the kernel ran in the discovery pass, but the launch asked for did not end in this "
                    "one; the program must make the same calls each time it runs");
    return fail(err, ERROR_INPUT, "%s counts no instruction: %s", native->path,
                report->cut ? "it is cut short"
                            : "--toggle-collect matched no function, or the counts are in the run's other files; name "
                              "their folder");
}

bool callgrind_read(const struct native *native, struct profile *profile, struct error *err)
{
    /* Discovery counts the whole program, which is not what was asked for. */
    if (native->blocks == BLOCK_BIT(BLOCK_DISCOVERY))
        return true;
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(native->path, &dumps);
    struct read_report report;
    return callgrind_read_dumps(native, &dumps, profile, &report, err);
}
