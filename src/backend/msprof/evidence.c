/* What one launch's files prove about each block. */
#include "backend/msprof/judge.h"

#include "base/json.h"
#include "base/path.h"

#include <math.h>

enum { SUITE = (1 << CSV_COUNTER_COUNT) - 1 };

#define NO_COUNTERS "the profiler wrote no counters; " REMEDY_IDLE

struct block_source {
    const struct launch_data *data;
    const struct launch_files *files; /* NULL for console output */
};

/* TimelineDetail's data is in the simulator's files, which lie beside the board's under the same names. */
static struct block_source source_for(enum block block, const struct parsed_launch *launch)
{
    bool simulated = !launch->board || (launch->simulated && (BLOCK_BIT(block) & SIMULATED_BLOCKS));
    return simulated ? (struct block_source){launch->simulated, launch->simulated_files}
                     : (struct block_source){launch->board, launch->files};
}

static bool has_suite(const struct launch_data *data)
{
    return (data->counters.files & SUITE) == SUITE;
}

static bool has_loads(const struct launch_data *data)
{
    return data->counters.compute_rows || data->counters.memory_rows;
}

static bool has_any_counter(const struct launch_data *data)
{
    return data->counters.files & SUITE;
}

static bool has_pipe_timeline(const struct launch_data *data)
{
    return data->simulated ? data->trace.instruction_spans > 0
                           : data->trace.pipe_spans && !data->trace.instruction_spans;
}

static bool has_simulation(const struct launch_data *data)
{
    return data->simulated && (data->trace.instruction_spans || data->source.instructions);
}

static bool has_source_mapping(const struct launch_data *data)
{
    return data->source.snapshots && data->source.lines && data->source.instructions;
}

static struct block_assessment grade(bool whole, bool some, const char *if_some, const char *if_none)
{
    if (whole)
        return (struct block_assessment){.status = STATUS_OK};
    return (struct block_assessment){.status = some ? STATUS_PARTIAL : STATUS_EMPTY,
                                     .reason = some ? if_some : if_none};
}

static struct block_assessment assess_roofline(const struct launch_data *data)
{
    struct block_assessment assessment =
        grade(data->counters.rooflines, has_suite(data),
              "there are counters but no roofline point: the kernel may do no arithmetic that is counted", NO_COUNTERS);
    assessment.is_final = assessment.status == STATUS_PARTIAL;
    return assessment;
}

static struct block_assessment assess_counters(enum block block, const struct launch_data *data)
{
    const struct counter_evidence *counters = &data->counters;
    const char *few_files = "some of the seven counter files are missing; collect again with --no-reuse-existing";
    if (counters->state == COUNTERS_BLANK)
        return grade(false, false, NULL, data->doubt);
    if (counters->state == COUNTERS_LOST)
        return (struct block_assessment){
            STATUS_FAILED, .reason = "every pipe counter is zero, which is how the profiler writes a lost replay "
                                     "round; " REMEDY_IDLE};
    switch (block) {
    case BLOCK_DETAILS:
        return grade(counters->occupancy_cores, has_loads(data),
                     "there are loads but no core occupancy: it needs the Occupancy metric", NO_COUNTERS);
    case BLOCK_ROOFLINE:
        return assess_roofline(data);
    case BLOCK_MEMORY_DETAIL:
        return grade(has_suite(data) && counters->memory_rows, has_any_counter(data) || counters->memory_rows,
                     counters->memory_rows ? few_files : "there are counter files but no memory map", NO_COUNTERS);
    default:
        return grade(has_suite(data), has_any_counter(data), few_files, NO_COUNTERS);
    }
}

static struct block_assessment assess_stalls(const struct launch_data *data)
{
    if (!(data->source.stall_samples > 0) && data->basics.simt == SIMT_NO)
        return (struct block_assessment){STATUS_UNAVAILABLE,
                                         .reason = "the kernel is not a SIMT kernel, so it has no warps to stall"};
    return grade(data->source.stall_samples > 0, false, NULL,
                 "no stall was sampled: that needs a SIMT kernel that runs long enough; enlarge the case");
}

static struct block_assessment assess_source(const struct launch_data *data)
{
    if (launch_data_lost_instructions(data))
        return grade(false, true, LOST_INSTRUCTIONS, NULL);
    return grade(has_source_mapping(data), data->source.lines,
                 "there are costs by line, but the source text or the instructions are missing; keep the sources "
                 "where they were compiled",
                 "the profiler mapped no cost to a line; " REMEDY_LINES);
}

static struct block_assessment assess_data(enum block block, const struct launch_data *data)
{
    if ((BLOCK_BIT(block) & SOURCE_BLOCKS) && data->basics.communicates && !data->source.lines)
        return (struct block_assessment){.status = STATUS_UNAVAILABLE,
                                         .reason =
                                             "the profiler maps no lines for a communication kernel (LCCL or MC2)",
                                         .is_final = true};
    switch (block) {
    case BLOCK_DISCOVERY:
        return grade(data->simulated || (data->basics.name && !isnan(data->basics.duration_us)), data->basics.name,
                     "the kernel's duration was lost; " REMEDY_IDLE,
                     "the profiler named no kernel: OpBasicInfo.csv is missing or has no row");
    case BLOCK_TIMELINE:
        return grade(has_pipe_timeline(data), false, NULL,
                     "the profiler traced no pipe activity; check that the toolkit's programs are on PATH");
    case BLOCK_SOURCE:
        return assess_source(data);
    case BLOCK_WARP_STALL:
        return assess_stalls(data);
    case BLOCK_INSTRUCTION_TIMELINE:
        return grade(data->trace.instruction_spans, false, NULL,
                     "the profiler traced no instruction; check the toolkit's programs on PATH, or use --simulator");
    case BLOCK_TIMELINE_DETAIL:
        return grade(has_simulation(data), false, NULL,
                     "the profiler simulated nothing: TimelineDetail works only for a framework's single-operator "
                     "calls; use --simulator");
    default:
        if (data->simulated)
            return grade(block == BLOCK_RAW_DATA && data->counters.files, false, NULL,
                         "the simulator wrote no such table");
        return assess_counters(block, data);
    }
}

