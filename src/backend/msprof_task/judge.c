/* The status of a run, from its files and its log. An exit status of 0 says nothing. */
#include "backend/msprof_task/msprof_task.h"

#include "backend/kit/doubt.h"
#include "base/json.h"
#include "base/secret.h"
#include "base/text.h"

static void note_request(const struct job *job, const struct pass *pass, struct task_findings *findings)
{
    findings->choice = launch_choice_of(job->capture, pass);
    AUTO_STRVEC words = {0};
    strvec_push(&words, job->program.path);
    secret_redact_list(job->program.arguments, &words);
    findings->program_line = strvec_shell_line(&words);
}

static char *explain(const struct symptom_scan *log, const struct symptom *symptom)
{
    return symptom_explain(symptom, symptoms_message(log, symptom));
}

/* NULL if nothing but the files can tell. The caller frees it. */
static char *find_failure(const struct job *job, const struct run *run, const struct symptom_scan *log, bool is_read,
                          struct verdict *verdict)
{
    /* The program's own lines are in the log too, so a refusal counts only if there is indeed no data. */
    const struct symptom *refusal = is_read ? NULL : symptoms_find(log, SYMPTOM_HOPELESS, BLOCK_ALL);
    const struct symptom *stop = symptoms_find(log, SYMPTOM_STOPS, BLOCK_ALL);
    const struct symptom *failure = symptoms_find(log, SYMPTOM_FAILS, BLOCK_ALL);
    const struct symptom *no_data = is_read ? NULL : symptoms_find(log, SYMPTOM_EMPTIES, BLOCK_ALL);
    verdict->hopeless = refusal != NULL;
    if (refusal)
        return explain(log, refusal);
    if (stop && !(is_read && job && job->allow_program_failure)) {
        AUTO_FREE char *reason = explain(log, stop);
        return xasprintf(
            "%s%s", reason,
            is_read ? "; if it fails only when profiled, --allow-program-failure keeps the data, as partial" : "");
    }
    if (failure || no_data)
        return explain(log, failure ? failure : no_data);
    if (!run->process || run->process->return_code == 0)
        return NULL;
    AUTO_FREE char *end = process_describe_end(run->process);
    return xasprintf("msprof %s, so its files may not be whole; see its log", end);
}

static json_t *list_artifacts(const struct run_files *files)
{
    const struct {
        const char *name;
        const struct strvec *paths;
    } tables[] = {{"op_summary.csv", &files->tables},
                  {"op_statistic.csv", &files->statistics},
                  {"task_time.csv", &files->task_times},
                  {"api_statistic.csv", &files->api_totals}};
    json_t *csv = json_object();
    for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
        if (tables[i].paths->count)
            json_put_text(csv, tables[i].name, tables[i].paths->items[0]);
    json_t *artifacts = json_pack("{so}", "csv", csv);
    if (files->timelines.count)
        json_put_text(artifacts, "trace", files->timelines.items[0]);
    return artifacts;
}

static void judge_block(const struct task_run *tasks, const struct pass *pass, enum block block,
                        const struct profile *profile, struct verdict *verdict)
{
    /* A further group has one block, whichever that is. */
    bool is_further = pass->metric && !pass->gives_samples && !text_starts_with(pass->metric, "Pipe");
    block_set bit = BLOCK_BIT(block);
    if (block != BLOCK_DISCOVERY && !(MSPROF_TASK_BLOCKS & bit))
        verdict_set(verdict, bit, STATUS_UNAVAILABLE, MSPROF_TASK_LOOKS_OUTSIDE);
    else if (!profile_is_sound(profile))
        verdict_set(verdict, bit, STATUS_PARTIAL, "%s", profile->doubts.items[0]);
    else if ((is_further || block == BLOCK_MEMORY_DETAIL) && !tasks->list.samples.count)
        verdict_set(verdict, bit, STATUS_EMPTY,
                    "no launch has usable counters: they are absent or impossible; measure again on an idle device");
    else if (block == BLOCK_TIMELINE && !tasks->list.has_times)
        verdict_set(verdict, bit, STATUS_EMPTY, "the table has no start times");
    else
        verdict_set(verdict, bit, STATUS_OK, NULL);
    verdict->blocks[block].settled = verdict->blocks[block].status == STATUS_UNAVAILABLE;
    verdict->blocks[block].coverage = json_pack("{sI sI}", "tasks", (json_int_t)tasks->list.tasks.count,
                                                "chosen_launches", (json_int_t)tasks->chosen.count);
    verdict->blocks[block].artifacts = list_artifacts(&tasks->files);
}

void msprof_task_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                       struct profile *profile)
{
    if (job)
        note_request(job, pass, verdict->findings.values);
    AUTO_SYMPTOM_SCAN log = {0};
    msprof_task_scan_log(run, verdict, &log);
    AUTO_TASK_RUN tasks = {.location = run->location, .findings = verdict->findings.values};
    struct error err = {0};
    bool is_read = task_run_read(&tasks, &err);
    AUTO_FREE char *failure = find_failure(job, run, &log, is_read, verdict);
    if (failure || !is_read) {
        verdict_set(verdict, pass->blocks, failure || tasks.list.problems.count ? STATUS_FAILED : STATUS_EMPTY, "%s",
                    failure ? failure : err.message);
        return;
    }
    task_run_fill_profile(&tasks, pass->blocks, profile);
    BLOCK_EACH (block, pass->blocks)
        judge_block(&tasks, pass, block, profile, verdict);
    if (symptoms_find(&log, SYMPTOM_STOPS, BLOCK_ALL))
        doubt_program_failure(pass, "the program failed or crashed", verdict, profile);
}
