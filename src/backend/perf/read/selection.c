#include "backend/perf/read/selection.h"

#include "backend/kit/host.h"
#include "base/path.h"
#include "base/strvec.h"
#include "base/text.h"
#include "profile/kernel_name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CANDIDATE_LIMIT = 12, SILENT_PERIODS = 3 };

static const char *name_function(const struct script_function *function, struct arena *arena)
{
    if (text_equal(function->symbol, UNKNOWN_SYMBOL))
        return arena_format(arena, "(no symbol in %s)", path_name(function->object));
    AUTO_FREE char *signature = kernel_name_demangle(function->symbol);
    return arena_copy(arena, signature ? signature : function->symbol);
}

/* A compiler makes the body of an OpenMP region a function of its own, which is all that a worker's stack shows. */
static enum kernel_fit fit_function(const char *symbol, const char *wanted)
{
    const char *region = strstr(symbol, "._omp_");
    region = region ? region : strstr(symbol, ".omp_outlined");
    AUTO_FREE char *owner =
        xstrndup(symbol, region && !strstr(wanted, region) ? (size_t)(region - symbol) : strlen(symbol));
    AUTO_FREE char *signature = kernel_name_demangle(owner);
    return text_equal(symbol, UNKNOWN_SYMBOL) ? KERNEL_FIT_NONE
                                              : kernel_name_fit(signature ? signature : owner, wanted);
}

/* Only the best fits count, so that `add` does not also mean the standard library's. */
static void mark_matches(const struct script *script, const char *wanted, bool *chosen)
{
    size_t count = script->functions.count;
    AUTO_FREE unsigned *ranks = xcalloc(count, sizeof(*ranks));
    unsigned best = 0;
    for (size_t i = 0; i < count; i++) {
        ranks[i] = fit_function(script->functions.items[i].symbol, wanted);
        if (ranks[i] && object_is_own(script->functions.items[i].object))
            ranks[i] += KERNEL_FIT_EXACT;
        best = ranks[i] > best ? ranks[i] : best;
    }
    for (size_t i = 0; best && i < count; i++)
        chosen[i] |= ranks[i] == best;
}

/* For each sample, how many of its frames lie in the kernel: up to the outermost match. The caller frees the array. */
static size_t *find_depths(const struct script *script, const char *filter)
{
    AUTO_FREE bool *chosen = xcalloc(script->functions.count, sizeof(*chosen));
    AUTO_STRVEC alternatives = {0};
    strvec_split(&alternatives, filter, strstr(filter, "operator|") ? "" : "|");
    VECTOR_EACH (wanted, &alternatives)
        mark_matches(script, *wanted, chosen);
    size_t *depths = xcalloc(script->samples.count, sizeof(*depths));
    VECTOR_EACH (sample, &script->samples)
        for (size_t i = 0; i < sample->frame_count; i++)
            if (chosen[script->frames.items[sample->first_frame + i]])
                depths[sample - script->samples.items] = i + 1;
    return depths;
}

static bool reaches_start(const struct script *script, const struct script_sample *sample)
{
    static const char *const starts[] = {"main",    "_start", "__libc_start*", "start_thread", "*clone",
                                         "*clone3", "_dl_*",  "dl_main",       "thread_start", NULL};
    for (size_t i = sample->frame_count; i-- > 0;) {
        const struct script_function *function =
            &script->functions.items[script->frames.items[sample->first_frame + i]];
        /* Without its debug symbols, the C library does not name the function in which a thread starts. */
        bool starts_thread = i > 0 && i == sample->frame_count - 1 && text_equal(function->symbol, UNKNOWN_SYMBOL) &&
                             text_matches(function->object, "*/libc[.-]*so*");
        if (starts_thread || text_matches_any(function->symbol, starts) || text_matches(function->object, "*/ld-*.so*"))
            return true;
    }
    return false;
}

/* A thread that waits gives no samples. If a process's first thread falls silent, and was last seen in the kernel or is
 * next, what threads that never run the kernel do meanwhile may be its work. Another process counts only if that thread
 * is seen again, since it may be the next step of a script. */
static double count_delegated(const struct script *script, const size_t *depths, double period_us)
{
    AUTO_INTERN runners = {0};
    VECTOR_EACH (sample, &script->samples)
        if (depths[sample - script->samples.items])
            intern_add(&runners, &sample->thread, sizeof(sample->thread));
    const struct script_sample *leader = NULL;
    bool was_inside = false;
    double pending = 0;
    double delegated = 0;
    VECTOR_EACH (sample, &script->samples) {
        bool is_runner = intern_find(&runners, &sample->thread, sizeof(sample->thread)) != INTERN_ABSENT;
        if (is_runner && sample->thread == sample->process) {
            bool inside = depths[sample - script->samples.items] > 0;
            delegated += leader && leader->thread == sample->thread && (inside || was_inside) ? pending : 0;
            pending = 0;
            leader = sample;
            was_inside = inside;
        } else if (!is_runner && leader && 1e6 * (sample->seconds - leader->seconds) > SILENT_PERIODS * period_us) {
            *(was_inside && sample->process == leader->process ? &delegated : &pending) += 1;
        }
    }
    return delegated;
}

