#include "backend/findings.h"

#include <stdlib.h>

struct findings findings_new(const struct findings_type *type)
{
    return (struct findings){type, type ? xcalloc(1, type->size_bytes) : NULL};
}

json_t *findings_save(const struct findings *findings)
{
    return findings->type ? findings->type->save(findings->values) : json_object();
}

void findings_load(struct findings *findings, const json_t *saved)
{
    if (findings->type && json_is_object(saved))
        findings->type->load(findings->values, saved);
}

struct capabilities findings_capabilities(const struct findings *findings)
{
    struct capabilities capabilities = {0};
    if (findings->type && findings->type->describe)
        findings->type->describe(findings->values, &capabilities);
    return capabilities;
}

void findings_release(struct findings *findings)
{
    if (findings->type)
        findings->type->release(findings->values);
    free(findings->values);
    *findings = (struct findings){0};
}
