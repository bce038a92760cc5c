#include "backend/ncu/ncu.h"

#include "backend/ncu/pages.h"
#include "backend/ncu/read.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "format/lines.h"

#include <stdlib.h>
#include <string.h>

struct log_findings {
    const struct ncu_symptom *symptom;
    char first_error[600];
};

/* Only ncu's own lines count: the rest of the output is the program's. */
static void scan_log(const char *path, struct log_findings *log, struct verdict *verdict)
{
    static const char error_mark[] = "==ERROR==";
    AUTO_LINES lines = NULL;
    struct error ignored;
    if (!path || !lines_open(path, &lines, &ignored))
        return;
    for (struct line line; lines_next_with(lines, '=', &line);) {
        bool is_error = text_starts_with(line.text, error_mark);
        if (!is_error && !text_starts_with(line.text, "==WARNING=="))
            continue;
        verdict_add_warning(verdict, line.text, line.length);
        log->symptom = ncu_find_symptom(line.text, log->symptom);
        if (is_error && !*log->first_error)
            snprintf(log->first_error, sizeof(log->first_error), "%s", text_trim(line.text + strlen(error_mark)));
    }
}

static bool judge_run(const struct pass *pass, const struct run *run, struct verdict *verdict)
{
    struct log_findings log = {0};
    /* With no report, the log is all that the run left. */
    AUTO_FREE char *log_path =
        path_is_folder(run->location) ? path_join(run->location, REPORT_LOG) : xstrdup(run->location);
    scan_log(run->stderr_path, &log, verdict);
    scan_log(text_equal(path_name(log_path), REPORT_LOG) ? log_path : NULL, &log, verdict);
    scan_log(run->stdout_path, &log, verdict);

    AUTO_FREE char *end = process_describe_end(run->process);
    AUTO_FREE char *file = ncu_report_find_file(run->location);
    if (log.symptom && !run->process->timed_out) {
        bool quotes_ncu =
            text_equal(log.symptom->status, "program_failed") || text_equal(log.symptom->status, "refused");
        verdict->hopeless = log.symptom->hopeless;
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s: %s%s%s%s; %s", log.symptom->status, log.symptom->cause,
                    quotes_ncu ? " (" : "", quotes_ncu ? log.first_error : "", quotes_ncu ? ")" : "", log.symptom->fix);
    } else if (run->process->timed_out) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED,
                    "ncu %s; ask for fewer features or launches, or raise --timeout", end);
    } else if (*log.first_error || run->process->return_code != 0) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "ncu %s: %s", end,
                    *log.first_error ? log.first_error : "it gave no reason; see the logs");
    } else if (!file) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "ncu ended well but wrote no report; see " REPORT_LOG);
    } else {
        return true;
    }
    return false;
}

static json_t *list_artifacts(const char *location, const struct reading *reading)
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

static json_t *describe_coverage(const struct run *run, const struct reading *reading, const struct profile *profile)
{
    AUTO_INTERN ranges = {0};
    VECTOR_EACH (view, &reading->views)
        intern_add_text(&ranges, (*view)->range);
    return json_pack("{sIsIsIsIss}", "ranges", (json_int_t)ranges.keys.count, "launches",
                     (json_int_t)reading->views.count, "kernels", (json_int_t)profile->kernels.count, "studied_kernels",
                     (json_int_t)reading->studied.count, "counter_permission",
                     run->process ? "granted" : "not_exercised");
}

static void judge_timeline(struct ncu_report *report, const struct reading *reading, struct verdict *verdict)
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

static void judge_block(enum block block, struct ncu_report *report, const struct reading *reading,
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

void ncu_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
               struct profile *profile)
{
    if (run->process && !judge_run(pass, run, verdict))
        return;
    AUTO_NCU_REPORT report = {.location = run->location,
                              .profiler = job ? job->profiler : run->profiler,
                              .environment = job ? job->environment : NULL};
    struct reading reading = {0};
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
}
