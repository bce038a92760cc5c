/* Closes the loop: which of the baseline's findings a change resolved, for what gain, and what is left. */
#include "compare/steps.h"

#include "base/text.h"
#include "diagnosis/diagnose.h"

#include <math.h>

/* A smaller move is no outcome of a change. */
static const double NOTABLE_GAIN = 1.02;
enum { NAMED_LIMIT = 3 };

static void say(struct comparison *comparison, struct kernel_change *kernel, const char *sentence)
{
    *ARENA_PUSH(&comparison->arena, &kernel->explanation) = sentence;
}

/* Without a chip on both sides, a finding may come and go with the chip's name alone. */
static bool is_absent_from(const struct kernel *kernel, const struct kernel *other, const struct finding *finding)
{
    bool lacks_chip = text_equal(finding->rule, "idle_cores") && kernel->block_dim == other->block_dim;
    return !lacks_chip && !diagnosis_find(&kernel->diagnosis, finding->rule) && diagnosis_could_see(kernel, finding);
}

static void list_absent(struct arena *arena, const struct kernel *from, const struct kernel *to, finding_list *out)
{
    VECTOR_EACH (finding, &from->diagnosis.findings)
        if (finding == diagnosis_find(&from->diagnosis, finding->rule) && is_absent_from(to, from, finding))
            *ARENA_PUSH(arena, out) = *finding;
}

static const char *name_finding(struct arena *arena, const struct finding *finding)
{
    return arena_format(arena, "\"%s\" (%s%s%s)", finding->title, finding->rule,
                        isnan(finding->gain) ? "" : ", estimated at up to ",
                        isnan(finding->gain) ? "" : gain_text(arena, finding->gain));
}

static const char *name_findings(struct arena *arena, const finding_list *findings)
{
    AUTO_STRBUF names = {0};
    for (size_t i = 0; i < findings->count && i < NAMED_LIMIT; i++)
        strbuf_add_item(&names, " and ", name_finding(arena, &findings->items[i]));
    return arena_copy(arena, strbuf_text(&names));
}

static void say_what_is_left(struct comparison *comparison, struct kernel_change *kernel)
{
    struct arena *arena = &comparison->arena;
    const struct diagnosis *now = &kernel->current->diagnosis;
    bool is_same = now->bound == kernel->base->diagnosis.bound;
    if (now->verdict)
        say(comparison, kernel,
            arena_format(arena, "What limits it %s: %s.", is_same ? "is as before" : "now", now->verdict));
    if (now->findings.count &&
        !(kernel->outcome.introduced.count && kernel->outcome.introduced.items->rule == now->findings.items->rule))
        say(comparison, kernel,
            arena_format(arena, "The first finding now is %s.", name_finding(arena, now->findings.items)));
}

/* A count of instructions does not move when a cache miss goes, so a model's cycles are the better measure. */
static double estimated_gain(const struct kernel_change *kernel)
{
    return metric_spread(metric_find(&kernel->base->metrics, "estimated_cycles")).median /
           metric_spread(metric_find(&kernel->current->metrics, "estimated_cycles")).median;
}

/* The median of launches that differ may not be the launch that was diagnosed. */
static double measured_gain(const struct kernel_change *kernel)
{
    bool by_total = (kernel->base->diagnosis.basis || kernel->current->diagnosis.basis) &&
                    kernel->base->launch_count == kernel->current->launch_count && kernel->total.base.median > 0;
    const struct metric_change *change = by_total ? &kernel->total : &kernel->main;
    return change->base.median / change->current.median;
}

void comparison_close_loop(struct comparison *comparison, struct kernel_change *kernel, bool has_moved)
{
    struct arena *arena = &comparison->arena;
    struct finding_outcome *outcome = &kernel->outcome;
    if (!comparison->comparable || !profile_is_sound(comparison->base) || !profile_is_sound(comparison->current))
        return;
    double gain = estimated_gain(kernel);
    const char *measure = isnan(gain) ? "" : " in estimated cycles";
    gain = isnan(gain) ? measured_gain(kernel) : gain;
    if (!(gain > 0 && isfinite(gain)))
        return;
    outcome->is_known = true;
    outcome->gain = gain;
    if (!has_moved || fmax(gain, 1 / gain) < NOTABLE_GAIN)
        return;
    if (gain > 1)
        list_absent(arena, kernel->base, kernel->current, &outcome->resolved);
    else
        list_absent(arena, kernel->current, kernel->base, &outcome->introduced);
    if (outcome->resolved.count)
        say(comparison, kernel,
            arena_format(arena, "The change resolved %s, and gained %s%s.", name_findings(arena, &outcome->resolved),
                         gain_text(arena, gain), measure));
    if (outcome->introduced.count)
        say(comparison, kernel,
            arena_format(arena, "The change brought %s.", name_findings(arena, &outcome->introduced)));
    say_what_is_left(comparison, kernel);
}
