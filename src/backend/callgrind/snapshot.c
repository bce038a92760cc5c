#include "backend/callgrind/snapshot.h"

#include "backend/callgrind/dump_set.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <stdlib.h>
#include <string.h>

struct file_cost {
    const char *path;
    uint64_t instructions;
};

static int compare_costs(const void *left, const void *right)
{
    const struct file_cost *a = left;
    const struct file_cost *b = right;
    return (a->instructions < b->instructions) - (a->instructions > b->instructions);
}

bool callgrind_keep_sources(const struct job *job, const char *folder, struct error *err)
{
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(folder, &dumps);
    AUTO_COSTS costs = {.wants_lines = true};
    VECTOR_EACH (dump, &dumps) {
        /* Damage is for the judge to report. */
        struct error ignored;
        struct dump_outcome outcome;
        dump_read(dump->path, &costs, &outcome, &ignored);
    }
    size_t count = costs.names.keys.count;
    AUTO_FREE struct file_cost *files = xcalloc(count, sizeof(*files));
    VECTOR_EACH (line, &costs.lines) {
        struct file_cost *file = &files[intern_find_text(&costs.names, line->file)];
        file->path = line->file;
        file->instructions += line->instructions;
    }
    sort_array(files, count, sizeof(*files), compare_costs);

    AUTO_STRVEC sources = {0};
    for (size_t i = 0; i < count && files[i].path; i++)
        strvec_push(&sources, files[i].path);
    return snapshot_take(job, &sources, folder, err);
}
