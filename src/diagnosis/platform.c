#include "diagnosis/platform.h"

#include "base/text.h"

const struct chip *platform_find_chip(const struct platform *platform, const char *name)
{
    AUTO_FREE char *folded = text_fold_name(name ? name : "", '_');
    for (const struct chip *chip = platform->chips; chip && chip->name; chip++)
        if (text_matches_any(folded, chip->globs))
            return chip;
    return NULL;
}

const struct remedy *platform_find_remedy(const struct platform *platform, const char *name)
{
    for (const struct remedy *remedy = platform->remedies; remedy && remedy->name; remedy++)
        if (text_equal(remedy->name, name))
            return remedy;
    return NULL;
}
