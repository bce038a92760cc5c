#include "diagnosis/diagnose.h"

#include "base/json.h"
#include "base/text.h"
#include "diagnosis/peaks.h"
#include "diagnosis/rules.h"
#include "diagnosis/useful_work.h"

#include <math.h>
#include <string.h>

/* A smaller bound is within what a change can lose by accident. */
static const double WORTHWHILE_GAIN = 1.15;
static const double DOMINANT_SHARE = 0.5;

static double worth_of(const struct finding *finding)
{
    return isnan(finding->gain) ? fmax(finding->share, 0) : 1 - 1 / finding->gain;
}

/* Equals keep the order in which they come. */
static void insert_ranked(struct arena *arena, finding_list *list, struct finding finding)
{
    size_t at = (size_t)(ARENA_PUSH(arena, list) - list->items);
    for (; at && worth_of(&list->items[at - 1]) < worth_of(&finding); at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = finding;
}

const struct finding *diagnosis_find(const struct diagnosis *diagnosis, const char *rule)
{
    VECTOR_EACH (finding, &diagnosis->findings)
        if (text_equal(finding->rule, rule))
            return finding;
    return NULL;
}

static const struct remedy *find_remedy(const struct platform *platform, const char *rule, const char *variant)
{
    AUTO_FREE char *name = variant ? xasprintf("%s/%s", rule, variant) : xstrdup(rule);
    return platform_find_remedy(platform, name);
}

static struct finding make_finding(const char *rule, const struct sighting *seen, const struct remedy *remedy)
{
    double gain = isfinite(seen->gain) ? round(fmax(seen->gain, 1) * 1e3) / 1e3 : (double)NAN;
    return (struct finding){.rule = rule,
                            .title = seen->title ? seen->title : remedy->title,
                            .evidence = seen->evidence,
                            .fix = remedy->fix,
                            .gain = gain,
                            .share = round((isnan(gain) ? seen->share : 1 - 1 / gain) * 1e3) / 1e3,
                            .line = -1};
}

/* The hottest of the user's own, where paths tell them from the toolkit's. */
static void add_line(const struct kernel *kernel, struct finding *finding)
{
    const struct line_cost *chosen = kernel->lines.count ? kernel->lines.items : NULL;
    for (size_t i = kernel->lines.count; i--;)
        if (kernel->lines.items[i].file[0] != '/' && 2 * kernel->lines.items[i].cost >= kernel->lines.items[0].cost)
            chosen = &kernel->lines.items[i];
    if (chosen && chosen->line > 0) {
        finding->file = chosen->file;
        finding->line = chosen->line;
    }
}

static double cap_gain(const struct kernel_figures *figures, const struct kernel_rule *rule, double gain,
                       const struct diagnosis *diagnosis)
{
    double floor_us = fmax(figures->platform->shortest_launch_us, rule->keeps_work ? diagnosis->shortest_us : 0);
    double most = figures->is_simulated ? (double)NAN : figures->duration_us / floor_us;
    return gain > most ? most : gain;
}

static void apply_rule(const struct kernel_figures *figures, const struct limit *limit, const struct kernel_rule *rule,
                       struct diagnosis *out)
{
    if (!platform_find_remedy(figures->platform, rule->name) ||
        (limit->bound == BOUND_OVERHEAD && !rule->fits_any_length))
        return;
    struct sighting seen = rule->look(figures, limit);
    const struct remedy *remedy = seen.evidence ? find_remedy(figures->platform, rule->name, seen.variant) : NULL;
    if (!remedy)
        return;
    seen.gain = cap_gain(figures, rule, seen.gain, out);
    struct finding finding = make_finding(rule->name, &seen, remedy);
    if (rule->has_line)
        add_line(figures->kernel, &finding);
    if (!seen.is_out_of_reach && !(finding.gain < (rule->least_gain > 0 ? rule->least_gain : WORTHWHILE_GAIN))) {
        insert_ranked(figures->arena, &out->findings, finding);
    } else if (remedy->subject) {
        finding.title = remedy->subject;
        finding.fix = NULL;
        insert_ranked(figures->arena, &out->dismissed, finding);
    }
}

static void apply_rules(const struct kernel_figures *figures, const struct limit *limit, bool last_resorts,
                        struct diagnosis *out)
{
    if (figures->kernel->type && text_equal(figures->kernel->type, figures->platform->runtime_type))
        return;
    for (const struct kernel_rule *rule = kernel_rules; rule->name; rule++)
        if (rule->is_last_resort == last_resorts && !(last_resorts && out->findings.count))
            apply_rule(figures, limit, rule, out);
}

/* A lead gives way to a rule of ours that saw the same cause. At a limit, only a promise of real gain is worth making.
 */
static void add_leads(const struct kernel_figures *figures, const struct limit *limit, struct diagnosis *out)
{
    VECTOR_EACH (lead, &figures->kernel->leads) {
        const struct finding *same = diagnosis_find(out, lead->rule);
        if (limit->bound == BOUND_OVERHEAD || (same && !same->is_lead) ||
            (limit->is_full && !(lead->gain >= WORTHWHILE_GAIN)))
            continue;
        struct finding finding = *lead;
        AUTO_FREE char *file = lead->file ? profile_short_path(figures->profile, lead->file) : NULL;
        finding.file = arena_copy(figures->arena, file);
        finding.is_lead = true;
        /* A profiler's estimate is of the first launch. */
        if (figures->launch && figures->launch != figures->kernel->launches.items)
            finding.gain = NAN;
        insert_ranked(figures->arena, &out->findings, finding);
    }
}

static const char *describe_bound(const struct kernel_figures *figures, const struct limit *limit, bool at_limit)
{
    const struct core_use *cores = &figures->cores;
    const char *verdict = limit->words;
    if (verdict && limit->bound != BOUND_OVERHEAD && cores->blocks < cores->present)
        verdict = arena_format(figures->arena, "%s, on %.0f of %.0f %s", verdict, cores->blocks, cores->present,
                               cores->kind->label);
    if (at_limit)
        return arena_format(figures->arena, "%s, and at its limit", verdict);
    return limit->reason ? arena_format(figures->arena, "%s: %s", verdict, limit->reason) : verdict;
}

static const char *describe_lack(const struct kernel_figures *figures, const struct limit *limit)
{
    const char *chip = json_get_text(figures->profile->conditions, "chip");
    if (limit->bound == BOUND_OVERHEAD || figures->is_simulated)
        return NULL;
    if (!figures->unit_count && figures->kernel->groups.count > 1 && !figures->launch)
        return "Its launches differ in shape, and this result holds only their medians.";
    if (!figures->unit_count)
        return figures->cores.kind || !figures->kernel->type ? figures->platform->counters_hint : NULL;
    if (limit->lacks_rate)
        return figures->platform->rate_hint;
    if (!figures->platform->chips || figures->chip)
        return NULL;
    const struct chip *example = figures->platform->chips;
    while (example->name && chip && !text_starts_with(example->name, chip))
        example++;
    if (!example->name)
        return arena_format(figures->arena, "The peaks of %s are not known, so they are left out.", chip);
    return arena_format(figures->arena, "For the chip's peaks, name %s with --chip, such as --chip %s.",
                        chip ? "its model" : "it", example->name);
}

static const char *describe_basis(const struct kernel_figures *figures)
{
    const struct launch *launch = figures->launch;
    if (!launch)
        return NULL;
    return arena_format(
        figures->arena, "Its launches differ. This is of launch %ld%s%s%s, typical of where the time goes.",
        launch->index, launch->shape ? " (" : "", launch->shape ? launch->shape : "", launch->shape ? ")" : "");
}

/* A summary of an earlier release has advice that no finding stands behind. It follows the findings' own. */
static text_list earlier_advice(const struct kernel *kernel)
{
    size_t own_count = kernel->diagnosis.findings.count;
    if (kernel->advice.count <= own_count)
        return (text_list){0};
    return (text_list){.items = kernel->advice.items + own_count, .count = kernel->advice.count - own_count};
}

static struct diagnosis diagnose_kernel(const struct kernel_figures *figures, const struct limit *limit)
{
    struct diagnosis out = diagnosis_none();
    out.is_made = true;
    out.bound = limit->bound;
    out.cost = figures->profile->main_metric ? figures_get(figures, figures->profile->main_metric) : (double)NAN;
    if (!figures->is_simulated)
        peaks_add_measured(figures, &out);
    apply_rules(figures, limit, false, &out);
    add_leads(figures, limit, &out);
    out.at_limit = limit->is_full && !out.findings.count && !earlier_advice(figures->kernel).count;
    if (!out.at_limit)
        apply_rules(figures, limit, true, &out);
    out.verdict = describe_bound(figures, limit, out.at_limit);
    out.note = describe_lack(figures, limit);
    out.basis = out.verdict || out.findings.count ? describe_basis(figures) : NULL;
    return out;
}

/* What units that were measured whole suggest is kept as a hint. Nothing is promised, and no bound is named. */
static struct diagnosis weaken(const struct kernel_figures *figures, const struct diagnosis *confident)
{
    struct diagnosis out = diagnosis_none();
    out.is_made = true;
    out.note = "The figures are in doubt, so no bound or gain is given.";
    if (figures->unit_count)
        out.findings = confident->findings;
    VECTOR_EACH (finding, &out.findings) {
        finding->evidence = arena_format(figures->arena, "by figures that are in doubt, %s", finding->evidence);
        finding->gain = finding->share = NAN;
        finding->is_lead = false;
    }
    return out;
}

static struct limiter limiter_of(const struct kernel *kernel, const struct limit *limit)
{
    /* A profiler's own verdict stands where the counters give none. */
    if (!limit->words)
        return (struct limiter){NULL, NAN, kernel->limiter.verdict};
    if (!limit->unit.row)
        return (struct limiter){NULL, NAN, limit->words};
    return (struct limiter){limit->unit.row->name, round(limit->unit.share * 1e8) / 1e6, limit->words};
}

static void replace_diagnosis(struct profile *profile, struct kernel *kernel, struct diagnosis diagnosis)
{
    const text_list earlier = earlier_advice(kernel);
    kernel->advice = (text_list){0};
    kernel->diagnosis = diagnosis;
    VECTOR_EACH (finding, &diagnosis.findings) {
        const char *sentence = finding_sentence(&profile->arena, finding);
        *ARENA_PUSH(&profile->arena, &kernel->advice) = sentence;
    }
    VECTOR_EACH (advice, &earlier)
        *ARENA_PUSH(&profile->arena, &kernel->advice) = *advice;
}

static struct diagnosis diagnose_program(struct profile *profile, const struct platform *platform)
{
    struct diagnosis out = diagnosis_none();
    out.is_made = true;
    for (const struct program_rule *rule = program_rules; rule->name && profile_is_sound(profile); rule++) {
        const struct remedy *remedy = platform_find_remedy(platform, rule->name);
        struct sighting seen = remedy ? rule->look(profile, platform) : (struct sighting){0};
        if (seen.evidence)
            insert_ranked(&profile->arena, &out.findings, make_finding(rule->name, &seen, remedy));
    }
    if (out.findings.count && worth_of(out.findings.items) >= DOMINANT_SHARE)
        out.bound = BOUND_OVERHEAD;
    return out;
}

/* Whoever tunes the costliest kernel of a program that mostly waits for its host should know what that can bring. */
static void add_host_gaps(const struct kernel_figures *figures, struct diagnosis *out)
{
    const struct profile *profile = figures->profile;
    const struct finding *gaps = diagnosis_find(&profile->diagnosis, "host_gaps");
    if (!gaps || gaps->share < DOMINANT_SHARE || out->at_limit)
        return;
    double share = kernel_total_cost(profile, figures->kernel) / program_span_us(profile);
    *ARENA_PUSH(figures->arena, &out->findings) = (struct finding){
        gaps->rule,
        "Mend the program first",
        arena_format(figures->arena, "the device mostly waits for the host, and this kernel is only %.2g%% of the time",
                     100 * share),
        gaps->fix,
        NAN,
        NAN,
        .line = -1};
}

static struct kernel *find_costliest(const struct profile *profile)
{
    struct kernel *costliest = NULL;
    double highest = -1;
    VECTOR_EACH (kernel, &profile->kernels) {
        double cost = kernel_total_cost(profile, *kernel);
        costliest = cost > highest ? *kernel : costliest;
        highest = fmax(highest, cost);
    }
    return costliest;
}

void diagnose_profile(struct profile *profile, const struct platform *platform)
{
    useful_work_add_rates(profile);
    profile->diagnosis = diagnose_program(profile, platform);
    const struct kernel *costliest = find_costliest(profile);
    VECTOR_EACH (slot, &profile->kernels) {
        struct kernel *kernel = *slot;
        struct kernel_figures figures = figures_of_kernel(profile, platform, kernel);
        struct limit limit = bound_find(&figures);
        struct diagnosis diagnosis = diagnose_kernel(&figures, &limit);
        kernel->limiter = profile_is_sound(profile) ? limiter_of(kernel, &limit) : (struct limiter){.percent = NAN};
        if (!profile_is_sound(profile)) {
            diagnosis = weaken(&figures, &diagnosis);
        } else if (kernel == costliest) {
            add_host_gaps(&figures, &diagnosis);
            peaks_add_useful(&figures, profile->kernels.count == 1 ? &diagnosis : &profile->diagnosis);
        }
        replace_diagnosis(profile, kernel, diagnosis);
    }
}

static bool has_metric(const struct kernel *kernel, const char *glob)
{
    VECTOR_EACH (metric, &kernel->metrics)
        if (text_matches(metric->name, glob))
            return true;
    return false;
}

bool diagnosis_could_see(const struct kernel *kernel, const struct finding *finding)
{
    if (finding->is_lead)
        return kernel->diagnosis.bound != BOUND_UNKNOWN;
    const struct kernel_rule *rule = kernel_rules;
    while (rule->name && !text_equal(rule->name, finding->rule))
        rule++;
    /* A last resort goes as soon as there is another finding, whatever became of its cause. */
    return rule->name && !rule->is_last_resort && (!rule->needs || has_metric(kernel, rule->needs));
}
