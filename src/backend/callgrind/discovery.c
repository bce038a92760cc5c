/* From the counts of a whole run to the functions and launches that the measuring passes take. */
#include "backend/callgrind/callgrind.h"

#include "backend/callgrind/filter.h"
#include "base/text.h"
#include "profile/kernel_name.h"

#include <inttypes.h>

/* Callgrind cannot stop dumping, so every launch costs a file, wanted or not. */
enum { SELECTION_LAUNCH_LIMIT = 10000 };

/* `workers` may be NULL. */
static bool read_dumps(const dump_set *dumps, struct costs *all, struct costs *workers, struct error *err)
{
    struct dump_outcome outcome;
    VECTOR_EACH (dump, dumps)
        if (!dump_read(dump->path, all, &outcome, err) ||
            (workers && dump->header.thread > 1 && !dump_read(dump->path, workers, &outcome, err)))
            return false;
    costs_sort_calls(all);
    return true;
}

/* Capped, so that no sum of them overflows. */
static long count_launches(const struct costs_function *function)
{
    return function->entries < (uint64_t)1 << 40 ? (long)function->entries : 1L << 40;
}

static void add_function(struct callgrind_selection *selection, const struct costs_function *function)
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
    strvec_push(&kernel->functions, function->name);
    kernel->calls += count_launches(function);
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

static void list_kernels(struct callgrind_selection *selection, const struct costs *costs, const bool *chosen)
{
    AUTO_FREE const struct costs_function **ranked = costs_rank(costs);
    for (size_t i = 0; i < costs->functions.count; i++)
        if (chosen[ranked[i] - costs->functions.items])
            add_function(selection, ranked[i]);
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

static bool plan_launches(struct callgrind_selection *selection, const struct capture *capture, struct error *err)
{
    long calls = 0;
    VECTOR_EACH (kernel, &selection->kernels)
        calls += kernel->calls;
    selection->averaged = calls > SELECTION_LAUNCH_LIMIT;
    if (!selection->averaged) {
        VECTOR_EACH (kernel, &selection->kernels)
            if (!choose_launches(kernel, capture, &selection->notes, err))
                return false;
        return true;
    }
    if (selection->kernels.count > 1)
        return fail(err, ERROR_INPUT,
                    "the %zu matching functions are called %ld times, and at most %d launches can be told apart; "
                    "give --kernel-name one of them",
                    selection->kernels.count, calls, SELECTION_LAUNCH_LIMIT);
    strvec_format(&selection->notes,
                  "%s is called %ld times, and at most %d launches can be told apart; its metrics are the mean of all",
                  selection->kernels.items[0].name, calls, SELECTION_LAUNCH_LIMIT);
    return true;
}

static bool runs_on_workers(const struct costs *all, const bool *chosen, const struct costs *workers)
{
    for (size_t i = 0; i < all->functions.count; i++)
        if (chosen[i] && intern_find_text(&workers->names, all->functions.items[i].name) != INTERN_ABSENT)
            return true;
    return false;
}

/* Counting is switched on for one thread only: the one that entered the kernel. */
static void judge_threads(struct callgrind_selection *selection, const struct costs *all, const bool *chosen,
                          const struct costs *workers)
{
    static const char *const handing_over[] = {
        "pthread_create*", "pthread_cond_*", "pthread_barrier_wait*", "sem_post*",
        "GOMP_parallel*",  "GOMP_task*",     "__kmpc_fork_call*",     NULL};
    uint64_t elsewhere = workers->total.of[EVENT_INSTRUCTIONS];
    selection->threaded = elsewhere > 0;
    selection->repeatable = !selection->threaded;
    if (!selection->threaded)
        return;
    AUTO_FREE bool *reached = xcalloc(all->functions.count, sizeof(*reached));
    for (uint32_t i = 0; i < all->functions.count; i++)
        if (chosen[i])
            costs_reach(all, i, reached);
    if (runs_on_workers(all, chosen, workers)) {
        strvec_push(&selection->notes,
                    "the kernel runs on worker threads, so the order and size of its launches may vary");
        return;
    }
    AUTO_FREE char *busiest = filter_list_candidates(workers, 3);
    AUTO_FREE char *text =
        xasprintf("worker threads ran %" PRIu64 " instructions that are not counted, as a kernel is counted on its own "
                  "thread only; use one thread (OMP_NUM_THREADS=1), or give --kernel-name what the workers run: %s",
                  elsewhere, busiest);
    strvec_push(&selection->notes, text);
    if (costs_has_function(all, handing_over, reached))
        selection->undercount = STEAL(&text);
    else
        selection->repeatable = true;
}

bool discovery_select(const dump_set *dumps, const struct capture *capture, struct callgrind_selection *out,
                      struct error *err)
{
    AUTO_COSTS all = {.wants_calls = true};
    AUTO_COSTS workers = {0};
    if (!read_dumps(dumps, &all, &workers, err))
        return false;
    AUTO_FREE bool *chosen = xcalloc(all.functions.count, sizeof(*chosen));
    AUTO_SELECTION selection = {0};
    if (!filter_choose(&all, capture->kernel_name, chosen, &selection.notes, err))
        return false;
    if (!pattern_spell(&all, chosen, &selection.toggles, &selection.dumps))
        return fail(
            err, ERROR_INPUT,
            "--kernel-name '%.200s' matches more functions with alike names than callgrind can tell apart in one "
            "run; narrow it, or leave it out to rank all functions",
            capture->kernel_name);
    list_kernels(&selection, &all, chosen);
    if (!plan_launches(&selection, capture, err))
        return false;
    judge_threads(&selection, &all, chosen, &workers);
    *out = selection;
    selection = (struct callgrind_selection){0};
    return true;
}

bool discovery_list(const dump_set *dumps, const char *filter, struct profile *profile, struct error *err)
{
    AUTO_COSTS all = {.wants_calls = true};
    if (!read_dumps(dumps, &all, NULL, err))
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
