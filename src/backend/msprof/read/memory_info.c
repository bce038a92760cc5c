/* memory_info*.json: the compiler's plan of on-chip buffers. The profiler does not write it. */
#include "backend/msprof/read/read.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { SCOPE_LIMIT = 16 };

/* From loc("FILE":LINE:COLUMN). In a nested callsite, the last place is the user's. */
static const char *read_location(struct arena *arena, const char *text)
{
    const char *close = text ? strrchr(text, '"') : NULL;
    const char *open = close ? memrchr(text, '"', (size_t)(close - text)) : NULL;
    if (!open || close[1] != ':')
        return NULL;
    return arena_format(arena, "%.*s:%.*s", (int)(close - open - 1), open + 1, (int)strspn(close + 2, "0123456789"),
                        close + 2);
}

/* From "%alloc_3 = memref.alloc() : memref<128x16xf32, ...>", the name and the shape. */
static const char *read_name(struct arena *arena, const char *text)
{
    const char *shape = text ? strstr(text, "memref<") : NULL;
    if (!shape)
        return arena_copy(arena, text ? text : "buffer");
    shape += strlen("memref<");
    return arena_format(arena, "%.*s %.*s", (int)strcspn(text, " "), text, (int)strcspn(shape, ",>"), shape);
}

static double number_at(const json_t *array, size_t index)
{
    const json_t *value = json_array_get(array, index);
    return json_is_number(value) ? json_number_value(value) : (double)NAN;
}

/* A double buffer has two offsets. */
static bool read_entry(const json_t *entry, const char *scope, struct detail *out)
{
    const json_t *offsets = json_object_get(entry, "offset");
    const json_t *life = json_object_get(entry, "life_time_in_ir");
    struct buffer buffer = {
        .scope = scope,
        .name = read_name(&out->arena, json_get_text(entry, "buffer")),
        .location = read_location(&out->arena, json_get_text(entry, "source_location")),
        .size_bytes = json_get_double(entry, "extent") / 8,
        .first_step = number_at(life, 0),
        .last_step = number_at(life, 1),
    };
    for (size_t i = 0; i < json_array_size(offsets); i++) {
        buffer.offset_bytes = number_at(offsets, i);
        if (!(buffer.offset_bytes >= 0 && buffer.size_bytes >= 0 && buffer.first_step <= buffer.last_step))
            return false;
        *ARENA_PUSH(&out->arena, &out->buffers) = buffer;
    }
    return json_is_array(offsets);
}

static bool read_record(const json_t *record, const char *path, struct detail *out, struct error *err)
{
    const char *scope = arena_copy(&out->arena, json_get_text(record, "scope") ? json_get_text(record, "scope") : "");
    const char *complaint = json_get_text(record, "error_info");
    if (complaint && *complaint)
        detail_note(out, "the compiler says of %s: %s", scope, complaint);
    AUTO_INTERN seen = {0};
    size_t index = 0;
    const json_t *entry = NULL;
    json_array_foreach (json_object_get(record, "memory_info_array"), index, entry) {
        /* The compiler repeats some entries exactly. */
        AUTO_FREE char *text = json_dumps(entry, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
        size_t known_count = seen.keys.count;
        if (intern_add_text(&seen, text ? text : "") == known_count && !read_entry(entry, scope, out))
            return fail(err, ERROR_INPUT,
                        "%s: entry %zu of scope \"%s\" needs numbers for extent, offset[] and life_time_in_ir[]", path,
                        index, scope);
    }
    return true;
}

static bool read_buffers(const char *path, struct detail *out, const char **kernel_name, struct error *err)
{
    json_auto_t *root = NULL;
    if (!json_read_file(path, &root, err))
        return false;
    *kernel_name = arena_copy(&out->arena, json_get_text(json_object_get(root, "Header"), "KernelName"));
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (json_object_get(root, "Record"), index, record)
        if (!read_record(record, path, out, err))
            return false;
    return out->buffers.count ||
           fail(err, ERROR_INPUT, "%s lists no buffer under Record[].memory_info_array; is it the compiler's file?",
                path);
}

static bool load_buffers(const struct detail_source *source, struct detail *out, struct error *err)
{
    const char *kernel_name = NULL;
    return !(out->wanted & DETAIL_BUFFERS) || read_buffers(source->path, out, &kernel_name, err);
}

/* The highest address in use. */
static void add_footprints(const struct detail *detail, struct profile *profile, metric_list *metrics)
{
    AUTO_INTERN scopes = {0};
    AUTO_FREE double *ends = xcalloc(detail->buffers.count, sizeof(*ends));
    VECTOR_EACH (buffer, &detail->buffers) {
        size_t index = intern_add_text(&scopes, buffer->scope);
        ends[index] = fmax(ends[index], buffer->offset_bytes + buffer->size_bytes);
    }
    for (size_t i = 0; i < scopes.keys.count && i < SCOPE_LIMIT; i++) {
        AUTO_STRBUF word = {0};
        for (const char *at = scopes.keys.items[i].bytes; *at; at++)
            if (isalnum((unsigned char)*at))
                strbuf_add_char(&word, (char)tolower((unsigned char)*at));
        const char *name = arena_format(&profile->arena, "%s_used_bytes", word.length ? word.data : "buffer");
        if (!metric_find(metrics, name))
            metric_record(profile, metrics, name, ends[i]);
    }
}

bool memory_info_is_meant(const char *path, block_set blocks)
{
    return blocks == BLOCK_BIT(BLOCK_ONCHIP_MEMORY) || text_matches(path_name(path), MEMORY_INFO_GLOB);
}

bool memory_info_read(const char *path, struct profile *profile, struct error *err)
{
    AUTO_DETAIL detail = {0};
    const char *kernel_name = NULL;
    if (!read_buffers(path, &detail, &kernel_name, err))
        return false;
    struct kernel *kernel = profile_kernel(profile, kernel_name && *kernel_name ? kernel_name : "kernel", NULL);
    add_footprints(&detail, profile, &kernel->metrics);
    profile->main_metric = kernel->metrics.items[0].name;
    *ARENA_PUSH(&profile->arena, &profile->sources) =
        (struct detail_source){.load = load_buffers, .path = arena_copy(&profile->arena, path)};
    VECTOR_EACH (note, &detail.notes)
        profile_warn(profile, "%s", *note);
    return true;
}
