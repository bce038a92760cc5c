/* The document from which the script starts: the kernels, their launches, and which blob holds what. */
#include "output/html/parts.h"

#include "output/view/gap.h"
#include "profile/source_text.h"

#include <math.h>

enum {
    DETAIL_LIMIT = 24, /* launches; loading one may run the profiler's own reader */
    DETAIL_MINIMUM_ROOM_BYTES = 1000 * 1000,
    TREND_STEP_LIMIT = 240,
    ADVICE_LIMIT = 50,
};

/* The main metric of every listed launch of the first repeat, as the lowest and highest of each `stride` launches. */
static json_t *trend_document(const struct profile *profile, const struct chosen_kernel *chosen)
{
    size_t count = chosen->first_repeat_count;
    if (count < 2 || !chosen->main)
        return NULL;
    size_t stride = (count + TREND_STEP_LIMIT - 1) / TREND_STEP_LIMIT;
    json_t *steps = json_array();
    for (size_t start = 0; start < count; start += stride) {
        double lowest = NAN;
        double highest = NAN;
        for (size_t i = start; i < start + stride && i < count; i++) {
            double value = selection_launch_cost(profile, &chosen->kernel->launches.items[i]);
            lowest = fmin(lowest, value);
            highest = fmax(highest, value);
        }
        json_array_append_new(steps, json_pack("[oo]", json_quantity(lowest), json_quantity(highest)));
    }
    return json_pack("{sIsIso}", "count", (json_int_t)count, "stride", (json_int_t)stride, "steps", steps);
}

static json_t *kernel_entry(const struct profile *profile, const struct chosen_kernel *chosen, struct blob_store *blobs)
{
    const struct kernel *kernel = chosen->kernel;
    json_t *parts = json_object();
    blob_put(blobs, parts, "metrics", part_metrics(&kernel->metrics));
    blob_put(blobs, parts, "advice", kernel->advice.count ? part_texts(&kernel->advice, ADVICE_LIMIT) : NULL);
    blob_put(blobs, parts, "kernelRemarks", kernel->remarks.count ? part_texts(&kernel->remarks, ADVICE_LIMIT) : NULL);
    blob_put(blobs, parts, "functions", part_functions(profile, kernel));
    blob_put(blobs, parts, "trend", trend_document(profile, chosen));
    bool lines_add_up = kernel_total_line_cost(profile, kernel) > 0 && !(kernel->omitted_line_cost > 0);
    return json_pack("{sIsososIsbsoso}", "itemisedCount", (json_int_t)kernel->itemised_count, "name",
                     blob_label(kernel->name), "unit", blob_label(chosen->main ? chosen->main->unit : NULL),
                     "launchCount", (json_int_t)kernel->launch_count, "linesAddUp", lines_add_up, "parts", parts,
                     "launches", json_array());
}

static void note_hot_lines(const struct profile *profile, const struct detail *detail, struct chosen_kernel *chosen,
                           struct arena *arena)
{
    for (size_t i = 0; i < HOT_LINE_COUNT && i < chosen->kernel->lines.count; i++) {
        const struct line_cost *line = &chosen->kernel->lines.items[i];
        if (!chosen->line_texts[i])
            chosen->line_texts[i] = source_text_line(profile, detail, line->file, line->line, arena);
    }
}

/* Every kernel's leading launch comes before any kernel's second. */
static void load_launches(const struct profile *profile, struct selection *selection, struct blob_store *blobs)
{
    size_t loaded_count = 0;
    for (size_t round = 0; round < DETAIL_LIMIT; round++) {
        VECTOR_EACH (chosen, &selection->kernels) {
            if (round >= chosen->launches.count || !chosen->launches.items[round].launch->sources.count)
                continue;
            if (loaded_count == DETAIL_LIMIT || (loaded_count && blob_room_bytes(blobs) < DETAIL_MINIMUM_ROOM_BYTES))
                return;
            struct chosen_launch *launch = &chosen->launches.items[round];
            AUTO_DETAIL detail = {0};
            launch->detail = capture_detail(profile, &launch->launch->sources, blobs, &detail);
            note_hot_lines(profile, &detail, chosen, &selection->arena);
            loaded_count++;
        }
    }
}

static json_t *launch_entry(const struct profile *profile, const struct chosen_launch *chosen, struct blob_store *blobs)
{
    const struct launch *launch = chosen->launch;
    json_t *entry = chosen->detail ? json_incref(chosen->detail) : json_pack("{s{}s[]}", "parts", "notes");
    json_put(entry, "index", blob_count(launch->index));
    json_put(entry, "device", blob_count(launch->device));
    json_put(entry, "value", json_quantity(selection_launch_cost(profile, launch)));
    json_put(entry, "leftOut", json_boolean(!chosen->detail && launch->sources.count));
    blob_put(blobs, json_object_get(entry, "parts"), "measures", part_measures(&launch->measures));
    return entry;
}

static void finish_kernel(json_t *entry, const struct profile *profile, const struct chosen_kernel *chosen,
                          struct blob_store *blobs)
{
    json_t *launches = json_object_get(entry, "launches");
    VECTOR_EACH (launch, &chosen->launches)
        json_array_append_new(launches, launch_entry(profile, launch, blobs));
    if (!json_object_get(json_object_get(json_array_get(launches, 0), "parts"), "source"))
        blob_put(blobs, json_object_get(entry, "parts"), "source",
                 source_document_of_kernel(profile, chosen->kernel, blobs));
}

static json_t *program_entry(const struct profile *profile, struct selection *selection, struct blob_store *blobs)
{
    json_auto_t *provenance = json_object();
    blob_put(blobs, provenance, "provenance",
             json_pack("{sOsO}", "conditions", profile->conditions, "record", profile->provenance));
    AUTO_DETAIL detail = {0};
    json_t *entry = capture_detail(profile, &profile->sources, blobs, &detail);
    json_object_update(json_object_get(entry, "parts"), provenance);
    VECTOR_EACH (chosen, &selection->kernels)
        note_hot_lines(profile, &detail, chosen, &selection->arena);
    return entry;
}

static const char *const section_features[] = {
    "details",  "occupancy", "compute",    "memory",   "roofline",      "cache",
    "timeline", "source",    "warp-stall", "raw-data", "onchip-memory", "instruction-timeline",
};

static json_t *gap_lines(const struct result *result)
{
    json_t *lines = json_object();
    for (size_t i = 0; i < ARRAY_SIZE(section_features); i++) {
        AUTO_FREE char *line = gap_line(result, section_features[i]);
        json_put(lines, section_features[i], blob_label(line));
    }
    return lines;
}

json_t *catalog_make(const struct result *result, struct selection *selection, struct blob_store *blobs)
{
    const struct profile *profile = result->profile;
    json_t *kernels = json_array();
    VECTOR_EACH (chosen, &selection->kernels)
        json_array_append_new(kernels, kernel_entry(profile, chosen, blobs));
    json_t *program = program_entry(profile, selection, blobs);
    load_launches(profile, selection, blobs);
    for (size_t i = 0; i < selection->kernels.count; i++)
        finish_kernel(json_array_get(kernels, i), profile, &selection->kernels.items[i], blobs);

    return json_pack("{sosososososo}", "backend", blob_label(profile->backend), "mainMetric",
                     blob_label(profile->main_metric), "lineCostUnit", blob_label(profile->line_cost_unit), "gaps",
                     gap_lines(result), "program", program, "kernels", kernels);
}
