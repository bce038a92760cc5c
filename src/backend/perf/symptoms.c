/* What perf's own words say about a failure. */
#include "backend/perf/perf.h"

#include "backend/kit/symptoms.h"

#include <string.h>

#define NOT_ALLOWED(phrase)                                                                                            \
    {                                                                                                                  \
        (phrase), "this user may not sample programs",                                                                 \
            "have an administrator run `sysctl kernel.perf_event_paranoid=2`; a container must also allow the call "   \
            "perf_event_open",                                                                                         \
            .effect = SYMPTOM_HOPELESS                                                                                 \
    }

static const struct symptom symptoms[] = {
    {"Permission error mapping pages", "perf may not lock enough memory",
     "end this user's other recordings, or raise kernel.perf_event_mlock_kb", .effect = SYMPTOM_FAILS},
    NOT_ALLOWED("perf_event_paranoid"),
    NOT_ALLOWED("No permission to enable"),
    NOT_ALLOWED("Operation not permitted"),
    {"perf not found for kernel", "perf is not installed for the running kernel",
     "install linux-tools-$(uname -r), or name another release's perf with --profiler", .effect = SYMPTOM_HOPELESS},
    {"Function not implemented", "this kernel or sandbox has no perf events", "sample on another machine",
     .effect = SYMPTOM_HOPELESS},
    {"unknown option `no-bpf-event", "this perf is too old", "install 5.2 or later", .effect = SYMPTOM_HOPELESS},
    {"No space left on device", "the disk is full", "make room, or lower --perf-samples", .effect = SYMPTOM_FAILS},
    {0},
};

char *perf_explain_failure(const char *printed)
{
    const struct symptom *symptom = symptoms_find_in(symptoms, printed);
    if (symptom)
        return symptom_explain(symptom, NULL);
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, printed, "\n");
    AUTO_FREE char *line = strvec_join(&lines, " ");
    return xasprintf(
        "perf recorded nothing (%.300s); check it with `perf record true`, or name another with --profiler",
        *line ? line : "it printed no reason");
}
