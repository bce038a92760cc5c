#include "collect/dry_run.h"

#include "collect/pass.h"

static bool describe_pass(struct schedule *schedule, const struct pass_task *task, struct journal *journal,
                          struct error *err)
{
    long count = task->pass->gives_samples ? schedule->request->run.repeat : 1;
    for (long repeat = 0; repeat < count; repeat++) {
        struct pass_record *record = schedule_find_pass(schedule, task->pass, repeat);
        if (!record) {
            record = schedule_new_record(schedule, journal, task->pass, repeat);
            if (!pass_describe(task, journal, record, err))
                return false;
        }
        if (!repeat)
            schedule_take_attempt(schedule, record);
    }
    return true;
}

bool dry_run_describe(struct schedule *schedule, const struct subject *subject, struct journal *journal,
                      struct error *err)
{
    VECTOR_EACH (pass, &schedule->remaining.passes) {
        if (!schedule_settle(schedule, pass) || !schedule_needs_pass(schedule, pass))
            continue;
        const struct pass_task task = {schedule->request, subject_job_for(subject, schedule->job, pass->blocks), pass,
                                       false};
        if (!describe_pass(schedule, &task, journal, err))
            return false;
    }
    return true;
}
