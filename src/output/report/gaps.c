#include "output/report/gaps.h"

#include "base/text.h"
#include "output/report/blobs.h"

#include <ctype.h>

static const char *const section_features[] = {
    "details",  "occupancy", "compute",    "memory",   "roofline",      "cache",
    "timeline", "source",    "warp-stall", "raw-data", "onchip-memory", "instruction-timeline",
};

static void add_sentence(struct strbuf *out, const char *text)
{
    strbuf_add(out, text);
    /* A reason may start with a program's name, whose case matters. */
    if (text_starts_with(text, "the ") || text_starts_with(text, "this ") || text_starts_with(text, "no ") ||
        text_starts_with(text, "it"))
        out->data[0] = (char)toupper((unsigned char)out->data[0]);
    if (!text_ends_with(text, "."))
        strbuf_add_char(out, '.');
}

char *gap_line(const struct result *result, const char *feature)
{
    AUTO_STRBUF line = {0};
    const char *reason = json_get_text(result->profile->gaps, feature);
    if (reason && *reason) {
        add_sentence(&line, reason);
        strbuf_format(&line, " Where it can be measured, `msopprof-collect collect --feature %s` adds it.", feature);
    } else if (result->summary_only) {
        strbuf_add(&line,
                   "A summary does not hold it. Run `msopprof-collect report` on the collection or its archive.");
    } else {
        strbuf_format(&line,
                      "It was not collected. Run `msopprof-collect collect --feature %s`, or build the CMake target "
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
