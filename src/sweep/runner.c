#include "sweep/runner.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "sweep/recipe.h"
#include "sweep/trial.h"
#include "sweep/worker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *private_path(const struct runner *runner, const char *name)
{
    return path_join(runner->plan->work_folder, name);
}

static char *slot_path(const struct runner *runner, size_t slot, const char *name)
{
    return xasprintf("%s/slots/%zu/%s", runner->plan->work_folder, slot, name);
}

bool runner_open(struct runner *runner, struct error *err)
{
    const struct sweep_plan *plan = runner->plan;
    AUTO_FREE char *journal = private_path(runner, "journal");
    AUTO_FREE char *hashes = private_path(runner, "hashes");
    runner->slot_count = (size_t)plan->settings->job_count;
    runner->process_count = runner->slot_count + builds_builder_count(plan);
    runner->processes = xcalloc(runner->process_count, sizeof(struct process *));
    runner->measuring = xcalloc(runner->slot_count, sizeof(struct attempt *));
    runner->builds.plan = plan;
    hash_cache_load(&runner->hashes, hashes);
    return (!plan->fresh || tree_remove(journal, err)) && measurements_open(&runner->journal, journal, err) &&
           builds_open(&runner->builds, err);
}

const struct attempt *runner_add(struct runner *runner, const struct attempt_spec *spec)
{
    const struct sweep_plan *plan = runner->plan;
    struct attempt *attempt = arena_allocate(&runner->attempts, sizeof(*attempt));
    attempt->point = spec->point;
    attempt->slot = spec->slot == ANY_SLOT ? ANY_SLOT : spec->slot % runner->slot_count;
    recipe_fill(&plan->recipe, &plan->space, spec->point, &attempt->task);
    VECTOR_EACH (record, &spec->extra->list)
        records_add(&attempt->task, record->key, record->value);
    if (plan->building.for_each_point)
        attempt->build = builds_request(&runner->builds, &attempt->task, false);
    if (spec->with_lines)
        attempt->lines_build = builds_request(&runner->builds, &attempt->task, true);
    return *VECTOR_PUSH(&runner->waiting) = attempt;
}

static struct digest name_of(const struct records *task)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (record, &task->list) {
        hasher_add_text(&hasher, record->key);
        hasher_add_text(&hasher, record->value);
    }
    return hasher_finish(&hasher);
}

static void use_builds(struct attempt *attempt)
{
    struct records *task = &attempt->task;
    if (attempt->lines_build) {
        const char *failure = records_get(&attempt->lines_build->answer, BUILD_FAILURE);
        const char *program = builds_find_copy(attempt->lines_build, records_get(task, "--app"));
        AUTO_FREE char *reason = xasprintf("the program could not be built with line tables: %.*s",
                                           failure ? (int)strcspn(failure, "\n") : 0, failure ? failure : "");
        records_add(task, program ? TASK_LINES : TASK_LINES_FAILURE, program ? program : reason);
    }
    if (attempt->build) {
        struct records moved = {0};
        builds_apply(attempt->build, task, &moved);
        records_release(task);
        *task = moved;
    }
}

/* A copy of the task, with where it runs. */
static void place(const struct runner *runner, const struct attempt *attempt, size_t slot, const char *device,
                  struct records *out)
{
    const struct strvec *devices = &runner->plan->settings->devices;
    const struct measurement *earlier = attempt->measurement;
    AUTO_FREE char *folder = xasprintf("%s/points/%.16s", runner->plan->work_folder, earlier->name.hex);
    AUTO_FREE char *collection = slot_path(runner, slot, "collection");
    AUTO_FREE char *hashes = slot_path(runner, slot, "hashes");
    records_add(out, "--output", collection);
    VECTOR_EACH (record, &attempt->task.list)
        records_add(out, record->key, record->value);
    records_add(out, TASK_FOLDER, folder);
    records_add(out, TASK_HASHES, hashes);
    records_add(out, TASK_RESULTS, runner->plan->output);
    records_add(out, TASK_IDENTITY, earlier->identity.hex);
    records_add_all(out, TASK_OUTPUT, &runner->journal.outputs);
    records_add_all(out, TASK_POOL, devices);
    if (devices->count)
        records_add(out, TASK_DEVICE,
                    device && strvec_contains(devices, device) ? device : devices->items[slot % devices->count]);
}

