#include "backend/callgrind/filter.h"

#include "base/text.h"
#include "profile/kernel_name.h"

#include <string.h>

enum { CANDIDATE_LIMIT = 20, CANDIDATE_LIMIT_BYTES = 120 };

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
    return true;
}
