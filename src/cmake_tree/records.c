#include "cmake_tree/records.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define RECORD_END "\x1e\n"

enum { RECORDS_LIMIT_BYTES = 256 << 20 };

/* The end of the record at `text`, or NULL if there is no whole one. */
static char *find_end(char *text)
{
    char *end = strstr(text, RECORD_END);
    return end && memchr(text, '=', (size_t)(end - text)) ? end : NULL;
}

void records_parse(char *text, struct records *out)
{
    for (char *end; (end = find_end(text)); text = end + strlen(RECORD_END)) {
        char *equals = strchr(text, '=');
        *equals = *end = '\0';
        *VECTOR_PUSH(&out->list) = (struct record){text, equals + 1};
    }
}

/* Ends the text before each section. False if any record is malformed. */
static bool cut_sections(char *text, const char *key, record_section_list *sections)
{
    size_t key_length = key ? strlen(key) : 0;
    for (char *end; (end = find_end(text)); text = end + strlen(RECORD_END)) {
        if (!key || strncmp(text, key, key_length) != 0 || text[key_length] != '=')
            continue;
        *text = *end = '\0';
        *VECTOR_PUSH(sections) = (struct record_section){text + key_length + 1, end + strlen(RECORD_END)};
    }
    return !*text;
}

bool records_read_sections(const char *path, const char *key, struct records *out, record_section_list *sections,
                           struct error *err)
{
    AUTO_STRBUF content = {0};
    if (!file_read(path, RECORDS_LIMIT_BYTES, &content, err))
        return false;
    char *text = strbuf_detach(&content);
    strvec_take(&out->contents, text);
    if (!cut_sections(text, key, sections))
        return fail(err, ERROR_INPUT, "%s is not as msopprof_collect() writes it; configure the project again", path);
    records_parse(text, out);
    return true;
}

bool records_read(const char *path, struct records *out, struct error *err)
{
    return records_read_sections(path, NULL, out, NULL, err);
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
    *VECTOR_PUSH(&records->list) = record;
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
    strvec_release(&records->contents);
    free(records->list.items);
    *records = (struct records){0};
}
