/* What a run's log says of a pass that has not simply failed. */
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

const char *remarks_find_refused_metric(const struct job *job, const char *metrics, const struct msprof_log *log)
{
    if (!job || offer_has_metrics(job->offer, "Occupancy") || !msprof_log_shows(log, PHRASE_WRONG_CHIP) ||
        log->program_succeeded)
        return NULL;
    return metrics_hold(metrics, "Roofline") ? "Roofline" : metrics_hold(metrics, "BasicInfo") ? "BasicInfo" : NULL;
}

void remarks_refuse_metric(const struct pass *pass, const char *metric, struct verdict *verdict)
{
    struct msprof_findings *findings = verdict->findings.values;
    block_set blocks = pass->blocks;
    bool is_roofline = text_equal(metric, "Roofline");
    block_set lost = is_roofline ? blocks & BLOCK_BIT(BLOCK_ROOFLINE) : blocks;
    verdict_set(verdict, blocks, STATUS_EMPTY, "the profiler refused the run because of %s", metric);
    verdict_set(verdict, lost, STATUS_UNAVAILABLE,
                "the profiler lists %s but refuses it on this chip, as it does on a 310B%s", metric,
                is_roofline ? "" : "; the timing preset, the preflight and the count of launches all need it");
    BLOCK_EACH (block, lost)
        verdict->blocks[block].settled = true;
    findings->mendable = blocks & ~lost;
}
