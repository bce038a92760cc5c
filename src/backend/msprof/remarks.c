/* What a run's log says about figures that are otherwise whole. */
#include "backend/msprof/judge.h"

#include "base/message.h"
#include "base/text.h"

static bool warns_of_clock(const struct profile *profile)
{
    VECTOR_EACH (warning, &profile->warnings)
        if (text_starts_with(*warning, "low clock"))
            return true;
    return false;
}

void remarks_pass_on(const struct job *job, const struct pass *pass, const struct msprof_log *log,
                     struct profile *profile, struct msprof_findings *findings)
{
    const struct symptom *warm_cache = msprof_log_shows(log, PHRASE_WARM_CACHE);
    if (warm_cache && pass->gives_samples) {
        AUTO_FREE char *doubt = msprof_log_explain(log, warm_cache);
        profile_doubt(profile, "%s", doubt);
    }
    for (const struct symptom *symptom = msprof_symptoms; symptom->phrase; symptom++) {
        bool concerns_pass = !symptom->blocks || (symptom->blocks & pass->blocks);
        if (symptom->effect != SYMPTOM_WARNS || !concerns_pass || !symptoms_message(&log->scan, symptom) ||
            (text_equal(symptom->phrase, PHRASE_LOW_CLOCK) && warns_of_clock(profile)))
            continue;
        AUTO_FREE char *note = msprof_log_explain(log, symptom);
        strvec_push(&findings->notes, note);
        /* The second build's warnings stay out of the profile. */
        if (job->lines_apart && (symptom->blocks & pass->blocks & LINE_BLOCKS))
            message_warning("%s", note);
    }
}

void remarks_cut_simulation(const struct pass *pass, const char *reason, struct verdict *verdict,
                            struct profile *profile)
{
    BLOCK_EACH (block, pass->blocks) {
        if (!status_is_usable(verdict->blocks[block].status))
            continue;
        verdict_set(verdict, BLOCK_BIT(block), STATUS_PARTIAL, "%s", reason);
        /* Another simulation would take as long, and get as far. */
        verdict->blocks[block].settled = true;
    }
    profile_doubt(profile, "%s", reason);
}
