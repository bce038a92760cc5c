/* What a back end learns from one step and needs in a later one, or when it reads a pass's files again. It keeps that
 * in a struct of its own, which the driver only hands back. A zeroed struct says that nothing is known. */
#pragma once

#include "base/strvec.h"

#include <jansson.h>

/* The search for marked regions in a kernel. */
struct region_markers {
    bool detected;
    struct strvec source_files;
    bool in_binary;
    char *reason; /* why there was no search, or NULL */
};

/* The findings that a manifest records. Borrowed; what is not known is NULL or false. */
struct capabilities {
    const char *operator_type;
    bool simt_evidence;
    const struct region_markers *markers;
};

struct findings_type {
    size_t size_bytes;
    /* An object, for the journal and the manifest. Its keys are a released format. */
    json_t *(*save)(const void *findings);
    /* Takes over what such an object holds, and keeps the rest. A person may have edited it. */
    void (*load)(void *findings, const json_t *saved);
    void (*release)(void *findings);
    /* Optional. */
    void (*describe)(const void *findings, struct capabilities *out);
};

struct findings {
    const struct findings_type *type;
    void *values;
};

#define AUTO_FINDINGS AUTO(findings_release) struct findings

/* `type` is NULL for a back end that has none. */
struct findings findings_new(const struct findings_type *type);
json_t *findings_save(const struct findings *findings);
/* `saved` may be NULL. */
void findings_load(struct findings *findings, const json_t *saved);
struct capabilities findings_capabilities(const struct findings *findings);
void findings_release(struct findings *findings);
