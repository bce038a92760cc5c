#include "output/html/gaps.h"

#include "base/text.h"
#include "output/html/blobs.h"

static const char *const section_features[] = {
    "details",  "occupancy", "compute",    "memory",   "roofline",      "cache",
    "timeline", "source",    "warp-stall", "raw-data", "onchip-memory", "instruction-timeline",
};

char *gap_line(const struct result *result, const char *feature)
{
    const char *reason = json_get_text(result->profile->gaps, feature);
    const char *stop = reason && text_ends_with(reason, ".") ? "" : ".";
    if (!result_can_have(result, feature))
        return xasprintf("%s%s It takes another back end; `msopprof-collect doctor` lists those that work here.",
                         reason && *reason ? reason : "this back end cannot measure it", stop);
    if (!reason && result->summary_only)
        return xstrdup("a summary does not hold it. Run `msopprof-collect report` on the collection or its archive.");
    return xasprintf("%s%s Where it can be measured, `msopprof-collect collect --backend %s --feature %s` adds it.",
                     reason && *reason ? reason : "this result does not hold it", stop, result->profile->backend,
                     feature);
}

json_t *gap_lines(const struct result *result)
{
    json_t *lines = json_object();
    for (size_t i = 0; i < ARRAY_SIZE(section_features); i++) {
        AUTO_FREE char *line = gap_line(result, section_features[i]);
        json_put(lines, section_features[i], blob_label(line));
    }
    return lines;
}
