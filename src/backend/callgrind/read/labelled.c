/* Dumps that a user's own run wrote after a function or a marked region. */
#include "backend/callgrind/read/launch.h"

#include "base/text.h"
#include "profile/kernel_name.h"

static const char *launch_label(const struct dump_file *dump)
{
    return dump_returned_function(dump) ? dump_returned_function(dump) : dump_region(dump);
}

static uint64_t inclusive_cost_of(const struct costs *costs, const char *name)
{
    uint64_t cost = 0;
    VECTOR_EACH (function, &costs->functions)
        cost += text_equal(function->name, name) ? function->inclusive : 0;
    return cost;
}

/* The launches of the kernel that `first` is the first dump of. */
static bool read_labelled(const struct dump_reading *reading, const struct dump_file *first, struct error *err)
{
    const char *label = launch_label(first);
    AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(label);
    bool is_region = dump_region(first);
    bool is_clone = !text_equal(signature.whole, label);
    struct kernel *kernel =
        profile_kernel(reading->profile, is_region || is_clone ? label : signature.qualified, label);
    kernel->type = is_region ? "region" : "function";
    AUTO_COSTS costs = {.wants_lines = reading_wants_lines(reading), .wants_line_counts = true};
    for (const struct dump_file *dump = first; dump < reading->dumps->items + reading->dumps->count; dump++) {
        AUTO_SUM sum = {0};
        if (!text_equal(launch_label(dump), label))
            continue;
        if (!dump_sum_add(&sum, dump, &costs, err))
            return false;
        reading_note_cuts(reading, &sum);
        reading_add_launch(reading, kernel, (long)kernel->launches.count, &sum, costs.events, 1);
    }
    if (!is_region && inclusive_cost_of(&costs, label) != costs.total.of[EVENT_INSTRUCTIONS])
        profile_warn(reading->profile,
                     "the dumps of %s are not that function's work alone; add --toggle-collect for it", kernel->name);
    reading_add_costs(reading, kernel, &costs);
    return true;
}

bool read_all_labelled(const struct dump_reading *reading, struct error *err)
{
    AUTO_INTERN labels = {0};
    AUTO_COSTS rest = {0};
    AUTO_SUM sum = {0};
    VECTOR_EACH (dump, reading->dumps) {
        size_t known = labels.keys.count;
        const char *label = launch_label(dump);
        if (label ? intern_add_text(&labels, label) == known && !read_labelled(reading, dump, err)
                  : !dump_sum_add(&sum, dump, &rest, err))
            return false;
    }
    reading_note_cuts(reading, &sum);
    if (sum.total.of[EVENT_INSTRUCTIONS])
        profile_warn(reading->profile, "%.0f instructions that belong to no launch are left out",
                     (double)sum.total.of[EVENT_INSTRUCTIONS]);
    return true;
}

/* In a file of combined dumps, the trigger at the top describes only the first. */
bool has_labelled_launches(const dump_set *dumps)
{
    VECTOR_EACH (dump, dumps) {
        if (!launch_label(dump))
            continue;
        struct error ignored;
        struct dump_outcome outcome;
        AUTO_COSTS costs = {0};
        return !dump_read(dump->path, &costs, &outcome, &ignored) || outcome.part_count <= 1;
    }
    return false;
}
