/* From the counts of a whole run to the functions and launches that the measuring passes take. */
#include "backend/callgrind/callgrind.h"

#include "backend/callgrind/filter.h"
#include "backend/callgrind/read/habits.h"
#include "base/text.h"
#include "profile/kernel_name.h"

/* Callgrind cannot stop dumping, so every launch costs a file, wanted or not. */
enum { SELECTION_LAUNCH_LIMIT = 10000 };

/* `workers` may be NULL. */
static bool read_dumps(const dump_set *dumps, bool by_address, struct costs *all, struct costs *workers,
                       struct error *err)
{
    const struct scope scope = {.by_address = by_address};
    struct scope_outcome outcome;
    VECTOR_EACH (dump, dumps)
        if (!scope_read(dump->path, &scope, all, &outcome, err) ||
            (workers && dump->header.thread > 1 && !scope_read(dump->path, &scope, workers, &outcome, err)))
            return false;
    costs_sort_calls(all);
    return true;
}

/* Capped, so that no sum of them overflows. */
static long count_launches(const struct costs_function *function)
{
    return function->entries < (uint64_t)1 << 40 ? (long)function->entries : 1L << 40;
}

static struct selected_kernel *find_kernel(struct callgrind_selection *selection, const struct costs_function *function)
{
    AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(function->name);
    struct selected_kernel *kernel = NULL;
    VECTOR_EACH (known, &selection->kernels)
        if (text_equal(known->symbol, signature.whole))
            kernel = known;
    if (!kernel) {
        kernel = VECTOR_PUSH(&selection->kernels);
        kernel->name = xstrdup(signature.qualified);
        kernel->symbol = xstrdup(signature.whole);
    }
    return kernel;
}

