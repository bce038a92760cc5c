#include "suite/pool.h"

#include "base/message.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A worker must have time to stop its own profiler politely. */
enum { WORKER_GRACE_SECONDS = 60 };

struct pool_slot {
    size_t case_index;
    const char *device;
};

struct pool {
    const struct pool_client *client;
    VECTOR(size_t) waiting; /* built, and not up to date */
    size_t slot_count;
    size_t busy_count;
    bool told_of_sharing;
    struct pool_slot *slots;
    struct process **workers; /* NULL where the slot is free */
};

static void pool_release(struct pool *pool)
{
    for (size_t i = 0; i < pool->slot_count; i++)
        process_free(pool->workers[i]);
    free(pool->waiting.items);
    free(pool->slots);
    free(pool->workers);
}

/* False only if we were interrupted. */
static bool measure(const struct pool_client *client, struct pool_task task, struct case_outcome *outcome,
                    struct error *err)
{
    *outcome = (struct case_outcome){0};
    snprintf(outcome->device, sizeof(outcome->device), "%s", task.device ? task.device : "");
    message_set_label(client->cases[task.index].name);
    outcome->measured = client->measure(&task, outcome, client->context, &outcome->error);
    message_set_label(NULL);
    if (outcome->measured)
        outcome->error = (struct error){0};
    else if (outcome->error.kind == ERROR_INTERRUPTED)
        *err = outcome->error;
    return outcome->error.kind != ERROR_INTERRUPTED;
}

bool pool_work(const struct pool_client *client, const char *device, struct error *err)
{
    AUTO_OUTCOME outcome = {0};
    return measure(client, (struct pool_task){.device = device}, &outcome, err) &&
           case_outcome_write(client->cases, &outcome, err) &&
           (outcome.measured || fail(err, outcome.error.kind, "%s", ""));
}

/* The device is part of what is reused, so a case is first looked at with the one it had. */
static const char *last_device(const struct suite_settings *settings, const struct suite_case *which)
{
    struct case_outcome last;
    if (!settings->devices.count)
        return NULL;
    case_outcome_read(which, &last);
    VECTOR_EACH (device, &settings->devices)
        if (text_equal(*device, last.device))
            return *device;
    return settings->devices.items[0];
}

/* Builds here, where the compilers are, and starts no worker for a case that is up to date. */
static bool admit(struct pool *pool, size_t index, struct error *err)
{
    const struct pool_client *client = pool->client;
    struct pool_task task = {index, last_device(client->settings, &client->cases[index]), .only_build = true};
    struct case_outcome outcome;
    if (!measure(client, task, &outcome, err))
        return false;
    if (!outcome.measured || outcome.up_to_date)
        return pool->client->ended(index, &outcome, pool->client->context, err);
    *VECTOR_PUSH(&pool->waiting) = index;
    return true;
}

static bool wants_another_slot(const struct pool *pool, const struct suite_case *which, const struct pool_slot *slot)
{
    const struct strvec *devices = &pool->client->settings->devices;
    return which->device && strvec_contains(devices, which->device) && !text_equal(which->device, slot->device) &&
           pool->slot_count >= devices->count;
}

/* The running case that has its working folder, or NULL. */
static const struct suite_case *find_rival(const struct pool *pool, const struct suite_case *which)
{
    for (size_t i = 0; which->working_folder && i < pool->slot_count; i++) {
        const struct suite_case *running = &pool->client->cases[pool->slots[i].case_index];
        if (pool->workers[i] && text_equal(which->working_folder, running->working_folder))
            return running;
    }
    return NULL;
}

/* Workers also take locks; this only keeps one from holding a slot while it waits. */
static bool fits(struct pool *pool, const struct suite_case *which, const struct pool_slot *slot)
{
    if (wants_another_slot(pool, which, slot))
        return false;
    const struct suite_case *rival = find_rival(pool, which);
    if (rival && !pool->told_of_sharing)
        message_warning("%s and %s share the working folder %s, so they run one at a time; give each case its own "
                        "WORKING_DIRECTORY to run them side by side",
                        rival->name, which->name, which->working_folder);
    pool->told_of_sharing |= rival != NULL;
    return !rival;
}

