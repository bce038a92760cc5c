/* A validating pull scanner for JSON of any size, in constant memory.
 *
 * It checks grammar, escapes, UTF-8 and depth, in what it skips too. After JSON_TOKEN_ERROR every call returns that
 * again, and `json_scan_finish` gives the message, with the file and byte offset. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { JSON_SCAN_DEPTH_LIMIT = 256, JSON_SCAN_TOKEN_LIMIT_BYTES = 16 << 20, JSON_SCAN_WINDOW_BYTES = 32 << 10 };

enum json_token {
    JSON_TOKEN_ERROR,
    JSON_TOKEN_END, /* of the document, or of the object or array being read */
    JSON_TOKEN_OBJECT,
    JSON_TOKEN_ARRAY,
    JSON_TOKEN_KEY,
    JSON_TOKEN_STRING,
    JSON_TOKEN_NUMBER,
    JSON_TOKEN_TRUE,
    JSON_TOKEN_FALSE,
    JSON_TOKEN_NULL,
};

struct json_scan;

#define AUTO_JSON_SCAN AUTO(json_scan_auto_free) struct json_scan *

/* Scans `length` bytes of a borrowed descriptor from `offset`, with pread. `name` is for messages. */
struct json_scan *json_scan_new(int descriptor, uint64_t offset, uint64_t length, const char *name);
/* For a writer that puts paths into strings as they are, UTF-8 or not. */
void json_scan_allow_any_bytes(struct json_scan *scan);
void json_scan_auto_free(struct json_scan **scan);

enum json_token json_scan_next(struct json_scan *scan);
/* Passes over the rest of the value that `token`, the last one returned, began: nothing for a scalar. */
void json_scan_skip(struct json_scan *scan, enum json_token token);
/* Passes over the next value. */
void json_scan_skip_next(struct json_scan *scan);
/* The last key or string, unescaped, or the last number as written. NUL-terminated; valid until the next token. */
const char *json_scan_text(struct json_scan *scan, size_t *length /* may be NULL */);
/* Whether the last key or string is exactly `text`. */
bool json_scan_is(struct json_scan *scan, const char *text);
/* The last number, or the last string if all of it is one; else NAN. */
double json_scan_number(struct json_scan *scan);
/* Scans whatever is left, and fails if any of the document was not valid. */
bool json_scan_finish(struct json_scan *scan, struct error *err);
