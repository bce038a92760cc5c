/* The answer of a bisection, for people and for programs. */
#include "history/bisect.h"

#include "base/figure.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "history/view.h"
#include "output/export/export.h"
#include "output/view/view.h"

#include <string.h>

enum { CANDIDATES_SHOWN = 20, QUOTED_KERNELS = 3, QUOTED_LINES = 5 };

static const struct profile *profile_at(struct bisection *bisection, const char *commit)
{
    return readings_find(&bisection->readings, commit)->profile;
}

static double total_at(struct bisection *bisection, const char *commit)
{
    return metric_spread(profile_total(profile_at(bisection, commit))).median;
}

static size_t count_candidates(const struct bisection *bisection)
{
    size_t count = 0;
    for (size_t i = 0; i < bisection->commits.commits.count; i++)
        count += bisection->suspects[i].is_candidate;
    return count;
}

char *bisection_headline(struct bisection *bisection)
{
    bool has_rules = bisection->readings.rules->count;
    bool falls = !has_rules && total_at(bisection, bisection->bad) < total_at(bisection, bisection->good);
    const char *what = has_rules ? "past the limit" : falls ? "that is faster" : "that is slower";
    switch (bisection->answer) {
    case BISECT_FOUND:
        return xasprintf("The first commit %s is %.10s %s", what, bisection->first_bad->hash,
                         bisection->first_bad->subject);
    case BISECT_SEVERAL:
        return xasprintf("Cannot narrow it to one commit: the first %s is one of %zu", what,
                         count_candidates(bisection));
    case BISECT_UNSTEADY:
        return xstrdup("Cannot narrow it to one commit: the times do not repeat; try a quieter machine");
    case BISECT_GOOD_IS_BAD:
        return xstrdup("The good end is past the limit already; name an older one");
    case BISECT_SAME:
        break;
    }
    return xstrdup(has_rules ? "The ends do not differ by the limit, so there is nothing to find"
                             : "The ends do not differ by more than the noise, so there is nothing to find");
}

/* A history holds no source text, but git does. */
static const char *quote_line(struct bisection *bisection, const struct cost_change *move, struct arena *arena)
{
    const char *commit = move->only_in_base ? bisection->before : bisection->first_bad->hash;
    AUTO_FREE char *name = xasprintf("%s:./%s", commit, move->file);
    struct error absent;
    AUTO_FREE char *source = path_is_contained(move->file) ? git_ask(bisection->readings.past->project.tree.source_root,
                                                                     GIT_WORDS("cat-file", "blob", name), &absent)
                                                           : NULL;
    char *rest = source;
    char *line = NULL;
    for (long number = 0; number < move->line && (line = strsep(&rest, "\n")); number++) {
    }
    return line ? arena_copy(arena, text_trim(line)) : NULL;
}

static void compare_with_before(struct bisection *bisection, struct comparison *out)
{
    comparison_make(out, profile_at(bisection, bisection->before), profile_at(bisection, bisection->first_bad->hash),
                    NULL);
    out->base_label = arena_format(&out->arena, "%.10s", bisection->before);
    out->current_label = arena_format(&out->arena, "%.10s", bisection->first_bad->hash);

    for (size_t i = 0; i < out->matched_count && i < QUOTED_KERNELS; i++) {
        cost_change_list *lines = &out->kernels.items[i].lines;
        for (size_t j = 0; j < lines->count && j < QUOTED_LINES; j++)
            lines->items[j].text = quote_line(bisection, &lines->items[j], &out->arena);
    }
}

