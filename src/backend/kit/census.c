#include "backend/kit/census.h"

#include "base/json.h"

json_t *census_save(const struct profile *profile)
{
    if (!profile->census.known)
        return NULL;
    json_t *saved = json_array();
    VECTOR_EACH (kernel, &profile->census.kernels)
        json_array_append_new(saved, json_pack("{so so sI}", "name", json_text(kernel->name), "symbol",
                                               json_text(kernel->symbol), "count", (json_int_t)kernel->count));
    return saved;
}

void census_load(struct profile *profile, const json_t *saved)
{
    size_t index = 0;
    json_t *kernel = NULL;
    json_array_foreach (saved, index, kernel) {
        AUTO_FREE char *name = json_get_bytes(kernel, "name");
        AUTO_FREE char *symbol = json_get_bytes(kernel, "symbol");
        long count = json_get_long(kernel, "count", 0);
        if (name && count > 0 && count <= INT32_MAX)
            profile_count_launches(profile, name, symbol, count);
    }
}

void census_count_captured(struct profile *profile)
{
    VECTOR_EACH (kernel, &profile->kernels)
        profile_count_launches(profile, (*kernel)->name, (*kernel)->symbol, (long)(*kernel)->launches.count);
}
