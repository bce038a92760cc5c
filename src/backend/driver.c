#include "backend/driver.h"

#include "backend/kit/census.h"
#include "base/dialect.h"
#include "base/json.h"

/* A judge that rejects a run may leave half a reading in the profile. */
static bool was_read(const struct pass *pass, const struct verdict *verdict)
{
    BLOCK_EACH (block, pass->blocks)
        if (status_is_usable(verdict->blocks[block].status) || verdict->blocks[block].status == STATUS_UNAVAILABLE)
            return true;
    return false;
}

static void keep_gaps(json_t *gaps, struct verdict *verdict)
{
    const char *feature = NULL;
    json_t *reason = NULL;
    json_object_foreach (gaps, feature, reason) {
        AUTO_FREE char *spoken = dialect_apply(json_string_value(reason));
        json_put(verdict->gaps, feature, json_string(spoken));
    }
}

struct profile *backend_judge(const struct backend *backend, const struct job *job, const struct pass *pass,
                              const struct run *run, struct verdict *verdict)
{
    struct profile *profile = profile_new(backend->name);
    verdict->findings = findings_new(backend->findings);
    verdict->gaps = json_object();
    backend->judge(job, pass, run, verdict, profile);
    if (was_read(pass, verdict)) {
        keep_gaps(profile->gaps, verdict);
        verdict->census = census_save(profile);
        VECTOR_EACH (doubt, &profile->doubts)
            strvec_push(&verdict->doubts, *doubt);
        if (!verdict->launches.count)
            verdict_list_launches(verdict, profile, run->location);
    }
    profile_finish(profile);
    return profile;
}

struct profile *backend_read(const struct backend *backend, struct native native, const json_t *saved_findings,
                             struct error *err)
{
    AUTO_FINDINGS findings = findings_new(backend->findings);
    findings_load(&findings, saved_findings);
    native.findings = saved_findings ? findings.values : NULL;
    AUTO_PROFILE profile = profile_new(backend->name);
    if (!backend->read(&native, profile, err))
        return NULL;
    profile_finish(profile);
    return STEAL(&profile);
}
