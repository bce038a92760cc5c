#include "backend/callgrind/read/tally.h"

#include "backend/callgrind/read/dump.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#define TALLY_FILE "all_launches.json"

static bool add_up(const struct callgrind_selection *selection, const dump_set *dumps, struct call_tally *tallies,
                   struct error *err)
{
    AUTO_COSTS costs = {0};
    /* A dump that the program asks for takes the first part of a launch with it. */
    uint64_t pending = 0;
    VECTOR_EACH (dump, dumps) {
        const struct selected_kernel *kernel = callgrind_selection_find(selection, dump_returned_function(dump));
        struct dump_outcome outcome;
        if (!kernel && !dump_region(dump))
            continue;
        if (!dump_read(dump->path, &costs, &outcome, err))
            return false;
        if (outcome.cut)
            return fail(err, ERROR_ABORTED, "%s is cut short, so the counts are too low; profile again",
                        path_name(dump->path));
        pending += outcome.total.of[EVENT_INSTRUCTIONS];
        if (!kernel || !pending)
            continue;
        struct call_tally *tally = &tallies[kernel - selection->kernels.items];
        tally->calls++;
        tally->instructions += pending;
        pending = 0;
    }
    return true;
}

bool tally_write(const struct callgrind_selection *selection, const dump_set *dumps, const char *folder,
                 struct error *err)
{
    AUTO_FREE struct call_tally *tallies = xcalloc(selection->kernels.count, sizeof(*tallies));
    if (!add_up(selection, dumps, tallies, err))
        return false;
    json_auto_t *saved = json_array();
    for (size_t i = 0; i < selection->kernels.count; i++) {
        json_t *row = tally_save(tallies[i]);
        json_put_text(row, "symbol", selection->kernels.items[i].symbol);
        json_array_append_new(saved, row);
    }
    AUTO_FREE char *path = path_join(folder, TALLY_FILE);
    return json_write_file(path, saved, err);
}

json_t *tally_load(const char *folder)
{
    AUTO_FREE char *path = path_join(folder, TALLY_FILE);
    json_t *tallies = NULL;
    struct error ignored;
    return json_read_file(path, &tallies, &ignored) ? tallies : NULL;
}

bool tally_find(const json_t *tallies, const char *symbol, struct call_tally *out)
{
    size_t index;
    json_t *row;
    json_array_foreach (tallies, index, row) {
        AUTO_FREE char *known = json_get_bytes(row, "symbol");
        *out = tally_restore(row);
        if (text_equal(known, symbol))
            return out->calls > 0;
    }
    return false;
}
