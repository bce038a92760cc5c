/* Source files and the cost of their lines, as the page holds them. */
#include "output/html/parts.h"

#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_LIMIT = 5000,
    FILE_LIMIT = 100,
    WHOLE_FILE_LIMIT_BYTES = 200 * 1000,
    WHOLE_FILES_LIMIT_BYTES = 1000 * 1000,
    CONTEXT_LINES = 4,
    LINE_LIMIT_BYTES = 400,
};

typedef VECTOR(const struct source_line *) line_list;

struct file_group {
    const char *path;
    double cost; /* of all its lines, kept or not */
    line_list lines;
};

typedef VECTOR(struct file_group) group_list;

static const char *file_text(const struct detail *detail, const char *path)
{
    VECTOR_EACH (file, &detail->files)
        if (text_equal(file->path, path))
            return file->text;
    return NULL;
}

/* Where the line after the one at `text` starts. */
static const char *next_line(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}

static double cost_of(const struct source_line *line)
{
    return isfinite(line->cost) ? line->cost : 0;
}

static int by_line(const void *left, const void *right)
{
    const struct source_line *a = *(const struct source_line *const *)left;
    const struct source_line *b = *(const struct source_line *const *)right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line) : (a > b) - (a < b);
}

static int by_falling_cost(const void *left, const void *right)
{
    double a = cost_of(*(const struct source_line *const *)left);
    double b = cost_of(*(const struct source_line *const *)right);
    return a != b ? (a < b) - (a > b) : by_line(left, right);
}

static int by_falling_file_cost(const void *left, const void *right)
{
    const struct file_group *a = left;
    const struct file_group *b = right;
    return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost) : strcmp(a->path, b->path);
}

static group_list group_lines(struct arena *arena, const struct detail *detail)
{
    line_list ranked = {0};
    VECTOR_EACH (line, &detail->lines)
        *ARENA_PUSH(arena, &ranked) = line;
    VECTOR_SORT(&ranked, by_falling_cost);

    AUTO_INTERN paths = {0};
    group_list groups = {0};
    for (size_t rank = 0; rank < ranked.count; rank++) {
        const struct source_line *line = ranked.items[rank];
        const char *path = line->file ? line->file : "(unknown file)";
        size_t number = intern_add_text(&paths, path);
        if (number >= groups.count)
            ARENA_PUSH(arena, &groups)->path = path;
        groups.items[number].cost += cost_of(line);
        if (rank < LINE_LIMIT)
            *ARENA_PUSH(arena, &groups.items[number].lines) = line;
    }
    VECTOR_SORT(&groups, by_falling_file_cost);
    return groups;
}

static void append_line(json_t *texts, const char *start, const char *next)
{
    size_t length = (size_t)(next - start);
    while (length && (start[length - 1] == '\n' || start[length - 1] == '\r'))
        length--;
    bool cut = length > LINE_LIMIT_BYTES;
    if (cut)
        length = LINE_LIMIT_BYTES;
    json_array_append_new(texts, json_textf("%.*s%s", (int)length, start, cut ? "…" : ""));
}

/* [[first line's number, [text...]]...]. `lines` are in order. */
static json_t *text_document(const char *text, const line_list *lines, bool whole)
{
    json_t *stretches = json_array();
    json_t *stretch = NULL;
    size_t near = 0;
    for (long number = 1; *text; number++) {
        const char *next = next_line(text);
        while (near < lines->count && lines->items[near]->line < number - CONTEXT_LINES)
            near++;
        if (whole || (near < lines->count && lines->items[near]->line <= number + CONTEXT_LINES)) {
            if (!stretch)
                json_array_append_new(stretches, json_pack("[Io]", (json_int_t)number, stretch = json_array()));
            append_line(stretch, text, next);
        } else {
            stretch = NULL;
        }
        text = next;
    }
    return stretches;
}

/* Measures go by column, since their names would otherwise be most of the document. */
static json_t *line_row(const struct source_line *line, struct intern *names, json_t *columns)
{
    json_t *values = json_array();
    VECTOR_EACH (measure, &line->measures) {
        size_t column = intern_add_text(names, measure->name);
        if (column == json_array_size(columns))
            json_array_append_new(columns, json_pack("[oo]", blob_label(measure->name), blob_label(measure->unit)));
        while (json_array_size(values) <= column)
            json_array_append_new(values, json_null());
        json_array_set_new(values, column, json_quantity(measure->value));
    }
    return json_pack("[Iooo]", (json_int_t)line->line, json_quantity(line->cost), values, part_stalls(&line->stalls));
}

json_t *source_document(const struct profile *profile, const struct detail *detail, struct blob_store *blobs)
{
    if (!detail->lines.count)
        return NULL;
    AUTO(arena_release) struct arena arena = {0};
    AUTO_INTERN names = {0};
    json_t *columns = json_array();
    json_t *files = json_array();
    double total_cost = 0;
    size_t whole_bytes = 0;
    group_list groups = group_lines(&arena, detail);
    VECTOR_EACH (group, &groups) {
        total_cost += group->cost;
        if (!group->lines.count || json_array_size(files) == FILE_LIMIT)
            continue;
        VECTOR_SORT(&group->lines, by_line);
        json_t *rows = json_array();
        VECTOR_EACH (line, &group->lines)
            json_array_append_new(rows, line_row(*line, &names, columns));
        json_t *file = json_pack("{sososo}", "path", blob_path(profile, group->path), "cost",
                                 json_quantity(group->cost), "lines", rows);
        const char *text = file_text(detail, group->path);
        if (text) {
            size_t size_bytes = strlen(text);
            bool whole = size_bytes <= WHOLE_FILE_LIMIT_BYTES && whole_bytes + size_bytes <= WHOLE_FILES_LIMIT_BYTES;
            whole_bytes += whole ? size_bytes : 0;
            json_put(file, "excerpt", json_boolean(!whole));
            blob_put(blobs, file, "text", text_document(text, &group->lines, whole));
        }
        json_array_append_new(files, file);
    }
    return json_pack("{sosIsIsoso}", "totalCost", json_quantity(total_cost), "lineCount",
                     (json_int_t)detail->lines.count, "fileCount", (json_int_t)groups.count, "columns", columns,
                     "files", files);
}

json_t *source_document_of_kernel(const struct profile *profile, const struct kernel *kernel, struct blob_store *blobs)
{
    AUTO_DETAIL detail = {0};
    VECTOR_EACH (line, &kernel->lines)
        *ARENA_PUSH(&detail.arena, &detail.lines) = (struct source_line){
            .file = line->file, .line = line->line, .cost = kernel_cost_per_launch(kernel, line->cost)};
    return source_document(profile, &detail, blobs);
}
