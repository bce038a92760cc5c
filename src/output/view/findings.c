#include "output/view/findings.h"

#include "base/figure.h"
#include "base/path.h"

#include <math.h>

/* A bound that rounds to 1x. */
static const double NO_GAIN = 1.005;

static void show_finding(struct page *page, const struct finding *finding, size_t number)
{
    struct arena *arena = &page->arena;
    bool is_html = page->format == PAGE_HTML;
    const char *worth = finding_worth(arena, finding);
    struct cell place = {0};
    if (finding->file) {
        place = cell_place(arena, path_name(finding->file), finding->line);
        place.file = finding->file;
        place.line = finding->line;
        place.glue = ", at ";
    }
    page_line(page, LINE_ITEM, STYLE_ACCENT, arena_format(arena, "%zu. %s", number, worth),
              CELLS({finding->title, .style = STYLE_STRONG}, {worth, .kind = CELL_TAG, .glue = " ", .html_only = true},
                    {finding->evidence, .glue = is_html ? "\n" : ": "}, place, {finding->fix, .glue = "; "},
                    {".", .glue = ""}));
}

static void show_dismissed(struct page *page, const finding_list *dismissed)
{
    AUTO_STRBUF text = {0};
    VECTOR_EACH (finding, dismissed)
        strbuf_add_item(&text, " ",
                        finding->gain < NO_GAIN ? arena_format(&page->arena, "%s would gain nothing.", finding->title)
                                                : arena_format(&page->arena, "%s would gain at most %s.",
                                                               finding->title, gain_text(&page->arena, finding->gain)));
    if (text.length)
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "%s", text.data);
}

void view_findings(struct page *page, const struct diagnosis *diagnosis, size_t limit)
{
    const finding_list *findings = &diagnosis->findings;
    for (size_t i = 0; i < findings->count && i < limit; i++)
        show_finding(page, &findings->items[i], i + 1);
    if (findings->count > limit)
        page_line(page, LINE_SENTENCE, STYLE_FAINT, NULL,
                  CELLS({arena_format(&page->arena, "%zu more %s", findings->count - limit,
                                      page->format == PAGE_HTML ? "under Details" : "with show --all."),
                         .anchor = "#view=details"}));
    if (diagnosis->at_limit)
        page_say(page, LINE_SENTENCE, STYLE_PLAIN, "It is at its limit: only %s would make it much faster.",
                 diagnosis->bound == BOUND_MEMORY ? "moving less data" : "less arithmetic");
    else
        show_dismissed(page, &diagnosis->dismissed);
    if (diagnosis->basis)
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "%s", diagnosis->basis);
}

void view_peaks(struct page *page, const struct diagnosis *diagnosis)
{
    struct arena *arena = &page->arena;
    struct page_table table = {.columns = {{COLUMN("Of the chip", WORDS)},
                                           {COLUMN("Reached", NUMBER)},
                                           {COLUMN("Peak", NUMBER), .spare = 1},
                                           {COLUMN("Share", NUMBER)},
                                           {COLUMN("", BAR), .spare = 2}}};
    VECTOR_EACH (peak, &diagnosis->peaks)
        page_row(page, &table,
                 CELLS(cell_words(peak->name), cell_quantity(arena, peak->achieved, peak->unit, NULL),
                       cell_quantity(arena, peak->peak, NULL, NULL),
                       cell_percent(arena, 100 * peak->achieved / peak->peak),
                       cell_bar(STYLE_ACCENT, peak->achieved / peak->peak)));
    page_table(page, &table);
    if (!isnan(diagnosis->shortest_us))
        page_say(page, LINE_SENTENCE, STYLE_PLAIN, "At these peaks, its traffic and arithmetic would take %s.",
                 figure_rounded(diagnosis->shortest_us, "us").text);
    if (!isnan(diagnosis->useful_shortest_us))
        page_say(page, LINE_SENTENCE, STYLE_PLAIN, "The useful work alone would take %s.",
                 figure_rounded(diagnosis->useful_shortest_us, "us").text);
    if (diagnosis->note)
        page_say(page, LINE_SENTENCE, STYLE_FAINT, "%s", diagnosis->note);
}
