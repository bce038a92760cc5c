/* What the operator tree says before anything runs: marked regions, and the compiler's plan of buffers. */
#include "backend/msprof/msprof.h"

#include "backend/msprof/findings.h"
#include "backend/msprof/read/folders.h"
#include "backend/msprof/toolkit.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool msprof_wants_file(const struct job *job, const char *name)
{
    return ((!name || text_matches(name, MEMORY_INFO_GLOB)) && seeks_memory_info(job)) ||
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

static void survey_markers(const struct job *job, struct region_markers *markers)
{
    const struct msprof_options *options = job->options;
    if (!seeks_markers(job)) {
        markers->detected = text_equal(options->kernel_scale, "on");
        markers->reason = text_equal(options->kernel_scale, "auto")
                              ? xstrdup("kernel-scale was not requested")
                              : xasprintf("--kernel-scale is %s", options->kernel_scale);
        return;
    }
    struct strvec *marked = &markers->source_files;
    for (size_t i = 0; job->tree_files && i < job->tree_files->count && marked->count < MARKED_FILE_LIMIT; i++)
        if (is_source_name(path_name(job->tree_files->items[i])) && has_markers(job->tree_files->items[i], false))
            strvec_push(marked, job->tree_files->items[i]);
    markers->in_binary = has_markers(job->program.path, true);
    markers->detected = marked->count || markers->in_binary;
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

struct memory_info_candidate {
    const char *path;
    bool in_build;
    struct timespec modified;
};

/* The list is sorted, so the later of two equals has the greater path. */
static bool is_no_worse(const struct memory_info_candidate *candidate, const struct memory_info_candidate *best)
{
    if (candidate->in_build != best->in_build)
        return candidate->in_build;
    return candidate->modified.tv_sec != best->modified.tv_sec ? candidate->modified.tv_sec > best->modified.tv_sec
                                                               : candidate->modified.tv_nsec >= best->modified.tv_nsec;
}

static void search_memory_info(const struct job *job, struct msprof_findings *findings)
{
    AUTO_FREE char *build_root = find_build_root(job);
    struct memory_info_candidate best = {0};
    VECTOR_EACH (path, job->tree_files) {
        struct stat status;
        if (!text_matches(path_name(*path), MEMORY_INFO_GLOB) || lstat(*path, &status) != 0 ||
            !S_ISREG(status.st_mode) || (job->output_root && path_below(job->output_root, *path)))
            continue;
        struct memory_info_candidate candidate = {*path, path_below(build_root, *path) != NULL, status.st_mtim};
        if (!findings->memory_info_candidates++ || is_no_worse(&candidate, &best))
            best = candidate;
    }
    string_replace(&findings->memory_info_file, best.path);
}

static bool survey_memory_info(const struct job *job, struct msprof_findings *findings, struct error *err)
{
    const struct msprof_options *options = job->options;
    if (seeks_memory_info(job) && job->tree_files)
        search_memory_info(job, findings);
    if (!options->memory_info)
        return true;
    AUTO_FREE char *path = path_resolve(job->operator_root, options->memory_info);
    string_replace(&findings->memory_info_file, path);
    return path_is_file(path) ||
           fail(err, ERROR_INPUT, "--memory-info %s is not a file; a relative path starts at the operator root", path);
}

bool msprof_survey(const struct job *job, struct error *err)
{
    const struct msprof_options *options = job->options;
    struct msprof_findings *findings = job->findings;
    const char *type = job->capture->op_type;
    if (type && strcasestr(type, "simt"))
        findings->simt = FLAG_TRUE;
    findings->has_markers = true;
    survey_markers(job, &findings->markers);
    return survey_memory_info(job, findings, err) &&
           (!options->simulator || toolkit_check_simulator(job->environment, options->soc_version, err));
}
