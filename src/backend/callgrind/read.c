#include "backend/callgrind/read.h"

#include "backend/callgrind/advice.h"
#include "backend/callgrind/detail.h"
#include "backend/callgrind/selection.h"
#include "backend/callgrind/signature.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

const char *const callgrind_absent_features[] = {
    "occupancy",       "roofline",     "timeline",      "warp-stall", "instruction-timeline",
    "timeline-detail", "kernel-scale", "onchip-memory", NULL};

struct reading {
    const struct native *native;
    const dump_set *dumps;
    struct profile *profile;
    struct read_report *report;
};

/* The dumps of one launch. */
struct sum {
    struct counts total;
    struct strbuf file_names; /* with a slash between them */
};

static void sum_release(struct sum *sum)
{
    strbuf_release(&sum->file_names);
}

#define AUTO_SUM AUTO(sum_release) struct sum

static bool wants_lines(const struct reading *reading)
{
    return reading->native->blocks & BLOCK_BIT(BLOCK_SOURCE);
}

static bool add_dump(const struct reading *reading, const struct dump_file *dump, struct costs *costs, struct sum *sum,
                     struct error *err)
{
    struct dump_outcome outcome;
    if (!dump_read(dump->path, costs, &outcome, err))
        return false;
    if (outcome.cut) {
        reading->report->cut = true;
        json_put_text(reading->profile->conditions, CONDITION_UNDERCOUNTED, "*");
        profile_warn(reading->profile, "%s is cut short, so the counts are too low", path_name(dump->path));
    }
    counts_add(&sum->total, &outcome.total);
    strbuf_add_item(&sum->file_names, "/", path_name(dump->path));
    return true;
}

/* `calls` is how many launches the sum holds; the measures are their mean. */
static void add_launch(const struct reading *reading, struct kernel *kernel, long index, const struct sum *sum,
                       unsigned events, long calls)
{
    struct profile *profile = reading->profile;
    struct launch *launch = kernel_add_launch(profile, kernel, index, -1);
    counts_to_rates(&sum->total, events, (double)calls, profile, &launch->measures);
    counts_to_measures(&sum->total, events, (double)calls, &profile->arena, &launch->measures);
    AUTO_FREE char *folder = path_parent(reading->dumps->items[0].path);
    *ARENA_PUSH(&profile->arena, &launch->sources) =
        (struct detail_source){.load = callgrind_load_detail,
                               .path = arena_copy(&profile->arena, folder),
                               .key = arena_copy(&profile->arena, sum->file_names.data)};
}

/* Returns whether its lines say anything: those of the loader and the C library alone would pass for the hottest. */
static bool add_functions(const struct reading *reading, struct kernel *kernel, const struct costs *costs)
{
    struct arena *arena = &reading->profile->arena;
    bool own_code_ran = false;
    bool has_own_lines = false;
    VECTOR_EACH (function, &costs->functions) {
        if (!function->self.of[EVENT_INSTRUCTIONS])
            continue;
        if (object_is_own(function->object)) {
            own_code_ran = true;
            has_own_lines |= function->file != NULL;
        }
        struct function_cost *row = ARENA_PUSH(arena, &kernel->functions);
        *row = (struct function_cost){.name = arena_copy(arena, function->name),
                                      .file = arena_copy(arena, function->file),
                                      .calls = function->calls ? (double)function->calls : NAN,
                                      .cost = (double)function->self.of[EVENT_INSTRUCTIONS],
                                      .inclusive_cost = (double)function->inclusive};
        counts_to_measures(&function->self, costs->events, 1, arena, &row->measures);
    }
    return own_code_ran ? has_own_lines : costs->lines.count > 0;
}

static void add_lines(struct arena *arena, struct kernel *kernel, const struct costs *costs)
{
    if (!kernel->lines.items)
        ARENA_RESERVE(arena, &kernel->lines, costs->lines.count);
    const char *original = NULL;
    const char *copy = NULL;
    VECTOR_EACH (line, &costs->lines) {
        if (line->file != original)
            copy = arena_copy(arena, original = line->file);
        *ARENA_PUSH(arena, &kernel->lines) = (struct line_cost){copy, line->number, (double)line->instructions, NULL};
    }
}

