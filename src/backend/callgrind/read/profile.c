/* Which dumps are which launches of which kernels. */
#include "backend/callgrind/read/read.h"

#include "backend/callgrind/findings.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/kernel_name.h"

#include <math.h>
#include <string.h>

const char *const callgrind_absent_features[] = {
    "occupancy",       "roofline",     "timeline",      "warp-stall", "instruction-timeline",
    "timeline-detail", "kernel-scale", "onchip-memory", NULL};

struct dump_reading {
    const struct native *native;
    const struct callgrind_findings *findings;
    const dump_set *dumps;
    struct profile *profile;
    struct read_report *report;
};

/* The dumps of one launch. */
struct dump_sum {
    struct counts total;
    const struct dump_header *header; /* of the first */
    struct strbuf file_names;         /* with a slash between them */
    struct strvec cut_names;
};

static void sum_release(struct dump_sum *sum)
{
    strbuf_release(&sum->file_names);
    strvec_release(&sum->cut_names);
}

#define AUTO_SUM AUTO(sum_release) struct dump_sum

static bool wants_lines(const struct dump_reading *reading)
{
    return reading->native->blocks & BLOCK_BIT(BLOCK_SOURCE);
}

static bool add_dump(const struct dump_file *dump, struct costs *costs, struct dump_sum *sum, struct error *err)
{
    struct dump_outcome outcome;
    if (!dump_read(dump->path, costs, &outcome, err))
        return false;
    if (outcome.cut)
        strvec_push(&sum->cut_names, path_name(dump->path));
    if (!sum->header)
        sum->header = &dump->header;
    counts_add(&sum->total, &outcome.total);
    strbuf_add_item(&sum->file_names, "/", path_name(dump->path));
    return true;
}

static void warn_of_cuts(const struct dump_reading *reading, const struct dump_sum *sum)
{
    VECTOR_EACH (name, &sum->cut_names) {
        reading->report->cut = true;
        json_put_text(reading->profile->conditions, CONDITION_UNDERCOUNTED, "*");
        profile_warn(reading->profile, "%s is cut short, so the counts are too low", *name);
    }
}

/* `calls` is how many launches the sum holds; the measures are their mean. */
static void add_launch(const struct dump_reading *reading, struct kernel *kernel, long index,
                       const struct dump_sum *sum, unsigned events, long calls)
{
    struct profile *profile = reading->profile;
    struct launch *launch = kernel_add_launch(profile, kernel, index, -1);
    counts_to_rates(&sum->total, events, (double)calls, profile, &launch->measures);
    counts_to_measures(&sum->total, events, (double)calls, &profile->arena, &launch->measures);
    AUTO_FREE char *folder = path_parent(reading->dumps->items[0].path);
    struct dump_header *header = arena_allocate(&profile->arena, sizeof(*header));
    header->creator = (char *)arena_copy(&profile->arena, sum->header->creator);
    header->caches = (char *)arena_copy(&profile->arena, sum->header->caches);
    *ARENA_PUSH(&profile->arena, &launch->sources) =
        (struct detail_source){.load = callgrind_load_detail,
                               .path = arena_copy(&profile->arena, folder),
                               .key = arena_copy(&profile->arena, sum->file_names.data),
                               .data = header};
}

/* Returns whether its lines say anything: those of the loader and the C library alone would pass for the hottest. */
static bool add_functions(const struct dump_reading *reading, struct kernel *kernel, const struct costs *costs)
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
static void add_costs(const struct dump_reading *reading, struct kernel *kernel, const struct costs *costs)
{
    if (add_functions(reading, kernel, costs)) {
        reading->report->has_own_lines = true;
        add_lines(&reading->profile->arena, kernel, costs);
    }
    VECTOR_EACH (launch, &kernel->launches)
        launch->sources.items[0].number = kernel->lines.count > 0;
    callgrind_advise(reading->profile, kernel, costs);
}

static struct kernel *add_chosen_kernel(struct profile *profile, const struct selected_kernel *chosen)
{
    struct kernel *kernel = profile_kernel(profile, chosen->name, chosen->symbol);
    kernel->type = "function";
    return kernel;
}

