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