/* A launch's detail has lines only if the kernel does. */
static void add_costs(const struct reading *reading, struct kernel *kernel, const struct costs *costs)
{
    if (add_functions(reading, kernel, costs)) {
        reading->report->has_own_lines = true;
        add_lines(&reading->profile->arena, kernel, costs);
    }
    VECTOR_EACH (launch, &kernel->launches)
        launch->sources.items[0].number = kernel->lines.count > 0;
    advice_add(reading->profile, kernel, costs);
}

static struct kernel *add_chosen_kernel(struct profile *profile, const json_t *chosen)
{
    AUTO_FREE char *name = json_get_bytes(chosen, "name");
    AUTO_FREE char *symbol = json_get_bytes(chosen, "symbol");
    struct kernel *kernel = profile_kernel(profile, name ? name : "?", symbol);
    kernel->type = "function";
    return kernel;
}

static bool read_chosen_launches(const struct reading *reading, const json_t *selection, size_t index,
                                 struct error *err)
{
    const json_t *chosen = json_array_get(json_object_get(selection, "kernels"), index);
    long launch = json_get_long(chosen, "first", 0) & INT32_MAX;
    AUTO_COSTS costs = {.wants_lines = wants_lines(reading), .wants_line_counts = true};
    struct kernel *kernel = NULL;
    VECTOR_EACH (dump, reading->dumps) {
        if (selection_kernel_of(selection, dump) != index)
            continue;
        AUTO_SUM sum = {0};
        if (!add_dump(reading, dump, &costs, &sum, err))
            return false;
        if (!sum.total.of[EVENT_INSTRUCTIONS])
            continue;
        kernel = kernel ? kernel : add_chosen_kernel(reading->profile, chosen);
        add_launch(reading, kernel, launch++, &sum, costs.events, 1);
    }
    if (kernel) {
        add_costs(reading, kernel, &costs);
        return true;
    }
    reading->report->lost_launches = true;
    profile_warn(reading->profile, "%s ran in the discovery pass, but the launch asked for did not end in this one",
                 json_get_text(chosen, "name") ? json_get_text(chosen, "name") : "a kernel");
    return true;
}

static bool read_chosen_mean(const struct reading *reading, const json_t *chosen, struct error *err)
{
    AUTO_COSTS costs = {.wants_lines = wants_lines(reading), .wants_line_counts = true};
    AUTO_SUM sum = {0};
    VECTOR_EACH (dump, reading->dumps)
        if (!add_dump(reading, dump, &costs, &sum, err))
            return false;
    AUTO_STRVEC names = {0};
    json_get_texts(chosen, "functions", &names);
    uint64_t calls = 0;
    VECTOR_EACH (function, &costs.functions)
        calls += strvec_contains(&names, function->name) ? function->entries : 0;
    if ((long)calls <= 0)
        return true;
    struct kernel *kernel = add_chosen_kernel(reading->profile, chosen);
    kernel->launch_count = (long)calls;
    add_launch(reading, kernel, 0, &sum, costs.events, kernel->launch_count);
    add_costs(reading, kernel, &costs);
    return true;
}

