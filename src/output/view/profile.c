/* A result's first screen: its title, the list of its kernels, each one's answers, and what holds for all of them. */
#include "output/view/view.h"

#include "base/figure.h"
#include "base/json.h"
#include "base/text.h"
#include "output/view/findings.h"
#include "output/view/kernel.h"
#include "output/view/work.h"
#include "profile/wording.h"

#include <math.h>

static const struct screen_lengths first_screen = {.listed_kernels = 15,
                                                   .described_kernels = 3,
                                                   .rows = 6,
                                                   .functions = 6,
                                                   .lines = 6,
                                                   .advice = 4,
                                                   .program_metrics = 18};
/* It shows one kernel at a time, and its script shows the rest of each list. */
static const struct screen_lengths in_html = {SIZE_MAX, SIZE_MAX, 6, 8, HOT_LINE_COUNT, 4, SIZE_MAX};
static const struct screen_lengths whole = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};

void view_title(struct page *page, const struct result *result)
{
    struct arena *arena = &page->arena;
    const struct profile *profile = result->profile;
    const json_t *git = json_object_get(json_object_get(profile->provenance, "build"), "git");
    struct cell commit = {.html_only = true};
    if (json_get_text(git, "commit"))
        commit.text = arena_format(arena, "commit %.*s%s", VIEW_COMMIT_LENGTH, json_get_text(git, "commit"),
                                   json_get_bool(git, "dirty") ? ", modified" : "");
    struct cells tags =
        CELLS(cell_words(profile->backend),
              cell_words(wording_condition(arena, json_object_get(profile->conditions, "chip"))),
              cell_words(wording_condition(arena, json_object_get(profile->conditions, "mode"))),
              {profile_is_sound(profile) ? NULL : "in doubt", .style = STYLE_BAD},
              {profile_is_sound(profile) && text_equal(profile_status(profile), "partial") ? "partial" : NULL,
               STYLE_WARNING, .html_only = true},
              commit, {result->summary_only ? "summary only" : NULL, .html_only = true});
    page_section(page, (struct page_section){SECTION_TITLE, result->label ? result->label : "Profile", .tags = tags});
}

static void show_kernel_list(const struct screen *screen)
{
    struct page *page = screen->page;
    struct arena *arena = &page->arena;
    const struct kernel_order *order = screen->order;
    const char *name = screen->result->profile->main_metric;
    if (order->kernels.count < 2)
        return;
    struct page_table table = {.columns = {{COLUMN("Kernel", NAME)},
                                           {COLUMN("Launches", NUMBER), .spare = 1},
                                           {COLUMN(name ? wording_metric_title(arena, name) : "Cost", NUMBER)},
                                           {COLUMN("All launches", NUMBER), .html_only = true},
                                           {COLUMN("Share", NUMBER), .spare = 2},
                                           {COLUMN("", BAR), .spare = 4},
                                           {COLUMN("Limited by", WORDS), .spare = 3}}};
    for (size_t i = 0; i < order->kernels.count && i < screen->lengths->listed_kernels; i++) {
        const struct kernel *kernel = order->kernels.items[i].kernel;
        const struct metric *metric = metric_find(&kernel->metrics, name);
        const char *unit = metric ? metric->unit : NULL;
        double total = order->kernels.items[i].total;
        page_row(page, &table,
                 CELLS({kernel->name, .anchor = arena_format(arena, "#kernel=%zu", i)},
                       cell_exact(arena, (double)kernel->launch_count, NULL, NULL),
                       cell_quantity(arena, metric_spread(metric).median, unit, NULL),
                       cell_quantity(arena, total, unit, NULL),
                       cell_percent(arena, order->total > 0 ? 100 * total / order->total : (double)NAN),
                       cell_bar(STYLE_ACCENT, total / order->total),
                       cell_words(wording_limiter_short(arena, &kernel->limiter))));
    }
    struct figure count = figure_count((double)order->matching_count, "kernel", "kernels");
    page_section(page, (struct page_section){SECTION_TOPIC, count.text, .id = "kernels"});
    page_table(page, &table);
    page_cut_note(page, order->kernels.count, order->matching_count,
                  "kernels; write the report with --kernel-name to see others");
}

