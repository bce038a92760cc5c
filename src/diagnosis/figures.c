#include "diagnosis/figures.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

/* Launches further apart than this are different work, and their medians would not belong together. */
static const double ALIKE_WITHIN = 1.5;
/* A stream that never reads a byte twice still hits L2 with half or more of its requests: a line serves several. */
static const double CACHED_HIT_PCT = 85;
static const double SLOW_SHARE = 0.5;
/* Core times and the duration come from different replays. */
static const double REPLAY_TOLERANCE = 1.25;

struct costed_launch {
    const struct launch *launch;
    double cost;
    double distance;
};

static int by_cost(const void *left, const void *right)
{
    const struct costed_launch *a = left;
    const struct costed_launch *b = right;
    return a->cost != b->cost ? (a->cost > b->cost ? 1 : -1) : (a->launch < b->launch ? 1 : -1);
}

/* The place of the launch at which the costs, added from the longest down, reach `part`. */
static size_t find_within_cost(const struct costed_launch *sorted, size_t count, double part)
{
    size_t at = count - 1;
    double sum = sorted[at].cost;
    while (at && sum < part)
        sum += sorted[--at].cost;
    return at;
}

static double busy_percent(const struct launch *launch, const struct unit_row *unit)
{
    char name[64];
    snprintf(name, sizeof(name), "pipe_%s_pct", unit->name);
    return fmax(measure_get(&launch->measures, name), 0);
}

/* Each unit's share of the time of all the launches is what a change works on, so the nearest launch speaks for it. */
static void measure_distances(const struct platform *platform, struct costed_launch *launches, size_t count,
                              double total)
{
    for (const struct unit_row *unit = platform->units; unit && unit->name; unit++) {
        double mean = 0;
        for (size_t i = 0; i < count; i++)
            mean += busy_percent(launches[i].launch, unit) * launches[i].cost / total;
        for (size_t i = 0; i < count; i++)
            launches[i].distance += fabs(busy_percent(launches[i].launch, unit) - mean);
    }
}

/* Among the launches that hold the middle half of the cost, the one whose units are most like the whole kernel's. */
static const struct launch *choose_launch(const struct profile *profile, const struct platform *platform,
                                          const struct kernel *kernel)
{
    AUTO_FREE struct costed_launch *sorted = xcalloc(kernel->launches.count, sizeof(*sorted));
    size_t count = 0;
    double total = 0;
    VECTOR_EACH (launch, &kernel->launches) {
        double cost = profile->main_metric ? measure_get(&launch->measures, profile->main_metric) : (double)NAN;
        if (cost > 0 && launch->repeat == kernel->launches.items[0].repeat) {
            sorted[count++] = (struct costed_launch){launch, cost, 0};
            total += cost;
        }
    }
    if (count < 2)
        return NULL;
    sort_array(sorted, count, sizeof(*sorted), by_cost);
    size_t chosen = find_within_cost(sorted, count, total / 2);
    if (kernel->groups.count <= 1 && sorted[chosen].cost <= ALIKE_WITHIN * sorted[(count - 1) / 2].cost)
        return NULL;
    measure_distances(platform, sorted, count, total);
    size_t longest = find_within_cost(sorted, count, total / 4);
    for (size_t i = find_within_cost(sorted, count, 3 * total / 4); i <= longest; i++)
        chosen = sorted[i].distance < sorted[chosen].distance ? i : chosen;
    return sorted[chosen].launch;
}

double figures_get(const struct kernel_figures *figures, const char *metric)
{
    double value = figures->launch ? measure_get(&figures->launch->measures, metric) : (double)NAN;
    if (!isnan(value) || figures->kernel->groups.count > 1)
        return value;
    return metric_spread(metric_find(&figures->kernel->metrics, metric)).median;
}

static void read_units(struct kernel_figures *figures, const char *prefix)
{
    for (const struct unit_row *row = figures->platform->units; row && row->name; row++) {
        char name[64];
        snprintf(name, sizeof(name), "%s_%s_pct", prefix, row->name);
        double share = figures_get(figures, name) / 100;
        if (!(share >= 0) || figures->unit_count == UNIT_LIMIT)
            continue;
        size_t at = figures->unit_count++;
        for (; at && figures->units[at - 1].share < share; at--)
            figures->units[at] = figures->units[at - 1];
        figures->units[at] = (struct unit_load){row, fmin(share, 1)};
    }
    /* Idle compute units are a result; every unit at zero is a lost measurement. */
    if (figures->unit_count && figures->units[0].share == 0 && !figures_lack_transfers(figures))
        figures->unit_count = 0;
}

