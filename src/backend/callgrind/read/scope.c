#include "backend/callgrind/read/scope.h"

#include "backend/callgrind/read/addresses.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

#define ADDRESS_FIX "name a function that it calls, or leave --kernel-name out to count the whole program"

/* One dump's rows, and who ran them. */
struct sifting {
    const struct scope *scope;
    struct costs dump;
    uint32_t *owners; /* of each row */
    bool *roots;      /* these two are of each function */
    bool *kept;
};

static void sifting_release(struct sifting *sifting)
{
    costs_release(&sifting->dump);
    free(sifting->owners);
    free(sifting->roots);
    free(sifting->kept);
}

static uint32_t owner_of(const struct sifting *sifting, const struct costs_row *row)
{
    return sifting->owners ? sifting->owners[row - sifting->dump.rows.items] : row->function;
}

static bool is_call(const struct sifting *sifting, const struct costs_row *row)
{
    return sifting->owners ? addresses_is_call(&sifting->dump, row, owner_of(sifting, row))
                           : row->callee != NO_FUNCTION;
}

static bool is_startup(const struct costs_function *function)
{
    static const char *const loaders[] = {"ld-linux*.so*", "ld-2.*.so", "ld64.so*", NULL};
    static const char *const serving_the_program[] = {"*tls_get_addr*", "_dl_tlsdesc*", "_dl_find_object", NULL};
    /* All but the first two do the loader's work in a static program. */
    static const char *const scanning[] = {
        "getenv",          "__init_misc",          "(below main)",   "__libc_start_main*",
        "__tunables_init", "_dl_non_dynamic_init", "_dl_get_origin", NULL};
    if (text_matches_any(path_name(function->object), loaders))
        return !text_matches_any(function->name, serving_the_program);
    return text_matches_any(function->name, scanning);
}

/* Takes the cost of a call off its callee, which calls nothing itself. */
static void take_back(struct costs *dump, const struct costs_row *call)
{
    struct counts left = call->cost;
    VECTOR_EACH (row, &dump->rows) {
        for (int event = 0; row->function == call->callee && row->callee == NO_FUNCTION && event < EVENT_COUNT;
             event++) {
            uint64_t taken = left.of[event] < row->cost.of[event] ? left.of[event] : row->cost.of[event];
            row->cost.of[event] -= taken;
            left.of[event] -= taken;
        }
    }
}

static void leave_out_startup(struct sifting *sifting)
{
    struct costs *dump = &sifting->dump;
    const struct costs_function *functions = dump->functions.items;
    for (size_t i = 0; i < dump->functions.count; i++)
        sifting->kept[i] = !is_startup(&functions[i]);
    static const char *const string_routines[] = {"*strncmp*", "*strlen*", "*strrchr*", "*memcpy*", "*mempcpy*", NULL};
    VECTOR_EACH (row, &dump->rows)
        if (row->callee != NO_FUNCTION && !sifting->kept[row->function] && sifting->kept[row->callee] &&
            text_matches_any(functions[row->callee].name, string_routines) && !functions[row->callee].return_lost)
            take_back(dump, row);
}

/* Grows the roots into what they call, then drops each function that other code calls too. Addresses can be trusted
 * only within one object. */
