#include "backend/ncu/ncu.h"

#include "base/message.h"
#include "base/text.h"

static bool debugs_device(const struct strvec *flags)
{
    return backend_last_flag(flags, (const char *const[]){"-G", "--device-debug", NULL}) != NULL;
}

static bool check_flags(const struct strvec *flags, const char *subject, UNUSED struct error *err)
{
    if (debugs_device(flags))
        message_warning("%s is compiled with -G, which turns device optimisation off, so its figures say little of "
                        "the code you ship; remove it. Line tables are added for you",
                        subject);
    return true;
}

/* nvcc's -g reaches only host code. */
static bool gives_lines(const struct strvec *flags, const char *compiler_id)
{
    if (text_equal(compiler_id, "Clang"))
        return backend_flags_give_lines(flags);
    return debugs_device(flags) ||
           backend_last_flag(flags, (const char *const[]){"-lineinfo", "--generate-line-info", NULL});
}

const struct build_rules ncu_build_rules = {
    .languages = (const char *const[]){"CUDA", NULL},
    .device_sections = (const char *const[]){".nv_fatbin", NULL},
    .check_flags = check_flags,
    .gives_lines = gives_lines,
};
