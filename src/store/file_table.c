#include "store/file_table.h"

#include "base/file.h"
#include "base/json.h"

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

bool file_table_write(struct file_writer *writer, const json_t *document, const file_table *table, struct error *err)
{
    FILE *stream = writer->stream;
    json_print(stream, document);
    if (fflush(stream) != 0 || ferror(stream) || fseeko(stream, -(off_t)strlen("\n}\n"), SEEK_CUR) != 0)
        return fail_errno(err, "cannot write %s", writer->path);
    fputs(",\n  \"files\": {", stream);
    VECTOR_EACH (file, table) {
        json_auto_t *key = json_text((*file)->path);
        fputs(file == table->items ? "\n    " : ",\n    ", stream);
        json_dumpf(key, stream, JSON_ENCODE_ANY);
        fprintf(stream, ": {\"size\": %" PRIu64 ", \"sha256\": \"%s\"}", (*file)->size_bytes,
                digest_unpack(&(*file)->sha256).hex);
    }
    fputs("\n  }\n}\n", stream);
    return json_check_written(writer, err);
}

void file_table_release(file_table *table)
{
    free(table->items);
    *table = (file_table){0};
}
