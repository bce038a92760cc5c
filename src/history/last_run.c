#include "history/last_run.h"

#include "base/figure.h"
#include "base/file.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "compare/compare.h"
#include "output/export/baseline.h"
#include "profile/summary.h"
#include "profile/wording.h"

#include <math.h>
#include <string.h>

enum { LAST_RUN_LIMIT_BYTES = 256 << 20 };

static struct profile *read_last(const char *path, struct strbuf *text)
{
    json_auto_t *summary = NULL;
    struct profile *profile = NULL;
    struct error absent;
    if (file_read(path, LAST_RUN_LIMIT_BYTES, text, &absent) &&
        json_read_bytes(strbuf_text(text), text->length, path, &summary, &absent))
        summary_to_profile(summary, path, &profile, &absent);
    return profile;
}

static void add_place(struct strbuf *out, const struct comparison *comparison)
{
    const struct kernel_change *kernel = comparison->kernels.items;
    if (!comparison->matched_count || !(kernel->main.weight > 0))
        return;
    if (kernel->lines.count)
        strbuf_format(out, ", most at %s:%ld", kernel->lines.items->file, kernel->lines.items->line);
    else if (comparison->kernels.count > 1)
        strbuf_format(out, ", most in %s", kernel->name);
}

static void add_change(struct strbuf *out, struct comparison *comparison, const struct metric_change *total)
{
    const char *title = wording_metric_title(&comparison->arena, comparison->current->main_metric);
    if (total->change_pct == 0) {
        strbuf_format(out, "no change; %s %s", title, figure_rounded(total->current.median, total->unit).text);
        return;
    }
    strbuf_format(out, "%s %s to %s (%s)", title, figure_rounded(total->base.median, NULL).text,
                  figure_rounded(total->current.median, total->unit).text,
                  isnan(total->change_pct) ? "from zero" : figure_change(total->change_pct).text);
    bool overlap = total->base.minimum <= total->current.maximum && total->current.minimum <= total->base.maximum;
    if (overlap) {
        strbuf_add(out, ", within the spread of the repeats");
        return;
    }
    add_place(out, comparison);
    if (!comparison->current->exact && total->base_repeats == 1 && total->current_repeats == 1)
        strbuf_add(out, "; one sample each, so noise is not ruled out");
}

static void tell_change(const char *name, const struct profile *last, const struct profile *current,
                        struct case_news *news)
{
    AUTO_COMPARISON comparison = {0};
    AUTO_STRBUF line = {0};
    comparison_make(&comparison, last, current, NULL);
    bool has_both = comparison.comparable && comparison.total.base_repeats && comparison.total.current_repeats;
    if (!has_both)
        strbuf_add(&line, comparison.comparable ? "other launches were measured" : "not comparable");
    else
        add_change(&line, &comparison, &comparison.total);
    AUTO_STRBUF names = {0};
    VECTOR_EACH (difference, &comparison.differences)
        strbuf_add_item(&names, ", ", difference->name);
    if (names.length)
        strbuf_format(&line, "; changed: %s", names.data);
    message_note("[%s] Since the last run: %s.", name, line.data);
    if (news) {
        news->change = strbuf_detach(&line);
        news->change_pct = has_both ? comparison.total.change_pct : (double)NAN;
    }
}

static bool has_same_total(const struct profile *last, const struct profile *current)
{
    const struct metric *before = profile_total(last);
    const struct metric *after = profile_total(current);
    return before && after && before->samples.count == after->samples.count &&
           fabs(metric_spread(before).median - metric_spread(after).median) <= 1e-12 * metric_spread(after).median;
}

char *last_run_update(const struct case_file *file, const struct result *result, bool up_to_date,
                      struct case_news *news, struct error *err)
{
    AUTO_FREE char *path = path_join(file->work_folder, "last-run.json");
    AUTO_FREE char *previous_path = path_join(file->work_folder, "previous.json");
    AUTO_STRBUF kept = {0};
    AUTO_PROFILE last = read_last(path, &kept);
    if (last && up_to_date && has_same_total(last, result->profile)) {
        if (news)
            news->previous_path = STEAL(&previous_path);
        return strbuf_detach(&kept);
    }
    /* Lines are followed by their text when they move, and a summary has none. */
    AUTO_RESULTS opened = {0};
    if (result->summary_only && !result_open_one(file->collection_root, &(struct result_options){0}, &opened, err))
        return NULL;
    const struct profile *whole = result->summary_only ? opened.results.items[0].profile : result->profile;
    if (last)
        tell_change(file->name, last, whole, news);
    if (last && !file_write(previous_path, kept.data, kept.length, err))
        return NULL;
    if (last && news)
        news->previous_path = STEAL(&previous_path);
    AUTO_FREE char *text = baseline_text(whole, NULL);
    return file_write(path, text, strlen(text), err) ? STEAL(&text) : NULL;
}