static bool read_chosen_launches(const struct dump_reading *reading, const struct selected_kernel *chosen,
                                 struct error *err)
{
    long launch = chosen->first;
    AUTO_COSTS costs = {.wants_lines = wants_lines(reading), .wants_line_counts = true};
    struct kernel *kernel = NULL;
    VECTOR_EACH (dump, reading->dumps) {
        if (callgrind_selection_find(&reading->findings->selection, dump_returned_function(dump)) != chosen)
            continue;
        AUTO_SUM sum = {0};
        if (!add_dump(dump, &costs, &sum, err))
            return false;
        warn_of_cuts(reading, &sum);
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
                 chosen->name);
    return true;
}

static bool read_chosen_mean(const struct dump_reading *reading, const struct selected_kernel *chosen,
                             struct error *err)
{
    AUTO_COSTS costs = {.wants_lines = wants_lines(reading), .wants_line_counts = true};
    AUTO_SUM sum = {0};
    VECTOR_EACH (dump, reading->dumps)
        if (!add_dump(dump, &costs, &sum, err))
            return false;
    warn_of_cuts(reading, &sum);
    uint64_t calls = 0;
    VECTOR_EACH (function, &costs.functions)
        calls += strvec_contains(&chosen->functions, function->name) ? function->entries : 0;
    if ((long)calls <= 0)
        return true;
    struct kernel *kernel = add_chosen_kernel(reading->profile, chosen);
    kernel->launch_count = (long)calls;
    add_launch(reading, kernel, 0, &sum, costs.events, kernel->launch_count);
    add_costs(reading, kernel, &costs);
    return true;
}

static bool read_chosen(const struct dump_reading *reading, struct error *err)
{
    const struct callgrind_selection *selection = &reading->findings->selection;
    VECTOR_EACH (note, &selection->notes)
        profile_warn(reading->profile, "%s", *note);
    reading->profile->exact = selection->repeatable;
    if (selection->undercount)
        json_put_text(reading->profile->conditions, CONDITION_UNDERCOUNTED, "*");
    if (selection->averaged)
        return read_chosen_mean(reading, &selection->kernels.items[0], err);
    VECTOR_EACH (dump, reading->dumps)
        if (dump_region(dump))
            profile_warn(reading->profile, "the program asks callgrind for dumps of its own, which may split a launch");
    VECTOR_EACH (chosen, &selection->kernels)
        if (!read_chosen_launches(reading, chosen, err))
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
static bool read_labelled(const struct dump_reading *reading, const struct dump_file *first, struct error *err)
{
    const char *label = launch_label(first);
    AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(label);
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
        if (!add_dump(dump, &costs, &sum, err))
            return false;
        warn_of_cuts(reading, &sum);
        add_launch(reading, kernel, (long)kernel->launches.count, &sum, costs.events, 1);
    }
    if (!is_region && inclusive_cost_of(&costs, label) != costs.total.of[EVENT_INSTRUCTIONS])
        profile_warn(reading->profile,
                     "the dumps of %s are not that function's work alone; add --toggle-collect for it", kernel->name);
    add_costs(reading, kernel, &costs);
    return true;
}

