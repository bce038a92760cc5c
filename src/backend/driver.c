#include "backend/driver.h"

struct profile *backend_judge(const struct backend *backend, const struct job *job, const struct pass *pass,
                              const struct run *run, struct verdict *verdict)
{
    struct profile *profile = profile_new(backend->name);
    verdict->findings = findings_new(backend->findings);
    verdict->gaps = json_object();
    backend->judge(job, pass, run, verdict, profile);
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
