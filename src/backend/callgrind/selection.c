#include "backend/callgrind/selection.h"

#include "backend/callgrind/filter.h"
#include "backend/callgrind/pattern.h"
#include "backend/callgrind/signature.h"
#include "base/json.h"
#include "base/text.h"

#include <inttypes.h>
#include <unistd.h>

static bool read_dumps(const dump_set *dumps, struct costs *all, struct costs *workers, struct error *err)
{
    struct dump_outcome outcome;
    VECTOR_EACH (dump, dumps)
        if (!dump_read(dump->path, all, &outcome, err) ||
            (dump->header.thread > 1 && !dump_read(dump->path, workers, &outcome, err)))
            return false;
    costs_sort_calls(all);
    return true;
}

static json_t *find_kernel(const json_t *kernels, const char *key, const char *value, const json_t *except)
{
    size_t index;
    json_t *kernel;
    json_array_foreach (kernels, index, kernel)
        if (kernel != except && text_equal(json_get_text(kernel, key), value))
            return kernel;
    return NULL;
}

/* Capped, so that no sum of them overflows. */
static long count_launches(const struct costs_function *function)
{
    return function->entries < (uint64_t)1 << 40 ? (long)function->entries : 1L << 40;
}

static void add_function(json_t *kernels, const struct costs_function *function)
{
    AUTO_SIGNATURE signature = signature_parse(function->name);
    json_auto_t *symbol = json_text(signature.whole);
    json_t *kernel = find_kernel(kernels, "symbol", json_string_value(symbol), NULL);
    if (!kernel) {
        kernel = json_pack("{so sO s[]}", "name", json_text(signature.qualified), "symbol", symbol, "functions");
        json_array_append_new(kernels, kernel);
    }
    json_array_append_new(json_object_get(kernel, "functions"), json_text(function->name));
    long calls = json_get_long(kernel, "calls", 0) + count_launches(function);
    json_put(kernel, "calls", json_integer(calls));
}

/* Overloads go by their whole signatures. */
static void tell_overloads_apart(json_t *kernels)
{
    json_auto_t *before = json_deep_copy(kernels);
    size_t index;
    json_t *kernel;
    json_array_foreach (before, index, kernel)
        if (find_kernel(before, "name", json_get_text(kernel, "name"), kernel))
            json_put_shared(json_array_get(kernels, index), "name", json_object_get(kernel, "symbol"));
}

static json_t *list_kernels(const struct costs *costs, const bool *chosen)
{
    json_t *kernels = json_array();
    AUTO_FREE const struct costs_function **ranked = costs_rank(costs);
    for (size_t i = 0; i < costs->functions.count; i++)
        if (chosen[ranked[i] - costs->functions.items])
            add_function(kernels, ranked[i]);
    tell_overloads_apart(kernels);
    return kernels;
}

static bool choose_launches(json_t *kernel, const struct capture *capture, struct strvec *notes, struct error *err)
{
    const char *name = json_get_text(kernel, "name");
    long calls = json_get_long(kernel, "calls", 0);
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
    long first = skip + warm_up;
    json_put(kernel, "first", json_integer(first));
    json_put(kernel, "count", json_integer(count < calls - first ? count : calls - first));
    return true;
}

