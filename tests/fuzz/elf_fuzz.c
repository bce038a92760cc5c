#include "format/elf.h"
#include "fuzz.h"

static void inspect(const char *path, const char *const *device_sections)
{
    struct error err;
    AUTO_ELF_FACTS facts = {0};
    if (elf_inspect(path, device_sections, true, &facts, &err))
        FUZZ_REQUIRE(facts.images_with_lines <= facts.image_count && (facts.image_count > 0) == !!facts.code.hex[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("input.o", data, size);
    inspect(path, NULL);
    inspect(path, (const char *const[]){".device*", NULL});
    return 0;
}