struct block_assessment block_assess(enum block block, const struct parsed_launch *launch)
{
    const struct launch_data *data = source_for(block, launch).data;
    struct block_assessment assessment = assess_data(block, data);
    block_set covered = data->simulated ? TRACE_BLOCKS | BLOCK_BIT(BLOCK_RAW_DATA) : REPLAYED_BLOCKS;
    if (data->doubt && (covered & BLOCK_BIT(block)) && status_is_usable(assessment.status))
        assessment = (struct block_assessment){.status = STATUS_PARTIAL, .reason = data->doubt};
    assessment.damage = data->damage[block];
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

static void add_source_coverage(json_t *coverage, const struct launch_data *data)
{
    const struct source_evidence none = {0};
    const struct source_evidence *source = data->well_framed ? &data->source : &none;
    put_flag(coverage, "source_mapping", data->well_framed && has_source_mapping(data));
    put_flag(coverage, "native_framing", data->well_framed);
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

static void add_own_coverage(json_t *coverage, enum block block, const struct launch_data *data)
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
    bool counted = data->counters.state == COUNTERS_SOUND;
    if (keys[block])
        put_flag(coverage, keys[block], assess_data(block, data).status == STATUS_OK);
    if (block == BLOCK_DETAILS)
        put_flag(coverage, "compute_memory", counted && has_loads(data));
    if (block == BLOCK_ROOFLINE || block == BLOCK_MEMORY_DETAIL || block == BLOCK_RAW_DATA)
        put_flag(coverage, "default_csv_suite", counted && has_suite(data));
    if (block == BLOCK_MEMORY_DETAIL)
        put_flag(coverage, "memory_detail", counted && data->counters.memory_rows);
    if (block == BLOCK_SOURCE)
        add_source_coverage(coverage, data);
}

static void add_csv_files(json_t *object, const struct launch_files *files)
{
    if (!files)
        return;
    VECTOR_EACH (file, &files->csvs)
        json_put_text(object, file->plain_name, file->path);
    VECTOR_EACH (folder, &files->cores) {
        AUTO_LAUNCH_FILES core = {0};
        launch_files_find(*folder, &core);
        VECTOR_EACH (file, &core.csvs)
            json_put_text(object, file->plain_name, file->path);
    }
}

json_t *launch_csv_files(const struct parsed_launch *launch)
{
    json_t *object = json_object();
    if (launch->files != launch->simulated_files)
        add_csv_files(object, launch->files);
    add_csv_files(object, launch->simulated_files);
    return object;
}

json_t *block_coverage(enum block block, const struct parsed_launch *launch, const json_t *csv_files)
{
    struct block_source from = launch ? source_for(block, launch) : (struct block_source){0};
    json_t *coverage = json_object();
    put_flag(coverage, "visualize_data", from.files && from.files->bin);
    put_count(coverage, "csv_count", json_object_size(csv_files));
    put_count(coverage, "trace_events", from.files && from.files->trace ? from.data->trace.events : 0);
    if (from.data)
        add_own_coverage(coverage, block, from.data);
    return coverage;
}

json_t *block_artifacts(enum block block, const struct parsed_launch *launch, json_t *csv_files)
{
    const struct launch_files *files = source_for(block, launch).files;
    json_t *artifacts = json_object();
    /* The reference reader goes through a bin byte by byte, once for each block that names it. */
    bool spares_source = files && files->sourceless_bin && !(BLOCK_BIT(block) & SOURCE_BLOCKS);
    json_put_text(artifacts, "visualize_data", spares_source ? files->sourceless_bin : files ? files->bin : NULL);
    /* Warp lanes put a trace beside any pass, and a reader would take it for the block's timeline. */
    bool is_timeline = block == BLOCK_TIMELINE || block == BLOCK_INSTRUCTION_TIMELINE || block == BLOCK_TIMELINE_DETAIL;
    json_put_text(artifacts, "trace", files && is_timeline ? files->trace : NULL);
    json_put_shared(artifacts, "csv", csv_files);
    return artifacts;
}

void judge_memory_info(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                       struct profile *profile)
{
    struct block_verdict *block = &verdict->blocks[BLOCK_ONCHIP_MEMORY];
    struct error why = {0};
    verdict_set(verdict, pass->blocks, STATUS_UNAVAILABLE, "the imported file has only on-chip buffers");
    if (!memory_info_read(run->location, profile, &why)) {
        verdict_set(verdict, BLOCK_BIT(BLOCK_ONCHIP_MEMORY), STATUS_FAILED, "%s", why.message);
        return;
    }
    verdict_set(verdict, BLOCK_BIT(BLOCK_ONCHIP_MEMORY), STATUS_OK, NULL);
    const struct msprof_findings *findings = job ? job->findings : NULL;
    long candidate_count = findings && findings->memory_info_candidates ? findings->memory_info_candidates : 1;
    block->coverage = json_pack("{sb sI}", "memory_info", 1, "candidate_count", (json_int_t)candidate_count);
    block->artifacts =
        json_pack("{sn sn s{} so}", "visualize_data", "trace", "csv", "memory_info", json_text(run->location));
}
