/* Checks the JSON scanner against jansson, for the unit tests and the fuzz target. */
#pragma once

#include "base/json.h"
#include "format/json_scan.h"

#include <math.h>
#include <string.h>

/* What the scanner reads for the value that `token` began, with every number as a real. */
static inline json_t *oracle_build(struct json_scan *scan, enum json_token token)
{
    size_t length = 0;
    if (token == JSON_TOKEN_STRING) {
        const char *text = json_scan_text(scan, &length);
        return json_stringn_nocheck(text, length);
    }
    if (token == JSON_TOKEN_NUMBER)
        return json_finite(json_scan_number(scan));
    if (token == JSON_TOKEN_ARRAY) {
        json_t *array = json_array();
        while ((token = json_scan_next(scan)) > JSON_TOKEN_END)
            json_array_append_new(array, oracle_build(scan, token));
        return array;
    }
    if (token == JSON_TOKEN_OBJECT) {
        json_t *object = json_object();
        while (json_scan_next(scan) == JSON_TOKEN_KEY) {
            AUTO_FREE char *key = xstrdup(json_scan_text(scan, NULL));
            json_object_set_new_nocheck(object, key, oracle_build(scan, json_scan_next(scan)));
        }
        return object;
    }
    return token == JSON_TOKEN_NULL ? json_null() : json_boolean(token == JSON_TOKEN_TRUE);
}

/* The grammar allows these, and so does the scanner. */
static inline bool oracle_is_stricter(const json_error_t *why)
{
    enum json_error_code code = json_error_code(why);
    return code == json_error_numeric_overflow || code == json_error_null_byte_in_key ||
           strstr(why->text, "invalid Unicode");
}

/* NULL if both agree on the `length` bytes of the file, which end with `document` after white space; else how not. */
static inline const char *oracle_compare(int descriptor, size_t length, const char *document, size_t document_length)
{
    struct error err;
    struct error skipping_err;
    AUTO_JSON_SCAN scan = json_scan_new(descriptor, 0, length, "input");
    AUTO_JSON_SCAN skipping = json_scan_new(descriptor, 0, length, "input");
    json_auto_t *ours = oracle_build(scan, json_scan_next(scan));
    bool valid = json_scan_finish(scan, &err);
    if (valid != json_scan_finish(skipping, &skipping_err) ||
        (!valid && strcmp(err.message, skipping_err.message) != 0))
        return "skipping and reading disagree";
    /* jansson overlooks a NUL after a number or word. */
    if (memchr(document, 0, document_length))
        return valid ? "a NUL byte was accepted" : NULL;

    size_t mark = document_length == length && length >= 3 && memcmp(document, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t why;
    json_auto_t *theirs = json_loadb(document + mark, document_length - mark,
                                     JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &why);
    if (!theirs)
        return !valid || oracle_is_stricter(&why) ? NULL : "an invalid document was accepted";
    if (!valid)
        return strstr(err.message, "nested deeper") ? NULL : "a valid document was refused";
    return json_equal(ours, theirs) ? NULL : "the values differ";
}