/* Overloads go by their whole signatures. */
static void tell_overloads_apart(struct callgrind_selection *selection)
{
    struct selected_kernel *kernels = selection->kernels.items;
    AUTO_FREE bool *overloaded = xcalloc(selection->kernels.count, sizeof(*overloaded));
    for (size_t i = 0; i < selection->kernels.count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (text_equal(kernels[i].name, kernels[earlier].name))
                overloaded[i] = overloaded[earlier] = true;
    for (size_t i = 0; i < selection->kernels.count; i++)
        if (overloaded[i])
            string_replace(&kernels[i].name, kernels[i].symbol);
}

static void list_kernels(struct callgrind_selection *selection, const struct costs *costs, const bool *chosen,
                         const struct call_tally *unwatched)
{
    AUTO_FREE const struct costs_function **ranked = costs_rank(costs);
    for (size_t i = 0; i < costs->functions.count; i++) {
        ptrdiff_t function = ranked[i] - costs->functions.items;
        if (!chosen[function] && !unwatched[function].calls)
            continue;
        struct selected_kernel *kernel = find_kernel(selection, ranked[i]);
        kernel->unwatched.calls += unwatched[function].calls;
        kernel->unwatched.instructions += unwatched[function].instructions;
        if (!chosen[function])
            continue;
        strvec_push(&kernel->functions, ranked[i]->name);
        kernel->calls += count_launches(ranked[i]);
        kernel->instructions += ranked[i]->inclusive;
    }
    tell_overloads_apart(selection);
}

static bool choose_launches(struct selected_kernel *kernel, const struct capture *capture, struct strvec *notes,
                            struct error *err)
{
    const char *name = kernel->name;
    long calls = kernel->calls;
    long skip = capture->launch_skip > 0 ? capture->launch_skip : 0;
    long warm_up = capture->warm_up > 0 ? capture->warm_up : 0;
    long count = capture->launch_count > 0 ? capture->launch_count : 1;
    if (skip >= calls)
        return fail(err, ERROR_INPUT, "%.200s is called %ld time%s, so skipping %ld leaves no launch; skip fewer", name,
                    calls, calls == 1 ? "" : "s", skip);
    if (warm_up >= calls - skip) {
        strvec_format(notes, "%s is not called often enough for a warm-up of %ld, so its last launch was measured",
                      name, warm_up);
        warm_up = calls - skip - 1;
    }
    kernel->first = skip + warm_up;
    kernel->count = count < calls - kernel->first ? count : calls - kernel->first;
    return true;
}

static void average_launches(struct callgrind_selection *selection, const struct capture *capture, const char *reason)
{
    bool skips = capture->launch_skip > 0 || capture->warm_up > 0;
    selection->averaged = true;
    strvec_format(&selection->notes, "%s; metrics are the mean of all launches%s", reason,
                  skips ? ", with none passed over" : "");
}

static bool plan_launches(struct callgrind_selection *selection, const struct capture *capture, struct error *err)
{
    long calls = 0;
    size_t watched = 0;
    VECTOR_EACH (kernel, &selection->kernels) {
        calls += kernel->calls;
        watched += kernel->functions.count > 0;
    }
    if (calls > SELECTION_LAUNCH_LIMIT) {
        AUTO_FREE char *reason =
            xasprintf("there are %ld launches, and at most %d can be told apart", calls, SELECTION_LAUNCH_LIMIT);
        average_launches(selection, capture, reason);
        selection->sifted = watched > 1;
        return true;
    }
    VECTOR_EACH (kernel, &selection->kernels)
        if (kernel->functions.count && !choose_launches(kernel, capture, &selection->notes, err))
            return false;
    return true;
}

/* Once a return is lost the counting stays on, and a second function's entry would switch it off. So with several, all
 * of the program is counted. */
static void plan_for_lost_returns(struct callgrind_selection *selection, const struct capture *capture)
{
    average_launches(selection, capture,
                     "on aarch64 Valgrind misses the kernel's return, so its launches cannot be told apart");
    selection->sifted = true;
    size_t functions = 0;
    VECTOR_EACH (kernel, &selection->kernels) {
        functions += kernel->functions.count;
        kernel->instructions = 0;
    }
    if (functions > 1)
        strvec_release(&selection->toggles);
}

static bool loses_a_return(const struct costs *costs, const bool *chosen)
{
    for (size_t i = 0; i < costs->functions.count; i++)
        if (chosen[i] && costs->functions.items[i].return_lost)
            return true;
    return false;
}

bool discovery_select(const dump_set *dumps, const struct capture *capture, bool by_address,
                      struct callgrind_selection *out, struct error *err)
{
    AUTO_COSTS all = {.wants_calls = true};
    AUTO_COSTS workers = {0};
    if (!read_dumps(dumps, by_address, &all, &workers, err))
        return false;
    AUTO_FREE bool *chosen = xcalloc(all.functions.count, sizeof(*chosen));
    AUTO_FREE struct call_tally *unwatched = xcalloc(all.functions.count, sizeof(*unwatched));
    AUTO_SELECTION selection = {.reads_clock = habit_reads_clock(&all)};
    if (!filter_choose(&all, capture->kernel_name, chosen, &selection.notes, err))
        return false;
    nesting_resolve(&all, chosen, unwatched, &selection);
    if (!pattern_spell(&all, chosen, &selection.toggles, &selection.dumps))
        return fail(
            err, ERROR_INPUT,
            "--kernel-name '%.200s' matches more functions with alike names than callgrind can tell apart in one "
            "run; narrow it, or leave it out to rank all functions",
            capture->kernel_name);
    list_kernels(&selection, &all, chosen, unwatched);
    if (loses_a_return(&all, chosen))
        plan_for_lost_returns(&selection, capture);
    else if (!plan_launches(&selection, capture, err))
        return false;
    callgrind_selection_doubt(&selection, habit_calibration_doubt(&all, dumps->items[dumps->count - 1].header.command));
    elsewhere_judge(&all, chosen, &workers, &selection);
    *out = selection;
    selection = (struct callgrind_selection){0};
    return true;
}

bool discovery_list(const dump_set *dumps, const char *filter, bool by_address, struct profile *profile,
                    struct error *err)
{
    AUTO_COSTS all = {.wants_calls = true};
    if (!read_dumps(dumps, by_address, &all, NULL, err))
        return false;
    AUTO_FREE bool *chosen = xcalloc(all.functions.count, sizeof(*chosen));
    AUTO_STRVEC notes = {0};
    if (!filter)
        filter_mark_candidates(&all, chosen);
    else if (!filter_choose(&all, filter, chosen, &notes, err))
        return false;
    AUTO_FREE const struct costs_function **ranked = costs_rank(&all);
    for (size_t i = 0; i < all.functions.count; i++) {
        if (!chosen[ranked[i] - all.functions.items])
            continue;
        AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(ranked[i]->name);
        struct kernel *kernel = profile_kernel(profile, signature.qualified, signature.whole);
        kernel->type = "function";
        kernel->launch_count += count_launches(ranked[i]);
    }
    return true;
}
