#include "backend/callgrind/costs.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Lines have a table of their own: finding one is most of the time that a large file takes. */
struct line_slot {
    uint32_t file;
    uint32_t number;
    uint32_t index_plus_one;
};

uint32_t costs_function(struct costs *costs, uint32_t object, uint32_t name)
{
    const uint32_t key[] = {object, name};
    size_t index = intern_add(&costs->function_keys, key, sizeof(key));
    if (index == costs->functions.count)
        *VECTOR_PUSH(&costs->functions) = (struct costs_function){.name = costs->names.keys.items[name].bytes,
                                                                  .object = costs->names.keys.items[object].bytes};
    return (uint32_t)index;
}

static struct line_slot *find_slot(const struct costs *costs, uint32_t file, uint32_t number)
{
    /* Runs of eight lines stay neighbours, as they are in the file being read. */
    size_t position = (size_t)((((uint64_t)file << 32 | number >> 3) * 0x9E3779B97F4A7C15U) >> 32) + (number & 7);
    for (;; position++) {
        struct line_slot *slot = &costs->line_slots[position & (costs->line_slot_count - 1)];
        if (!slot->index_plus_one || (slot->file == file && slot->number == number))
            return slot;
    }
}

static void grow_slots(struct costs *costs)
{
    AUTO_FREE struct line_slot *old = costs->line_slots;
    size_t old_count = costs->line_slot_count;
    costs->line_slot_count = old_count ? old_count * 2 : 256;
    costs->line_slots = xcalloc(costs->line_slot_count, sizeof(*old));
    for (size_t i = 0; i < old_count; i++)
        if (old[i].index_plus_one)
            *find_slot(costs, old[i].file, old[i].number) = old[i];
}

struct costs_line *costs_line(struct costs *costs, uint32_t file, uint32_t number)
{
    if (costs->lines.count * 3 >= costs->line_slot_count)
        grow_slots(costs);
    struct line_slot *slot = find_slot(costs, file, number);
    if (!slot->index_plus_one) {
        *VECTOR_PUSH(&costs->lines) =
            (struct costs_line){.file = costs->names.keys.items[file].bytes, .number = number};
        *slot = (struct line_slot){file, number, (uint32_t)costs->lines.count};
    }
    return &costs->lines.items[slot->index_plus_one - 1];
}

void costs_call(struct costs *costs, uint32_t caller, uint32_t callee)
{
    struct costs_call call = {caller, callee};
    if (intern_add(&costs->call_keys, &call, sizeof(call)) == costs->calls.count)
        *VECTOR_PUSH(&costs->calls) = call;
}

static int compare_callers(const void *left, const void *right)
{
    const struct costs_call *a = left;
    const struct costs_call *b = right;
    return (a->caller > b->caller) - (a->caller < b->caller);
}

void costs_sort_calls(struct costs *costs)
{
    VECTOR_SORT(&costs->calls, compare_callers);
}

static size_t first_call_of(const struct costs *costs, uint32_t caller)
{
    size_t low = 0;
    for (size_t high = costs->calls.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (costs->calls.items[middle].caller < caller)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void costs_reach(const struct costs *costs, uint32_t from, bool *reached)
{
    AUTO_FREE uint32_t *pending = xcalloc(costs->functions.count + 1, sizeof(*pending));
    pending[0] = from;
    for (size_t count = 1; count > 0;) {
        uint32_t caller = pending[--count];
        for (size_t i = first_call_of(costs, caller); i < costs->calls.count && costs->calls.items[i].caller == caller;
             i++) {
            uint32_t callee = costs->calls.items[i].callee;
            if (!reached[callee])
                pending[count++] = callee;
            reached[callee] = true;
        }
    }
}

bool costs_has_function(const struct costs *costs, const char *const *globs, const bool *among)
{
    for (size_t i = 0; i < costs->functions.count; i++)
        if ((!among || among[i]) && text_matches_any(costs->functions.items[i].name, globs))
            return true;
    return false;
}

static int compare_costs(const void *left, const void *right)
{
    const struct costs_function *a = *(const struct costs_function *const *)left;
    const struct costs_function *b = *(const struct costs_function *const *)right;
    if (a->self.of[EVENT_INSTRUCTIONS] != b->self.of[EVENT_INSTRUCTIONS])
        return a->self.of[EVENT_INSTRUCTIONS] < b->self.of[EVENT_INSTRUCTIONS] ? 1 : -1;
    return strcmp(a->name, b->name);
}

const struct costs_function **costs_rank(const struct costs *costs)
{
    const struct costs_function **ranked = xcalloc(costs->functions.count, sizeof(*ranked));
    for (size_t i = 0; i < costs->functions.count; i++)
        ranked[i] = &costs->functions.items[i];
    sort_array(ranked, costs->functions.count, sizeof(*ranked), compare_costs);
    return ranked;
}

bool object_is_own(const char *object)
{
    static const char *const system_objects[] = {"/usr/lib*/*", "/lib*/*",       "/usr/bin/*", "/bin/*", "/usr/sbin/*",
                                                 "/sbin/*",     "*/vgpreload_*", "[?][?][?]",  NULL};
    return !text_matches_any(object, system_objects);
}

void costs_release(struct costs *costs)
{
    free(costs->functions.items);
    free(costs->lines.items);
    free(costs->calls.items);
    free(costs->line_slots);
    intern_release(&costs->names);
    intern_release(&costs->function_keys);
    intern_release(&costs->call_keys);
    *costs = (struct costs){0};
}
