#include "backend/ncu/ncu.h"

#include "backend/kit/census.h"
#include "backend/kit/doubt.h"
#include "backend/ncu/read/read.h"
#include "backend/ncu/symptoms.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

static bool only_program_failed(const struct ncu_log *log, const struct symptom *symptom)
{
    return symptom && text_equal(symptom->status, "program_failed") && log->errors.count == 1;
}

/* `forgiven` gets what happened, if the program failed and the request allows that. */
static bool judge_run(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                      char **forgiven)
{
    AUTO_NCU_LOG log = {0};
    ncu_log_init(&log, verdict);
    /* With no report, the log is all that the run left. */
    AUTO_FREE char *log_path =
        path_is_folder(run->location) ? path_join(run->location, REPORT_LOG) : xstrdup(run->location);
    symptoms_scan_file(&log.scan, run->stderr_path);
    if (text_equal(path_name(log_path), REPORT_LOG))
        symptoms_scan_file(&log.scan, log_path);
    symptoms_scan_file(&log.scan, run->stdout_path);
    const struct symptom *symptom = symptoms_find(&log.scan, SYMPTOM_ANY, BLOCK_ALL);
    const char *first_error = log.errors.count ? log.errors.items[0] : NULL;

    AUTO_FREE char *end = process_describe_end(run->process);
    AUTO_FREE char *file = ncu_report_find_file(run->location);
    if (job->allow_program_failure && file && !run->process->timed_out && only_program_failed(&log, symptom)) {
        *forgiven = xasprintf("%s (%s)", symptom->cause, first_error);
        return true;
    }
    if (symptom && !run->process->timed_out) {
        bool quotes_ncu = text_matches_any(symptom->status, TEXT_LIST("program_failed", "refused"));
        AUTO_FREE char *explanation = symptom_explain(symptom, quotes_ncu ? first_error : NULL);
        verdict->hopeless = symptom->effect == SYMPTOM_HOPELESS;
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s: %s", symptom->status, explanation);
    } else if (run->process->timed_out) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED,
                    "ncu %s; ask for fewer features or launches, or raise --timeout", end);
    } else if (first_error || run->process->return_code != 0) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "ncu %s: %s", end,
                    first_error ? first_error : "it gave no reason; see the logs");
    } else if (!file) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "ncu ended well but wrote no report; see " REPORT_LOG);
    } else {
        return true;
    }
    return false;
}

static json_t *list_artifacts(const char *location, const struct ncu_reading *reading)
{
    json_t *csv = json_object();
    for (enum page_kind kind = PAGE_RAW; kind <= PAGE_SAMPLES; kind++) {
        AUTO_FREE char *page =
            ncu_report_stored_page(location, kind, reading->studied.count ? reading->studied.items[0]->id : 0);
        if (path_is_file(page))
            json_put_text(csv, path_name(page), page);
    }
    AUTO_FREE char *file = ncu_report_find_file(location);
    json_t *artifacts = json_object();
    json_put_text(artifacts, "report", file);
    json_put(artifacts, "csv", csv);
    return artifacts;
}

static json_t *describe_coverage(const struct run *run, const struct ncu_reading *reading,
                                 const struct profile *profile)
{
    AUTO_INTERN ranges = {0};
    VECTOR_EACH (view, &reading->views)
        intern_add_text(&ranges, (*view)->range);
    return json_pack("{sIsIsIsIss}", "ranges", (json_int_t)ranges.keys.count, "launches",
                     (json_int_t)reading->views.count, "kernels", (json_int_t)profile->kernels.count, "studied_kernels",
                     (json_int_t)reading->studied.count, "counter_permission",
                     run->process ? "granted" : "not_exercised");
}

static void judge_timeline(struct ncu_report *report, const struct ncu_reading *reading, struct verdict *verdict)
{
    AUTO_DETAIL detail = {.wanted = DETAIL_SERIES};
    struct error err = {0};
    if (!ncu_read_samples(report, reading->studied.items[0]->id, &detail, &err))
        verdict_set(verdict, BLOCK_BIT(BLOCK_TIMELINE), STATUS_FAILED, "%s", err.message);
    else if (!detail.series.count)
        verdict_set(verdict, BLOCK_BIT(BLOCK_TIMELINE), STATUS_EMPTY, "PmSampling took no sample of this kernel");
    else if (detail.notes.count)
        verdict_set(verdict, BLOCK_BIT(BLOCK_TIMELINE), STATUS_PARTIAL, "%s", detail.notes.items[0]);
}

static void judge_block(enum block block, struct ncu_report *report, const struct ncu_reading *reading,
                        const struct profile *profile, struct verdict *verdict)
{
    const char *gap = ncu_find_gap(reading, profile, block);
    const char *failure = block == BLOCK_SOURCE && reading->source_failure ? reading->source_failure : reading->damage;
    if (gap)
        verdict_set(verdict, BLOCK_BIT(block), failure ? STATUS_FAILED : STATUS_UNAVAILABLE, "%s",
                    failure ? failure : gap);
    else if (failure)
        verdict_set(verdict, BLOCK_BIT(block), STATUS_PARTIAL, "%s", failure);
    else
        verdict_set(verdict, BLOCK_BIT(block), STATUS_OK, NULL);
    if (!gap && block == BLOCK_TIMELINE)
        judge_timeline(report, reading, verdict);
    verdict->blocks[block].settled = verdict->blocks[block].status == STATUS_UNAVAILABLE;
}

static void judge_census(struct ncu_report *report, struct verdict *verdict, struct profile *profile)
{
    block_set blocks = BLOCK_BIT(BLOCK_DISCOVERY);
    struct error err = {0};
    if (!ncu_read_census(report, profile, &err))
        verdict_set(verdict, blocks, STATUS_FAILED, "%s", err.message);
    else if (profile->census.known)
        verdict_set(verdict, blocks, STATUS_OK, NULL);
    else
        verdict_set(verdict, blocks, STATUS_UNAVAILABLE,
                    "there are more than 20,000; shorten the run, or choose with --kernel-name");
    verdict->blocks[BLOCK_DISCOVERY].settled = verdict->blocks[BLOCK_DISCOVERY].status == STATUS_UNAVAILABLE;
}

static bool captured_all(const struct capture *capture, const struct ncu_reading *reading)
{
    return capture->launch_skip <= 0 && capture->warm_up <= 0 && !reading->lacks_launches &&
           (long)reading->views.count < ncu_launch_count(capture);
}

void ncu_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
               struct profile *profile)
{
    AUTO_FREE char *forgiven = NULL;
    if (job && run->process && !judge_run(job, pass, run, verdict, &forgiven))
        return;
    AUTO_NCU_REPORT report = {.location = run->location,
                              .profiler = job ? job->profiler : run->profiler,
                              .environment = job ? job->environment : NULL};
    if (pass->role == PASS_CENSUS) {
        judge_census(&report, verdict, profile);
        return;
    }
    struct ncu_reading reading = {0};
    struct error err = {0};
    if (!ncu_read_report(&report, pass->blocks, profile, &reading, &err)) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s", err.message);
        return;
    }
    BLOCK_EACH (block, pass->blocks) {
        judge_block(block, &report, &reading, profile, verdict);
        verdict->blocks[block].coverage = describe_coverage(run, &reading, profile);
        verdict->blocks[block].artifacts = list_artifacts(run->location, &reading);
    }
    if (forgiven)
        doubt_program_failure(pass, forgiven, verdict, profile);
    if (job && pass->gives_samples && captured_all(job->capture, &reading))
        census_count_captured(profile);
}