/* Each sample stands for the period before it; where those of several threads overlap, they ran side by side. */
static double count_threads(const struct script *script, double period_us)
{
    double covered_us = period_us;
    for (size_t i = 1; i < script->samples.count; i++) {
        const struct script_sample *sample = &script->samples.items[i];
        covered_us += sample->thread == sample[-1].thread
                          ? period_us
                          : fmin(period_us, 1e6 * (sample->seconds - sample[-1].seconds));
    }
    return (double)script->samples.count * period_us / covered_us;
}

static void count_functions(const struct script *script, struct sample_tally *out)
{
    AUTO_FREE const struct script_sample **last_seen = xcalloc(script->functions.count, sizeof(*last_seen));
    VECTOR_EACH (sample, &script->samples) {
        out->functions.items[script_leaf(script, sample)].own++;
        for (size_t i = 0; i < sample->frame_count; i++) {
            uint32_t function = script->frames.items[sample->first_frame + i];
            out->functions.items[function].inclusive += last_seen[function] != sample;
            last_seen[function] = sample;
        }
    }
}

static int by_falling_count(const void *left, const void *right)
{
    const struct sampled_function *a = left;
    const struct sampled_function *b = right;
    return a->own != b->own ? (a->own < b->own) - (a->own > b->own) : strcmp(a->name, b->name);
}

static bool fail_to_match(const struct script *script, const char *kernel_name, struct sample_tally *tally,
                          struct error *err)
{
    static const char *const unnamable[] = {"[[]*", "_start", NULL};
    count_functions(script, tally);
    for (size_t i = 0; i < script->functions.count; i++)
        if (!object_is_own(script->functions.items[i].object) ||
            text_matches_any(script->functions.items[i].symbol, unnamable))
            tally->functions.items[i].own = -1;
    VECTOR_SORT(&tally->functions, by_falling_count);
    AUTO_STRBUF candidates = {0};
    for (size_t i = 0; i < tally->functions.count && i < CANDIDATE_LIMIT && tally->functions.items[i].own >= 0; i++) {
        AUTO_FREE char *name = kernel_name_bare(tally->functions.items[i].name);
        strbuf_add_item(&candidates, ", ", *name ? name : tally->functions.items[i].name);
    }
    if (!candidates.length)
        return fail(
            err, ERROR_INPUT,
            "no sample fell in a function that matches --kernel-name '%.200s', or in any other named function of "
            "the program; give it more work, do not strip it, and keep it out of /tmp/perf-*, where perf reads "
            "no symbols",
            kernel_name);
    return fail(err, ERROR_INPUT,
                "no sample fell in a function that matches --kernel-name '%.200s' (if it was inlined, mark it "
                "__attribute__((noinline)); if it is very short, give it more work). Candidates: %.600s",
                kernel_name, candidates.data);
}

static int by_time(const void *left, const void *right)
{
    const struct script_sample *a = left;
    const struct script_sample *b = right;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

static bool keep_kernel(struct script *script, const char *kernel_name, double period_us, struct sample_tally *out,
                        struct error *err)
{
    VECTOR_SORT(&script->samples, by_time);
    AUTO_FREE size_t *depths = find_depths(script, kernel_name);
    out->delegated = count_delegated(script, depths, period_us);
    size_t kept = 0;
    for (size_t i = 0; i < script->samples.count; i++) {
        if (!depths[i]) {
            out->cut_short += !reaches_start(script, &script->samples.items[i]);
            continue;
        }
        script->samples.items[kept] = script->samples.items[i];
        script->samples.items[kept++].frame_count = depths[i];
    }
    if (!kept)
        return fail_to_match(script, kernel_name, out, err);
    script->samples.count = kept;
    return true;
}

bool selection_apply(struct script *script, const char *kernel_name, double period_us, struct sample_tally *out,
                     struct error *err)
{
    struct arena *arena = &out->arena;
    out->total = (double)script->samples.count;
    out->lost = script->lost;
    VECTOR_EACH (function, &script->functions) {
        const struct sampled_function row = {name_function(function, arena),
                                             arena_copy(arena, path_name(function->object)), 0, kernel_name ? 0 : NAN};
        *ARENA_PUSH(arena, &out->functions) = row;
    }
    if (kernel_name && !keep_kernel(script, kernel_name, period_us, out, err))
        return false;
    out->threads = kernel_name ? count_threads(script, period_us) : 0;
    out->selected = (double)script->samples.count;
    count_functions(script, out);
    size_t kept = 0;
    VECTOR_EACH (function, &out->functions)
        if (function->own > 0 || function->inclusive > 0)
            out->functions.items[kept++] = *function;
    out->functions.count = kept;
    VECTOR_SORT(&out->functions, by_falling_count);
    return true;
}