static bool read_all_labelled(const struct dump_reading *reading, struct error *err)
{
    AUTO_INTERN labels = {0};
    AUTO_COSTS rest = {0};
    AUTO_SUM sum = {0};
    VECTOR_EACH (dump, reading->dumps) {
        size_t known = labels.keys.count;
        const char *label = launch_label(dump);
        if (label ? intern_add_text(&labels, label) == known && !read_labelled(reading, dump, err)
                  : !add_dump(dump, &rest, &sum, err))
            return false;
    }
    warn_of_cuts(reading, &sum);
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

struct counted_process {
    struct costs costs;
    struct dump_sum sum;
    uint64_t score;
    struct error damage; /* which matters only if the process is chosen */
};

static void counted_process_release(struct counted_process *process)
{
    costs_release(&process->costs);
    sum_release(&process->sum);
}

static uint64_t score_process(const struct costs *costs)
{
    uint64_t instructions = costs->total.of[EVENT_INSTRUCTIONS];
    VECTOR_EACH (function, &costs->functions)
        if (object_is_own(function->object))
            return instructions | UINT64_C(1) << 63;
    return instructions;
}

/* The busiest process that runs code of the user's, and not a wrapper's shell. Processes cannot be added up: a forked
 * child's dump repeats its parent's counts. */
static void choose_process(const struct dump_reading *reading, struct counted_process *best)
{
    const struct dump_file *end = reading->dumps->items + reading->dumps->count;
    size_t process_count = 0;
    for (const struct dump_file *dump = reading->dumps->items; dump < end; process_count++) {
        struct counted_process process = {.costs.wants_lines = wants_lines(reading)};
        for (long pid = dump->header.pid; dump < end && dump->header.pid == pid; dump++)
            if (!process.damage.kind)
                add_dump(dump, &process.costs, &process.sum, &process.damage);
        process.score = score_process(&process.costs);
        if (!process_count || process.score > best->score) {
            counted_process_release(best);
            *best = process;
        } else {
            counted_process_release(&process);
        }
    }
    if (process_count > 1)
        profile_warn(reading->profile, "%zu processes were counted; only the busiest is shown, wrappers aside",
                     process_count);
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

static bool read_program(const struct dump_reading *reading, struct error *err)
{
    static const char *const threading[] = {"pthread_create*", "start_thread", NULL};
    AUTO(counted_process_release) struct counted_process process = {0};
    choose_process(reading, &process);
    if (process.damage.kind)
        return fail(err, process.damage.kind, "%s", process.damage.message);
    warn_of_cuts(reading, &process.sum);
    if (!process.sum.total.of[EVENT_INSTRUCTIONS])
        return true;
    if (costs_has_function(&process.costs, threading, NULL)) {
        reading->profile->exact = false;
        profile_warn(reading->profile, "the program has worker threads, so its counts vary from run to run; gate on a "
                                       "run with one thread");
    }
    const char *command = process.sum.header->command ? process.sum.header->command : "";
    AUTO_FREE char *program = xstrndup(command, program_length(command, &process.costs));
    struct kernel *kernel = profile_kernel(reading->profile, *program ? path_name(program) : "program", NULL);
    kernel->type = "program";
    add_launch(reading, kernel, 0, &process.sum, process.costs.events, 1);
    add_costs(reading, kernel, &process.costs);
    return true;
}

static void describe_run(const struct dump_reading *reading)
{
    struct profile *profile = reading->profile;
    const struct dump_header *header = &reading->dumps->items[0].header;
    profile->main_metric = profile->line_cost_unit = "instructions";
    profile->exact = true;
    json_object_update(profile->conditions, reading->findings->conditions);
    if (header->creator)
        json_put_text(profile->conditions, "profiler_version", header->creator);
    if (header->caches)
        json_put_text(profile->conditions, "cache_geometry", header->caches);
    json_put(profile->conditions, "inexact_metrics", events_inexact_metrics());
    if (reading->findings->bad_end)
        profile_warn(profile, "%s", reading->findings->bad_end);
}

static void record_gaps(const struct dump_reading *reading)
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

bool callgrind_read_dumps(const struct native *native, const dump_set *dumps, struct profile *profile,
                          struct read_report *report, struct error *err)
{
    *report = (struct read_report){0};
    if (!dumps->count)
        return fail(err, ERROR_INPUT, "%s holds no callgrind output", native->path);
    const struct callgrind_findings nothing = {0};
    struct dump_reading reading = {native, native->findings ? native->findings : &nothing, dumps, profile, report};
    describe_run(&reading);
    bool has_selection = reading.findings->selection.kernels.count;
    bool is_ours = reading.findings->conditions;
    bool sound = false;
    if (has_selection)
        sound = read_chosen(&reading, err);
    else if (!is_ours && has_labelled_launches(dumps))
        sound = read_all_labelled(&reading, err);
    else
        sound = read_program(&reading, err);
    if (!sound)
        return false;
    if (profile->kernels.count) {
        record_gaps(&reading);
        return true;
    }
    if (has_selection)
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
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(native->path, &dumps);
    struct read_report report;
    return callgrind_read_dumps(native, &dumps, profile, &report, err);
}
