#include "output/report/gaps.h"

#include "base/text.h"
#include "output/report/blobs.h"

static const char *const section_features[] = {
    "details",  "occupancy", "compute",    "memory",   "roofline",      "cache",
    "timeline", "source",    "warp-stall", "raw-data", "onchip-memory", "instruction-timeline",
};

char *gap_line(const struct result *result, const char *feature)
{
    AUTO_STRBUF line = {0};
    const char *reason = json_get_text(result->profile->gaps, feature);
    if (reason && *reason) {
        strbuf_format(&line, "%s%s", reason, text_ends_with(reason, ".") ? "" : ".");
        strbuf_format(&line, " Where it can be measured, `msopprof-collect collect --feature %s` adds it.", feature);
    } else if (result->summary_only) {
        strbuf_add(&line,
                   "a summary does not hold it. Run `msopprof-collect report` on the collection or its archive.");
    } else {
        strbuf_format(&line,
                      "it was not collected. Run `msopprof-collect collect --feature %s`, or build the CMake target "
                      "with `MSOPPROF_FEATURES=%s`.",
                      feature, feature);
    }
    return strbuf_detach(&line);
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