/* Whatever keeps it from being checked here, such as a profiler that only the launcher's machines have, is for the
 * process that measures it to find. */
static bool check_earlier(struct runner *runner, struct attempt *attempt, struct error *err)
{
    struct measurement *earlier = attempt->measurement;
    if (!*earlier->identity.hex)
        return true;
    AUTO_KEY_VALUES task = {0};
    struct error why = {0};
    bool holds = false;
    place(runner, attempt, 0, earlier->device, &task);
    if (trial_holds(&task, &runner->hashes, &holds, &why) && holds)
        earlier->state = MEASUREMENT_CURRENT;
    return why.kind != ERROR_INTERRUPTED || fail(err, why.kind, "%s", why.message);
}

/* For one whose builds have ended. It needs a slot if its measurement is then under way, and it is no twin. */
static bool admit(struct runner *runner, struct attempt *attempt, struct error *err)
{
    const char *failure = attempt->build ? records_get(&attempt->build->answer, BUILD_FAILURE) : NULL;
    attempt->is_compiled = !failure;
    if (!failure)
        use_builds(attempt);
    struct digest name = name_of(&attempt->task);
    struct measurement *measurement = attempt->measurement = measurements_find(&runner->journal, &name);
    attempt->is_twin = measurement->state != MEASUREMENT_EARLIER;
    if (attempt->is_twin)
        return true;
    measurement->state = failure ? MEASUREMENT_CURRENT : MEASUREMENT_UNDER_WAY;
    if (failure)
        measurement->reason = xasprintf("it does not compile: %s", failure);
    return failure || check_earlier(runner, attempt, err);
}

static bool record(struct runner *runner, struct attempt *attempt, bool holds, struct error *err)
{
    attempt->measurement->state = MEASUREMENT_CURRENT;
    attempt->is_new = !holds;
    return holds || !*attempt->measurement->identity.hex ||
           measurements_append(&runner->journal, attempt->measurement, err);
}

static bool has_processes(const struct runner *runner)
{
    bool found = false;
    for (size_t i = 0; i < runner->process_count; i++)
        found |= runner->processes[i] != NULL;
    return found;
}

/* With nothing to do meanwhile, it is measured here, which saves a process and asking the profiler what it offers. */
static bool start(struct runner *runner, struct attempt *attempt, size_t slot, struct error *err)
{
    const struct strvec *launcher = &runner->plan->settings->launcher;
    AUTO_KEY_VALUES task = {0};
    place(runner, attempt, slot, NULL, &task);
    bool holds = false;
    if (runner->slot_count == 1 && !launcher->count && !has_processes(runner))
        return trial_measure(&task, &runner->hashes, &holds, attempt->measurement, err) &&
               record(runner, attempt, holds, err);
    AUTO_FREE char *path = slot_path(runner, slot, "task");
    runner->measuring[slot] = attempt;
    return worker_start(path, &task, launcher, &runner->processes[slot], err);
}

static size_t find_free_slot(const struct runner *runner, const struct attempt *attempt)
{
    for (size_t slot = 0; slot < runner->slot_count; slot++)
        if (!runner->processes[slot] && (attempt->slot == ANY_SLOT || attempt->slot == slot))
            return slot;
    return ANY_SLOT;
}

static bool is_built(const struct attempt *attempt)
{
    return (!attempt->build || attempt->build->has_ended) && (!attempt->lines_build || attempt->lines_build->has_ended);
}

static bool has_ended(const struct attempt *attempt)
{
    return attempt->measurement && attempt->measurement->state == MEASUREMENT_CURRENT;
}

