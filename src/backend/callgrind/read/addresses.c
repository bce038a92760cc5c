#include "backend/callgrind/read/addresses.h"

#include <stdlib.h>

enum { INSTRUCTION_BYTES = 4 };

struct landmark {
    const char *object; /* interned; NULL for a call site, whose object is not known */
    uint64_t address;
    uint32_t function; /* the one that is called */
    uint32_t caller;
};

typedef VECTOR(struct landmark) landmark_list;

static int compare_landmarks(const void *left, const void *right)
{
    const struct landmark *a = left;
    const struct landmark *b = right;
    if (a->object != b->object)
        return (uintptr_t)a->object < (uintptr_t)b->object ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

/* How many landmarks lie at or before the address. */
static size_t count_up_to(const landmark_list *list, const char *object, uint64_t address)
{
    const struct landmark wanted = {.object = object, .address = address};
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_landmarks(&list->items[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The last target at or before the address, or NULL. Each function that ran was entered somewhere. */
static const struct landmark *find_target(const landmark_list *targets, const char *object, uint64_t address)
{
    size_t count = count_up_to(targets, object, address);
    return count && targets->items[count - 1].object == object ? &targets->items[count - 1] : NULL;
}

static void list_calls(struct costs *costs, landmark_list *targets, landmark_list *sites)
{
    VECTOR_EACH (row, &costs->rows) {
        if (row->callee == NO_FUNCTION)
            continue;
        struct costs_function *callee = &costs->functions.items[row->callee];
        callee->start = callee->start && callee->start < row->target ? callee->start : row->target;
        *VECTOR_PUSH(targets) = (struct landmark){callee->object, row->target, row->callee, row->function};
        *VECTOR_PUSH(sites) = (struct landmark){NULL, row->address, row->callee, row->function};
    }
    VECTOR_SORT(targets, compare_landmarks);
    VECTOR_SORT(sites, compare_landmarks);
}

/* Whether the row is where a call that another function made, of this one or of one that leads to it, returns to. */
static bool resumes_a_caller(const struct costs *costs, const landmark_list *sites, const struct costs_row *row)
{
    uint64_t address = row->address - INSTRUCTION_BYTES;
    for (size_t i = count_up_to(sites, NULL, address); i > 0 && sites->items[i - 1].address == address; i--) {
        const struct landmark *site = &sites->items[i - 1];
        if (site->caller == row->function)
            continue;
        AUTO_FREE bool *reached = xcalloc(costs->functions.count, sizeof(*reached));
        if (site->function != row->function)
            costs_reach(costs, site->function, reached);
        if (site->function == row->function || reached[row->function])
            return true;
    }
    return false;
}

uint32_t *addresses_find_owners(struct costs *costs)
{
    landmark_list targets = {0};
    landmark_list sites = {0};
    list_calls(costs, &targets, &sites);
    uint32_t *owners = xcalloc(costs->rows.count, sizeof(*owners));
    VECTOR_EACH (row, &costs->rows) {
        struct costs_function *function = &costs->functions.items[row->function];
        const struct landmark *target = find_target(&targets, function->object, row->address);
        owners[row - costs->rows.items] = target ? target->function : row->function;
        /* What follows a function's last jump is the next function's entry, and no return address. */
        bool is_entry = target && target->address == row->address && target->function == row->function;
        if (!function->return_lost && !is_entry)
            function->return_lost = resumes_a_caller(costs, &sites, row);
    }
    free(targets.items);
    free(sites.items);
    return owners;
}

bool addresses_is_call(const struct costs *costs, const struct costs_row *row, uint32_t owner)
{
    return row->callee != NO_FUNCTION && (row->callee != owner || row->target == costs->functions.items[owner].start);
}

bool addresses_lie_in(const struct costs *costs, const bool *marked, const char *object, uint64_t address)
{
    const struct costs_function *nearest = NULL;
    VECTOR_EACH (function, &costs->functions)
        if (function->object == object && function->start && function->start <= address &&
            (!nearest || function->start > nearest->start))
            nearest = function;
    return nearest && marked[nearest - costs->functions.items];
}
