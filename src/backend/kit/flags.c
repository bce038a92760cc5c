#include "backend/kit/flags.h"

#include "base/text.h"

const char *flags_find_last(const struct strvec *flags, const char *const *globs)
{
    for (size_t i = flags->count; i > 0; i--)
        if (text_matches_any(flags->items[i - 1], globs))
            return flags->items[i - 1];
    return NULL;
}

bool flags_give_lines(const struct strvec *flags)
{
    static const char *const levels[] = {"-g", "-g[0-3]", "-ggdb*", "-gdwarf", "-gdwarf-[2-5]", "-gline-tables-only",
                                         NULL};
    const char *last = flags_find_last(flags, levels);
    return last && !text_ends_with(last, "0");
}

const char *flags_warn_of_no_optimisation(const struct strvec *flags)
{
    static const char *const levels[] = {"-O*", NULL};
    const char *last = flags_find_last(flags, levels);
    if (last && !text_equal(last, "-O0"))
        return NULL;
    return "is compiled without optimisation (-O0), so its figures say little of the code you ship; configure with "
           "-DCMAKE_BUILD_TYPE=Release. Line tables are added for you";
}
