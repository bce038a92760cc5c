/* One run gives the times and the pipes. Each further group of counters is a run of its own. */
#include "backend/msprof_task/msprof_task.h"

#include "base/text.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

const char *const msprof_task_groups[] = {"PipeUtilization",
                                          "PipelineExecuteUtilization",
                                          "ArithmeticUtilization",
                                          "Memory",
                                          "MemoryL0",
                                          "MemoryUB",
                                          "ResourceConflictRatio",
                                          "L2Cache",
                                          "MemoryAccess",
                                          NULL};

static const struct {
    const char *feature;
    const char *group;
} feature_groups[] = {{"memory", "Memory"}, {"memory-detail", "Memory"}, {"cache", "L2Cache"}};

/* A pass keeps its files under a block of its own. Any run has what these hold, and the details stay with the first. */
static const enum block further_blocks[] = {BLOCK_MEMORY_DETAIL, BLOCK_RAW_DATA, BLOCK_TIMELINE};

struct group_choice {
    const char *pipes;
    struct strvec further;
    char *unknown;
};

#define AUTO_GROUP_CHOICE AUTO(group_choice_release) struct group_choice

static void group_choice_release(struct group_choice *choice)
{
    strvec_release(&choice->further);
    free(choice->unknown);
}

static void add_group(struct group_choice *choice, const char *name)
{
    const char *const *group = msprof_task_groups;
    while (*group && strcasecmp(*group, name) != 0)
        group++;
    if (!*group)
        string_replace(&choice->unknown, name);
    else if (text_starts_with(*group, "Pipe"))
        choice->pipes = *group;
    else
        strvec_push_unique(&choice->further, *group);
}

static struct group_choice choose_groups(const struct job *job)
{
    const struct msprof_task_options *options = job->options;
    struct group_choice choice = {.pipes = job->timing_only ? GROUP_NONE : msprof_task_groups[0]};
    for (size_t i = 0; job->named_features && i < ARRAY_SIZE(feature_groups); i++)
        if (strvec_contains(job->named_features, feature_groups[i].feature))
            add_group(&choice, feature_groups[i].group);
    AUTO_STRVEC names = {0};
    VECTOR_EACH (value, &options->groups)
        strvec_split(&names, *value, ", ");
    VECTOR_EACH (name, &names)
        add_group(&choice, *name);
    return choice;
}

block_set msprof_task_more_blocks(const struct job *job)
{
    AUTO_GROUP_CHOICE choice = choose_groups(job);
    block_set blocks = 0;
    for (size_t i = 0; i < choice.further.count && i < ARRAY_SIZE(further_blocks); i++)
        blocks |= BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(further_blocks[i]);
    return blocks;
}

static bool check_groups(const struct job *job, const struct group_choice *choice, struct error *err)
{
    AUTO_FREE char *known = strvec_join(&job->offer->metrics, ", ");
    if (choice->unknown)
        return fail(err, ERROR_INPUT, "msprof has no group of counters \"%s\"; choose from %s", choice->unknown, known);
    if (job->timing_only && (choice->further.count || !text_equal(choice->pipes, GROUP_NONE)))
        return fail(err, ERROR_INPUT, "the preset timing takes no counters; leave out --aic-metrics, or use fast");
    AUTO_FREE char *further = strvec_join(&choice->further, ", ");
    return choice->further.count <= ARRAY_SIZE(further_blocks) ||
           fail(err, ERROR_INPUT,
                "a collection holds at most %zu groups of counters beside the pipes, and this asks for %s; collect "
                "the others into another --output",
                ARRAY_SIZE(further_blocks), further);
}

static bool check_capture(const struct capture *capture, struct error *err)
{
    if (capture->replay_mode)
        return fail(err, ERROR_INPUT, "msprof-task times one run and replays nothing; leave out --replay-mode");
    if (capture->op_type)
        return fail(err, ERROR_INPUT, "msprof-task reads each kernel's type from its table; leave out --op-type");
    AUTO_LAUNCH_FILTER filter = {0};
    return launch_filter_init(&filter, &(struct launch_choice){.kernel_name = capture->kernel_name}, err);
}

static void add_pass(struct plan *out, block_set blocks, const char *group, bool gives_samples)
{
    if (!blocks)
        return;
    struct pass *pass = plan_add_pass(out, PASS_MEASURE, blocks, group);
    pass->gives_samples = gives_samples;
    pass->needs_metric = true;
}

bool msprof_task_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err)
{
    AUTO_GROUP_CHOICE choice = choose_groups(job);
    if (!check_capture(job->capture, err) || !check_groups(job, &choice, err) || !msprof_task_check_command(job, err))
        return false;
    if (wanted == BLOCK_BIT(BLOCK_DISCOVERY) && !job->requested) {
        add_pass(out, wanted, GROUP_NONE, true);
        return true;
    }
    plan_refuse(out, wanted & ~MSPROF_TASK_BLOCKS & ~BLOCK_BIT(BLOCK_DISCOVERY), MSPROF_TASK_LOOKS_OUTSIDE);
    block_set first = wanted & MSPROF_TASK_BLOCKS;
    size_t further_count = MIN(choice.further.count, ARRAY_SIZE(further_blocks));
    for (size_t i = 0; i < further_count; i++)
        first &= ~BLOCK_BIT(further_blocks[i]);
    if (job->separate_passes) {
        BLOCK_EACH (block, first)
            add_pass(out, BLOCK_BIT(block), choice.pipes, block == block_next(first, 0));
    } else {
        add_pass(out, first, choice.pipes, true);
    }
    for (size_t i = 0; i < further_count; i++)
        add_pass(out, wanted & BLOCK_BIT(further_blocks[i]), choice.further.items[i], false);
    return true;
}
