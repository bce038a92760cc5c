/* Chooses the launches that count, and says what holds for the whole run. */
#include "backend/msprof_task/read/read.h"

#include "base/figure.h"
#include "base/json.h"
#include "base/path.h"
#include "profile/detail.h"
#include "profile/kernel_name.h"

#include <math.h>
#include <stdlib.h>

enum { NAMES_SHOWN = 5 };

static bool fail_without_table(const struct task_run *run, struct error *err)
{
    if (!path_is_folder(run->location) && !run->files.has_database)
        return fail(err, ERROR_INPUT,
                    "%s is from msprof or torch_npu, but is not its table of launches; name the op_summary*.csv or "
                    "kernel_details.csv beside it, or their folder",
                    run->location);
    return fail(err, ERROR_INPUT,
                "no table: %s %s no op_summary*.csv or kernel_details.csv; if the program launched a kernel, "
                "`msprof --export=on --output=PROF_FOLDER` writes one",
                run->location,
                run->files.has_database ? "was exported as a database, which is not read, and has" : "has");
}

/* The warm-up is each kernel's first launches on each device. */
static void choose_launches(struct task_run *run)
{
    const struct launch_choice *choice = &run->filter.choice;
    const struct task_list *list = &run->list;
    AUTO_INTERN places = {0};
    VECTOR(long) seen_counts = {0};
    long launch_count = 0;
    VECTOR_EACH (task, &list->tasks) {
        const struct task_kernel *kernel = task_kernel_of(list, task);
        if (kernel->is_communication || ++launch_count <= choice->skip || !kernel->is_taken)
            continue;
        if (choice->warm_up > 0) {
            const int64_t place[] = {kernel - list->kernels.items, task->device};
            size_t index = intern_add(&places, place, sizeof(place));
            long *seen = index < seen_counts.count ? &seen_counts.items[index] : VECTOR_PUSH(&seen_counts);
            if (++*seen <= choice->warm_up)
                continue;
        }
        if (choice->count <= 0 || (long)run->chosen.count < choice->count)
            *VECTOR_PUSH(&run->chosen) = (uint32_t)(task - list->tasks.items);
    }
    free(seen_counts.items);
}

static bool fail_without_launch(const struct task_run *run, struct error *err)
{
    AUTO_STRBUF names = {0};
    size_t kernel_count = 0;
    long launch_count = 0;
    VECTOR_EACH (kernel, &run->list.kernels) {
        if (kernel->is_communication || !kernel->row_count)
            continue;
        AUTO_FREE char *name = kernel_name_readable(kernel->name);
        if (kernel_count++ <= NAMES_SHOWN)
            strbuf_add_item(&names, "; ", kernel_count <= NAMES_SHOWN ? name : "...");
        launch_count += kernel->row_count;
    }
    if (!kernel_count)
        return fail(err, ERROR_INPUT, "no kernels: %s holds only communication; profile a part that launches a kernel",
                    run->location);
    return fail(err, ERROR_INPUT,
                "no kernels: --kernel-name, --warm-up and --launch-skip-before-match leave none of the %s of %s",
                figure_count((double)launch_count, "launch", "launches").text, names.data);
}

bool task_run_read(struct task_run *run, struct error *err)
{
    run_files_find(run->location, &run->files);
    if (!run->files.tables.count)
        return fail_without_table(run, err);
    if (!launch_filter_init(&run->filter, run->findings ? &run->findings->choice : NULL, err) ||
        !task_list_read(&run->list, &run->files.tables, &run->filter, err))
        return false;
    if (!run->list.problems.count)
        task_run_check_whole(&run->files, &run->list);
    choose_launches(run);
    return run->chosen.count || fail_without_launch(run, err);
}

void task_run_release(struct task_run *run)
{
    launch_filter_release(&run->filter);
    run_files_release(&run->files);
    task_list_release(&run->list);
    free(run->chosen.items);
}

static void add_work_totals(const struct task_list *list, struct profile *profile)
{
    double counts[2] = {0};
    double totals_ps[2] = {0};
    VECTOR_EACH (task, &list->tasks) {
        bool is_communication = task_kernel_of(list, task)->is_communication;
        counts[is_communication]++;
        totals_ps[is_communication] += task_picoseconds(task->duration_us);
    }
    metric_record(profile, &profile->metrics, "kernel_launches", counts[0]);
    metric_record(profile, &profile->metrics, "kernel_time_us", totals_ps[0] / 1e6);
    if (counts[1] > 0) {
        metric_record(profile, &profile->metrics, "communication_count", counts[1]);
        metric_record(profile, &profile->metrics, "communication_us", totals_ps[1] / 1e6);
    }
}

/* From the first launch that counts to the last, so that the pauses of a warm-up are left out with its launches. */
static void add_device_time(const struct task_run *run, struct profile *profile)
{
    int64_t ends_ns[TASK_DEVICE_LIMIT + 1] = {0};
    double busy_ns = 0;
    double idle_ns = 0;
    const struct launch_choice *choice = &run->filter.choice;
    bool is_narrowed = choice->skip > 0 || choice->warm_up > 0 || choice->count > 0;
    size_t end = is_narrowed ? run->chosen.items[run->chosen.count - 1] + 1 : run->list.tasks.count;
    for (size_t i = is_narrowed ? run->chosen.items[0] : 0; i < end; i++) {
        const struct task *task = &run->list.tasks.items[i];
        int64_t *end_ns = &ends_ns[task->device + 1];
        if (task->start_ns > *end_ns) {
            idle_ns += *end_ns ? (double)(task->start_ns - *end_ns) : 0;
            *end_ns = task->start_ns;
        }
        if (task_end_ns(task) > *end_ns) {
            busy_ns += (double)(task_end_ns(task) - *end_ns);
            *end_ns = task_end_ns(task);
        }
    }
    metric_record(profile, &profile->metrics, "device_busy_us", busy_ns / 1e3);
    metric_record(profile, &profile->metrics, "device_idle_us", idle_ns / 1e3);
    metric_record(profile, &profile->metrics, "device_busy_pct", 100 * busy_ns / (busy_ns + idle_ns));
}

