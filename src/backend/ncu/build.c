#include "backend/ncu/ncu.h"

#include "backend/kit/flags.h"
#include "base/text.h"

static bool debugs_device(const struct strvec *flags)
{
    return flags_find_last(flags, TEXT_LIST("-G", "--device-debug")) != NULL;
}

static const char *flags_warning(const struct strvec *flags)
{
    return debugs_device(flags) ? "is compiled with -G, which turns device optimisation off, so its figures say little "
                                  "of the code you ship; remove it. Line tables are added for you"
                                : NULL;
}

/* nvcc's -g reaches only host code. */
static bool gives_lines(const struct strvec *flags, const char *compiler_id)
{
    if (text_equal(compiler_id, "Clang"))
        return flags_give_lines(flags);
    return debugs_device(flags) || flags_find_last(flags, TEXT_LIST("-lineinfo", "--generate-line-info"));
}

const struct build_rules ncu_build_rules = {
    .languages = TEXT_LIST("CUDA"),
    .device_sections = TEXT_LIST(".nv_fatbin"),
    .flags_warning = flags_warning,
    .gives_lines = gives_lines,
};
