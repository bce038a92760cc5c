/* Small JSON documents, through jansson.
 *
 * JSON must be UTF-8 and paths need not be, so `json_text` encodes as `encoding_escape` does, and `json_bytes`
 * decodes. Getters accept NULL and the wrong type. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/strvec.h"

#include <jansson.h>

struct file_writer;

/* A string, or null for NULL. */
json_t *json_text(const char *bytes);
json_t *json_textf(const char *format, ...) PRINTF_LIKE(1);
/* A real, or null if it is not finite. */
json_t *json_finite(double value);
/* An integer when the value is whole, else as `json_finite`. */
json_t *json_quantity(double value);
json_t *json_texts(const struct strvec *list);
/* `list` ends with NULL. */
json_t *json_text_list(const char *const *list);

/* Takes ownership of `value`; NULL is stored as null. The key may be any bytes. */
void json_put(json_t *object, const char *key, json_t *value);
void json_put_text(json_t *object, const char *key, const char *bytes);
/* Stores a new reference to `value`; NULL is stored as null. */
void json_put_shared(json_t *object, const char *key, json_t *value);
/* Shares the named members of `from` that exist. */
void json_put_members(json_t *object, const json_t *from, ...) __attribute__((sentinel));

/* Still encoded: right for names and messages. NULL if absent. */
const char *json_get_text(const json_t *object, const char *key);
/* Decoded: right for paths and arguments. The caller frees it. NULL if absent. */
char *json_get_bytes(const json_t *object, const char *key);
char *json_bytes(const char *encoded);
/* Appends the decoded strings of an array. */
void json_get_texts(const json_t *object, const char *key, struct strvec *out);
long json_get_long(const json_t *object, const char *key, long fallback);
/* NAN if absent. */
double json_get_double(const json_t *object, const char *key);
bool json_get_bool(const json_t *object, const char *key);
bool json_array_has_text(const json_t *array, const char *text);

/* Reads a file of up to 1 GiB that a person may have edited: a byte-order mark names its encoding; a repeated
 * key is refused. The caller owns *out. */
bool json_read_file(const char *path, json_t **out, struct error *err);
/* `name` is for messages. */
bool json_read_bytes(const char *bytes, size_t length, const char *name, json_t **out, struct error *err);
/* Indented by 2, in insertion order, with a final newline. */
void json_print(FILE *stream, const json_t *value);
/* The same as a string, which the caller frees. */
char *json_to_text(const json_t *value);
/* Appends `bytes` as a JSON string. */
void json_add_quoted(struct strbuf *out, const char *bytes);
/* These two refuse a document that is too large for `json_read_file`. */
bool json_check_written(struct file_writer *writer, struct error *err);
bool json_write_file(const char *path, const json_t *value, struct error *err);
