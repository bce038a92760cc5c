#include "cmake_tree/same_code.h"

#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"

struct tally {
    size_t same_count;
    size_t different_count;
    size_t unknown_count;
};

static void compare_files(const char *shipped, const char *rebuilt, const char *const *device_sections,
                          struct tally *tally)
{
    AUTO_ELF_FACTS left = {0};
    AUTO_ELF_FACTS right = {0};
    struct error ignored;
    if (!elf_inspect(shipped, device_sections, true, &left, &ignored) ||
        !elf_inspect(rebuilt, device_sections, true, &right, &ignored) || !left.is_elf || !right.is_elf)
        tally->unknown_count++;
    else if (!text_equal(left.code.hex, right.code.hex))
        tally->different_count++;
    else if (left.image_count)
        tally->same_count++;
}

/* A target behind a false condition is in the closure but was not built for this program. */
static bool was_built(const struct build_target *target)
{
    const char *output = target->file ? target->file : target->objects.count ? target->objects.items[0] : NULL;
    return output && path_exists(output);
}

static void compare_targets(const struct build_target *shipped, const struct build_target *rebuilt,
                            const char *const *device_sections, struct tally *tally)
{
    if (!was_built(shipped) || (rebuilt && !was_built(rebuilt)))
        return;
    if (!rebuilt || shipped->objects.count != rebuilt->objects.count) {
        tally->different_count++;
    } else if (!device_sections) {
        for (size_t i = 0; i < shipped->objects.count; i++)
            compare_files(shipped->objects.items[i], rebuilt->objects.items[i], NULL, tally);
    } else if (build_target_is_binary(shipped)) {
        compare_files(shipped->file, rebuilt->file, device_sections, tally);
    }
}

/* Such objects hold intermediate code, and their code sections are equal because they are empty. */
static bool optimises_at_link_time(const struct product *product)
{
    VECTOR_EACH (unit, &product->units)
        VECTOR_EACH (flag, &unit->flags)
            if (text_equal(*flag, "-flto") || text_starts_with(*flag, "-flto="))
                return true;
    return false;
}

enum same_code same_code_check(const struct product *shipped, const struct product *rebuilt,
                               const char *const *device_sections)
{
    struct tally tally = {0};
    VECTOR_EACH (target, &shipped->closure)
        compare_targets(*target, build_tree_find(rebuilt->tree, (*target)->name), device_sections, &tally);
    if (tally.different_count)
        return SAME_CODE_NO;
    if (tally.unknown_count || !tally.same_count || (!device_sections && optimises_at_link_time(shipped)))
        return SAME_CODE_UNKNOWN;
    return SAME_CODE_YES;
}

static bool has_same_content(const char *left_path, const char *right_path)
{
    AUTO_ELF_FACTS left = {0};
    AUTO_ELF_FACTS right = {0};
    struct error ignored;
    return elf_inspect(left_path, NULL, true, &left, &ignored) &&
           elf_inspect(right_path, NULL, true, &right, &ignored) && left.is_elf &&
           text_equal(left.content.hex, right.content.hex);
}

bool same_code_is_identical(const struct product *left, const struct product *right)
{
    bool same = left->binaries.count && left->binaries.count == right->binaries.count;
    for (size_t i = 0; same && i < left->binaries.count; i++)
        same = has_same_content(left->binaries.items[i], right->binaries.items[i]);
    return same;
}
