#include "backend/perf/read/tally.h"

#include "base/json.h"

bool sample_tally_write(const struct sample_tally *tally, const char *path, struct error *err)
{
    json_t *functions = json_array();
    VECTOR_EACH (function, &tally->functions)
        json_array_append_new(functions, json_pack("{so so so so}", "name", json_text(function->name), "object",
                                                   json_text(function->object), "own", json_quantity(function->own),
                                                   "inclusive", json_quantity(function->inclusive)));
    json_t *lines = json_array();
    VECTOR_EACH (line, &tally->lines)
        json_array_append_new(lines, json_pack("{so sI so}", "file", json_text(line->file), "line",
                                               (json_int_t)line->number, "count", json_quantity(line->count)));
    json_auto_t *file = json_pack("{so so so so so so so so so}", "total", json_quantity(tally->total), "lost",
                                  json_quantity(tally->lost), "selected", json_quantity(tally->selected), "threads",
                                  json_quantity(tally->threads), "cut_short", json_quantity(tally->cut_short),
                                  "delegated", json_quantity(tally->delegated), "functions", functions, "lines", lines,
                                  "lines_gap", json_text(tally->lines_gap));
    return json_write_file(path, file, err);
}

static const char *copy_text(struct arena *arena, const json_t *object, const char *key)
{
    AUTO_FREE char *bytes = json_get_bytes(object, key);
    return arena_copy(arena, bytes);
}

static bool read_rows(const json_t *file, struct sample_tally *out)
{
    struct arena *arena = &out->arena;
    size_t index = 0;
    json_t *row = NULL;
    double sum = 0;
    json_array_foreach (json_object_get(file, "functions"), index, row) {
        struct sampled_function function = {copy_text(arena, row, "name"), copy_text(arena, row, "object"),
                                            json_get_double(row, "own"), json_get_double(row, "inclusive")};
        if (!function.name || !function.object || !(function.own >= 0))
            return false;
        sum += function.own;
        *ARENA_PUSH(arena, &out->functions) = function;
    }
    json_array_foreach (json_object_get(file, "lines"), index, row) {
        struct sampled_line line = {copy_text(arena, row, "file"), json_get_long(row, "line", 0),
                                    json_get_double(row, "count")};
        if (!line.file || line.number <= 0 || !(line.count > 0 && line.count <= out->selected))
            return false;
        *ARENA_PUSH(arena, &out->lines) = line;
    }
    return sum == out->selected;
}

bool sample_tally_read(const char *path, struct sample_tally *out, struct error *err)
{
    json_auto_t *file = NULL;
    if (!json_read_file(path, &file, err))
        return false;
    out->total = json_get_double(file, "total");
    out->lost = json_get_double(file, "lost");
    out->selected = json_get_double(file, "selected");
    out->threads = json_get_double(file, "threads");
    out->cut_short = json_get_double(file, "cut_short");
    out->delegated = json_get_double(file, "delegated");
    out->lines_gap = copy_text(&out->arena, file, "lines_gap");
    bool sound = out->selected <= out->total && out->lost >= 0 && out->threads >= 0 && out->cut_short >= 0 &&
                 out->delegated >= 0 && read_rows(file, out);
    return sound || fail(err, ERROR_INPUT, "%s does not hold counts of samples that add up; profile again", path);
}

void sample_tally_release(struct sample_tally *tally)
{
    arena_release(&tally->arena);
    *tally = (struct sample_tally){0};
}
