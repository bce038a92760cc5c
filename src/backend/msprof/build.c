/* What a CMake build must be for its kernels to be measured. */
#include "backend/msprof/msprof.h"

#include "backend/kit/flags.h"
#include "base/environment.h"
#include "base/text.h"

#include <strings.h>

/* The ASC language's variable, then that of legacy projects. */
static const char *const mode_variables[] = {"CMAKE_ASC_RUN_MODE", "RUN_MODE"};

static const char *variable_with_mode(const struct strvec *settings, const char *mode)
{
    for (size_t i = 0; i < ARRAY_SIZE(mode_variables); i++) {
        const char *value = environment_get(settings, mode_variables[i]);
        if (value && strcasecmp(value, mode) == 0)
            return mode_variables[i];
    }
    return NULL;
}

/* An operator package's test links only the runtime, and a legacy cpu build has no device code left to tell by. */
static bool claims(const struct strvec *settings, const struct strvec *libraries)
{
    static const char *const runtime[] = {"ascendcl", "-lascendcl", "*libascendcl.so", NULL};
    return flags_find_last(libraries, runtime) ||
           (variable_with_mode(settings, "cpu") && environment_get(settings, "SOC_VERSION"));
}

static bool is_simulator_build(const struct strvec *settings)
{
    static const char *const true_words[] = {"1", "on", "yes", "true", "y", NULL};
    const char *enabled = environment_get(settings, "ENABLE_SIMULATOR");
    AUTO_FREE char *folded = text_fold_name(enabled ? enabled : "", '-');
    return variable_with_mode(settings, "sim") || text_matches_any(folded, true_words);
}

static bool add_options(const struct strvec *settings, const char *chip, struct strvec *options, struct error *err)
{
    const char *variable = variable_with_mode(settings, "cpu");
    if (variable)
        return fail(err, ERROR_INPUT,
                    "%s=cpu builds the kernels for the host, so there is nothing for msprof to measure; configure with "
                    "%s=npu, or sim for the simulator",
                    variable, variable);
    if (!chip && !is_simulator_build(settings))
        return true;
    strvec_push(options, "--simulator");
    /* The second is CATLASS's name for it. */
    static const char *const chip_variables[] = {"SOC_VERSION", "NPU_MODEL"};
    for (size_t i = 0; i < ARRAY_SIZE(chip_variables) && !(chip && *chip); i++)
        chip = environment_get(settings, chip_variables[i]);
    if (chip && *chip)
        strvec_format(options, "--soc-version=%s", chip);
    return true;
}

static void list_device_flags(const struct strvec *flags, struct strvec *out)
{
    bool host_only = false;
    VECTOR_EACH (flag, flags) {
        if (text_equal(*flag, "-Xhost-start") || text_equal(*flag, "-Xhost-end"))
            host_only = text_equal(*flag, "-Xhost-start");
        else if (!host_only)
            strvec_push(out, *flag);
    }
}

/* No -O at all is normal: the compiler then optimises. */
static bool check_flags(const struct strvec *flags, const char *subject, struct error *err)
{
    AUTO_STRVEC device_flags = {0};
    list_device_flags(flags, &device_flags);
    return !text_equal(flags_find_last(&device_flags, TEXT_LIST("-O*")), "-O0") ||
           fail(
               err, ERROR_INPUT,
               "the device code of %s is compiled with -O0, which msprof does not support; use the build type Release, "
               "or add -O2 or -O3 after it. Line tables are added for you",
               subject);
}

static bool gives_lines(const struct strvec *flags, UNUSED const char *compiler_id)
{
    AUTO_STRVEC device_flags = {0};
    list_device_flags(flags, &device_flags);
    return flags_give_lines(&device_flags);
}

const struct build_rules msprof_build_rules = {
    .languages = TEXT_LIST("ASC"),
    .device_sections = TEXT_LIST(".aicore_binary", ".ascend.kernel.*"),
    .claims = claims,
    .add_options = add_options,
    .check_flags = check_flags,
    .gives_lines = gives_lines,
};
