#include "cmake_tree/kernel_code.h"

#include "backend/kit/flags.h"
#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"

struct image_counts {
    size_t all;
    size_t with_lines;
};

static struct image_counts count_images(const struct product *product, const struct build_rules *rules)
{
    struct image_counts counts = {0};
    AUTO_STRVEC files = {0};
    strvec_extend(&files, &product->binaries);
    if (!product->target)
        strvec_push(&files, product->program);
    VECTOR_EACH (file, &files) {
        AUTO_ELF_FACTS facts = {0};
        struct error ignored;
        if (elf_inspect(*file, rules->device_sections, false, &facts, &ignored)) {
            counts.all += facts.image_count;
            counts.with_lines += facts.images_with_lines;
        }
    }
    return counts;
}

static bool has_language(const struct build_rules *rules, const char *language)
{
    return language && text_matches_any(language, rules->languages);
}

static bool holds_kernels(const struct build_rules *rules, const struct compile_unit *unit)
{
    return rules->languages ? has_language(rules, unit->language) : unit->command != NULL;
}

static bool has_device_code(const struct product *product, const struct build_rules *rules)
{
    VECTOR_EACH (unit, &product->units)
        if (holds_kernels(rules, unit))
            return true;
    return rules->device_sections && count_images(product, rules).all > 0;
}

/* A program that the project does not build, such as a script, is taken to run the project's kernels. */
static bool is_claimed(const struct product *product, const struct build_rules *rules, const struct strvec *settings)
{
    AUTO_STRVEC libraries = {0};
    VECTOR_EACH (target, &product->closure)
        strvec_extend(&libraries, &(*target)->uses);
    VECTOR_EACH (language, &product->tree->languages)
        if (!product->target && has_language(rules, language->name))
            return true;
    return rules->claims && rules->claims(settings, &libraries);
}

const struct backend *kernel_code_backend(const struct product *product, const struct strvec *settings)
{
    const struct backend *host = NULL;
    const struct backend *claimant = NULL;
    for (const struct backend *const *backend = backends; *backend; backend++) {
        const struct build_rules *rules = (*backend)->build;
        if ((*backend)->is_host_default)
            host = *backend;
        if (!rules->languages)
            continue;
        if (has_device_code(product, rules))
            return *backend;
        if (!claimant && is_claimed(product, rules, settings))
            claimant = *backend;
    }
    return claimant ? claimant : host;
}

static void warn_of_flags(const struct product *product, const struct build_rules *rules, struct strvec *warnings)
{
    const struct compile_unit *first = NULL;
    size_t count = 0;
    VECTOR_EACH (unit, &product->units)
        if (unit->file && holds_kernels(rules, unit) && rules->flags_warning(&unit->flags) && !count++)
            first = unit;
    AUTO_FREE char *others = count > 1 ? xasprintf(" (like %zu more)", count - 1) : xstrdup("");
    if (first)
        strvec_format(warnings, "%s%s %s", path_name(first->file), others, rules->flags_warning(&first->flags));
}

bool kernel_code_check(const struct product *product, const struct backend *backend, struct strvec *warnings,
                       struct error *err)
{
    const struct build_rules *rules = backend->build;
    VECTOR_EACH (unit, &product->units)
        if (rules->check_flags && holds_kernels(rules, unit) &&
            !rules->check_flags(&unit->flags, unit->file ? unit->file : unit->target->name, err))
            return false;
    if (rules->flags_warning)
        warn_of_flags(product, rules, warnings);
    return true;
}

bool kernel_code_lacks_lines(const struct product *product, const struct backend *backend)
{
    const struct build_rules *rules = backend->build;
    if (!product->target || !rules->gives_lines)
        return false;
    /* Device images speak for themselves. A host file has one table for all its sources, which may each lack lines, and
     * compressed images cannot be read; there the flags must tell. */
    struct image_counts images = count_images(product, rules);
    if (images.with_lines < images.all)
        return true;
    if (rules->device_sections && images.all)
        return false;
    bool has_kernel_units = false;
    VECTOR_EACH (unit, &product->units)
        has_kernel_units = has_kernel_units || holds_kernels(rules, unit);
    VECTOR_EACH (unit, &product->units)
        if ((!has_kernel_units || holds_kernels(rules, unit)) && !rules->gives_lines(&unit->flags, unit->compiler_id))
            return true;
    return false;
}

bool kernel_code_has_unreadable_lines(const struct product *product, const struct backend *backend)
{
    const struct build_rules *rules = backend->build;
    VECTOR_EACH (unit, &product->units)
        if (!rules->device_sections && rules->gives_lines && flags_give_lines(&unit->flags) &&
            !rules->gives_lines(&unit->flags, unit->compiler_id))
            return true;
    return false;
}
