#include "profile/diagnosis.h"

#include "base/figure.h"
#include "base/text.h"

#include <math.h>

static const double LARGE_SHARE = 0.5;

struct diagnosis diagnosis_none(void)
{
    return (struct diagnosis){.cost = NAN, .shortest_us = NAN, .useful_shortest_us = NAN};
}

const char *bound_name(enum bound bound)
{
    static const char *const names[BOUND_COUNT] = {
        [BOUND_COMPUTE] = "compute", [BOUND_MEMORY] = "memory",     [BOUND_SCALAR] = "scalar",
        [BOUND_LATENCY] = "latency", [BOUND_OVERHEAD] = "overhead",
    };
    return names[bound];
}

bool finding_is_large(const struct finding *finding)
{
    return isnan(finding->gain) && finding->share >= LARGE_SHARE;
}

const char *gain_text(struct arena *arena, double gain)
{
    double scale = gain < 3 ? 100 : gain < 10 ? 10 : 1;
    return arena_format(arena, "%sx", figure_exact(round(gain * scale) / scale, NULL).text);
}

const char *finding_worth(struct arena *arena, const struct finding *finding)
{
    if (isnan(finding->gain))
        return finding_is_large(finding) ? "large" : "unknown";
    return arena_format(arena, "to %s", gain_text(arena, finding->gain));
}

const char *finding_sentence(struct arena *arena, const struct finding *finding)
{
    const char *worth = isnan(finding->gain) ? "" : arena_format(arena, " (up %s)", finding_worth(arena, finding));
    const char *place = finding->file ? arena_format(arena, ", at %s:%ld", finding->file, finding->line) : "";
    return arena_format(arena, "%s%s: %s%s%s%s.", finding->title, worth, finding->evidence, place,
                        finding->fix ? "; " : "", finding->fix ? finding->fix : "");
}

struct finding *finding_find_like(const finding_list *list, const struct finding *finding)
{
    VECTOR_EACH (known, list)
        if (text_equal(known->rule, finding->rule) && text_equal(known->title, finding->title))
            return known;
    return NULL;
}

void findings_take_places(const finding_list *list, const finding_list *placed)
{
    VECTOR_EACH (finding, list) {
        const struct finding *like = finding_find_like(placed, finding);
        if (like && !finding->file) {
            finding->file = like->file;
            finding->line = like->line;
        }
    }
}
