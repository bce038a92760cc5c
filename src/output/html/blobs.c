#include "output/html/blobs.h"

#include "output/page/markup.h"

#include <string.h>

enum { BUDGET_BYTES = 7 * 1000 * 1000 };

/* With no `<` in it, a document can neither end its <script> element nor open a comment there. */
static int add_escaped(const char *bytes, size_t length, void *out)
{
    for (const char *angle; (angle = memchr(bytes, '<', length));) {
        size_t before = (size_t)(angle - bytes);
        strbuf_add_bytes(out, bytes, before);
        strbuf_add(out, "\\u003c");
        bytes += before + 1;
        length -= before + 1;
    }
    strbuf_add_bytes(out, bytes, length);
    return 0;
}

static void add_document(struct strbuf *out, const json_t *document)
{
    json_dump_callback(document, add_escaped, out, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

long blob_add(struct blob_store *store, json_t *document)
{
    AUTO_STRBUF text = {0};
    add_document(&text, document);
    json_decref(document);
    size_t known = intern_find(&store->documents, text.data, text.length);
    if (known != INTERN_ABSENT)
        return (long)known;
    if (text.length > blob_room_bytes(store))
        return BLOB_NO_ROOM;
    store->used_bytes += text.length;
    return (long)intern_add(&store->documents, text.data, text.length);
}

void blob_put(struct blob_store *store, json_t *object, const char *key, json_t *document)
{
    if (document)
        json_put(object, key, json_integer(blob_add(store, document)));
}

size_t blob_room_bytes(const struct blob_store *store)
{
    return BUDGET_BYTES - store->used_bytes;
}

void blob_store_write(const struct blob_store *store, const json_t *catalog, struct strbuf *out)
{
    strbuf_add(out, "<script type=\"application/json\" id=\"catalog\">");
    add_document(out, catalog);
    strbuf_add(out, "</script>\n");
    for (size_t i = 0; i < store->documents.keys.count; i++) {
        strbuf_format(out, "<script type=\"application/json\" id=\"blob-%zu\">", i);
        strbuf_add(out, store->documents.keys.items[i].bytes);
        strbuf_add(out, "</script>\n");
    }
}

void blob_store_release(struct blob_store *store)
{
    intern_release(&store->documents);
}

json_t *blob_label(const char *text)
{
    AUTO_FREE char *label = text ? html_label(text) : NULL;
    return json_text(label);
}

json_t *blob_count(long value)
{
    return value < 0 ? json_null() : json_integer(value);
}

json_t *blob_path(const struct profile *profile, const char *path)
{
    AUTO_FREE char *shortened = path ? profile_short_path(profile, path) : NULL;
    return blob_label(shortened);
}