static bool start(struct pool *pool, size_t slot_index, size_t index, struct error *err)
{
    const struct suite_settings *settings = pool->client->settings;
    struct pool_slot *slot = &pool->slots[slot_index];
    AUTO_STRVEC argv = {0};
    strvec_extend(&argv, &settings->launcher);
    strvec_take(&argv, path_of_self());
    strvec_push_all(&argv, "run", "--worker", pool->client->cases[index].file, NULL);
    if (slot->device)
        strvec_format(&argv, "--device=%s", slot->device);
    if (settings->repeat > 0)
        strvec_format(&argv, "--repeat=%ld", settings->repeat);
    const struct process_spec spec = {
        .argv = &argv,
        .stdout_path = PROCESS_INHERIT,
        .stderr_path = PROCESS_INHERIT,
        .grace_seconds = WORKER_GRACE_SECONDS,
    };
    if (!case_outcome_forget(&pool->client->cases[index], err))
        return false;
    if (!process_start(&spec, &pool->workers[slot_index], err))
        return settings->launcher.count ? fail_within(err, "MSOPPROF_LAUNCHER") : false;
    slot->case_index = index;
    pool->busy_count++;
    return true;
}

static bool fill_slots(struct pool *pool, struct error *err)
{
    for (size_t slot = 0; slot < pool->slot_count; slot++) {
        for (size_t i = 0; !pool->workers[slot] && i < pool->waiting.count; i++) {
            size_t *waiting = &pool->waiting.items[i];
            if (!fits(pool, &pool->client->cases[*waiting], &pool->slots[slot]))
                continue;
            if (!start(pool, slot, *waiting, err))
                return false;
            memmove(waiting, waiting + 1, (--pool->waiting.count - i) * sizeof(*waiting));
        }
    }
    return true;
}

static bool reap(struct pool *pool, struct error *err)
{
    size_t slot = 0;
    struct process_result result;
    if (!process_wait_any(pool->workers, pool->slot_count, &slot, &result, err))
        return false;
    pool->busy_count--;
    size_t index = pool->slots[slot].case_index;
    struct case_outcome outcome;
    if (!case_outcome_read(&pool->client->cases[index], &outcome)) {
        AUTO_FREE char *end = process_describe_end(&result);
        if (pool->client->settings->launcher.count)
            error_set(&outcome.error, ERROR_ABORTED,
                      "the launcher %s, and left no result; it must wait for its command, on a machine that shares "
                      "this build folder",
                      end);
        else
            error_set(&outcome.error, ERROR_ABORTED, "its collector %s", end);
    }
    return pool->client->ended(index, &outcome, pool->client->context, err);
}

static bool run_workers(const struct pool_client *client, struct error *err)
{
    const struct suite_settings *settings = client->settings;
    size_t count = client->count;
    AUTO(pool_release) struct pool pool = {.client = client};
    pool.slot_count = (size_t)settings->job_count;
    pool.slots = xcalloc(pool.slot_count, sizeof(*pool.slots));
    pool.workers = xcalloc(pool.slot_count, sizeof(*pool.workers));
    for (size_t i = 0; i < pool.slot_count; i++)
        pool.slots[i].device = settings->devices.count ? settings->devices.items[i % settings->devices.count] : NULL;

    /* Cases are built while workers run, far enough ahead that each slot has its next one ready. */
    for (size_t next = 0; next < count || pool.busy_count || pool.waiting.count;) {
        bool wants_more = next < count && (pool.busy_count < pool.slot_count || pool.waiting.count < pool.slot_count);
        if (!(wants_more ? admit(&pool, next++, err) : reap(&pool, err)) || !fill_slots(&pool, err))
            return false;
    }
    return true;
}

bool pool_run(const struct pool_client *client, struct error *err)
{
    const struct suite_settings *settings = client->settings;
    if (settings->launcher.count || (settings->job_count > 1 && client->count > 1))
        return run_workers(client, err);
    for (size_t i = 0; i < client->count; i++) {
        struct pool_task task = {.index = i, .device = last_device(settings, &client->cases[i])};
        AUTO_OUTCOME outcome = {0};
        if (!measure(client, task, &outcome, err) || !client->ended(i, &outcome, client->context, err))
            return false;
    }
    return true;
}
