#include "backend/callgrind/read/inlined.h"

#include "backend/kit/user_lines.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

/* {OBJECT: {FILE: [address, line, address, line...]}} */
#define INLINED_FILE "inlined_lines.json"

typedef VECTOR(struct code_place) place_list;

static place_list list_places(const struct costs *costs, const char *object, const bool *is_system, struct arena *arena)
{
    place_list places = {0};
    AUTO_INTERN seen = {0};
    VECTOR_EACH (row, &costs->rows)
        if (is_system[row->file] && text_equal(costs->functions.items[row->function].object, object) &&
            intern_add(&seen, &row->address, sizeof(row->address)) == places.count)
            *ARENA_PUSH(arena, &places) = (struct code_place){.address = row->address};
    return places;
}

/* One file must have one name, and Valgrind may spell it otherwise than addr2line. */
static const char *spell_as_dumped(const struct intern *files, const char *file)
{
    AUTO_FREE char *real = path_resolve(NULL, file);
    VECTOR_EACH (known, &files->keys) {
        AUTO_FREE char *same = *known->bytes == '/' ? path_resolve(NULL, known->bytes) : xasprintf("/%s", known->bytes);
        if (*known->bytes == '/' ? text_equal(real, same) : text_ends_with(file, same))
            return known->bytes;
    }
    return file;
}

static json_t *places_to_json(const place_list *places, const struct intern *dumped_files)
{
    json_t *files = json_object();
    AUTO_INTERN found = {0};
    AUTO_FREE json_t **lists = xcalloc(places->count, sizeof(*lists));
    VECTOR_EACH (place, places) {
        if (!place->file || source_is_system(place->file))
            continue;
        json_t **list = &lists[intern_add_text(&found, place->file)];
        if (!*list) {
            json_auto_t *name = json_text(spell_as_dumped(dumped_files, place->file));
            if (!(*list = json_object_get(files, json_string_value(name))))
                json_object_set_new(files, json_string_value(name), *list = json_array());
        }
        json_array_append_new(*list, json_integer((json_int_t)place->address));
        json_array_append_new(*list, json_integer(place->line));
    }
    return files;
}

bool inlined_write(const struct job *job, const struct costs *costs, const char *folder, struct error *err)
{
    const struct intern_key *names = costs->names.keys.items;
    AUTO_FREE bool *is_system = xcalloc(costs->names.keys.count, sizeof(*is_system));
    for (size_t i = 0; i < costs->names.keys.count; i++)
        is_system[i] = source_is_system(names[i].bytes);
    AUTO_INTERN objects = {0};
    AUTO_INTERN files = {0};
    VECTOR_EACH (row, &costs->rows) {
        if (is_system[row->file])
            intern_add_text(&objects, costs->functions.items[row->function].object);
        else
            intern_add_text(&files, names[row->file].bytes);
    }
    AUTO(arena_release) struct arena arena = {0};
    json_auto_t *saved = json_object();
    VECTOR_EACH (object, &objects.keys) {
        if (!object_is_own(object->bytes))
            continue;
        place_list places = list_places(costs, object->bytes, is_system, &arena);
        struct error why = {0};
        if (user_lines_find(job->environment, object->bytes, places.items, places.count, &arena, &why))
            json_put(saved, object->bytes, places_to_json(&places, &files));
        else if (why.kind == ERROR_INTERRUPTED)
            return fail(err, why.kind, "%s", why.message);
        else
            message_warning("code from system headers is shown at their lines, not at yours: %s", why.message);
    }
    AUTO_FREE char *path = path_join(folder, INLINED_FILE);
    return !json_object_size(saved) || json_write_file(path, saved, err);
}

static uint32_t add_name(struct intern *names, const char *encoded)
{
    AUTO_FREE char *bytes = json_bytes(encoded);
    return (uint32_t)intern_add_text(names, bytes);
}

static void load_file(const json_t *numbers, uint32_t object, uint32_t file, struct inlined_lines *out)
{
    for (size_t i = 0; i < json_array_size(numbers); i += 2) {
        const uint64_t key[] = {object, (uint64_t)json_integer_value(json_array_get(numbers, i))};
        json_int_t line = json_integer_value(json_array_get(numbers, i + 1));
        if (line > 0 && line <= INT32_MAX && intern_add(&out->keys, key, sizeof(key)) == out->lines.count)
            *VECTOR_PUSH(&out->lines) = (struct calling_line){file, (uint32_t)line};
    }
}

void inlined_load(const char *folder, struct intern *names, struct inlined_lines *out)
{
    AUTO_FREE char *path = path_join(folder, INLINED_FILE);
    struct error ignored;
    json_auto_t *saved = NULL;
    if (!json_read_file(path, &saved, &ignored))
        return;
    const char *object = NULL;
    json_t *files = NULL;
    json_object_foreach (saved, object, files) {
        const char *file = NULL;
        json_t *numbers = NULL;
        json_object_foreach (files, file, numbers)
            load_file(numbers, add_name(names, object), add_name(names, file), out);
    }
}

const struct calling_line *inlined_find(const struct inlined_lines *inlined, uint32_t object, uint64_t address)
{
    const uint64_t key[] = {object, address};
    size_t index = inlined->lines.count ? intern_find(&inlined->keys, key, sizeof(key)) : INTERN_ABSENT;
    return index == INTERN_ABSENT ? NULL : &inlined->lines.items[index];
}

void inlined_release(struct inlined_lines *inlined)
{
    intern_release(&inlined->keys);
    free(inlined->lines.items);
    *inlined = (struct inlined_lines){0};
}
