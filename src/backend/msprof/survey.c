#include "backend/msprof/survey.h"

#include "backend/msprof/layout.h"
#include "backend/msprof/options.h"
#include "backend/msprof/toolkit.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FINDING_MARKERS "kernel_scale_instrumentation"

enum { MARKED_FILE_LIMIT = 40, CHUNK_BYTES = 1 << 16, OVERLAP_BYTES = 32 };

static bool seeks_markers(const struct job *job)
{
    const struct msprof_options *options = job->options;
    return (job->requested & BLOCK_BIT(BLOCK_KERNEL_SCALE)) && text_equal(options->kernel_scale, "auto");
}

static bool seeks_memory_info(const struct job *job)
{
    const struct msprof_options *options = job->options;
    return (job->requested & BLOCK_BIT(BLOCK_ONCHIP_MEMORY)) && !options->memory_info;
}

static bool is_source_name(const char *name)
{
    static const char *const suffixes[] = {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".asc", ".py"};
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && i < ARRAY_SIZE(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i]) == 0)
            return true;
    return false;
}

static bool is_memory_info_name(const char *name)
{
    return text_starts_with(name, "memory_info") && text_ends_with(name, ".json");
}

bool msprof_wants_file(const struct job *job, const char *name)
{
    return ((!name || is_memory_info_name(name)) && seeks_memory_info(job)) ||
           (seeks_markers(job) && (!name || is_source_name(name)));
}

static bool has_markers(const char *path, bool any_case)
{
    const char *start = any_case ? "metricsprofstart" : "MetricsProfStart";
    const char *stop = any_case ? "metricsprofstop" : "MetricsProfStop";
    struct error ignored = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    char chunk[CHUNK_BYTES];
    bool starts = false;
    bool stops = false;
    ssize_t got = CHUNK_BYTES;
    for (off_t offset = 0; descriptor >= 0 && got == CHUNK_BYTES && !(starts && stops); offset += got - OVERLAP_BYTES) {
        got = pread(descriptor, chunk, sizeof(chunk), offset);
        size_t length = got > 0 ? (size_t)got : 0;
        for (size_t i = 0; i < length && any_case; i++)
            chunk[i] |= 0x20;
        starts |= memmem(chunk, length, start, strlen(start)) != NULL;
        stops |= memmem(chunk, length, stop, strlen(stop)) != NULL;
    }
    return starts && stops;
}

static void survey_markers(const struct job *job)
{
    const struct msprof_options *options = job->options;
    AUTO_STRVEC marked = {0};
    bool seeks = seeks_markers(job);
    for (size_t i = 0; seeks && job->tree_files && i < job->tree_files->count && marked.count < MARKED_FILE_LIMIT; i++)
        if (is_source_name(path_name(job->tree_files->items[i])) && has_markers(job->tree_files->items[i], false))
            strvec_push(&marked, job->tree_files->items[i]);
    bool in_binary = seeks && has_markers(job->program.path, true);
    bool detected = marked.count || in_binary || text_equal(options->kernel_scale, "on");
    json_t *record = json_pack("{sb so sb}", "detected", detected, "source_files", json_texts(&marked),
                               "binary_evidence", in_binary);
    if (!seeks)
        json_put(record, "reason",
                 text_equal(options->kernel_scale, "auto") ? json_text("kernel-scale was not requested")
                                                           : json_textf("--kernel-scale is %s", options->kernel_scale));
    json_put(job->findings, FINDING_MARKERS, record);
}

bool survey_found_markers(const struct job *job)
{
    return json_get_bool(json_object_get(job->findings, FINDING_MARKERS), "detected");
}

/* The nearest folder above the program with a CMake cache, within the operator tree; else the program's folder. */
static char *find_build_root(const struct job *job)
{
    AUTO_FREE char *folder = path_parent(job->program.path);
    while (job->operator_root && path_below(job->operator_root, folder) && !text_equal(folder, "/")) {
        AUTO_FREE char *cache = path_join(folder, "CMakeCache.txt");
        if (path_is_file(cache))
            return STEAL(&folder);
        AUTO_FREE char *below = STEAL(&folder);
        folder = path_parent(below);
    }
    return path_parent(job->program.path);
}

struct candidate {
    const char *path;
    bool in_build;
    struct timespec modified;
};

/* The list is sorted, so the later of two equals has the greater path. */
static bool is_no_worse(const struct candidate *candidate, const struct candidate *best)
{
    if (candidate->in_build != best->in_build)
        return candidate->in_build;
    return candidate->modified.tv_sec != best->modified.tv_sec ? candidate->modified.tv_sec > best->modified.tv_sec
                                                               : candidate->modified.tv_nsec >= best->modified.tv_nsec;
}

static void search_memory_info(const struct job *job)
{
    AUTO_FREE char *build_root = find_build_root(job);
    struct candidate best = {0};
    json_int_t count = 0;
    VECTOR_EACH (path, job->tree_files) {
        struct stat status;
        if (!is_memory_info_name(path_name(*path)) || lstat(*path, &status) != 0 || !S_ISREG(status.st_mode) ||
            (job->output_root && path_below(job->output_root, *path)))
            continue;
        struct candidate candidate = {*path, path_below(build_root, *path) != NULL, status.st_mtim};
        if (!count++ || is_no_worse(&candidate, &best))
            best = candidate;
    }
    json_put_text(job->findings, FINDING_MEMORY_INFO, best.path);
    json_put(job->findings, FINDING_MEMORY_INFO_COUNT, json_integer(count));
}

static bool survey_memory_info(const struct job *job, struct error *err)
{
    const struct msprof_options *options = job->options;
    if (seeks_memory_info(job) && job->tree_files)
        search_memory_info(job);
    if (!options->memory_info)
        return true;
    AUTO_FREE char *path = path_resolve(job->operator_root, options->memory_info);
    json_put_text(job->findings, FINDING_MEMORY_INFO, path);
    return path_is_file(path) ||
           fail(err, ERROR_INPUT, "--memory-info %s is not a file; a relative path starts at the operator root", path);
}

bool msprof_survey(const struct job *job, struct error *err)
{
    const struct msprof_options *options = job->options;
    const char *type = job->capture->op_type;
    if (type && strcasestr(type, "simt"))
        json_put(job->findings, "simt_evidence", json_true());
    survey_markers(job);
    return survey_memory_info(job, err) &&
           (!options->simulator || toolkit_check_simulator(job->environment, options->soc_version, err));
}
