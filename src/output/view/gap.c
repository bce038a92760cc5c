#include "output/view/gap.h"

#include "base/json.h"
#include "base/text.h"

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
