#include "output/view/gap.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

static char *sentence(const char *reason, const char *more)
{
    return xasprintf("%s%s%s", reason, text_ends_with(reason, ".") ? "" : ".", more);
}

char *gap_line(const struct result *result, const char *feature)
{
    const struct profile *profile = result->profile;
    const json_t *collected = json_object_get(profile->provenance, "features");
    const char *reason = json_get_text(profile->gaps, feature);
    reason = reason && *reason ? reason : json_get_text(collected, feature);
    /* A reason is stored as one text, in the form "cause; fix" if there is a fix. */
    bool names_fix = reason && strchr(reason, ';');
    if (!result_can_have(result, feature) && !names_fix)
        return sentence(reason ? reason : "this back end cannot measure it",
                        " It takes another back end; `msopprof-collect doctor` lists those that work here.");
    /* A collection's reason is about a feature that was asked for. */
    if (reason && (collected || result->summary_only || names_fix))
        return sentence(reason, "");
    if (result_explain_absence(result, feature))
        return sentence(result_explain_absence(result, feature), "");
    if (result->summary_only)
        return xstrdup("a summary does not hold it. Run `msopprof-collect report` on the collection or its archive.");
    if (json_object_get(collected, feature))
        return xstrdup("it was collected, and the profiler gave none for this kernel.");

    AUTO_FREE char *way = xasprintf(" %s`msopprof-collect collect --backend %s --feature %s` adds it.",
                                    collected ? "" : "If that run did not ask for it, ", profile->backend, feature);
    return sentence(reason      ? reason
                    : collected ? "it was not asked for"
                                : "the profiler's output does not hold it",
                    way);
}

void view_gap(struct page *page, const struct result *result, const char *feature)
{
    AUTO_FREE char *line = gap_line(result, feature);
    AUTO_STRVEC pieces = {0};
    strvec_split(&pieces, line, "`");
    VECTOR(struct cell) cells = {0};
    *ARENA_PUSH(&page->arena, &cells) = cell_words("Not known: ");
    for (size_t i = 0; i < pieces.count; i++)
        *ARENA_PUSH(&page->arena, &cells) = (struct cell){pieces.items[i], .kind = i % 2 ? CELL_CODE : CELL_WORDS};
    page_line(page, LINE_GAP, STYLE_FAINT, NULL, (struct cells){cells.items, cells.count});
}
