#include "backend/msprof/blocks.h"

#include "backend/msprof/phrases.h"
#include "base/json.h"
#include "base/path.h"

#include <math.h>

enum { SUITE = (1 << CSV_COUNTER_COUNT) - 1 };

#define NO_COUNTERS "the profiler wrote no counters; " REMEDY_IDLE

struct view {
    const struct content *content;
    const struct files *files; /* NULL for console output */
};

/* TimelineDetail's data is in the simulator's files, which lie beside the board's under the same names. */
static struct view view_for(enum block block, const struct launch_reading *launch)
{
    bool simulated = !launch->board || (launch->simulated && (BLOCK_BIT(block) & SIMULATED_BLOCKS));
    return simulated ? (struct view){launch->simulated, launch->simulated_files}
                     : (struct view){launch->board, launch->files};
}

static bool has_suite(const struct content *content)
{
    return (content->counters.files & SUITE) == SUITE;
}

static bool has_loads(const struct content *content)
{
    return content->counters.compute_rows || content->counters.memory_rows;
}

static bool has_any_counter(const struct content *content)
{
    return content->counters.files & SUITE;
}

static bool has_pipe_timeline(const struct content *content)
{
    return content->simulated ? content->trace.instruction_spans > 0
                              : content->trace.pipe_spans && !content->trace.instruction_spans;
}

static bool has_simulation(const struct content *content)
{
    return content->simulated && (content->trace.instruction_spans || content->source.instructions);
}

static bool has_source_mapping(const struct content *content)
{
    return content->source.snapshots && content->source.lines && content->source.instructions;
}

static struct assessment grade(bool whole, bool some, const char *if_some, const char *if_none)
{
    if (whole)
        return (struct assessment){.status = STATUS_OK};
    return (struct assessment){.status = some ? STATUS_PARTIAL : STATUS_EMPTY, .reason = some ? if_some : if_none};
}

static struct assessment assess_counters(enum block block, const struct content *content)
{
    const struct counter_evidence *counters = &content->counters;
    const char *few_files = "some of the seven counter files are missing; collect again with --no-reuse-existing";
    if (counters->lost)
        return (struct assessment){STATUS_FAILED,
                                   "every pipe counter is zero, which is how the profiler writes a lost replay "
                                   "round; " REMEDY_IDLE,
                                   NULL};
    switch (block) {
    case BLOCK_DETAILS:
        return grade(counters->occupancy_cores, has_loads(content),
                     "there are loads but no core occupancy: it needs the Occupancy metric", NO_COUNTERS);
    case BLOCK_ROOFLINE:
        return grade(counters->rooflines, has_suite(content),
                     "there are counters but no roofline point: the kernel may do no arithmetic that is counted",
                     NO_COUNTERS);
    case BLOCK_MEMORY_DETAIL:
        return grade(has_suite(content) && counters->memory_rows, has_any_counter(content) || counters->memory_rows,
                     counters->memory_rows ? few_files : "there are counter files but no memory map", NO_COUNTERS);
    default:
        return grade(has_suite(content), has_any_counter(content), few_files, NO_COUNTERS);
    }
}

static struct assessment assess_stalls(const struct content *content)
{
    if (!(content->source.stall_samples > 0) && content->basics.simt == SIMT_NO)
        return (struct assessment){STATUS_UNAVAILABLE, "the kernel is not a SIMT kernel, so it has no warps to stall",
                                   NULL};
    return grade(content->source.stall_samples > 0, false, NULL,
                 "no stall was sampled: that needs a SIMT kernel that runs long enough; enlarge the case");
}

static struct assessment assess_content(enum block block, const struct content *content)
{
    switch (block) {
    case BLOCK_DISCOVERY:
        return grade(content->simulated || (content->basics.name && !isnan(content->basics.duration_us)),
                     content->basics.name, "the kernel's duration was lost; " REMEDY_IDLE,
                     "the profiler named no kernel: OpBasicInfo.csv is missing or has no row");
    case BLOCK_TIMELINE:
        return grade(has_pipe_timeline(content), false, NULL,
                     "the profiler traced no pipe activity; check that the toolkit's programs are on PATH");
    case BLOCK_SOURCE:
        return grade(has_source_mapping(content), content->source.lines,
                     "there are costs by line, but the source text or the instructions are missing; keep the sources "
                     "where they were compiled",
                     "the profiler mapped no cost to a line; " REMEDY_LINES);
    case BLOCK_WARP_STALL:
        return assess_stalls(content);
    case BLOCK_INSTRUCTION_TIMELINE:
        return grade(content->trace.instruction_spans, false, NULL,
                     "the profiler traced no instruction; check the toolkit's programs on PATH, or use --simulator");
    case BLOCK_TIMELINE_DETAIL:
        return grade(has_simulation(content), false, NULL,
                     "the profiler simulated nothing: TimelineDetail works only for a framework's single-operator "
                     "calls; use --simulator");
    default:
        if (content->simulated)
            return grade(block == BLOCK_RAW_DATA && content->counters.files, false, NULL,
                         "the simulator wrote no such table");
        return assess_counters(block, content);
    }
}

