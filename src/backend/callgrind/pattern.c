#include "backend/callgrind/pattern.h"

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

static bool matches_only_chosen(const struct speller *speller, const char *pattern)
{
    AUTO_STRBUF glob = {0};
    for (const char *at = pattern; *at; at++) {
        if (*at == '[' || *at == '\\')
            strbuf_add_char(&glob, '\\');
        strbuf_add_char(&glob, *at);
    }
    VECTOR_EACH (function, &speller->costs->functions)
        if (text_matches(function->name, strbuf_text(&glob)) &&
            intern_find_text(&speller->chosen_names, function->name) == INTERN_ABSENT)
            return false;
    return true;
}

/* NULL if no branch is left that would do. */
static char *spell(struct speller *speller, const char *name)
{
    AUTO_FREE char *narrow = xstrdup(name);
    for (char *star = narrow; (star = strchr(star, '*'));)
        *star = '?';
    for (size_t lead = 0; lead < ARRAY_SIZE(leads); lead++) {
        size_t first = leads[lead][0] == '?';
        for (size_t i = first; i < (lead ? strlen(narrow) : 1); i++) {
            bool *taken = &speller->taken[lead][(unsigned char)narrow[i]];
            if (*taken || narrow[i] == '?')
                continue;
            AUTO_FREE char *pattern = xasprintf("%s%s", leads[lead], narrow + i);
            if (!matches_only_chosen(speller, pattern))
                break;
            *taken = true;
            return STEAL(&pattern);
        }
    }
    return NULL;
}

static bool spell_both(struct speller *speller, const char *name, struct strvec *toggles, struct strvec *dumps)
{
    AUTO_FREE char *toggle = spell(speller, name);
    /* The same pattern is found again only if it has no wildcard after its beginning. */
    AUTO_FREE char *dump = toggle && !strpbrk(name, "*?") ? xstrdup(toggle) : spell(speller, name);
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
