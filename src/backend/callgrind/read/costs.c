#include "backend/callgrind/read/costs.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_LINES = 32 };

/* Consecutive costs are mostly for nearby lines, so looking up a page of lines at a time saves most of the hashing. */
struct line_page {
    uint32_t file;
    uint32_t number;
    uint32_t index_plus_one[PAGE_LINES];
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

static struct line_page *find_page(struct costs *costs, uint32_t file, uint32_t number)
{
    struct line_page *last = costs->pages.count ? &costs->pages.items[costs->last_page] : NULL;
    if (last && last->file == file && last->number == number)
        return last;
    const uint32_t key[] = {file, number};
    costs->last_page = intern_add(&costs->page_keys, key, sizeof(key));
    if (costs->last_page == costs->pages.count)
        *VECTOR_PUSH(&costs->pages) = (struct line_page){.file = file, .number = number};
    return &costs->pages.items[costs->last_page];
}

void costs_add_line(struct costs *costs, uint32_t file, uint32_t number, const struct counts *cost)
{
    uint32_t *slot = &find_page(costs, file, number / PAGE_LINES)->index_plus_one[number % PAGE_LINES];
    if (!*slot) {
        *VECTOR_PUSH(&costs->lines) =
            (struct costs_line){.file = costs->names.keys.items[file].bytes, .number = number};
        if (costs->wants_line_counts)
            (void)VECTOR_PUSH(&costs->line_counts);
        *slot = (uint32_t)costs->lines.count;
    }
    costs->lines.items[*slot - 1].instructions += cost->of[EVENT_INSTRUCTIONS];
    if (costs->wants_line_counts)
        counts_add(&costs->line_counts.items[*slot - 1], cost);
}

void costs_add_call(struct costs *costs, struct costs_call call)
{
    const uint32_t key[] = {call.caller, call.callee};
    size_t index = intern_add(&costs->call_keys, key, sizeof(key));
    if (index == costs->calls.count) {
        *VECTOR_PUSH(&costs->calls) = call;
        return;
    }
    costs->calls.items[index].entries += call.entries;
    costs->calls.items[index].instructions += call.instructions;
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

void costs_reach_around(const struct costs *costs, uint32_t from, const bool *avoided, bool *reached)
{
    AUTO_FREE uint32_t *pending = xcalloc(costs->functions.count + 1, sizeof(*pending));
    pending[0] = from;
    for (size_t count = 1; count > 0;) {
        uint32_t caller = pending[--count];
        for (size_t i = first_call_of(costs, caller); i < costs->calls.count && costs->calls.items[i].caller == caller;
             i++) {
            uint32_t callee = costs->calls.items[i].callee;
            if (reached[callee] || (avoided && avoided[callee]))
                continue;
            pending[count++] = callee;
            reached[callee] = true;
        }
    }
}

void costs_reach(const struct costs *costs, uint32_t from, bool *reached)
{
    costs_reach_around(costs, from, NULL, reached);
}

bool *costs_reach_from_all(const struct costs *costs, const bool *from)
{
    bool *reached = xcalloc(costs->functions.count, sizeof(*reached));
    for (uint32_t i = 0; i < costs->functions.count; i++)
        if (from[i])
            costs_reach(costs, i, reached);
    return reached;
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

static int compare_instructions(const void *left, const void *right)
{
    const struct costs_line *a = left;
    const struct costs_line *b = right;
    return (a->instructions < b->instructions) - (a->instructions > b->instructions);
}

void costs_rank_files(const struct costs *costs, struct strvec *out)
{
    size_t count = costs->names.keys.count;
    AUTO_FREE struct costs_line *totals = xcalloc(count, sizeof(*totals));
    VECTOR_EACH (line, &costs->lines) {
        struct costs_line *total = &totals[intern_find_text(&costs->names, line->file)];
        total->file = line->file;
        total->instructions += line->instructions;
    }
    sort_array(totals, count, sizeof(*totals), compare_instructions);
    for (size_t i = 0; i < count && totals[i].file; i++)
        strvec_push(out, totals[i].file);
}

void costs_release(struct costs *costs)
{
    free(costs->functions.items);
    free(costs->lines.items);
    free(costs->calls.items);
    free(costs->rows.items);
    free(costs->line_counts.items);
    free(costs->pages.items);
    intern_release(&costs->page_keys);
    intern_release(&costs->names);
    intern_release(&costs->function_keys);
    intern_release(&costs->call_keys);
    *costs = (struct costs){0};
}