static void show_candidates(struct page *page, struct bisection *bisection)
{
    size_t shown = 0;
    for (size_t i = 0; i < bisection->commits.commits.count; i++) {
        const struct commit *commit = &bisection->commits.commits.items[i];
        const char *failure = readings_find(&bisection->readings, commit->hash)->failure;
        if (bisection->suspects[i].is_candidate && shown++ < CANDIDATES_SHOWN)
            page_item(page, STYLE_PLAIN, NULL, "%s%s%.*s%s", view_commit_name(page, commit->hash, commit->subject),
                      failure ? " (" : "", failure ? (int)strcspn(failure, "\n") : 0, failure ? failure : "",
                      failure ? ")" : "");
    }
    if (shown > CANDIDATES_SHOWN)
        page_item(page, STYLE_FAINT, NULL, "and %zu more, which --format json lists", shown - CANDIDATES_SHOWN);
}

static const char *describe_range(struct page *page, struct bisection *bisection)
{
    double good = total_at(bisection, bisection->good);
    double bad = total_at(bisection, bisection->bad);
    const struct metric *total = profile_total(profile_at(bisection, bisection->bad));
    return arena_format(&page->arena, "From %.10s to %.10s, %s went from %s to %s (%s). Of %s, %zu measured.",
                        bisection->good, bisection->bad, total->name, figure_rounded(good, NULL).text,
                        figure_rounded(bad, total->unit).text, figure_change(100 * (bad / good - 1)).text,
                        figure_count((double)bisection->commits.commits.count + 1, "commit", "commits").text,
                        bisection->readings.measured_count);
}

void view_bisection(struct page *page, struct bisection *bisection)
{
    AUTO_FREE char *headline = bisection_headline(bisection);
    if (bisection->answer != BISECT_FOUND) {
        page_say(page, LINE_SENTENCE, STYLE_PLAIN, "%s", describe_range(page, bisection));
    } else {
        AUTO_COMPARISON comparison = {0};
        compare_with_before(bisection, &comparison);
        comparison.headline = describe_range(page, bisection);
        view_comparison(page, &comparison);
        double whole = total_at(bisection, bisection->bad) - total_at(bisection, bisection->good);
        double own = total_at(bisection, bisection->first_bad->hash) - total_at(bisection, bisection->before);
        if (!bisection->readings.rules->count && own / whole < 0.5)
            page_say(page, LINE_SENTENCE, STYLE_WARNING,
                     "That commit makes only %.0f%% of the change; `history --measure` shows the rest.",
                     100 * own / whole);
    }
    page_say(page, LINE_SENTENCE, STYLE_STRONG, "%s", headline);
    if (bisection->answer == BISECT_SEVERAL)
        show_candidates(page, bisection);
}

json_t *export_bisection_json(struct bisection *bisection)
{
    json_t *candidates = json_array();
    json_t *passed_over = json_array();
    for (size_t i = 0; i < bisection->commits.commits.count; i++) {
        const char *hash = bisection->commits.commits.items[i].hash;
        const char *failure = readings_find(&bisection->readings, hash)->failure;
        if (bisection->suspects[i].is_candidate && bisection->answer <= BISECT_SEVERAL)
            json_array_append_new(candidates, json_string(hash));
        if (failure)
            json_array_append_new(passed_over, json_pack("{ss so}", "commit", hash, "reason",
                                                         json_textf("%.*s", (int)strcspn(failure, "\n"), failure)));
    }
    const struct commit *found = bisection->answer == BISECT_FOUND ? bisection->first_bad : NULL;
    AUTO_COMPARISON comparison = {0};
    if (found)
        compare_with_before(bisection, &comparison);
    AUTO_FREE char *headline = bisection_headline(bisection);
    return json_pack("{ss so ss ss so so so sI so so so}", "schema", "msopprof-bisect/v1", "case",
                     json_text(bisection->readings.file->name), "good", bisection->good, "bad", bisection->bad,
                     "first_bad", json_text(found ? found->hash : NULL), "subject",
                     json_text(found ? found->subject : NULL), "candidates", candidates, "measured",
                     (json_int_t)bisection->readings.measured_count, "passed_over", passed_over, "message",
                     json_text(headline), "comparison", found ? export_comparison_json(&comparison) : json_null());
}