static void show_kernels(const struct screen *screen)
{
    struct page *page = screen->page;
    const struct kernel_order *order = screen->order;
    size_t all_count = screen->result->profile->kernels.count;
    if (!order->kernels.count)
        page_line(page, LINE_SENTENCE, STYLE_WARNING, NULL,
                  CELLS(cell_words("This result holds no kernel."),
                        {"msopprof-collect kernels", .kind = CELL_CODE, .glue = " ", .html_only = true},
                        {" lists those that a program launches.", .html_only = true}));
    if (page->format != PAGE_HTML)
        show_kernel_list(screen);
    for (size_t i = 0; i < order->kernels.count && i < screen->lengths->described_kernels; i++) {
        /* There may be thousands, so each kernel's cells go as soon as they are drawn. */
        struct arena lasting = page->arena;
        page->arena = (struct arena){0};
        view_kernel(screen, i);
        arena_release(&page->arena);
        page->arena = lasting;
    }
    if (page->format == PAGE_HTML)
        show_kernel_list(screen);
    page_end_section(page);
    if (order->matching_count < all_count)
        page_say(page, LINE_ASIDE, STYLE_FAINT, "--kernel-name chose %zu of the result's %zu kernels.",
                 order->matching_count, all_count);
}

/* For the costliest kernel that has such a command. */
static void show_deeper_command(const struct screen *screen)
{
    struct page *page = screen->page;
    const char *program = screen->result->profile->program_line;
    VECTOR_EACH (entry, &screen->order->kernels) {
        const struct kernel *kernel = entry->kernel;
        if (!kernel->deeper_command)
            continue;
        const char *command =
            arena_format(&page->arena, "%s %s", kernel->deeper_command, program ? program : "PROGRAM");
        const char *title = arena_format(&page->arena, "To look inside %s", kernel->name);
        page_section(page, (struct page_section){SECTION_TOPIC, title, .id = "deeper"});
        page_line(page, LINE_SENTENCE, STYLE_PLAIN, NULL, CELLS({command, .kind = CELL_CODE}));
        return;
    }
}

/* It comes before the kernels: where the device waits for the host, tuning one gains little. */
static void show_program_findings(const struct screen *screen)
{
    const struct diagnosis *diagnosis = &screen->result->profile->diagnosis;
    if (!diagnosis->findings.count)
        return;
    page_section(screen->page, (struct page_section){SECTION_TOPIC, "What to try in the program", .classes = "advice"});
    view_findings(screen->page, diagnosis, SIZE_MAX);
}

static void show_program(const struct screen *screen)
{
    const metric_list *metrics = &screen->result->profile->metrics;
    size_t limit = screen->lengths->program_metrics;
    size_t count = metrics->count - (profile_total(screen->result->profile) != NULL);
    if (!count)
        return;
    page_section(screen->page, (struct page_section){SECTION_TOPIC, "Whole program", .id = "program"});
    view_metrics(screen->page, metrics, screen->result->profile->main_metric, limit);
    if (count > limit)
        page_say(screen->page, LINE_SENTENCE, STYLE_FAINT, "And %zu more; show --all lists them.", count - limit);
    view_peaks(screen->page, &screen->result->profile->diagnosis);
}

/* The first screen explains only the gap that leaves one of its own questions open. */
static void show_gaps(const struct screen *screen)
{
    const char *feature = NULL;
    json_t *reason = NULL;
    bool first = true;
    json_object_foreach (screen->result->profile->gaps, feature, reason) {
        if (!screen->everything && !text_equal(feature, "source"))
            continue;
        if (first)
            page_topic(screen->page, "Not measured");
        first = false;
        const char *text = wording_condition(&screen->page->arena, reason);
        page_item(screen->page, STYLE_PLAIN, NULL, "%s: %s", feature, text ? text : "no reason was recorded");
    }
}

/* HTML is read from the top, so its warnings come first, and each card explains its own gap. */
void view_profile(struct page *page, const struct result *result, const struct kernel_order *order, bool everything)
{
    const struct profile *profile = result->profile;
    bool is_html = page->format == PAGE_HTML;
    struct kernel_order all = order ? *order : kernel_order_make(&page->arena, profile, NULL, SIZE_MAX);
    const struct screen screen = {page, result, &all,
                                  is_html      ? &in_html
                                  : everything ? &whole
                                               : &first_screen,
                                  everything};
    view_title(page, result);
    text_list cautions = wording_cautions(&page->arena, profile);
    if (is_html)
        page_warnings(page, cautions.items, cautions.count);
    view_work(page, profile);
    show_program_findings(&screen);
    show_kernels(&screen);
    show_program(&screen);
    show_deeper_command(&screen);
    if (!is_html) {
        show_gaps(&screen);
        page_warnings(page, cautions.items, cautions.count);
    }
    if (all.kernels.count > screen.lengths->described_kernels)
        page_say(page, LINE_FOOTER, STYLE_FAINT,
                 "The costliest %zu kernels are described; show --kernel-name or --all gives others.",
                 screen.lengths->described_kernels);
    page_end_section(page);
}