static bool plan_launches(json_t *selection, const struct capture *capture, struct strvec *notes, struct error *err)
{
    json_t *kernels = json_object_get(selection, "kernels");
    size_t index;
    json_t *kernel;
    long calls = 0;
    json_array_foreach (kernels, index, kernel)
        calls += json_get_long(kernel, "calls", 0);
    json_put(selection, "averaged", json_boolean(calls > SELECTION_LAUNCH_LIMIT));
    if (calls <= SELECTION_LAUNCH_LIMIT) {
        json_array_foreach (kernels, index, kernel)
            if (!choose_launches(kernel, capture, notes, err))
                return false;
        return true;
    }
    if (json_array_size(kernels) > 1)
        return fail(err, ERROR_INPUT,
                    "the %zu matching functions are called %ld times, and at most %d launches can be told apart; "
                    "give --kernel-name one of them",
                    json_array_size(kernels), calls, SELECTION_LAUNCH_LIMIT);
    strvec_format(notes,
                  "%s is called %ld times, and at most %d launches can be told apart; its metrics are the mean of all",
                  json_get_text(json_array_get(kernels, 0), "name"), calls, SELECTION_LAUNCH_LIMIT);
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
static void judge_threads(json_t *selection, const struct costs *all, const bool *chosen, const struct costs *workers,
                          struct strvec *notes)
{
    static const char *const handing_over[] = {
        "pthread_create*", "pthread_cond_*", "pthread_barrier_wait*", "sem_post*",
        "GOMP_parallel*",  "GOMP_task*",     "__kmpc_fork_call*",     NULL};
    uint64_t elsewhere = workers->total.of[EVENT_INSTRUCTIONS];
    json_put(selection, "threaded", json_boolean(elsewhere > 0));
    json_put(selection, "repeatable", json_boolean(elsewhere == 0));
    if (!elsewhere)
        return;
    AUTO_FREE bool *reached = xcalloc(all->functions.count, sizeof(*reached));
    for (uint32_t i = 0; i < all->functions.count; i++)
        if (chosen[i])
            costs_reach(all, i, reached);
    if (runs_on_workers(all, chosen, workers)) {
        strvec_push(notes, "the kernel runs on worker threads, so the order and size of its launches may vary");
        return;
    }
    AUTO_FREE char *busiest = filter_list_candidates(workers, 3);
    AUTO_FREE char *text =
        xasprintf("worker threads ran %" PRIu64 " instructions that are not counted, as a kernel is counted on its own "
                  "thread only; use one thread (OMP_NUM_THREADS=1), or give --kernel-name what the workers run: %s",
                  elsewhere, busiest);
    strvec_push(notes, text);
    if (costs_has_function(all, handing_over, reached))
        json_put_text(selection, "undercount", text);
    else
        json_put(selection, "repeatable", json_true());
}

bool selection_choose(const dump_set *dumps, const struct capture *capture, json_t **out, struct error *err)
{
    AUTO_COSTS all = {.wants_calls = true};
    AUTO_COSTS workers = {0};
    if (!read_dumps(dumps, &all, &workers, err))
        return false;
    AUTO_FREE bool *chosen = xcalloc(all.functions.count, sizeof(*chosen));
    AUTO_STRVEC notes = {0};
    if (!filter_choose(&all, capture->kernel_name, chosen, &notes, err))
        return false;
    AUTO_STRVEC toggles = {0};
    AUTO_STRVEC dump_patterns = {0};
    if (!pattern_spell(&all, chosen, &toggles, &dump_patterns))
        return fail(
            err, ERROR_INPUT,
            "--kernel-name '%.200s' matches more functions with alike names than callgrind can tell apart in one "
            "run; narrow it, or leave it out to rank all functions",
            capture->kernel_name);
    json_auto_t *selection = json_pack("{so so so}", "kernels", list_kernels(&all, chosen), "toggles",
                                       json_texts(&toggles), "dumps", json_texts(&dump_patterns));
    if (!plan_launches(selection, capture, &notes, err))
        return false;
    judge_threads(selection, &all, chosen, &workers, &notes);
    json_put(selection, "notes", json_texts(&notes));
    *out = STEAL(&selection);
    return true;
}

bool selection_list(const dump_set *dumps, const char *filter, struct profile *profile, struct error *err)
{
    AUTO_COSTS all = {.wants_calls = true};
    AUTO_COSTS workers = {0};
    if (!read_dumps(dumps, &all, &workers, err))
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
        AUTO_SIGNATURE signature = signature_parse(ranked[i]->name);
        struct kernel *kernel = profile_kernel(profile, signature.qualified, signature.whole);
        kernel->type = "function";
        kernel->launch_count += count_launches(ranked[i]);
    }
    return true;
}

size_t selection_kernel_of(const json_t *selection, const struct dump_file *dump)
{
    json_auto_t *function = json_text(dump_returned_function(dump));
    size_t index;
    json_t *kernel;
    json_array_foreach (json_object_get(selection, "kernels"), index, kernel)
        if (json_is_string(function) &&
            json_array_has_text(json_object_get(kernel, "functions"), json_string_value(function)))
            return index;
    return SIZE_MAX;
}

bool selection_discard_others(const json_t *selection, const char *folder, struct error *err)
{
    const json_t *kernels = json_object_get(selection, "kernels");
    AUTO_FREE long *seen = xcalloc(json_array_size(kernels), sizeof(*seen));
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(folder, &dumps);
    VECTOR_EACH (dump, &dumps) {
        size_t index = selection_kernel_of(selection, dump);
        if (index == SIZE_MAX)
            continue;
        const json_t *kernel = json_array_get(kernels, index);
        long place = seen[index]++ - json_get_long(kernel, "first", 0);
        if ((place < 0 || place >= json_get_long(kernel, "count", 1)) && unlink(dump->path) != 0)
            return fail_errno(err, "cannot remove %s", dump->path);
    }
    return true;
}