static void keep_exclusive(struct sifting *sifting)
{
    const struct costs *dump = &sifting->dump;
    const struct costs_function *functions = dump->functions.items;
    bool *kept = sifting->kept;
    for (bool changed = true; changed;) {
        changed = false;
        VECTOR_EACH (row, &dump->rows) {
            uint32_t owner = owner_of(sifting, row);
            if (row->callee != NO_FUNCTION && kept[owner] && !kept[row->callee] &&
                (!sifting->owners || functions[owner].object == functions[row->callee].object))
                changed = kept[row->callee] = true;
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        VECTOR_EACH (row, &dump->rows) {
            if (row->callee == NO_FUNCTION || kept[owner_of(sifting, row)] || !kept[row->callee] ||
                sifting->roots[row->callee])
                continue;
            kept[row->callee] = false;
            changed = true;
        }
    }
}

/* A call that leaves the kept functions is charged with its recorded cost, which must hold no other work. */
static bool check_exit(const struct sifting *sifting, const struct costs_row *row, struct error *err)
{
    const struct costs *dump = &sifting->dump;
    const struct costs_function *callee = &dump->functions.items[row->callee];
    AUTO_FREE bool *reached = xcalloc(dump->functions.count, sizeof(*reached));
    costs_reach(dump, row->callee, reached);
    reached[row->callee] = true;
    for (size_t i = 0; i < dump->functions.count; i++)
        if (reached[i] && dump->functions.items[i].return_lost)
            return fail(err, ERROR_INPUT,
                        "on aarch64 Valgrind misses the return of %.120s, so the kernel's share of it cannot be told "
                        "from other work; " ADDRESS_FIX,
                        callee->name);
    for (size_t i = 0; i < dump->functions.count; i++)
        if (reached[i] && sifting->roots[i])
            return fail(err, ERROR_INPUT,
                        "it calls itself through %.120s, which other code calls too, so their work cannot be told "
                        "apart; name it alone with --kernel-name",
                        callee->name);
    return true;
}

static bool holds_main(const struct costs *dump, const char *object)
{
    VECTOR_EACH (function, &dump->functions)
        if (function->object == object && text_equal(function->name, "main"))
            return true;
    return false;
}

/* After a lost return the caller's code is charged to the root, and would pass for the root's own if it lies at the
 * same addresses of another object. A call that only seems to come from a library, whose return was lost too, is safe;
 * so is one from the system's libraries at an address that is not the root's. */
static bool check_entry(const struct sifting *sifting, const struct costs_row *row, struct error *err)
{
    const struct costs *dump = &sifting->dump;
    const struct costs_function *root = &dump->functions.items[row->callee];
    const struct costs_function *caller = &dump->functions.items[row->function];
    if (!root->return_lost || caller->object == root->object)
        return true;
    bool only_seems = row->address < caller->start || owner_of(sifting, row) != row->function;
    if (holds_main(dump, root->object) && (only_seems || !object_is_own(caller->object)) &&
        !addresses_lie_in(dump, sifting->kept, root->object, row->address))
        return true;
    return fail(err, ERROR_INPUT,
                "on aarch64 Valgrind misses its return into another binary, so its work cannot be told from its "
                "caller's; link the two into one program, " ADDRESS_FIX);
}

static bool keep_roots(struct sifting *sifting, struct scope_outcome *out, struct error *err)
{
    const struct costs *dump = &sifting->dump;
    for (size_t i = 0; i < dump->functions.count; i++) {
        for (const char *const *root = sifting->scope->roots; *root; root++)
            sifting->roots[i] |= text_equal(dump->functions.items[i].name, *root);
        sifting->kept[i] = sifting->roots[i];
    }
    keep_exclusive(sifting);
    VECTOR_EACH (row, &dump->rows) {
        bool inside = sifting->kept[owner_of(sifting, row)];
        if (row->callee == NO_FUNCTION || inside == sifting->kept[row->callee])
            continue;
        if (!(inside ? check_exit(sifting, row, err) : check_entry(sifting, row, err)))
            return false;
        out->entries += inside ? 0 : row->calls;
    }
    return true;
}

static uint32_t copy_function(const struct costs_function *function, struct costs *costs)
{
    uint32_t object = (uint32_t)intern_add_text(&costs->names, function->object);
    uint32_t index = costs_function(costs, object, (uint32_t)intern_add_text(&costs->names, function->name));
    if (function->file) {
        size_t file = intern_add_text(&costs->names, function->file);
        costs->functions.items[index].file = costs->names.keys.items[file].bytes;
    }
    return index;
}

/* Gives each function's number in `costs`. The caller frees the array. */
static uint32_t *copy_functions(const struct sifting *sifting, struct costs *costs)
{
    uint32_t *copies = xcalloc(sifting->dump.functions.count, sizeof(*copies));
    for (size_t i = 0; i < sifting->dump.functions.count; i++) {
        const struct costs_function *function = &sifting->dump.functions.items[i];
        copies[i] = copy_function(function, costs);
        struct costs_function *copy = &costs->functions.items[copies[i]];
        copy->return_lost |= function->return_lost;
        if (sifting->kept[i] && !function->return_lost) {
            copy->inclusive += function->inclusive;
            copy->entries += function->entries;
        }
    }
    return copies;
}

static void charge(const struct costs *dump, const struct costs_row *row, uint32_t function, struct costs *costs,
                   struct counts *total)
{
    counts_add(&costs->functions.items[function].self, &row->cost);
    counts_add(total, &row->cost);
    if (costs->wants_lines && row->line && row->cost.of[EVENT_INSTRUCTIONS])
        costs_add_line(costs, (uint32_t)intern_add_text(&costs->names, dump->names.keys.items[row->file].bytes),
                       row->line, &row->cost);
}

static void copy_rows(const struct sifting *sifting, struct costs *costs, struct counts *total)
{
    const struct costs *dump = &sifting->dump;
    const bool *kept = sifting->kept;
    AUTO_FREE uint32_t *copies = copy_functions(sifting, costs);
    VECTOR_EACH (row, &dump->rows) {
        uint32_t owner = owner_of(sifting, row);
        /* A lost return may carry the program's code into a start-up function. */
        bool inside = kept[owner] || (!sifting->scope->roots && kept[row->function]);
        if (inside && row->callee == NO_FUNCTION)
            charge(dump, row, copies[owner], costs, total);
        if (!is_call(sifting, row) || !(inside || kept[row->callee]))
            continue;
        struct costs_function *callee = &costs->functions.items[copies[row->callee]];
        callee->calls += row->calls;
        if (dump->functions.items[row->callee].return_lost && row->callee != owner)
            callee->entries += row->calls;
        if (sifting->scope->roots && !kept[row->callee]) {
            callee->inclusive += row->cost.of[EVENT_INSTRUCTIONS];
            charge(dump, row, copies[row->callee], costs, total);
        }
        if (costs->wants_calls)
            costs_add_call(costs, (struct costs_call){copies[owner], copies[row->callee], row->calls,
                                                      row->cost.of[EVENT_INSTRUCTIONS]});
    }
}

bool scope_read(const char *path, const struct scope *scope, struct costs *costs, struct scope_outcome *out,
                struct error *err)
{
    *out = (struct scope_outcome){0};
    if (!scope->by_address && !scope->without_startup && !scope->roots)
        return dump_read(path, costs, &out->dump, err);
    AUTO(sifting_release) struct sifting sifting = {.scope = scope, .dump = {.wants_rows = true, .wants_calls = true}};
    struct costs *dump = &sifting.dump;
    if (!dump_read(path, dump, &out->dump, err))
        return false;
    costs_sort_calls(dump);
    sifting.owners = scope->by_address ? addresses_find_owners(dump) : NULL;
    sifting.roots = xcalloc(dump->functions.count, sizeof(*sifting.roots));
    sifting.kept = xcalloc(dump->functions.count, sizeof(*sifting.kept));
    for (size_t i = 0; i < dump->functions.count; i++)
        sifting.kept[i] = true;
    if (scope->without_startup)
        leave_out_startup(&sifting);
    if (scope->roots && !keep_roots(&sifting, out, err))
        return fail_within(err, "%.200s cannot be counted", scope->roots[0]);
    out->dump.total = (struct counts){0};
    copy_rows(&sifting, costs, &out->dump.total);
    for (int event = 0; scope->without_startup && event < EVENT_COUNT; event++)
        out->startup.of[event] = dump->total.of[event] - out->dump.total.of[event];
    counts_add(&costs->total, &out->dump.total);
    costs->events = costs->events ? costs->events & dump->events : dump->events;
    return true;
}
