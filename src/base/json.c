#include "base/json.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DUMP_FLAGS (JSON_INDENT(2) | JSON_REAL_PRECISION(15) | JSON_ENCODE_ANY)

enum { FILE_LIMIT_BYTES = 1 << 30 };

json_t *json_text(const char *bytes)
{
    if (!bytes)
        return json_null();
    json_t *value = json_string(bytes);
    if (value)
        return value;
    AUTO_STRBUF encoded = {0};
    encoding_escape(&encoded, bytes, strlen(bytes));
    return json_string(encoded.data);
}

json_t *json_textf(const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    return json_text(text.data);
}

char *json_bytes(const char *encoded)
{
    return encoded ? encoding_unescape(encoded) : NULL;
}

json_t *json_finite(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_quantity(double value)
{
    return fabs(value) < 9e18 && value == floor(value) ? json_integer((json_int_t)value) : json_finite(value);
}

json_t *json_texts(const struct strvec *list)
{
    return json_text_list((const char *const *)list->items);
}

json_t *json_text_list(const char *const *list)
{
    json_t *array = json_array();
    for (; list && *list; list++)
        json_array_append_new(array, json_text(*list));
    return array;
}

void json_put(json_t *object, const char *key, json_t *value)
{
    json_auto_t *owned = value ? value : json_null();
    if (json_object_set(object, key, owned) == 0)
        return;
    json_auto_t *encoded_key = json_text(key);
    json_object_set(object, json_string_value(encoded_key), owned);
}

void json_put_text(json_t *object, const char *key, const char *bytes)
{
    json_put(object, key, json_text(bytes));
}

void json_put_shared(json_t *object, const char *key, json_t *value)
{
    json_put(object, key, json_incref(value));
}

void json_put_members(json_t *object, const json_t *from, ...)
{
    va_list keys;
    va_start(keys, from);
    for (const char *key = va_arg(keys, const char *); key; key = va_arg(keys, const char *))
        if (json_object_get(from, key))
            json_put_shared(object, key, json_object_get(from, key));
    va_end(keys);
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

char *json_get_bytes(const json_t *object, const char *key)
{
    return json_bytes(json_get_text(object, key));
}

void json_get_texts(const json_t *object, const char *key, struct strvec *out)
{
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(object, key), index, item)
        if (json_is_string(item))
            strvec_take(out, json_bytes(json_string_value(item)));
}

long json_get_long(const json_t *object, const char *key, long fallback)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? (long)json_integer_value(value) : fallback;
}

double json_get_double(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : (double)NAN;
}

bool json_get_bool(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

bool json_array_has_text(const json_t *array, const char *text)
{
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (array, index, item)
        if (text_equal(json_string_value(item), text))
            return true;
    return false;
}

bool json_read_bytes(const char *bytes, size_t length, const char *name, json_t **out, struct error *err)
{
    const struct encoding *encoding = encoding_of(bytes, length);
    bytes += encoding->mark_length;
    length -= encoding->mark_length;
    AUTO_STRBUF converted = {0};
    if (encoding->unit_bytes) {
        size_t used = 0;
        const char *problem = encoding_convert(encoding, bytes, length, &used, &converted);
        if (problem)
            return fail(err, ERROR_INPUT, "%s: byte %zu: %s", name, encoding->mark_length + used, problem);
        bytes = converted.data;
        length = converted.length;
    }
    if (!length)
        return fail(err, ERROR_INPUT, "%s is empty, but should hold JSON", name);

    json_error_t why;
    json_t *value = json_loadb(bytes, length, JSON_REJECT_DUPLICATES, &why);
    if (!value && json_error_code(&why) == json_error_invalid_utf8) {
        AUTO_STRBUF encoded = {0};
        encoding_escape(&encoded, bytes, length);
        value = json_loadb(encoded.data, encoded.length, JSON_REJECT_DUPLICATES, &why);
    }
    if (!value)
        return fail(err, ERROR_INPUT,
                    "%s:%d:%d: not valid JSON: %s (JSON allows no comments, trailing commas or single quotes)", name,
                    why.line, why.column, why.text);
    *out = value;
    return true;
}

bool json_read_file(const char *path, json_t **out, struct error *err)
{
    AUTO_STRBUF content = {0};
    return file_read(path, FILE_LIMIT_BYTES, &content, err) &&
           json_read_bytes(strbuf_text(&content), content.length, path, out, err);
}

static int write_unlocked(const char *bytes, size_t length, void *stream)
{
    return fwrite_unlocked(bytes, 1, length, stream) == length ? 0 : -1;
}

void json_print(FILE *stream, const json_t *value)
{
    json_dump_callback(value, write_unlocked, stream, DUMP_FLAGS);
    fputc('\n', stream);
}

static int append_bytes(const char *bytes, size_t length, void *text)
{
    strbuf_add_bytes(text, bytes, length);
    return 0;
}

char *json_to_text(const json_t *value)
{
    AUTO_STRBUF text = {0};
    json_dump_callback(value, append_bytes, &text, DUMP_FLAGS);
    strbuf_add_char(&text, '\n');
    return strbuf_detach(&text);
}

void json_add_quoted(struct strbuf *out, const char *bytes)
{
    /* A million paths need no more than their quotes. */
    size_t length = strspn(bytes, "/._-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    json_auto_t *value = bytes[length] ? json_text(bytes) : NULL;
    if (value)
        json_dump_callback(value, append_bytes, out, DUMP_FLAGS);
    else
        strbuf_format(out, "\"%s\"", bytes);
}

bool json_check_written(struct file_writer *writer, struct error *err)
{
    if (fflush(writer->stream) != 0)
        return fail_errno(err, "cannot write %s", writer->path);
    return ftello(writer->stream) <= FILE_LIMIT_BYTES ||
           fail(err, ERROR_INPUT,
                "%s would be larger than 1 GiB, and could not be read back; lower --repeat or --launch-count",
                writer->path);
}

bool json_write_file(const char *path, const json_t *value, struct error *err)
{
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0644, err))
        return false;
    json_print(writer.stream, value);
    return json_check_written(&writer, err) && file_writer_commit(&writer, err);
}