static bool read_chosen(const struct reading *reading, const json_t *selection, struct error *err)
{
    size_t index;
    json_t *value;
    json_array_foreach (json_object_get(selection, "notes"), index, value)
        if (json_is_string(value))
            profile_warn(reading->profile, "%s", json_string_value(value));
    reading->profile->exact = json_get_bool(selection, "repeatable");
    if (json_get_text(selection, "undercount"))
        json_put_text(reading->profile->conditions, CONDITION_UNDERCOUNTED, "*");
    const json_t *kernels = json_object_get(selection, "kernels");
    if (json_get_bool(selection, "averaged"))
        return read_chosen_mean(reading, json_array_get(kernels, 0), err);
    VECTOR_EACH (dump, reading->dumps)
        if (dump_region(dump))
            profile_warn(reading->profile, "the program asks callgrind for dumps of its own, which may split a launch");
    json_array_foreach (kernels, index, value)
        if (!read_chosen_launches(reading, selection, index, err))
            return false;
    return true;
}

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
static bool read_labelled(const struct reading *reading, const struct dump_file *first, struct error *err)
{
    const char *label = launch_label(first);
    AUTO_SIGNATURE signature = signature_parse(label);
    bool is_region = dump_region(first);
    bool is_clone = !text_equal(signature.whole, label);
    struct kernel *kernel =
        profile_kernel(reading->profile, is_region || is_clone ? label : signature.qualified, label);
    kernel->type = is_region ? "region" : "function";
    AUTO_COSTS costs = {.wants_lines = wants_lines(reading), .wants_line_counts = true};
    for (const struct dump_file *dump = first; dump < reading->dumps->items + reading->dumps->count; dump++) {
        AUTO_SUM sum = {0};
        if (!text_equal(launch_label(dump), label))
            continue;
        if (!add_dump(reading, dump, &costs, &sum, err))
            return false;
        add_launch(reading, kernel, (long)kernel->launches.count, &sum, costs.events, 1);
    }
    if (!is_region && inclusive_cost_of(&costs, label) != costs.total.of[EVENT_INSTRUCTIONS])
        profile_warn(reading->profile,
                     "the dumps of %s are not that function's work alone; add --toggle-collect for it", kernel->name);
    add_costs(reading, kernel, &costs);
    return true;
}

static bool read_all_labelled(const struct reading *reading, struct error *err)
{
    AUTO_INTERN labels = {0};
    AUTO_COSTS rest = {0};
    AUTO_SUM sum = {0};
    VECTOR_EACH (dump, reading->dumps) {
        size_t known = labels.keys.count;
        const char *label = launch_label(dump);
        if (label ? intern_add_text(&labels, label) == known && !read_labelled(reading, dump, err)
                  : !add_dump(reading, dump, &rest, &sum, err))
            return false;
    }
    if (sum.total.of[EVENT_INSTRUCTIONS])
        profile_warn(reading->profile, "%.0f instructions that belong to no launch are left out",
                     (double)sum.total.of[EVENT_INSTRUCTIONS]);
    return true;
}

/* In a file of combined dumps, the trigger at the top describes only the first. */
static bool has_labelled_launches(const dump_set *dumps)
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

/* The busiest process that runs code of the user's, and not a wrapper's shell. Processes cannot be added up: a forked
 * child's dump repeats its parent's counts. */
static const struct dump_file *choose_process(const struct reading *reading)
{
    const struct dump_file *end = reading->dumps->items + reading->dumps->count;
    const struct dump_file *best = reading->dumps->items;
    if (best->header.pid == end[-1].header.pid)
        return best;
    uint64_t best_score = 0;
    size_t process_count = 0;
    for (const struct dump_file *dump = best; dump < end; process_count++) {
        const struct dump_file *first = dump;
        struct error ignored;
        struct dump_outcome outcome;
        AUTO_COSTS costs = {0};
        for (; dump < end && dump->header.pid == first->header.pid; dump++)
            dump_read(dump->path, &costs, &outcome, &ignored);
        uint64_t score = costs.total.of[EVENT_INSTRUCTIONS];
        VECTOR_EACH (function, &costs.functions)
            score |= (uint64_t)object_is_own(function->object) << 63;
        if (score > best_score) {
            best = first;
            best_score = score;
        }
    }
    profile_warn(reading->profile, "%zu processes were counted; only the busiest is shown, wrappers aside",
                 process_count);
    return best;
}

/* The command's words are not quoted, so only the objects tell where a path with spaces ends. */
static size_t program_length(const char *command, const struct costs *costs)
{
    VECTOR_EACH (function, &costs->functions) {
        size_t length = strlen(function->object);
        if (length && strncmp(command, function->object, length) == 0 && (!command[length] || command[length] == ' '))
            return length;
    }
    return strcspn(command, " ");
}

