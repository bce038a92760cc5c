#include "backend/rocprofv3/rocprofv3.h"

#include "backend/kit/doubt.h"
#include "backend/rocprofv3/read/files.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

#include <string.h>

static void judge_failed_run(const struct pass *pass, const struct run *run, const struct trace_tally *tally,
                             struct verdict *verdict)
{
    AUTO_FREE char *refusal = tally->slice_count ? NULL : rocprofv3_find_refusal(run->stderr_path);
    if (refusal) {
        verdict->hopeless = !rocprofv3_counts(pass);
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s", refusal);
        return;
    }
    AUTO_FREE char *end = process_describe_end(run->process);
    AUTO_FREE char *last_line = file_tail(run->stderr_path, 1);
    if (*text_trim(last_line))
        verdict_add_warning(verdict, last_line, strlen(last_line));
    if (tally->all_kernels.count)
        verdict_set(verdict, pass->blocks, STATUS_FAILED,
                    "the program %s; its trace so far, of %lu launches, is kept and `show` can read it; if it fails "
                    "only when traced, --allow-program-failure keeps the data, as partial",
                    end, (unsigned long)tally->all_kernels.count);
    else
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "the program %s and no launch was traced; see its stderr log",
                    end);
}

static void doubt_failed_run(const struct pass *pass, const struct run *run, struct verdict *verdict,
                             struct profile *profile)
{
    AUTO_FREE char *end = process_describe_end(run->process);
    AUTO_FREE char *what = xasprintf("the program %s", end);
    doubt_program_failure(pass, what, verdict, profile);
}

static json_t *list_artifacts(const char *trace)
{
    static const char *const tables[] = {"kernel_trace.csv",      "memory_copy_trace.csv", "hip_api_trace.csv",
                                         "hsa_api_trace.csv",     "marker_api_trace.csv",  "agent_info.csv",
                                         "counter_collection.csv"};
    json_t *csv = json_object();
    for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
        AUTO_FREE char *path = trace_find_companion(trace, tables[i]);
        if (path)
            json_put_text(csv, tables[i], path);
    }
    json_t *artifacts = json_object();
    AUTO_FREE char *perfetto = trace_find_format(trace, TRACE_PERFETTO);
    AUTO_FREE char *database = trace_find_format(trace, TRACE_DATABASE);
    if (perfetto)
        json_put_text(artifacts, "pftrace", perfetto);
    if (database)
        json_put_text(artifacts, "rocpd", database);
    json_put(artifacts, "csv", csv);
    return artifacts;
}

static long count_slices(const struct trace_tally *tally, enum slice_kind kind)
{
    long count = 0;
    VECTOR_EACH (row, &tally->activities)
        count += (*row)->kind == kind ? (long)(*row)->timing.count : 0;
    return count;
}

static json_t *describe_coverage(const struct trace_tally *tally)
{
    json_t *coverage = json_object();
    json_put(coverage, "processes", json_texts(&tally->reader.processes));
    json_put(coverage, "kernel_launches", json_integer((json_int_t)tally->all_kernels.count));
    json_put(coverage, "chosen_launches", json_integer((json_int_t)tally->chosen_count));
    json_put(coverage, "copies", json_integer(count_slices(tally, SLICE_COPY)));
    json_put(coverage, "api_calls", json_integer(count_slices(tally, SLICE_CALL)));
    json_put(coverage, "marked_ranges", json_integer(count_slices(tally, SLICE_MARKER)));
    return coverage;
}

static void judge_content(const struct pass *pass, const struct trace_tally *tally, const char *trace,
                          const struct profile *profile, struct verdict *verdict)
{
    const text_list *problems = &profile->doubts;
    bool has_counters = !json_object_get(profile->gaps, "compute") || !json_object_get(profile->gaps, "cache");
    VECTOR_EACH (problem, problems)
        verdict_add_warning(verdict, *problem, strlen(*problem));
    BLOCK_EACH (block, pass->blocks) {
        if (block != BLOCK_DISCOVERY && !(ROCPROFV3_BLOCKS & BLOCK_BIT(block)))
            verdict_set(verdict, BLOCK_BIT(block), STATUS_UNAVAILABLE, "%s", rocprofv3_why_unavailable(block));
        else if (problems->count)
            verdict_set(verdict, BLOCK_BIT(block), STATUS_PARTIAL, "%s", problems->items[0]);
        else if (rocprofv3_counts(pass) && !has_counters)
            verdict_set(verdict, BLOCK_BIT(block), STATUS_EMPTY,
                        "no counter came back; `rocprofv3 --list-avail` lists those of this GPU");
        else if (block == BLOCK_MEMORY_DETAIL && !has_counters && !count_slices(tally, SLICE_COPY))
            verdict_set(verdict, BLOCK_BIT(block), STATUS_UNAVAILABLE, "the trace holds no memory copy");
        else
            verdict_set(verdict, BLOCK_BIT(block), STATUS_OK, NULL);
        verdict->blocks[block].settled = verdict->blocks[block].status == STATUS_UNAVAILABLE;
        verdict->blocks[block].coverage = describe_coverage(tally);
        verdict->blocks[block].artifacts = list_artifacts(trace);
    }
}

void rocprofv3_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile)
{
    struct launch_choice *choice = verdict->findings.values;
    if (job)
        *choice = launch_choice_of(job->capture, pass);
    AUTO_STRVEC passes = {0};
    trace_list_passes(run->location, &passes);
    /* The runs for the groups of counters are alike, so the last speaks for them: one that fails has none after it. */
    const char *location = passes.count ? passes.items[passes.count - 1] : run->location;
    AUTO_STRVEC traces = {0};
    trace_list_files(location, &traces);
    AUTO_LAUNCH_FILTER filter = {0};
    AUTO_TALLY tally = {.filter = &filter};
    struct error err = {0};
    bool is_read = launch_filter_init(&filter, choice, &err) && tally_read(&tally, location, &err);
    bool failed = run->process && run->process->return_code != 0;
    if (failed && !(job && job->allow_program_failure && tally.chosen_count)) {
        judge_failed_run(pass, run, &tally, verdict);
    } else if (!traces.count) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED,
                    "no file: rocprofv3 wrote no trace, as when the program never uses the GPU or ends by _exit; "
                    "check that it finds a device and returns from main");
    } else if (!is_read) {
        verdict_set(verdict, pass->blocks, STATUS_FAILED, "%s", err.message);
    } else if (passes.count ? !rocprofv3_read_passes(&passes, &filter, pass->blocks, profile, &err)
                            : !rocprofv3_fill_profile(&tally, location, pass->blocks, profile, &err)) {
        verdict_set(verdict, pass->blocks, tally.reader.problems.count ? STATUS_FAILED : STATUS_EMPTY, "%s",
                    err.message);
    } else {
        judge_content(pass, &tally, traces.items[0], profile, verdict);
        if (failed)
            doubt_failed_run(pass, run, verdict, profile);
    }
}
