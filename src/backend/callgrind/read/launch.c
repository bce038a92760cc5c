#include "backend/callgrind/read/launch.h"

#include "base/path.h"

#include <math.h>
#include <stdarg.h>

bool dump_sum_add(struct dump_sum *sum, const struct dump_file *dump, struct costs *costs, struct error *err)
{
    struct scope_outcome outcome;
    if (!scope_read(dump->path, &sum->scope, costs, &outcome, err))
        return false;
    if (outcome.dump.cut)
        strvec_push(&sum->cut_names, path_name(dump->path));
    if (!sum->header)
        sum->header = &dump->header;
    counts_add(&sum->total, &outcome.dump.total);
    counts_add(&sum->startup, &outcome.startup);
    sum->entries += outcome.entries;
    strbuf_add_item(&sum->file_names, "/", path_name(dump->path));
    return true;
}

void dump_sum_release(struct dump_sum *sum)
{
    strbuf_release(&sum->file_names);
    strvec_release(&sum->cut_names);
}

bool reading_wants_lines(const struct dump_reading *reading)
{
    return reading->native->blocks & BLOCK_BIT(BLOCK_SOURCE);
}

void reading_doubt(const struct dump_reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_STRBUF text = {0};
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    if (!reading->report->flaw)
        reading->report->flaw = arena_copy(&reading->profile->arena, text.data);
    if (reading->native->blocks & COUNTER_BLOCKS)
        profile_doubt(reading->profile, "%s", text.data);
    else
        profile_warn(reading->profile, "%s", text.data);
}

void reading_note_cuts(const struct dump_reading *reading, const struct dump_sum *sum)
{
    VECTOR_EACH (name, &sum->cut_names) {
        reading->report->cut = true;
        reading_doubt(reading, "%s is cut short, so the counts are too low; profile again", *name);
    }
}

static struct launch_origin *copy_origin(struct arena *arena, const struct dump_sum *sum, long calls)
{
    struct launch_origin *origin = arena_allocate(arena, sizeof(*origin));
    *origin = (struct launch_origin){arena_copy(arena, sum->header->creator), arena_copy(arena, sum->header->caches),
                                     sum->scope, calls};
    if (!sum->scope.roots)
        return origin;
    text_list roots = {0};
    for (const char *const *root = sum->scope.roots; *root; root++)
        *ARENA_PUSH(arena, &roots) = arena_copy(arena, *root);
    *ARENA_PUSH(arena, &roots) = NULL;
    origin->scope.roots = roots.items;
    return origin;
}

struct launch *reading_add_launch(const struct dump_reading *reading, struct kernel *kernel, long index,
                                  const struct dump_sum *sum, unsigned events, long calls)
{
    struct profile *profile = reading->profile;
    struct launch *launch = kernel_add_launch(profile, kernel, index, -1);
    counts_to_rates(&sum->total, events, (double)calls, profile, &launch->measures);
    counts_to_measures(&sum->total, events, (double)calls, &profile->arena, &launch->measures);
    AUTO_FREE char *folder = path_parent(reading->dumps->items[0].path);
    const struct detail_source source = {.load = callgrind_load_detail,
                                         .path = arena_copy(&profile->arena, folder),
                                         .key = arena_copy(&profile->arena, sum->file_names.data),
                                         .data = copy_origin(&profile->arena, sum, calls)};
    *ARENA_PUSH(&profile->arena, &launch->sources) = source;
    return launch;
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
                                      .inclusive_cost = function->inclusive ? (double)function->inclusive : NAN};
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
void reading_add_costs(const struct dump_reading *reading, struct kernel *kernel, const struct costs *costs)
{
    if (add_functions(reading, kernel, costs)) {
        reading->report->has_own_lines = true;
        add_lines(&reading->profile->arena, kernel, costs);
    }
    VECTOR_EACH (launch, &kernel->launches)
        launch->sources.items[0].number = kernel->lines.count > 0;
    callgrind_advise(reading->profile, kernel, costs);
}