static bool read_program(const struct reading *reading, struct error *err)
{
    static const char *const threading[] = {"pthread_create*", "start_thread", NULL};
    const struct dump_file *process = choose_process(reading);
    AUTO_COSTS costs = {.wants_lines = wants_lines(reading)};
    AUTO_SUM sum = {0};
    VECTOR_EACH (dump, reading->dumps)
        if (dump->header.pid == process->header.pid && !add_dump(reading, dump, &costs, &sum, err))
            return false;
    if (!sum.total.of[EVENT_INSTRUCTIONS])
        return true;
    if (costs_has_function(&costs, threading, NULL)) {
        reading->profile->exact = false;
        profile_warn(reading->profile, "the program has worker threads, so its counts vary from run to run; gate on a "
                                       "run with one thread");
    }
    const char *command = process->header.command ? process->header.command : "";
    AUTO_FREE char *program = xstrndup(command, program_length(command, &costs));
    struct kernel *kernel = profile_kernel(reading->profile, *program ? path_name(program) : "program", NULL);
    kernel->type = "program";
    add_launch(reading, kernel, 0, &sum, costs.events, 1);
    add_costs(reading, kernel, &costs);
    return true;
}

static void describe_run(const struct reading *reading)
{
    struct profile *profile = reading->profile;
    const struct dump_header *header = &reading->dumps->items[0].header;
    profile->main_metric = profile->line_cost_unit = "instructions";
    profile->exact = true;
    const json_t *run = json_object_get(reading->native->findings, RUN_KEY);
    json_object_update(profile->conditions, json_object_get(run, "conditions"));
    if (header->creator)
        json_put_text(profile->conditions, "profiler_version", header->creator);
    if (header->caches)
        json_put_text(profile->conditions, "cache_geometry", header->caches);
    json_put(profile->conditions, "inexact_metrics", events_inexact_metrics());
    if (json_get_text(run, "warning"))
        profile_warn(profile, "%s", json_get_text(run, "warning"));
}

static void record_gaps(const struct reading *reading)
{
    struct profile *profile = reading->profile;
    for (const char *const *feature = callgrind_absent_features; *feature; feature++)
        json_put_text(profile->gaps, *feature, GAP_NO_DEVICE);
    const measure_list *measures = &profile->kernels.items[0]->launches.items[0].measures;
    static const char *const of_caches[] = {"memory", "memory-detail", "cache", "compute"};
    for (size_t i = 0; i < ARRAY_SIZE(of_caches); i++)
        if (isnan(measure_get(measures, event_metric(EVENT_L1_READ_MISSES))))
            json_put_text(profile->gaps, of_caches[i], GAP_NO_CACHES);
    if (wants_lines(reading) && !reading->report->has_own_lines)
        json_put_text(profile->gaps, "source", GAP_NO_LINES);
}

bool callgrind_read_reporting(const struct native *native, struct profile *profile, struct read_report *report,
                              struct error *err)
{
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(native->path, &dumps);
    *report = (struct read_report){0};
    if (!dumps.count)
        return fail(err, ERROR_INPUT, "%s holds no callgrind output", native->path);
    struct reading reading = {native, &dumps, profile, report};
    describe_run(&reading);
    const json_t *selection = json_object_get(native->findings, SELECTION_KEY);
    bool is_ours = json_object_get(native->findings, RUN_KEY);
    bool sound = false;
    if (selection)
        sound = read_chosen(&reading, selection, err);
    else if (!is_ours && has_labelled_launches(&dumps))
        sound = read_all_labelled(&reading, err);
    else
        sound = read_program(&reading, err);
    if (!sound)
        return false;
    if (profile->kernels.count) {
        record_gaps(&reading);
        return true;
    }
    if (selection)
        return fail(err, ERROR_INPUT,
                    "the kernel ran in the discovery pass, but the launch asked for did not end in this "
                    "one; the program must make the same calls each time it runs");
    return fail(err, ERROR_INPUT, "%s counts no instruction: %s", native->path,
                report->cut ? "it is cut short"
                            : "--toggle-collect matched no function, or the counts are in the run's other files; name "
                              "their folder");
}

bool callgrind_read(const struct native *native, struct profile *profile, struct error *err)
{
    /* Discovery counts the whole program, which is not what was asked for. */
    if (native->blocks == BLOCK_BIT(BLOCK_DISCOVERY))
        return true;
    struct read_report report;
    return callgrind_read_reporting(native, profile, &report, err);
}
