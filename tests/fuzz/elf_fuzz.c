#include "collect/program/mentions.h"
#include "format/elf.h"
#include "fuzz.h"

static void inspect(const char *path, const char *const *device_sections)
{
    struct error err;
    AUTO_ELF_FACTS facts = {0};
    if (elf_inspect(path, device_sections, true, &facts, &err))
        FUZZ_REQUIRE(facts.images_with_lines <= facts.image_count && (facts.image_count > 0) == !!facts.code.hex[0]);
}

static void find_mentions(const char *path)
{
    AUTO_STRVEC environment = {0};
    AUTO_STRVEC no_folders = {0};
    AUTO_MENTIONS mentions = {0};
    strvec_push_all(&environment, "N=1", "SCALE=2", "WORK_FACTOR=3", NULL);
    mentions_init(&mentions, &environment, &no_folders);
    mentions_add_binary(&mentions, path);
    mentions_add_script(&mentions, path);
    FUZZ_REQUIRE(mentions.variables.keys.count <= environment.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("input.o", data, size);
    inspect(path, NULL);
    inspect(path, (const char *const[]){".device*", NULL});
    find_mentions(path);
    return 0;
}
