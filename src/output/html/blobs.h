/* The JSON documents inside a page. The script parses each when a view first needs it. Equal documents are stored
 * once, and together they stay within a budget, which is what bounds the page's size. A zeroed store is empty. */
#pragma once

#include "base/intern.h"
#include "base/json.h"
#include "base/strbuf.h"
#include "profile/profile.h"

struct blob_store {
    struct intern documents;
    size_t used_bytes;
};

/* In place of a blob's number when it did not fit. */
#define BLOB_NO_ROOM (-1L)

/* Takes ownership of `document` and returns its number, or BLOB_NO_ROOM. */
long blob_add(struct blob_store *store, json_t *document);
/* Stores that number as `object[key]`. Does nothing for a NULL document. */
void blob_put(struct blob_store *store, json_t *object, const char *key, json_t *document);
size_t blob_room_bytes(const struct blob_store *store);
/* Appends the <script> elements: `catalog`, which is outside the budget, and each blob. */
void blob_store_write(const struct blob_store *store, const json_t *catalog, struct strbuf *out);
void blob_store_release(struct blob_store *store);

/* A string as `html_label` shows it; null for NULL. */
json_t *blob_label(const char *text);
/* Null for -1, the model's absent integer. */
json_t *blob_count(long value);
/* `path` spelled as the profile's own lines spell it: relative, if it lies in the project. Null for NULL. */
json_t *blob_path(const struct profile *profile, const char *path);
