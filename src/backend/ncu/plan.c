/* Which sections a request needs, in how many captures. */
#include "backend/ncu/ncu.h"

#include "backend/kit/census.h"
#include "backend/kit/tool.h"
#include "base/text.h"

#include <string.h>

enum { SECTION_LIMIT = 32, FILTER_LIMIT_BYTES = 4096 };

/* ncu only warns of an unknown set, and then measures nothing. */
static bool check_set(const struct offer *offer, const char *set, struct error *err)
{
    AUTO_STRBUF known = {0};
    VECTOR_EACH (option, &offer->options) {
        if (!text_starts_with(*option, NCU_SET_PREFIX))
            continue;
        if (text_equal(*option + strlen(NCU_SET_PREFIX), set))
            return true;
        strbuf_add_item(&known, ", ", *option + strlen(NCU_SET_PREFIX));
    }
    return fail(err, ERROR_INPUT, "this ncu has no set \"%s\"; choose from %s", set, strbuf_text(&known));
}

/* What the user chose in place of the features' sections, as a pass's metric; empty if nothing. */
static bool read_choice(const struct job *job, struct strvec *out, struct error *err)
{
    const struct ncu_options *options = job->options;
    if (options->set && options->sections.count)
        return fail(err, ERROR_INPUT, "give either --ncu-set or --ncu-section, not both");
    if (options->set) {
        strvec_format(out, NCU_SET_PREFIX "%s", options->set);
        return check_set(job->offer, options->set, err);
    }
    AUTO_STRVEC named = {0};
    VECTOR_EACH (value, &options->sections)
        strvec_split(&named, *value, ", ");
    if (named.count > SECTION_LIMIT)
        return fail(err, ERROR_INPUT, "%zu sections are named and the limit is 32; use --ncu-set full", named.count);
    VECTOR_EACH (name, &named) {
        if (!strvec_contains(&job->offer->metrics, *name)) {
            AUTO_FREE char *known = strvec_join(&job->offer->metrics, ", ");
            return fail(err, ERROR_INPUT, "this ncu has no section \"%s\"; choose from %s", *name, known);
        }
        strvec_push_unique(out, *name);
    }
    return true;
}

bool ncu_replays_ranges(const struct capture *capture)
{
    return capture->replay_mode && text_ends_with(capture->replay_mode, "range");
}

static bool check_capture(const struct job *job, struct error *err)
{
    const struct capture *capture = job->capture;
    const struct ncu_options *options = job->options;
    const char *filter = capture->kernel_name;
    if (capture->op_type)
        return fail(err, ERROR_INPUT, "ncu knows no operator types; choose kernels with --kernel-name");
    if (filter && (!*filter || *filter == '-' || strlen(filter) > FILTER_LIMIT_BYTES || strpbrk(filter, "\r\n")))
        return fail(err, ERROR_INPUT,
                    "--kernel-name must be a name, a pattern or regex:EXPRESSION, on one line of at "
                    "most 4,096 bytes");
    if (filter && ncu_replays_ranges(capture))
        return fail(err, ERROR_INPUT, "--replay-mode %s measures whole ranges, so --kernel-name cannot choose in them",
                    capture->replay_mode);
    AUTO_FREE char *version = tool_version(job->offer->help_text, "Version ");
    if (options->compress && version && strverscmp(version, "2025.4") < 0)
        return fail(err, ERROR_INPUT, "--compress-report needs ncu 2025.4 or later; leave it out");
    return true;
}

static void list_sections(const struct offer *offer, block_set blocks, struct strvec *out)
{
    BLOCK_EACH (block, blocks)
        for (const char *const *section = ncu_backend.metric_candidates[block]; *section; section++)
            if (strvec_contains(&offer->metrics, *section))
                strvec_push_unique(out, *section);
}

static void add_pass(const struct job *job, block_set blocks, const struct strvec *choice, struct plan *out)
{
    if (!blocks)
        return;
    AUTO_STRVEC sections = {0};
    if (choice->count)
        strvec_extend(&sections, choice);
    else
        list_sections(job->offer, (job->timing_only ? 0 : blocks) | BLOCK_BIT(BLOCK_DISCOVERY), &sections);
    AUTO_FREE char *metric = strvec_join(&sections, ",");
    /* The durations come from one pass: that of the first block asked for, which is the same after reuse. */
    block_set asked = blocks;
    BLOCK_EACH (block, job->requested)
        asked |= ncu_backend.metric_candidates[block] ? BLOCK_BIT(block) : 0;
    block_set counters = job->lines_apart ? asked & ~LINE_BLOCKS : asked;
    plan_add_pass(out, PASS_MEASURE, blocks, metric)->gives_samples =
        blocks & BLOCK_BIT(block_next(counters ? counters : asked, 0));
}

bool ncu_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err)
{
    AUTO_STRVEC choice = {0};
    if (!check_capture(job, err) || !read_choice(job, &choice, err))
        return false;
    if (wanted == BLOCK_BIT(BLOCK_DISCOVERY)) {
        add_pass(job, wanted, &(struct strvec){0}, out);
        return true;
    }
    block_set served = 0;
    BLOCK_EACH (block, wanted & ~BLOCK_BIT(BLOCK_DISCOVERY)) {
        const char *const *sections = ncu_backend.metric_candidates[block];
        if (!sections)
            plan_refuse(out, BLOCK_BIT(block), "Nsight Compute has nothing like it");
        else if (!strvec_contains(&job->offer->metrics, sections[0]))
            plan_refuse(out, BLOCK_BIT(block), "this ncu has no section %s; install a newer Nsight Compute",
                        sections[0]);
        else
            served |= BLOCK_BIT(block);
    }
    if (job->separate_passes) {
        BLOCK_EACH (block, served)
            add_pass(job, BLOCK_BIT(block), &choice, out);
        return true;
    }
    block_set apart = job->lines_apart ? served & LINE_BLOCKS : 0;
    add_pass(job, served & ~apart, &choice, out);
    add_pass(job, apart, &choice, out);
    return true;
}

/* ncu cannot list launches without profiling them. A launch's own attributes take no counter, and so no replay. */
void ncu_plan_census(const struct job *job, struct plan *out)
{
    if (ncu_replays_ranges(job->capture)) {
        plan_refuse(out, BLOCK_BIT(BLOCK_DISCOVERY),
                    "ranges cannot be counted without replaying them; use --launch-count all");
        return;
    }
    struct pass *pass = plan_add_pass(out, PASS_CENSUS, BLOCK_BIT(BLOCK_DISCOVERY), "launch__grid_size");
    pass->timeout_floor_seconds = CENSUS_TIMEOUT_SECONDS;
    pass->condition = xstrdup(CENSUS_CONDITION);
}
