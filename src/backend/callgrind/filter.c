#include "backend/callgrind/filter.h"

#include "base/text.h"
#include "profile/kernel_name.h"

#include <string.h>

enum { CANDIDATE_LIMIT = 20, CANDIDATE_LIMIT_BYTES = 120, NESTED_NAME_LIMIT = 5 };

/* Only the best fits count, so that `add` does not also mean the standard library's. */
static bool mark_matches(const struct costs *costs, const char *wanted, bool *chosen)
{
    AUTO_FREE unsigned *ranks = xcalloc(costs->functions.count, sizeof(*ranks));
    unsigned best = 0;
    for (size_t i = 0; i < costs->functions.count; i++) {
        const struct costs_function *function = &costs->functions.items[i];
        ranks[i] = function->entries ? kernel_name_fit(function->name, wanted) : KERNEL_FIT_NONE;
        if (ranks[i] && object_is_own(function->object))
            ranks[i] += KERNEL_FIT_EXACT;
        best = ranks[i] > best ? ranks[i] : best;
    }
    for (size_t i = 0; best && i < costs->functions.count; i++)
        chosen[i] |= ranks[i] == best;
    return best > 0;
}

static bool mark_alternatives(const struct costs *costs, const char *filter, bool *chosen, struct strvec *notes)
{
    if (strstr(filter, "operator|") && mark_matches(costs, filter, chosen))
        return true;
    AUTO_STRVEC alternatives = {0};
    strvec_split(&alternatives, filter, "|");
    bool any = false;
    for (size_t i = 0; i < alternatives.count; i++) {
        if (mark_matches(costs, alternatives.items[i], chosen))
            any = true;
        else
            strvec_format(notes, "no function that ran matches '%s'", alternatives.items[i]);
    }
    return any;
}

static bool mark_named(const struct costs *costs, bool only_own, bool *chosen)
{
    static const char *const start_up[] = {"0x*", "(below main)", "_start", "__libc_csu_*", NULL};
    bool any = false;
    for (size_t i = 0; i < costs->functions.count; i++) {
        const struct costs_function *function = &costs->functions.items[i];
        chosen[i] = function->entries && !text_matches_any(function->name, start_up) &&
                    (!only_own || object_is_own(function->object));
        any |= chosen[i];
    }
    return any;
}

bool filter_mark_candidates(const struct costs *costs, bool *chosen)
{
    if (mark_named(costs, true, chosen))
        return true;
    mark_named(costs, false, chosen);
    return false;
}

char *filter_list_candidates(const struct costs *costs, size_t limit)
{
    AUTO_FREE bool *chosen = xcalloc(costs->functions.count, sizeof(*chosen));
    filter_mark_candidates(costs, chosen);
    AUTO_FREE const struct costs_function **ranked = costs_rank(costs);
    AUTO_STRVEC names = {0};
    for (size_t i = 0; i < costs->functions.count && names.count < limit; i++) {
        if (!chosen[ranked[i] - costs->functions.items])
            continue;
        AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(ranked[i]->name);
        AUTO_FREE char *name = xstrndup(signature.plain, CANDIDATE_LIMIT_BYTES);
        strvec_push_unique(&names, name);
    }
    return strvec_join(&names, ", ");
}

static const char *likely_cause(const struct costs *costs)
{
    static const char *const spawning[] = {"execve", "posix_spawn*", "system", "vfork", NULL};
    /* libffi moves the stack pointer above its own return address, which callgrind takes for a return. */
    if (costs_has_function(costs, (const char *const[]){"ffi_call", NULL}, NULL))
        return "Valgrind does not see a function being entered from ctypes or cffi: name ffi_call instead, or call "
               "the kernel through a wrapper function";
    AUTO_FREE bool *own = xcalloc(costs->functions.count, sizeof(*own));
    if (!filter_mark_candidates(costs, own))
        return "the program has no symbols: link it without -s, and do not strip it";
    if (costs_has_function(costs, spawning, NULL))
        return "if it runs in a child process, add --callgrind-children yes; if it was inlined, mark it "
               "__attribute__((noinline))";
    return "a function that was inlined has no name of its own: mark it __attribute__((noinline))";
}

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

static void drop_nested(const struct costs *costs, bool *chosen, struct strvec *notes)
{
    AUTO_FREE bool *nested = xcalloc(costs->functions.count, sizeof(*nested));
    find_nested(costs, chosen, nested);
    AUTO_STRVEC kept = {0};
    AUTO_STRVEC dropped = {0};
    for (size_t i = 0; i < costs->functions.count; i++) {
        if (!chosen[i])
            continue;
        AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(costs->functions.items[i].name);
        strvec_push_unique(nested[i] ? &dropped : &kept, signature.whole);
        chosen[i] = !nested[i];
    }
    strvec_sort(&dropped);
    AUTO_STRBUF names = {0};
    for (size_t i = 0, listed = 0; i < dropped.count && listed <= NESTED_NAME_LIMIT; i++)
        if (!strvec_contains(&kept, dropped.items[i]))
            strbuf_add_item(&names, ", ", listed++ < NESTED_NAME_LIMIT ? dropped.items[i] : "...");
    if (names.length)
        strvec_format(notes,
                      "counted only as part of the matching function that calls it: %s; name it alone to measure it",
                      names.data);
}

bool filter_choose(const struct costs *costs, const char *filter, bool *chosen, struct strvec *notes, struct error *err)
{
    if (!mark_alternatives(costs, filter, chosen, notes)) {
        AUTO_FREE char *candidates = filter_list_candidates(costs, CANDIDATE_LIMIT);
        return fail(err, ERROR_INPUT, "no function that ran matches --kernel-name '%.200s' (%s). Candidates: %s",
                    filter, likely_cause(costs), candidates);
    }
    size_t count = 0;
    for (size_t i = 0; i < costs->functions.count; i++)
        count += chosen[i];
    if (count > FILTER_MATCH_LIMIT)
        return fail(err, ERROR_INPUT, "--kernel-name '%.200s' matches %zu functions, and the limit is %d; narrow it",
                    filter, count, FILTER_MATCH_LIMIT);
    drop_nested(costs, chosen, notes);
    return true;
}