/* Returns how many launches of the chosen kernels have a fault, and names the first of those kernels. */
static long count_faults(const struct task_list *list, bool impossible, struct strbuf *names)
{
    long total = 0;
    size_t kernel_count = 0;
    VECTOR_EACH (kernel, &list->kernels) {
        long count = !kernel->is_taken ? 0 : impossible ? kernel->impossible_count : kernel->untimed_count;
        AUTO_FREE char *name = count && kernel_count++ <= NAMES_SHOWN ? kernel_name_readable(kernel->name) : NULL;
        if (name)
            strbuf_add_item(names, ", ", kernel_count <= NAMES_SHOWN ? name : "...");
        total += count;
    }
    return total;
}

static void add_cautions(const struct task_run *run, struct profile *profile)
{
    const struct task_list *list = &run->list;
    VECTOR_EACH (problem, &list->problems)
        profile_doubt(profile, "%s", *problem);
    AUTO_STRBUF untimed = {0};
    long count = count_faults(list, false, &untimed);
    if (count)
        profile_doubt(profile, "the profiler lost the duration of %s (%s), so the totals are too low; measure again",
                      figure_count((double)count, "launch", "launches").text, untimed.data);
    AUTO_STRBUF impossible = {0};
    count = count_faults(list, true, &impossible);
    if (count)
        profile_warn(profile,
                     "the counters of %s (%s) are impossible, such as a core time far above the duration, and are "
                     "not used; the durations stand",
                     figure_count((double)count, "launch", "launches").text, impossible.data);
    if (run->chosen.count > TASK_LISTED_LIMIT)
        profile_warn(profile, "the first 10,000 launches, and the first of each shape, are listed one by one; the "
                              "times cover every launch");
    if (list->is_sampled && list->samples.count)
        profile_warn(profile, "past the first 10,000 launches, counters come from a random sample");
    if (list->has_other_shapes)
        profile_warn(profile, "the run has more than 20,000 shapes; each kernel's later ones share one group");
    if (!list->has_times)
        profile_warn(profile, "the start times are missing or were rounded by a spreadsheet, so there is no timeline "
                              "and no idle time, and launches are taken in the order of the rows");
}

static void count_launches(const struct task_list *list, struct profile *profile)
{
    VECTOR_EACH (kernel, &list->kernels) {
        AUTO_FREE char *name = kernel->is_taken ? kernel_name_readable(kernel->name) : NULL;
        if (name)
            profile_count_launches(profile, name, kernel->name, kernel->row_count + kernel->untimed_count);
    }
}

static void add_gaps(const struct task_list *list, block_set blocks, struct profile *profile)
{
    for (const struct feature_row *feature = feature_rows; feature->name; feature++)
        if (!(MSPROF_TASK_BLOCKS & BLOCK_BIT(feature->primary)))
            json_put_text(profile->gaps, feature->name, MSPROF_TASK_LOOKS_OUTSIDE);
    json_put_text(profile->gaps, "occupancy", MSPROF_TASK_LOOKS_OUTSIDE);
    if (!list->samples.count && (blocks & BLOCK_BIT(BLOCK_MEMORY_DETAIL)))
        json_put_text(profile->gaps, "compute",
                      "the run has no usable counters; record it with --task-time=on --ai-core=on, or with torch_npu's "
                      "Level1 and PipeUtilization");
}

static void add_core_counts(const struct task_list *list, const typical_launch_list *launches, struct profile *profile)
{
    VECTOR_EACH (launch, launches) {
        const struct task_kernel *row = task_kernel_of(list, &list->tasks.items[launch->task]);
        if (row->core && row->is_on_ai_cores)
            metric_record(profile, &launch->kernel->metrics, "cores_present",
                          json_get_double(profile->conditions, row->has_vector_blocks ? "vector_cores" : "cube_cores"));
    }
}

void task_run_fill_profile(struct task_run *run, block_set blocks, struct profile *profile)
{
    profile->main_metric = "duration_us";
    profile->program_line = run->findings ? arena_copy(&profile->arena, run->findings->program_line) : NULL;
    typical_launch_list typical = task_run_add_kernels(run, profile);
    task_run_suggest_commands(run, &typical, profile);
    task_run_add_conditions(&run->files, profile);
    add_core_counts(&run->list, &typical, profile);
    free(typical.items);
    add_work_totals(&run->list, profile);
    if (run->list.has_times)
        add_device_time(run, profile);
    if (!run->list.problems.count)
        count_launches(&run->list, profile);
    add_cautions(run, profile);
    add_gaps(&run->list, blocks, profile);
    *ARENA_PUSH(&profile->arena, &profile->sources) =
        (struct detail_source){.load = msprof_task_load_detail,
                               .path = arena_copy(&profile->arena, run->location),
                               /* The timeline is that of the run whose durations are shown. */
                               .leading_parts = blocks & BLOCK_BIT(BLOCK_DETAILS) ? DETAIL_ALL : 0};
    arena_absorb(&profile->arena, &run->list.arena);
}

bool msprof_task_read(const struct native *native, struct profile *profile, struct error *err)
{
    AUTO_TASK_RUN run = {.location = native->path, .findings = native->findings};
    if (!task_run_read(&run, err))
        return false;
    task_run_fill_profile(&run, native->blocks, profile);
    AUTO_FREE char *label = run_label(native->path);
    if (label)
        json_put_text(profile->provenance, "label", label);
    return true;
}
