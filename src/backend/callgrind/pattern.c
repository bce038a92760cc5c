/* Callgrind keeps the patterns of all its options in one prefix tree, and loses a pattern, without a word, when another
 * shares its beginning: of `add` and `add2`, only one is counted. It also has no escape for the `*` of a pointer type.
 * So each pattern gets a branch of the tree to itself, by a leading wildcard where need be, and is checked against the
 * functions that the program is known to run. */
#include "backend/callgrind/filter.h"

#include "base/text.h"

#include <limits.h>
#include <string.h>

/* The tree is walked soundly through wildcards, and first characters that differ part at once. */
static const char *const leads[] = {"", "*", "?*"};

struct speller {
    const struct costs *costs;
    struct intern chosen_names;
    bool taken[ARRAY_SIZE(leads)][UCHAR_MAX + 1];
};

static bool pattern_matches(const char *pattern, const char *name)
{
    AUTO_STRBUF glob = {0};
    for (const char *at = pattern; *at; at++) {
        if (*at == '[' || *at == '\\')
            strbuf_add_char(&glob, '\\');
        strbuf_add_char(&glob, *at);
    }
    return text_matches(name, strbuf_text(&glob));
}

/* How many functions it matches, or 0 if one of them was not chosen. */
static size_t count_safe_matches(const struct speller *speller, const char *pattern)
{
    size_t count = 0;
    VECTOR_EACH (function, &speller->costs->functions) {
        if (!pattern_matches(pattern, function->name))
            continue;
        if (intern_find_text(&speller->chosen_names, function->name) == INTERN_ABSENT)
            return 0;
        count++;
    }
    return count;
}

/* Branches are few, so the instances of a template share a pattern when all of them are wanted. */
static char *make_pattern(const struct speller *speller, const char *name)
{
    AUTO_FREE char *narrow = xstrdup(name);
    for (char *star = narrow; (star = strchr(star, '*'));)
        *star = '?';
    for (const char *open = narrow; (open = strpbrk(open, "<(")); open++) {
        AUTO_FREE char *family = xasprintf("%.*s*", (int)(open + 1 - narrow), narrow);
        if (count_safe_matches(speller, family) > 1)
            return STEAL(&family);
    }
    return STEAL(&narrow);
}

/* The pattern, changed to start a branch of its own. NULL if none is left that would do. */
static char *place(struct speller *speller, const char *pattern)
{
    for (size_t lead = 0; lead < ARRAY_SIZE(leads); lead++) {
        size_t first = leads[lead][0] == '?';
        for (size_t i = first; i < (lead ? strlen(pattern) : 1); i++) {
            bool *taken = &speller->taken[lead][(unsigned char)pattern[i]];
            if (*taken || pattern[i] == '?' || pattern[i] == '*')
                continue;
            AUTO_FREE char *placed = xasprintf("%s%s", leads[lead], pattern + i);
            if (!count_safe_matches(speller, placed))
                break;
            *taken = true;
            return STEAL(&placed);
        }
    }
    return NULL;
}

static bool spell_both(struct speller *speller, const char *name, struct strvec *toggles, struct strvec *dumps)
{
    for (size_t i = 0; i < toggles->count; i++)
        if (pattern_matches(toggles->items[i], name) && pattern_matches(dumps->items[i], name))
            return true;
    AUTO_FREE char *pattern = make_pattern(speller, name);
    AUTO_FREE char *toggle = place(speller, pattern);
    /* The same pattern is found again only if it has no wildcard after its beginning. */
    AUTO_FREE char *dump = toggle && !strpbrk(pattern, "*?") ? xstrdup(toggle) : place(speller, pattern);
    if (!toggle || !dump)
        return false;
    strvec_push(toggles, toggle);
    strvec_push(dumps, dump);
    return true;
}

bool pattern_spell(const struct costs *costs, const bool *chosen, struct strvec *toggles, struct strvec *dumps)
{
    struct speller speller = {.costs = costs};
    for (size_t i = 0; i < costs->functions.count; i++)
        if (chosen[i])
            intern_add_text(&speller.chosen_names, costs->functions.items[i].name);
    bool spelled = true;
    VECTOR_EACH (name, &speller.chosen_names.keys)
        spelled = spelled && spell_both(&speller, name->bytes, toggles, dumps);
    intern_release(&speller.chosen_names);
    return spelled;
}
