/* What the msprof targets share: a result is judged, summarised and loaded in full. */
#pragma once

#include "backend/driver.h"
#include "fuzz.h"

#include "backend/msprof/msprof.h"
#include "profile/detail.h"
#include "profile/summary.h"

#include <math.h>
#include <string.h>

static inline void check_span(const struct span *span, UNUSED void *context)
{
    FUZZ_REQUIRE(span->group && span->lane && span->name && isfinite(span->start_us) && span->duration_us >= 0);
}

static inline void check_instruction(const struct instruction *instruction, UNUSED void *context)
{
    FUZZ_REQUIRE(instruction->address && instruction->text && (instruction->line > 0) == (instruction->file != NULL));
}

static inline void check_detail(const detail_source_list *sources)
{
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL, .visit_span = check_span, .visit_instruction = check_instruction};
    detail_load(sources, &detail);
    VECTOR_EACH (table, &detail.tables)
        FUZZ_REQUIRE(table->columns.count && table->cells.count % table->columns.count == 0);
    VECTOR_EACH (map, &detail.heat_maps)
        FUZZ_REQUIRE(!map->row_labels.count || map->values.count == map->row_labels.count * map->column_labels.count);
    VECTOR_EACH (line, &detail.lines)
        FUZZ_REQUIRE(line->file && line->line > 0);
}

static inline void fuzz_judge(const struct run *run)
{
    AUTO_VERDICT verdict = {0};
    AUTO_PROFILE profile = backend_judge(&msprof_backend, NULL, &(struct pass){.blocks = BLOCK_ALL}, run, &verdict);
    BLOCK_EACH (block, BLOCK_ALL)
        FUZZ_REQUIRE(verdict.blocks[block].status == STATUS_OK || verdict.blocks[block].reason);
    json_decref(summary_from_profile(profile));
    check_detail(&profile->sources);
    VECTOR_EACH (kernel, &profile->kernels)
        VECTOR_EACH (launch, &(*kernel)->launches)
            check_detail(&launch->sources);
}

/* Writes the input as `name` in a folder of its own, and judges that folder. */
static inline void fuzz_judge_folder(const char *folder, const char *name, const void *data, size_t size)
{
    AUTO_FREE char *relative = path_join(folder, name);
    AUTO_FREE char *location = path_join(fuzz_folder(), folder);
    fuzz_file(relative, data, size);
    fuzz_judge(&(struct run){.location = location});
}
