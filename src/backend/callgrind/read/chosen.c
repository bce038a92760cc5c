/* The launches and the totals of the kernels that discovery chose. */
#include "backend/callgrind/read/launch.h"

#include "backend/callgrind/read/tally.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

/* Printing a time moves a count by far less; a loop that runs until the clock says so, by far more. */
#define DRIFT_LIMIT 0.10

static struct kernel *add_kernel(struct profile *profile, const struct selected_kernel *chosen)
{
    struct kernel *kernel = profile_kernel(profile, chosen->name, chosen->symbol);
    kernel->type = "function";
    return kernel;
}

/* Discovery ran the same program, so any difference shows that its counts do not repeat. */
static void compare_with_discovery(const struct dump_reading *reading, const struct selected_kernel *chosen,
                                   uint64_t now)
{
    const struct callgrind_selection *selection = &reading->findings->selection;
    uint64_t before = chosen->instructions;
    if (!before || before == now || !(reading->native->blocks & COUNTER_BLOCKS) || reading->report->flaw)
        return;
    reading->profile->exact = false;
    AUTO_FREE char *text = xasprintf("%.200s ran %" PRIu64 " instructions in one run and %" PRIu64 " in the next",
                                     chosen->name, before, now);
    if ((selection->reads_clock || selection->threaded) &&
        fabs((double)now - (double)before) > DRIFT_LIMIT * (double)before)
        reading_doubt(reading, "%s, as its work depends on %s", text,
                      selection->threaded ? "other threads; run it on one thread" OR_TIME_IT
                                          : "the clock; give it a fixed number of iterations");
    else
        profile_warn(reading->profile,
                     "%s, so its counts are not exact; to gate on time instead, use BACKEND perf (--backend perf)",
                     text);
}

static void add_total(const struct dump_reading *reading, const struct selected_kernel *chosen,
                      struct call_tally counted)
{
    struct profile *profile = reading->profile;
    compare_with_discovery(reading, chosen, counted.instructions);
    struct kernel *kernel = add_kernel(profile, chosen);
    kernel->launch_count = counted.calls + chosen->unwatched.calls;
    profile_count_launches(profile, chosen->name, chosen->symbol, kernel->launch_count);
    metric_record(profile, &kernel->metrics, "total_instructions",
                  (double)(counted.instructions + chosen->unwatched.instructions));
}

static void note_lost_kernel(const struct dump_reading *reading, const struct selected_kernel *chosen)
{
    reading_doubt(reading,
                  "%.200s ran in the discovery pass, but the launch asked for did not end in this one; the program "
                  "must make the same calls each time it runs",
                  chosen->name);
    profile_count_launches(reading->profile, chosen->name, chosen->symbol, chosen->calls);
}

/* `tallies` is NULL in a collection that was made before they were kept. */
static bool read_launches(const struct dump_reading *reading, const struct selected_kernel *chosen,
                          const json_t *tallies, struct error *err)
{
    long launch = chosen->first;
    AUTO_COSTS costs = {.wants_lines = reading_wants_lines(reading), .wants_line_counts = true};
    struct kernel *kernel = NULL;
    VECTOR_EACH (dump, reading->dumps) {
        if (callgrind_selection_find(&reading->findings->selection, dump_returned_function(dump)) != chosen)
            continue;
        AUTO_SUM sum = {.scope.by_address = reading->findings->by_address};
        if (!dump_sum_add(&sum, dump, &costs, err))
            return false;
        reading_note_cuts(reading, &sum);
        if (!sum.total.of[EVENT_INSTRUCTIONS])
            continue;
        kernel = kernel ? kernel : add_kernel(reading->profile, chosen);
        reading_add_launch(reading, kernel, launch++, &sum, costs.events, 1);
    }
    if (!kernel) {
        note_lost_kernel(reading, chosen);
        return true;
    }
    reading_add_costs(reading, kernel, &costs);
    struct call_tally counted;
    if (tally_find(tallies, chosen->symbol, &counted))
        add_total(reading, chosen, counted);
    else
        profile_count_launches(reading->profile, chosen->name, chosen->symbol, chosen->calls);
    return true;
}

static bool read_mean(const struct dump_reading *reading, const struct selected_kernel *chosen, struct error *err)
{
    bool sifted = reading->findings->selection.sifted;
    AUTO_COSTS costs = {.wants_lines = reading_wants_lines(reading), .wants_line_counts = true};
    AUTO_SUM sum = {.scope = {.by_address = reading->findings->by_address,
                              .roots = sifted ? (const char *const *)chosen->functions.items : NULL}};
    VECTOR_EACH (dump, reading->dumps)
        if (!dump_sum_add(&sum, dump, &costs, err))
            return false;
    reading_note_cuts(reading, &sum);
    uint64_t calls = sum.entries;
    VECTOR_EACH (function, &costs.functions)
        calls += !sifted && strvec_contains(&chosen->functions, function->name) ? function->entries : 0;
    if ((long)calls <= 0) {
        note_lost_kernel(reading, chosen);
        return true;
    }
    struct kernel *kernel = add_kernel(reading->profile, chosen);
    kernel->itemised_count = (long)calls;
    reading_add_launch(reading, kernel, 0, &sum, costs.events, kernel->itemised_count);
    reading_add_costs(reading, kernel, &costs);
    add_total(reading, chosen, (struct call_tally){(long)calls, sum.total.of[EVENT_INSTRUCTIONS]});
    return true;
}

/* A kernel of which only discovery saw the calls has no metric but its instructions. */
static void add_unwatched(const struct dump_reading *reading, const struct selected_kernel *chosen)
{
    struct profile *profile = reading->profile;
    struct kernel *kernel = add_kernel(profile, chosen);
    measure_record(profile, &kernel_add_launch(profile, kernel, 0, -1)->measures, event_metric(EVENT_INSTRUCTIONS),
                   (double)chosen->unwatched.instructions / (double)chosen->unwatched.calls);
    add_total(reading, chosen, (struct call_tally){0});
}

static void describe_selection(const struct dump_reading *reading)
{
    const struct callgrind_findings *findings = reading->findings;
    VECTOR_EACH (note, &findings->selection.notes)
        if (!text_equal(*note, findings->selection.doubt))
            profile_warn(reading->profile, "%s", *note);
    reading->profile->exact = findings->selection.repeatable;
    if (findings->selection.doubt)
        reading_doubt(reading, "%s", findings->selection.doubt);
    if (!findings->by_address && text_equal(json_get_text(findings->conditions, "chip"), "aarch64"))
        reading_doubt(reading, "on aarch64, the version that measured this could charge a kernel for the rest of the "
                               "program; profile again");
    VECTOR_EACH (dump, reading->dumps)
        if (dump_region(dump) && !findings->selection.averaged)
            profile_warn(reading->profile, "the program asks callgrind for dumps of its own, which may split a launch");
}

bool read_chosen(const struct dump_reading *reading, struct error *err)
{
    const struct callgrind_selection *selection = &reading->findings->selection;
    describe_selection(reading);
    AUTO_FREE char *folder = path_parent(reading->dumps->items[0].path);
    json_auto_t *tallies = tally_load(folder);
    VECTOR_EACH (chosen, &selection->kernels)
        if (chosen->functions.count &&
            !(selection->averaged ? read_mean(reading, chosen, err) : read_launches(reading, chosen, tallies, err)))
            return false;
    VECTOR_EACH (chosen, &selection->kernels)
        if (!chosen->functions.count && chosen->unwatched.calls > 0 && reading->profile->kernels.count)
            add_unwatched(reading, chosen);
    return true;
}