/* Moves on all that can be moved, but returns to the caller as soon as what it waits for has ended here. */
static bool advance(struct runner *runner, const struct attempt *awaited, struct error *err)
{
    for (size_t i = runner->slot_count; runner->builds.store && i < runner->process_count; i++)
        if (!runner->processes[i] && !builds_start(&runner->builds, i - runner->slot_count, &runner->processes[i], err))
            return false;
    for (size_t i = 0;
         i < runner->waiting.count && (!has_ended(awaited) || has_processes(runner) || runner->slot_count > 1);) {
        struct attempt **place = &runner->waiting.items[i];
        struct attempt *attempt = *place;
        if (!attempt->measurement && is_built(attempt) && !admit(runner, attempt, err))
            return false;
        bool needs_slot = attempt->measurement && !attempt->is_twin && !has_ended(attempt);
        size_t slot = needs_slot ? find_free_slot(runner, attempt) : ANY_SLOT;
        if (!attempt->measurement || (needs_slot && slot == ANY_SLOT)) {
            i++;
            continue;
        }
        if (needs_slot && !start(runner, attempt, slot, err))
            return false;
        records_release(&attempt->task);
        memmove(place, place + 1, (--runner->waiting.count - i) * sizeof(struct attempt *));
    }
    return true;
}

static bool reap(struct runner *runner, struct error *err)
{
    size_t index = 0;
    struct process_result end;
    if (!process_wait_any(runner->processes, runner->process_count, &index, &end, err))
        return false;
    if (index >= runner->slot_count)
        return builds_end(&runner->builds, index - runner->slot_count, &end, err);
    AUTO_FREE char *path = slot_path(runner, index, "task");
    struct attempt *attempt = runner->measuring[index];
    bool holds = false;
    if (worker_take_measurement(path, &end, &holds, attempt->measurement, err))
        return record(runner, attempt, holds, err);
    if (err->kind != ERROR_ABORTED)
        return false;
    /* A point may take its worker with it, as when a launcher ends a job that wants too much memory. */
    struct measurement *lost = attempt->measurement;
    measurement_release(lost);
    *lost = (struct measurement){.name = lost->name, .value = NAN, .reason = xstrdup(err->message)};
    *err = (struct error){0};
    return record(runner, attempt, false, err);
}

bool runner_wait(struct runner *runner, const struct attempt *attempt, struct error *err)
{
    while (advance(runner, attempt, err)) {
        if (has_ended(attempt))
            return true;
        if (!reap(runner, err))
            return false;
    }
    return false;
}

void runner_forget(const struct runner *runner, const struct attempt *attempt)
{
    attempt->measurement->identity = (struct digest){""};
    if (attempt->build)
        builds_forget_failure(&runner->builds, attempt->build);
}

bool runner_finish(struct runner *runner, struct error *err)
{
    AUTO_FREE char *hashes = private_path(runner, "hashes");
    AUTO_FREE char *points = private_path(runner, "points");
    AUTO_INTERN used = {0};
    AUTO_STRVEC names = {0};
    VECTOR_EACH (measurement, &runner->journal.all)
        if ((*measurement)->state == MEASUREMENT_CURRENT)
            intern_add(&used, (*measurement)->name.hex, 16);
    if (path_is_folder(points) && !tree_list_names(points, &names, err))
        return false;
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(points, *name);
        if (intern_find_text(&used, *name) == INTERN_ABSENT && !tree_remove(path, err))
            return false;
    }
    hash_cache_save(&runner->hashes, hashes);
    return measurements_finish(&runner->journal, err) && builds_tidy(&runner->builds, err);
}

void runner_release(struct runner *runner)
{
    for (size_t i = 0; i < runner->process_count; i++)
        process_free(runner->processes[i]);
    VECTOR_EACH (attempt, &runner->waiting)
        records_release(&(*attempt)->task);
    free(runner->waiting.items);
    free(runner->processes);
    free(runner->measuring);
    arena_release(&runner->attempts);
    hash_cache_release(&runner->hashes);
    builds_release(&runner->builds);
    measurements_release(&runner->journal);
}
