#include "backend/ncu/read/read.h"
#include "fuzz.h"

#include <string.h>

static void check_instruction(const struct instruction *instruction, UNUSED void *context)
{
    FUZZ_REQUIRE(strncmp(instruction->address, "0x", 2) == 0 && instruction->text);
}

/* The input is the stored pages in the order of `page_kind`, with a form feed after each. With no report beside them,
 * nothing is imported. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum page_kind kind = PAGE_RAW; kind <= PAGE_SAMPLES; kind++) {
        const uint8_t *end = memchr(data, '\f', size);
        size_t length = end ? (size_t)(end - data) : size;
        AUTO_FREE char *name = ncu_report_stored_page(".", kind, 0);
        fuzz_file(name, data, length);
        data += length + (end != NULL);
        size -= length + (end != NULL);
    }
    const struct native native = {.path = fuzz_folder(), .blocks = BLOCK_ALL};
    AUTO_PROFILE profile = profile_new("ncu");
    struct error err = {0};
    if (!ncu_read(&native, profile, &err)) {
        FUZZ_REQUIRE(*err.message);
        return 0;
    }
    profile_finish(profile);
    FUZZ_REQUIRE(profile->kernels.count);
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL, .visit_instruction = check_instruction};
    detail_load(&profile->kernels.items[0]->launches.items[0].sources, &detail);
    VECTOR_EACH (table, &detail.tables)
        FUZZ_REQUIRE(table->cells.count % table->columns.count == 0);
    VECTOR_EACH (series, &detail.series)
        FUZZ_REQUIRE(series->times_us.count == series->values.count);
    AUTO_DETAIL program = {.wanted = DETAIL_ALL};
    detail_load(&profile->sources, &program);
    FUZZ_REQUIRE(program.tables.count == 1);
    return 0;
}
