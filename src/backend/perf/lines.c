#include "backend/perf/lines.h"

#include "backend/kit/host.h"
#include "backend/kit/user_lines.h"
#include "backend/perf/read/read.h"
#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"

#include <stdlib.h>
#include <string.h>

/* However an object is mapped, an address keeps its place in the page. */
enum { PAGE_BYTES = 4096 };

struct function_start {
    uint64_t address;
    size_t next_plus_one; /* the next of the same name, as static functions may share one */
};

/* The samples in one program or library. */
struct sampled_object {
    struct intern symbols;
    VECTOR(size_t) first_plus_one; /* of each symbol's starts */
    VECTOR(struct function_start) starts;
    struct intern addresses;
    VECTOR(struct code_place) places;
    VECTOR(double) counts;
    struct arena arena;
};

static void sampled_object_release(struct sampled_object *object)
{
    intern_release(&object->symbols);
    intern_release(&object->addresses);
    arena_release(&object->arena);
}

static void note_function(const char *symbol, uint64_t address, void *context)
{
    struct sampled_object *object = context;
    size_t index = intern_add_text(&object->symbols, symbol);
    if (index == object->first_plus_one.count)
        (void)ARENA_PUSH(&object->arena, &object->first_plus_one);
    *ARENA_PUSH(&object->arena, &object->starts) =
        (struct function_start){address, object->first_plus_one.items[index]};
    object->first_plus_one.items[index] = object->starts.count;
}

static void note_sample(struct sampled_object *object, const char *symbol, const struct script_sample *sample)
{
    size_t index = intern_find_text(&object->symbols, symbol);
    size_t next = index == INTERN_ABSENT ? 0 : object->first_plus_one.items[index];
    for (; next; next = object->starts.items[next - 1].next_plus_one) {
        uint64_t address = object->starts.items[next - 1].address + sample->offset;
        if (address % PAGE_BYTES != sample->address % PAGE_BYTES)
            continue;
        size_t place = intern_add(&object->addresses, &address, sizeof(address));
        if (place == object->places.count) {
            *ARENA_PUSH(&object->arena, &object->places) = (struct code_place){.address = address};
            (void)ARENA_PUSH(&object->arena, &object->counts);
        }
        object->counts.items[place]++;
        return;
    }
}

static bool count_object(const struct script *script, const char *path, const struct strvec *environment,
                         struct intern *line_keys, struct sample_tally *out, struct error *err)
{
    AUTO(sampled_object_release) struct sampled_object object = {0};
    elf_visit_functions(path, note_function, &object);
    VECTOR_EACH (sample, &script->samples) {
        const struct script_function *function = &script->functions.items[script_leaf(script, sample)];
        if (text_equal(function->object, path))
            note_sample(&object, function->symbol, sample);
    }
    if (!user_lines_find(environment, path, object.places.items, object.places.count, &out->arena, err))
        return false;
    VECTOR_EACH (place, &object.places) {
        if (!place->file)
            continue;
        AUTO_FREE char *key = xasprintf("%ld:%s", place->line, place->file);
        size_t index = intern_add_text(line_keys, key);
        if (index == out->lines.count)
            *ARENA_PUSH(&out->arena, &out->lines) = (struct sampled_line){place->file, place->line, 0};
        out->lines.items[index].count += object.counts.items[place - object.places.items];
    }
    return true;
}

static int by_falling_count(const void *left, const void *right)
{
    const struct sampled_line *a = left;
    const struct sampled_line *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

bool sample_lines_count(const struct script *script, const struct strvec *environment, struct sample_tally *out,
                        struct error *err)
{
    AUTO_INTERN objects = {0};
    AUTO_INTERN line_keys = {0};
    VECTOR_EACH (sample, &script->samples)
        intern_add_text(&objects, script->functions.items[script_leaf(script, sample)].object);
    const char *gap = "no sample fell in the program's own code";
    VECTOR_EACH (object, &objects.keys) {
        if (!object_is_own(object->bytes) || !path_is_file(object->bytes))
            continue;
        struct error why = {0};
        bool counted = count_object(script, object->bytes, environment, &line_keys, out, &why);
        if (!counted && why.kind == ERROR_INTERRUPTED)
            return fail(err, why.kind, "%s", why.message);
        gap = counted ? GAP_NO_LINES : arena_copy(&out->arena, why.message);
    }
    out->lines_gap = out->lines.count ? NULL : gap;
    VECTOR_SORT(&out->lines, by_falling_count);
    return true;
}
