#include "profile/wording.h"

#include "base/figure.h"
#include "base/json.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *wording_metric_title(struct arena *arena, const char *metric_name)
{
    if (text_equal(metric_name, "us"))
        return "Time (us)";
    const char *last = strrchr(metric_name, '_');
    bool is_unit = text_equal(last, "_us") || text_equal(last, "_bytes");
    AUTO_FREE char *title = xstrndup(metric_name, is_unit ? (size_t)(last - metric_name) : strlen(metric_name));
    for (char *at = title; (at = strchr(at, '_'));)
        *at = ' ';
    title[0] = (char)toupper((unsigned char)title[0]);
    return arena_copy(arena, title);
}

const char *wording_limiter_short(struct arena *arena, const struct limiter *limiter)
{
    if (limiter->unit && !isnan(limiter->percent))
        return arena_format(arena, "%s %.0f%%", limiter->unit, limiter->percent);
    return limiter->unit ? limiter->unit : limiter->verdict;
}

const char *wording_condition(struct arena *arena, const json_t *value)
{
    if (!value || json_is_null(value))
        return NULL;
    if (json_is_number(value))
        return arena_format(arena, "%.15g", json_number_value(value));
    AUTO_FREE char *text = json_is_string(value) ? json_bytes(json_string_value(value))
                                                 : json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS);
    return arena_copy(arena, text);
}

text_list wording_cautions(struct arena *arena, const struct profile *profile)
{
    text_list cautions = {0};
    VECTOR_EACH (doubt, &profile->doubts) {
        const char *text = arena_format(arena, "In doubt: %s", *doubt);
        *ARENA_PUSH(arena, &cautions) = text;
    }
    VECTOR_EACH (warning, &profile->warnings) {
        bool is_told = false;
        VECTOR_EACH (doubt, &profile->doubts)
            is_told |= strstr(*doubt, *warning) != NULL;
        if (!is_told)
            *ARENA_PUSH(arena, &cautions) = *warning;
    }
    return cautions;
}

const char *wording_coverage(struct arena *arena, struct coverage coverage)
{
    if (coverage.launched < coverage.measured)
        return arena_format(arena, "%s measured", figure_count((double)coverage.measured, "launch", "launches").text);
    return arena_format(arena, "%s of %s measured", figure_exact((double)coverage.measured, NULL).text,
                        figure_count((double)coverage.launched, "launch", "launches").text);
}
