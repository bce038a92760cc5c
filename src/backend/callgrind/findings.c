#include "backend/callgrind/findings.h"

#include "base/json.h"

#include <stdint.h>
#include <stdlib.h>

#define SELECTION_KEY "callgrind_selection"
#define RUN_KEY "callgrind_run"

json_t *tally_save(struct call_tally tally)
{
    return json_pack("{sI sI}", "calls", (json_int_t)tally.calls, "instructions", (json_int_t)tally.instructions);
}

/* Masked, so that no sum of edited counts overflows. */
struct call_tally tally_restore(const json_t *saved)
{
    return (struct call_tally){json_get_long(saved, "calls", 0) & ((1L << 48) - 1),
                               (uint64_t)json_get_long(saved, "instructions", 0)};
}

const struct selected_kernel *callgrind_selection_find(const struct callgrind_selection *selection,
                                                       const char *function)
{
    VECTOR_EACH (kernel, &selection->kernels)
        if (function && strvec_contains(&kernel->functions, function))
            return kernel;
    return NULL;
}

void callgrind_selection_doubt(struct callgrind_selection *selection, const char *reason)
{
    if (!selection->doubt)
        string_replace(&selection->doubt, reason);
}

void callgrind_selection_release(struct callgrind_selection *selection)
{
    VECTOR_EACH (kernel, &selection->kernels) {
        free(kernel->name);
        free(kernel->symbol);
        strvec_release(&kernel->functions);
    }
    free(selection->kernels.items);
    strvec_release(&selection->toggles);
    strvec_release(&selection->dumps);
    free(selection->doubt);
    strvec_release(&selection->notes);
    *selection = (struct callgrind_selection){0};
}

static json_t *save_selection(const struct callgrind_selection *selection)
{
    json_t *kernels = json_array();
    VECTOR_EACH (kernel, &selection->kernels) {
        json_t *saved = json_pack("{so so so sI}", "name", json_text(kernel->name), "symbol", json_text(kernel->symbol),
                                  "functions", json_texts(&kernel->functions), "calls", (json_int_t)kernel->calls);
        json_put(saved, "instructions", json_integer((json_int_t)kernel->instructions));
        if (kernel->unwatched.calls)
            json_put(saved, "unwatched", tally_save(kernel->unwatched));
        if (!selection->averaged) {
            json_put(saved, "first", json_integer(kernel->first));
            json_put(saved, "count", json_integer(kernel->count));
        }
        json_array_append_new(kernels, saved);
    }
    json_t *saved = json_pack("{so so so sb sb sb}", "kernels", kernels, "toggles", json_texts(&selection->toggles),
                              "dumps", json_texts(&selection->dumps), "averaged", selection->averaged, "threaded",
                              selection->threaded, "repeatable", selection->repeatable);
    json_put(saved, "sifted", json_boolean(selection->sifted));
    json_put(saved, "reads_clock", json_boolean(selection->reads_clock));
    if (selection->doubt)
        json_put_text(saved, "undercount", selection->doubt);
    json_put(saved, "notes", json_texts(&selection->notes));
    return saved;
}

static void load_selection(struct callgrind_selection *selection, const json_t *saved)
{
    callgrind_selection_release(selection);
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(saved, "kernels"), index, item) {
        char *name = json_get_bytes(item, "name");
        struct selected_kernel *kernel = VECTOR_PUSH(&selection->kernels);
        *kernel = (struct selected_kernel){.name = name ? name : xstrdup("?"),
                                           .symbol = json_get_bytes(item, "symbol"),
                                           .calls = tally_restore(item).calls,
                                           .instructions = tally_restore(item).instructions,
                                           .unwatched = tally_restore(json_object_get(item, "unwatched")),
                                           .first = json_get_long(item, "first", 0) & INT32_MAX,
                                           .count = json_get_long(item, "count", 1)};
        json_get_texts(item, "functions", &kernel->functions);
    }
    json_get_texts(saved, "toggles", &selection->toggles);
    json_get_texts(saved, "dumps", &selection->dumps);
    selection->averaged = json_get_bool(saved, "averaged");
    selection->threaded = json_get_bool(saved, "threaded");
    selection->repeatable = json_get_bool(saved, "repeatable");
    selection->sifted = json_get_bool(saved, "sifted");
    selection->reads_clock = json_get_bool(saved, "reads_clock");
    selection->doubt = json_get_bytes(saved, "undercount");
    json_get_texts(saved, "notes", &selection->notes);
}

/* Through the saved form, so that the fields are listed in no third place. */
void callgrind_selection_copy(struct callgrind_selection *to, const struct callgrind_selection *from)
{
    json_auto_t *saved = save_selection(from);
    load_selection(to, saved);
}

static json_t *save(const void *values)
{
    const struct callgrind_findings *findings = values;
    json_t *saved = json_object();
    if (findings->conditions) {
        json_t *run =
            json_pack("{sO sb sb sb}", "conditions", findings->conditions, "by_address", findings->by_address,
                      "without_startup", findings->without_startup, "skips_children", findings->skips_children);
        if (findings->bad_end)
            json_put_text(run, "warning", findings->bad_end);
        json_put(saved, RUN_KEY, run);
    }
    if (findings->selection.kernels.count)
        json_put(saved, SELECTION_KEY, save_selection(&findings->selection));
    return saved;
}

static void load(void *values, const json_t *saved)
{
    struct callgrind_findings *findings = values;
    const json_t *run = json_object_get(saved, RUN_KEY);
    if (run) {
        json_decref(findings->conditions);
        findings->conditions = json_object();
        json_object_update(findings->conditions, json_object_get(run, "conditions"));
        free(findings->bad_end);
        findings->bad_end = json_get_bytes(run, "warning");
        findings->by_address = json_get_bool(run, "by_address");
        findings->without_startup = json_get_bool(run, "without_startup");
        findings->skips_children = json_get_bool(run, "skips_children");
    }
    if (json_object_get(saved, SELECTION_KEY))
        load_selection(&findings->selection, json_object_get(saved, SELECTION_KEY));
}

static void release(void *values)
{
    struct callgrind_findings *findings = values;
    callgrind_selection_release(&findings->selection);
    json_decref(findings->conditions);
    free(findings->bad_end);
}

const struct findings_type callgrind_findings_type = {
    .size_bytes = sizeof(struct callgrind_findings), .save = save, .load = load, .release = release};