static double if_positive(double value)
{
    return value > 0 ? value : (double)NAN;
}

static double recorded_cores(const struct kernel_figures *figures, enum core_kind kind)
{
    const char *condition = figures->platform->core_kinds[kind].condition;
    return if_positive(condition ? json_get_double(figures->profile->conditions, condition)
                                 : metric_spread(metric_find(&figures->kernel->metrics, "cores_present")).median);
}

double figures_cores_present(const struct kernel_figures *figures, enum core_kind kind)
{
    double recorded = recorded_cores(figures, kind);
    return isnan(recorded) && figures->chip ? if_positive(figures->chip->cores[kind]) : recorded;
}

static double count_blocks(const struct kernel_figures *figures)
{
    double blocks = figures_get(figures, "blocks");
    if (isnan(blocks))
        blocks = ceil(figures_get(figures, "threads") / figures_get(figures, "threads_per_block"));
    if (isnan(blocks) && figures->kernel->groups.count <= 1)
        blocks = (double)figures->kernel->block_dim;
    return isfinite(blocks) ? if_positive(blocks) : (double)NAN;
}

/* A back end that counts the cores of the kernel's blocks knows their kind better than the kernel's type tells. */
static enum core_kind find_core_kind(const struct kernel_figures *figures)
{
    double present = metric_spread(metric_find(&figures->kernel->metrics, "cores_present")).median;
    const char *type = figures->kernel->type ? figures->kernel->type : "";
    enum core_kind kind = 0;
    while (kind < CORE_KIND_COUNT && !text_matches_any(type, figures->platform->core_kinds[kind].types))
        kind++;
    bool counts_vector_cores = kind == CORE_MATRIX && present != recorded_cores(figures, CORE_MATRIX) &&
                               present == recorded_cores(figures, CORE_VECTOR);
    return counts_vector_cores ? CORE_VECTOR : kind;
}

static struct core_use read_cores(const struct kernel_figures *figures)
{
    enum core_kind kind = find_core_kind(figures);
    if (kind == CORE_KIND_COUNT)
        return (struct core_use){.blocks = NAN, .present = NAN};
    return (struct core_use){&figures->platform->core_kinds[kind], count_blocks(figures),
                             figures_cores_present(figures, kind),
                             !isnan(recorded_cores(figures, kind)) || (figures->chip && !figures->chip->cores_vary)};
}

static double dram_peak(const struct kernel_figures *figures)
{
    double peak = figures_get(figures, "dram_peak_gb_per_s");
    if (isnan(peak))
        peak = 100 * figures_get(figures, "dram_gb_per_s") / if_positive(figures_get(figures, "pipe_dram_pct"));
    return if_positive(isnan(peak) && figures->chip ? figures->chip->dram_gb_per_s : peak);
}

static struct traffic read_traffic(const struct kernel_figures *figures)
{
    struct traffic traffic = {figures_get(figures, "dram_read_bytes") + figures_get(figures, "dram_write_bytes"),
                              .peak_gb_per_s = dram_peak(figures)};
    if (isnan(traffic.bytes))
        traffic.bytes = figures_get(figures, "dram_gb_per_s") * figures->duration_us * 1e3;
    traffic.gb_per_s = traffic.bytes / figures->duration_us / 1e3;
    /* Pipes count what they ask of global memory, whether or not L2 has it. */
    double hit_pct = figures_get(figures, "l2_hit_pct");
    traffic.is_cached = figures->platform->units_are_pipes &&
                        (traffic.gb_per_s > traffic.peak_gb_per_s ||
                         (isnan(hit_pct) ? figures_get(figures, "l2_read_hit_pct") : hit_pct) >= CACHED_HIT_PCT);
    if (traffic.is_cached) {
        double peak = figures_get(figures, "l2_peak_gb_per_s");
        traffic.peak_gb_per_s = if_positive(isnan(peak) && figures->chip ? figures->chip->l2_gb_per_s : peak);
    }
    return traffic;
}

