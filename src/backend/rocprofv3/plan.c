/* Which domains a request needs traced. */
#include "backend/rocprofv3/rocprofv3.h"

#include "base/text.h"

#include <string.h>

const struct trace_domain rocprofv3_domains[] = {
    {"kernel", BLOCK_ALL},
    {"memory-copy", ROCPROFV3_BLOCKS},
    {"hip-runtime", BLOCK_BIT(BLOCK_TIMELINE)},
    {"marker", BLOCK_BIT(BLOCK_TIMELINE)},
    {"hip", 0},
    {"hsa", 0},
    {"rccl", 0},
    {"memory-allocation", 0},
    {"scratch-memory", 0},
    {0},
};

static bool choose_domains(const struct job *job, block_set blocks, struct strvec *out, struct error *err)
{
    const struct rocprofv3_options *options = job->options;
    AUTO_STRVEC named = {0};
    VECTOR_EACH (value, &options->domains)
        strvec_split(&named, *value, ", ");
    VECTOR_EACH (name, &named) {
        if (!strvec_contains(&job->offer->metrics, *name)) {
            AUTO_FREE char *offered = strvec_join(&job->offer->metrics, ", ");
            return fail(err, ERROR_INPUT, "this rocprofv3 has no trace domain \"%s\"; choose from %s", *name, offered);
        }
    }
    for (const struct trace_domain *domain = rocprofv3_domains; domain->name; domain++) {
        const char *name = domain->name;
        bool is_wanted =
            named.count ? domain->blocks == BLOCK_ALL || strvec_contains(&named, name) : (domain->blocks & blocks) != 0;
        if (is_wanted && strvec_contains(&job->offer->metrics, name))
            strvec_push(out, name);
    }
    return true;
}

static bool check_capture(const struct capture *capture, struct error *err)
{
    if (capture->replay_mode)
        return fail(err, ERROR_INPUT, "rocprofv3 traces one run and replays nothing; leave out --replay-mode");
    if (capture->op_type)
        return fail(err, ERROR_INPUT, "rocprofv3 knows no operator types; choose kernels with --kernel-name");
    AUTO_LAUNCH_FILTER filter = {0};
    return launch_filter_init(&filter, &(struct launch_choice){.kernel_name = capture->kernel_name}, err);
}

/* Counters make kernels run one at a time, so the times come from a plain trace if the request has one. */
static void plan_counters(const struct job *job, bool has_copies, struct plan *out)
{
    struct pass *pass =
        plan_add_pass(out, PASS_MEASURE, BLOCK_BIT(BLOCK_MEMORY_DETAIL),
                      has_copies ? "kernel,memory-copy," ROCPROFV3_COUNTERS : "kernel," ROCPROFV3_COUNTERS);
    pass->gives_samples = (job->requested & ROCPROFV3_BLOCKS) == pass->blocks;
    pass->needs_metric = true;
}

bool rocprofv3_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err)
{
    bool only_lists = wanted == BLOCK_BIT(BLOCK_DISCOVERY);
    block_set served = only_lists ? wanted : wanted & ROCPROFV3_BLOCKS;
    AUTO_STRVEC domains = {0};
    block_set traced = job->timing_only ? BLOCK_BIT(BLOCK_DISCOVERY) : served;
    if (job->output_root && strchr(job->output_root, '%'))
        return fail(err, ERROR_INPUT, "rocprofv3 would expand the %% in %s; choose an --output without one",
                    job->output_root);
    if (!check_capture(job->capture, err) || !choose_domains(job, traced, &domains, err))
        return false;
    BLOCK_EACH (block, wanted & ~ROCPROFV3_BLOCKS & ~BLOCK_BIT(BLOCK_DISCOVERY))
        plan_refuse(out, BLOCK_BIT(block), "%s", rocprofv3_why_unavailable(block));
    /* Counters cost a run for each group, and not every GPU has them, so a preset does without. */
    bool counts = served & job->named & BLOCK_BIT(BLOCK_MEMORY_DETAIL) && strvec_contains(&job->offer->options, "-i");
    served &= counts ? ~BLOCK_BIT(BLOCK_MEMORY_DETAIL) : BLOCK_ALL;
    if (served & BLOCK_BIT(BLOCK_MEMORY_DETAIL) && !strvec_contains(&domains, "memory-copy")) {
        served &= ~BLOCK_BIT(BLOCK_MEMORY_DETAIL);
        plan_refuse(out, BLOCK_BIT(BLOCK_MEMORY_DETAIL), "copies are not traced; add --trace-domain memory-copy");
    }
    AUTO_FREE char *metric = strvec_join(&domains, ",");
    if (job->separate_passes) {
        BLOCK_EACH (block, served)
            plan_add_pass(out, PASS_MEASURE, BLOCK_BIT(block), metric)->gives_samples = block == block_next(served, 0);
    } else if (served) {
        plan_add_pass(out, PASS_MEASURE, served, metric)->gives_samples = true;
    }
    if (counts)
        plan_counters(job, strvec_contains(&domains, "memory-copy"), out);
    return true;
}

bool rocprofv3_counts(const struct pass *pass)
{
    return pass->metric && text_ends_with(pass->metric, ROCPROFV3_COUNTERS);
}

/* The copies are still to be had. */
void rocprofv3_follow_up(UNUSED const struct job *job, const struct pass *pass, const struct verdict *verdict,
                         struct plan *out)
{
    if (rocprofv3_counts(pass) && !status_is_usable(verdict->blocks[BLOCK_MEMORY_DETAIL].status))
        plan_add_pass(out, PASS_MEASURE, pass->blocks, "kernel,memory-copy")->gives_samples = pass->gives_samples;
}