struct assessment block_assess(enum block block, const struct launch_reading *launch)
{
    const struct content *content = view_for(block, launch).content;
    struct assessment assessment = assess_content(block, content);
    assessment.damage = content->damage[block];
    return assessment;
}

static void put_flag(json_t *coverage, const char *key, bool value)
{
    json_put(coverage, key, json_boolean(value));
}

static void put_count(json_t *coverage, const char *key, size_t value)
{
    json_put(coverage, key, json_integer((json_int_t)value));
}

static void add_source_coverage(json_t *coverage, const struct content *content)
{
    const struct source_evidence none = {0};
    const struct source_evidence *source = content->well_framed ? &content->source : &none;
    put_flag(coverage, "source_mapping", content->well_framed && has_source_mapping(content));
    put_flag(coverage, "native_framing", content->well_framed);
    put_count(coverage, "source_snapshot_count", source->snapshots);
    put_count(coverage, "unique_source_files", source->paths);
    put_count(coverage, "unique_source_versions", source->versions);
    put_count(coverage, "duplicate_source_snapshots", source->snapshots - source->versions);
    put_count(coverage, "conflicting_source_paths", source->conflicting_paths);
    put_count(coverage, "toolchain_source_count", source->toolchain_paths);
    put_flag(coverage, "user_source_available", source->paths > source->toolchain_paths);
    put_flag(coverage, "source_line_map", source->lines);
    put_count(coverage, "mapped_line_records", source->lines);
    put_flag(coverage, "instruction_map", source->instructions);
    put_count(coverage, "instruction_count", source->instructions);
    put_count(coverage, "instructions_with_gpr_status", source->instructions_with_registers);
}

static void add_own_coverage(json_t *coverage, enum block block, const struct content *content)
{
    static const char *const keys[BLOCK_COUNT] = {
        [BLOCK_DETAILS] = "occupancy",
        [BLOCK_ROOFLINE] = "roofline_structure",
        [BLOCK_TIMELINE] = "timeline_payload",
        [BLOCK_WARP_STALL] = "stall_samples",
        [BLOCK_INSTRUCTION_TIMELINE] = "instruction_timeline",
        [BLOCK_TIMELINE_DETAIL] = "timeline_detail",
        [BLOCK_KERNEL_SCALE] = "kernel_scale",
    };
    bool counted = !content->counters.lost;
    if (keys[block])
        put_flag(coverage, keys[block], assess_content(block, content).status == STATUS_OK);
    if (block == BLOCK_DETAILS)
        put_flag(coverage, "compute_memory", counted && has_loads(content));
    if (block == BLOCK_ROOFLINE || block == BLOCK_MEMORY_DETAIL || block == BLOCK_RAW_DATA)
        put_flag(coverage, "default_csv_suite", counted && has_suite(content));
    if (block == BLOCK_MEMORY_DETAIL)
        put_flag(coverage, "memory_detail", counted && content->counters.memory_rows);
    if (block == BLOCK_SOURCE)
        add_source_coverage(coverage, content);
}

static void add_csv_files(json_t *object, const struct files *files)
{
    if (!files)
        return;
    VECTOR_EACH (file, &files->csvs)
        json_put_text(object, file->plain_name, file->path);
    VECTOR_EACH (folder, &files->cores) {
        AUTO_FILES core = {0};
        files_find(*folder, &core);
        VECTOR_EACH (file, &core.csvs)
            json_put_text(object, file->plain_name, file->path);
    }
}

static json_t *list_csv_files(const struct launch_reading *launch)
{
    json_t *object = json_object();
    if (launch && launch->files != launch->simulated_files)
        add_csv_files(object, launch->files);
    if (launch)
        add_csv_files(object, launch->simulated_files);
    return object;
}

json_t *block_coverage(enum block block, const struct launch_reading *launch)
{
    struct view view = launch ? view_for(block, launch) : (struct view){0};
    json_auto_t *csv_files = list_csv_files(launch);
    json_t *coverage = json_object();
    put_flag(coverage, "visualize_data", view.files && view.files->bin);
    put_count(coverage, "csv_count", json_object_size(csv_files));
    put_count(coverage, "trace_events", view.files && view.files->trace ? view.content->trace.events : 0);
    if (view.content)
        add_own_coverage(coverage, block, view.content);
    return coverage;
}

json_t *block_artifacts(enum block block, const struct launch_reading *launch)
{
    const struct files *files = view_for(block, launch).files;
    json_t *artifacts = json_object();
    json_put_text(artifacts, "visualize_data", files ? files->bin : NULL);
    /* Warp lanes put a trace beside any pass, and a reader would take it for the block's timeline. */
    bool is_timeline = block == BLOCK_TIMELINE || block == BLOCK_INSTRUCTION_TIMELINE || block == BLOCK_TIMELINE_DETAIL;
    json_put_text(artifacts, "trace", files && is_timeline ? files->trace : NULL);
    json_put(artifacts, "csv", list_csv_files(launch));
    return artifacts;
}