struct kernel_figures figures_of_kernel(struct profile *profile, const struct platform *platform,
                                        const struct kernel *kernel)
{
    const char *model = json_get_text(profile->conditions, "chip_model");
    struct kernel_figures figures = {
        .arena = &profile->arena,
        .profile = profile,
        .platform = platform,
        .chip = platform_find_chip(platform, model ? model : json_get_text(profile->conditions, "chip")),
        .kernel = kernel,
        .launch = choose_launch(profile, platform, kernel),
    };
    figures.duration_us = if_positive(figures_get(&figures, "duration_us"));
    figures.slowest_core_us = if_positive(figures_get(&figures, "core_time_max_us"));
    figures.mean_core_us = if_positive(figures_get(&figures, "core_time_mean_us"));
    if (figures.slowest_core_us > REPLAY_TOLERANCE * figures.duration_us)
        figures.slowest_core_us = figures.mean_core_us = NAN;
    read_units(&figures, "pipe");
    if (!figures.unit_count) {
        read_units(&figures, "busiest_core");
        figures.is_simulated =
            figures.unit_count || text_equal(json_get_text(profile->conditions, "mode"), "simulator");
    }
    figures.cores = read_cores(&figures);
    figures.traffic = read_traffic(&figures);
    return figures;
}

struct unit_load figures_busiest(const struct kernel_figures *figures, unsigned roles, const struct unit_row *except)
{
    for (const struct unit_load *unit = figures->units; unit < figures->units + figures->unit_count; unit++)
        if ((roles & ROLES(unit->row->role)) && unit->row != except)
            return *unit;
    return (struct unit_load){0};
}

double figures_busy_sum(const struct kernel_figures *figures, unsigned roles)
{
    double sum = 0;
    for (const struct unit_load *unit = figures->units; unit < figures->units + figures->unit_count; unit++)
        sum += roles & ROLES(unit->row->role) ? unit->share : 0;
    return sum;
}

double figures_memory_share(const struct kernel_figures *figures)
{
    return figures->traffic.gb_per_s / figures->traffic.peak_gb_per_s;
}

static double count_active_cores(const struct kernel_figures *figures)
{
    return figures->cores.blocks > figures->cores.present ? figures->cores.present : figures->cores.blocks;
}

double figures_active_gb_per_s(const struct kernel_figures *figures, struct unit_load unit)
{
    bool loads = unit.row->role == ROLE_LOAD;
    double core_us = isnan(figures->mean_core_us) ? figures->duration_us : figures->mean_core_us;
    double rate = figures_get(figures, loads ? "dram_read_bytes" : "dram_write_bytes") /
                  (count_active_cores(figures) * core_us * unit.share) / 1e3;
    return isfinite(rate) ? rate : figures_get(figures, loads ? "load_active_gb_per_s" : "store_active_gb_per_s");
}

/* Of a chip that is not known, the slowest memory that it could have. */
static double least_dram_peak(const struct kernel_figures *figures)
{
    double peak = dram_peak(figures);
    if (!isnan(peak))
        return peak;
    for (const struct chip *chip = figures->platform->chips; chip && chip->name; chip++)
        peak = fmin(peak, if_positive(chip->dram_gb_per_s));
    return peak;
}

bool figures_unit_is_slow(const struct kernel_figures *figures, struct unit_load unit)
{
    if (!unit.row || !(ROLES_TRANSFER & ROLES(unit.row->role)))
        return false;
    double core_rate = figures_active_gb_per_s(figures, unit);
    double chip_rate = fmax(figures->traffic.gb_per_s, core_rate * count_active_cores(figures));
    return core_rate < SLOW_SHARE * figures->platform->core_gb_per_s &&
           chip_rate < SLOW_SHARE * least_dram_peak(figures);
}

const char *figures_describe_load(const struct kernel_figures *figures, struct unit_load unit)
{
    if (figures->is_simulated)
        return arena_format(figures->arena, "%s takes %.0f%% of the busiest core's cycles", unit.row->label,
                            100 * unit.share);
    return arena_format(figures->arena, "%s is %.0f%% busy", unit.row->label, 100 * unit.share);
}

double figures_miss_share(const struct kernel_figures *figures, enum miss_kind kind)
{
    /* A trip to memory takes longer, but several overlap. */
    static const struct {
        const char *metric;
        double cycles;
    } misses[] = {[MISS_CACHE] = {"hardware_cache_misses", 50}, [MISS_BRANCH] = {"hardware_branch_misses", 15}};
    const metric_list *metrics = &figures->profile->metrics;
    double share = misses[kind].cycles * metric_spread(metric_find(metrics, misses[kind].metric)).median /
                   metric_spread(metric_find(metrics, "hardware_cycles")).median;
    return !isnan(figures_get(figures, "cpu_share_pct")) || !isfinite(share) ? (double)NAN : fmin(share, 1);
}

bool figures_lack_transfers(const struct kernel_figures *figures)
{
    return figures->platform->units_are_pipes && !figures_busiest(figures, ROLES_TRANSFER, NULL).row;
}
