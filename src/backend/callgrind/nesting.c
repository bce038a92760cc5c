/* Matches that call each other: every instruction is counted once, for the outermost. */
#include "backend/callgrind/filter.h"

#include "base/strbuf.h"
#include "profile/kernel_name.h"

#include <string.h>

enum { NESTED_NAME_LIMIT = 5 };

/* Sets `nested[f]` for the matches that run inside another. Of two that call each other, the costlier stays. */
static void find_nested(const struct costs *costs, const bool *chosen, bool *nested)
{
    size_t count = costs->functions.count;
    AUTO_FREE bool *inner = xcalloc(count, sizeof(*inner));
    AUTO_FREE bool *back = xcalloc(count, sizeof(*back));
    for (uint32_t outer = 0; outer < count; outer++) {
        if (!chosen[outer] || nested[outer])
            continue;
        costs_reach(costs, outer, memset(inner, 0, count));
        for (uint32_t i = 0; i < count; i++) {
            if (!chosen[i] || !inner[i] || nested[i] || i == outer)
                continue;
            costs_reach(costs, i, memset(back, 0, count));
            nested[i] = !back[outer] || costs->functions.items[i].inclusive <= costs->functions.items[outer].inclusive;
        }
    }
}

static bool calls_any(const struct costs *costs, uint32_t function, const bool *marked)
{
    AUTO_FREE bool *reached = xcalloc(costs->functions.count, sizeof(*reached));
    costs_reach(costs, function, reached);
    for (size_t i = 0; i < costs->functions.count; i++)
        if (reached[i] && marked[i])
            return true;
    return false;
}

/* The functions that ran while no match did. The caller frees the array. */
static bool *find_outside(const struct costs *costs, const bool *matches, const bool *inside)
{
    bool *outside = xcalloc(costs->functions.count, sizeof(*outside));
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        if (inside[i] || matches[i] || outside[i])
            continue;
        outside[i] = true;
        costs_reach_around(costs, i, matches, outside);
    }
    return outside;
}

static void count_outside_calls(const struct costs *costs, const bool *matches, const bool *nested,
                                struct call_tally *unwatched, struct callgrind_selection *selection)
{
    AUTO_FREE bool *inside = costs_reach_from_all(costs, matches);
    AUTO_FREE bool *outside = find_outside(costs, matches, inside);
    AUTO_FREE bool *watched = xcalloc(costs->functions.count, sizeof(*watched));
    for (size_t i = 0; i < costs->functions.count; i++)
        watched[i] = matches[i] && !nested[i];
    VECTOR_EACH (call, &costs->calls) {
        const struct costs_function *callee = &costs->functions.items[call->callee];
        if (!nested[call->callee] || !outside[call->caller] || !call->entries)
            continue;
        if (!inside[call->caller] && !callee->return_lost && !calls_any(costs, call->callee, watched)) {
            unwatched[call->callee].calls += (long)(call->entries & ((1L << 40) - 1));
            unwatched[call->callee].instructions += call->instructions;
        } else if (!selection->doubt) {
            selection->doubt = xasprintf(
                "%.200s runs both inside another matching function and outside it, and the calls outside "
                "cannot be counted apart; measure each in a case of its own, or name a function that calls both",
                callee->name);
        }
    }
}

static void note_names(struct strvec *names, const char *before, const char *after, struct strvec *notes)
{
    strvec_sort(names);
    AUTO_STRBUF list = {0};
    for (size_t i = 0; i < names->count && i <= NESTED_NAME_LIMIT; i++)
        strbuf_add_item(&list, ", ", i < NESTED_NAME_LIMIT ? names->items[i] : "...");
    if (list.length)
        strvec_format(notes, "%s: %s; %s", before, list.data, after);
}

static void note_nested(const struct costs *costs, const bool *matches, const bool *nested,
                        const struct call_tally *unwatched, struct strvec *notes)
{
    AUTO_STRVEC kept = {0};
    AUTO_STRVEC only_inside = {0};
    AUTO_STRVEC also_outside = {0};
    for (size_t i = 0; i < costs->functions.count; i++) {
        if (!matches[i])
            continue;
        AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(costs->functions.items[i].name);
        strvec_push_unique(!nested[i] ? &kept : unwatched[i].calls ? &also_outside : &only_inside, signature.whole);
    }
    for (size_t i = only_inside.count; i-- > 0;)
        if (strvec_contains(&kept, only_inside.items[i]))
            strvec_remove(&only_inside, i);
    note_names(&only_inside, "counted only as part of the matching function that calls it",
               "name it alone to measure it", notes);
    note_names(&also_outside, "called both by a matching function, which counts those calls, and by other code",
               "of the other calls only the instructions are counted", notes);
}

void nesting_resolve(const struct costs *costs, bool *chosen, struct call_tally *unwatched,
                     struct callgrind_selection *selection)
{
    AUTO_FREE bool *nested = xcalloc(costs->functions.count, sizeof(*nested));
    find_nested(costs, chosen, nested);
    count_outside_calls(costs, chosen, nested, unwatched, selection);
    note_nested(costs, chosen, nested, unwatched, &selection->notes);
    for (size_t i = 0; i < costs->functions.count; i++)
        chosen[i] &= !nested[i];
}
