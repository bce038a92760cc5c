#include "base/json.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DUMP_FLAGS (JSON_INDENT(2) | JSON_REAL_PRECISION(15) | JSON_ENCODE_ANY)

enum { RAW_BYTE_BASE = 0xEF00, FILE_LIMIT_BYTES = 256 << 20 };

static void encode_bytes(struct strbuf *out, const char *bytes, size_t length)
{
    size_t start = 0;
    for (size_t at = 0; at < length;) {
        uint32_t point = 0;
        size_t size = (unsigned char)bytes[at] < 0x80 ? 1 : utf8_decode(bytes + at, length - at, &point);
        if (!size) {
            strbuf_add_bytes(out, bytes + start, at - start);
            utf8_encode(out, RAW_BYTE_BASE + (unsigned char)bytes[at]);
            start = at + 1;
        }
        at += size ? size : 1;
    }
    strbuf_add_bytes(out, bytes + start, length - start);
}

json_t *json_text(const char *bytes)
{
    if (!bytes)
        return json_null();
    json_t *value = json_string(bytes);
    if (value)
        return value;
    AUTO_STRBUF encoded = {0};
    encode_bytes(&encoded, bytes, strlen(bytes));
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
    if (!encoded || !strchr(encoded, 0xEE))
        return encoded ? xstrdup(encoded) : NULL;
    AUTO_STRBUF bytes = {0};
    for (size_t left = strlen(encoded); left;) {
        uint32_t point = 0;
        size_t size = utf8_decode(encoded, left, &point);
        size = size ? size : 1;
        if (point >= RAW_BYTE_BASE + 0x80 && point <= RAW_BYTE_BASE + 0xFF)
            strbuf_add_char(&bytes, (char)(point - RAW_BYTE_BASE));
        else
            strbuf_add_bytes(&bytes, encoded, size);
        encoded += size;
        left -= size;
    }
    return strbuf_detach(&bytes);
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

static void decode_utf16(struct strbuf *out, const unsigned char *bytes, size_t length, bool big_endian)
{
    uint32_t high = 0;
    for (size_t at = 0; at + 1 < length; at += 2) {
        uint32_t unit = (uint32_t)bytes[at + !big_endian] << 8 | bytes[at + big_endian];
        if (unit >= 0xD800 && unit < 0xDC00) {
            high = unit;
            continue;
        }
        bool low = unit >= 0xDC00 && unit < 0xE000;
        utf8_encode(out, !low ? unit : high ? 0x10000 + ((high & 0x3FF) << 10) + (unit & 0x3FF) : 0xFFFD);
        high = 0;
    }
}

bool json_read_bytes(const char *bytes, size_t length, const char *name, json_t **out, struct error *err)
{
    AUTO_STRBUF recoded = {0};
    if (length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) {
        bytes += 3;
        length -= 3;
    } else if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)) {
        decode_utf16(&recoded, (const unsigned char *)bytes + 2, length - 2, bytes[0] == '\xFE');
        bytes = strbuf_text(&recoded);
        length = recoded.length;
    }
    if (!length)
        return fail(err, ERROR_INPUT, "%s is empty, but should hold JSON", name);

    json_error_t why;
    json_t *value = json_loadb(bytes, length, JSON_REJECT_DUPLICATES, &why);
    if (!value && json_error_code(&why) == json_error_invalid_utf8) {
        AUTO_STRBUF encoded = {0};
        encode_bytes(&encoded, bytes, length);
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

bool json_write_file(const char *path, const json_t *value, struct error *err)
{
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0644, err))
        return false;
    json_print(writer.stream, value);
    return file_writer_commit(&writer, err);
}
