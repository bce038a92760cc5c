/* Which kernel of one result is which of the other. Names are tried from the strictest form to the loosest, and a form
 * pairs two kernels only if it leaves no doubt. */
#include "compare/steps.h"

#include "base/text.h"
#include "profile/kernel_name.h"

#define UNPAIRED SIZE_MAX

struct pairing {
    const struct profile *profiles[SIDE_COUNT];
    size_t *partners[SIDE_COUNT];
};

struct name_form {
    char *(*of)(const char *name);
    bool from_symbol;
    bool unique_among_all; /* so loose that being the last one left is no evidence */
};

static const struct name_form forms[] = {
    {xstrdup, true, false},
    {xstrdup, false, false},
    {kernel_name_stable, true, false},
    {kernel_name_stable, false, false},
    {kernel_name_qualified, true, false},
    {kernel_name_qualified, false, false},
    {kernel_name_bare, false, true},
};

struct holders {
    size_t counts[SIDE_COUNT];
    size_t last[SIDE_COUNT];
};

static void pair(const struct pairing *pairing, size_t base, size_t current)
{
    if (pairing->partners[BASE][base] != UNPAIRED || pairing->partners[CURRENT][current] != UNPAIRED)
        return;
    pairing->partners[BASE][base] = current;
    pairing->partners[CURRENT][current] = base;
}

static void pair_by_form(const struct pairing *pairing, const struct name_form *form)
{
    AUTO_INTERN keys = {0};
    AUTO_FREE struct holders *holders =
        xcalloc(pairing->profiles[BASE]->kernels.count + pairing->profiles[CURRENT]->kernels.count, sizeof(*holders));
    for (int side = BASE; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < pairing->profiles[side]->kernels.count; i++) {
            if (pairing->partners[side][i] != UNPAIRED && !form->unique_among_all)
                continue;
            const struct kernel *kernel = pairing->profiles[side]->kernels.items[i];
            AUTO_FREE char *key = form->of(form->from_symbol && kernel->symbol ? kernel->symbol : kernel->name);
            struct holders *entry = &holders[intern_add_text(&keys, key)];
            entry->counts[side]++;
            entry->last[side] = i;
        }
    for (size_t i = 0; i < keys.keys.count; i++)
        if (holders[i].counts[BASE] == 1 && holders[i].counts[CURRENT] == 1)
            pair(pairing, holders[i].last[BASE], holders[i].last[CURRENT]);
}

/* The only unpaired current kernel that `name` could have been shortened from, or UNPAIRED. */
static size_t find_unshortened(const struct pairing *pairing, const char *name)
{
    const struct profile *current = pairing->profiles[CURRENT];
    size_t found = UNPAIRED;
    for (size_t i = 0; i < current->kernels.count; i++) {
        if (pairing->partners[CURRENT][i] != UNPAIRED || !kernel_name_shortens(name, current->kernels.items[i]->name))
            continue;
        if (found != UNPAIRED)
            return UNPAIRED;
        found = i;
    }
    return found;
}

/* Results from before launches were counted hold CUDA kernels' names as the profiler shortened them. */
static void pair_shortened(const struct pairing *pairing, struct comparison *comparison)
{
    const struct profile *base = pairing->profiles[BASE];
    for (size_t i = 0; i < base->kernels.count && !base->census.known; i++) {
        const struct kernel *kernel = base->kernels.items[i];
        if (pairing->partners[BASE][i] != UNPAIRED || !text_equal(kernel->type, "cuda"))
            continue;
        size_t partner = find_unshortened(pairing, kernel->name);
        if (partner == UNPAIRED)
            continue;
        pair(pairing, i, partner);
        const char *note = arena_format(
            &comparison->arena, "the baseline's %s is taken for a short form of %s; accept a new baseline to be sure",
            kernel->name, pairing->profiles[CURRENT]->kernels.items[partner]->name);
        *ARENA_PUSH(&comparison->arena, &comparison->notes) = note;
    }
}

static bool is_whole_program(const struct profile *profile)
{
    return profile->kernels.count == 1 && text_equal(profile->kernels.items[0]->type, "program");
}

static size_t *new_partners(struct arena *arena, const struct profile *profile)
{
    size_t *partners = arena_allocate(arena, (profile->kernels.count + 1) * sizeof(*partners));
    for (size_t i = 0; i < profile->kernels.count; i++)
        partners[i] = UNPAIRED;
    return partners;
}

static void add_kernel(struct comparison *comparison, const struct kernel *base, const struct kernel *current,
                       const char *name)
{
    *ARENA_PUSH(&comparison->arena, &comparison->kernels) =
        (struct kernel_change){.name = name, .base = base, .current = current};
}

void comparison_match(struct comparison *comparison, bool gated)
{
    static const struct profile nothing = {0};
    const struct profile *base = comparison->base ? comparison->base : &nothing;
    const struct profile *current = comparison->current;
    struct pairing pairing = {{base, current},
                              {new_partners(&comparison->arena, base), new_partners(&comparison->arena, current)}};
    for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
        pair_by_form(&pairing, &forms[i]);
    pair_shortened(&pairing, comparison);
    /* Two variants of a kernel are worth comparing, but a gate must notice that it was given another kernel. */
    bool lone = base->kernels.count == 1 && current->kernels.count == 1;
    if ((lone && !gated) || (is_whole_program(base) && is_whole_program(current)))
        pair(&pairing, 0, 0);

    for (size_t i = 0; i < base->kernels.count; i++)
        if (pairing.partners[BASE][i] != UNPAIRED) {
            const struct kernel *partner = current->kernels.items[pairing.partners[BASE][i]];
            add_kernel(comparison, base->kernels.items[i], partner, partner->name);
        }
    comparison->matched_count = comparison->kernels.count;
    for (size_t i = 0; i < current->kernels.count; i++)
        if (pairing.partners[CURRENT][i] == UNPAIRED)
            add_kernel(comparison, NULL, current->kernels.items[i], current->kernels.items[i]->name);
    for (size_t i = 0; i < base->kernels.count; i++)
        if (pairing.partners[BASE][i] == UNPAIRED)
            add_kernel(comparison, base->kernels.items[i], NULL, base->kernels.items[i]->name);
}
