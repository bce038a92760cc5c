#include "cmake_tree/records.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

#define RECORD_END "\x1e\n"

enum { RECORDS_LIMIT_BYTES = 256 << 20 };

bool records_read(const char *path, struct records *out, struct error *err)
{
    AUTO_STRBUF content = {0};
    if (!file_read(path, RECORDS_LIMIT_BYTES, &content, err))
        return false;
    const char *at = strbuf_text(&content);
    while (*at) {
        const char *end = strstr(at, RECORD_END);
        const char *equals = end ? memchr(at, '=', (size_t)(end - at)) : NULL;
        if (!equals)
            return fail(err, ERROR_INPUT, "%s is not as msopprof_collect() writes it; configure the project again",
                        path);
        const char *key = arena_copy_bytes(&out->arena, at, (size_t)(equals - at));
        const char *value = arena_copy_bytes(&out->arena, equals + 1, (size_t)(end - equals - 1));
        *ARENA_PUSH(&out->arena, &out->list) = (struct record){key, value};
        at = end + strlen(RECORD_END);
    }
    return true;
}

const char *records_get(const struct records *records, const char *key)
{
    VECTOR_EACH (record, &records->list)
        if (text_equal(record->key, key))
            return *record->value ? record->value : NULL;
    return NULL;
}

void records_get_all(const struct records *records, const char *key, struct strvec *out)
{
    VECTOR_EACH (record, &records->list)
        if (text_equal(record->key, key))
            strvec_push(out, record->value);
}

void records_add(struct records *records, const char *key, const char *value)
{
    struct record record = {arena_copy(&records->arena, key), arena_copy(&records->arena, value)};
    *ARENA_PUSH(&records->arena, &records->list) = record;
}

void records_add_all(struct records *records, const char *key, const struct strvec *values)
{
    VECTOR_EACH (value, values)
        records_add(records, key, *value);
}

bool records_write(const char *path, const struct records *records, struct error *err)
{
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0600, err))
        return false;
    VECTOR_EACH (record, &records->list) {
        if (strstr(record->value, RECORD_END))
            return fail(err, ERROR_INPUT, "a value of %s holds the control character 0x1e; remove it", record->key);
        fprintf(writer.stream, "%s=%s" RECORD_END, record->key, record->value);
    }
    return file_writer_commit(&writer, err);
}

void records_release(struct records *records)
{
    arena_release(&records->arena);
    *records = (struct records){0};
}
