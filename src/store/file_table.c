#include "store/file_table.h"

#include "base/file.h"
#include "base/json.h"
#include "base/json_outline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int by_path(const void *left, const void *right)
{
    return strcmp((*(const struct native_file *const *)left)->path, (*(const struct native_file *const *)right)->path);
}

void file_table_add(file_table *table, const native_file_list *files)
{
    if (!files->count)
        return;
    VECTOR_EACH (file, files)
        *VECTOR_PUSH(table) = file;
    qsort(table->items, table->count, sizeof(const struct native_file *), by_path);
    size_t kept = 1;
    for (size_t i = 1; i < table->count; i++)
        if (by_path(&table->items[kept - 1], &table->items[i]) != 0)
            table->items[kept++] = table->items[i];
    table->count = kept;
}

bool file_table_write(struct file_writer *writer, json_t *document, const file_table *table, struct error *err)
{
    json_auto_t *whole = json_copy(document);
    json_put(whole, "files", json_object());
    struct json_outline outline;
    json_outline_begin(&outline, writer->stream, whole, "files");
    AUTO_STRBUF line = {0};
    VECTOR_EACH (file, table) {
        strbuf_truncate(&line, 0);
        json_add_quoted(&line, (*file)->path);
        strbuf_format(&line, ": {\"size\": %" PRIu64 ", \"sha256\": \"%s\"}", (*file)->size_bytes,
                      digest_unpack(&(*file)->sha256).hex);
        json_outline_add(&outline, line.data);
    }
    json_outline_end(&outline);
    return json_check_written(writer, err);
}

void file_table_release(file_table *table)
{
    free(table->items);
    *table = (file_table){0};
}
