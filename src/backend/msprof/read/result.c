/* Walks a result, launch by launch. */
#include "backend/msprof/read/read.h"

#include "backend/msprof/core_counts.h"
#include "backend/msprof/read/formats.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

enum { LAUNCH_LIMIT = 100000 };

/* One half of a launch: the board's, or the simulator's. */
struct launch_half {
    struct launch_files files;
    struct detail detail;
    struct launch_data data;
};

static void half_release(struct launch_half *half)
{
    launch_data_release(&half->data);
    detail_release(&half->detail);
    launch_files_release(&half->files);
}

/* Returns NULL if the folder has no file of its own. */
static const struct launch_data *half_read(struct launch_half *half, const char *path, block_set blocks, bool simulated)
{
    launch_files_find(path, &half->files);
    if (!half->files.bin && !half->files.csvs.count && !half->files.cores.count && !half->files.trace_is_simulated)
        return NULL;
    half->detail.wanted = DETAIL_CORES | DETAIL_SOURCE | DETAIL_STALLS;
    launch_data_init(&half->data, &half->detail, true);
    half->data.simulated = simulated;
    /* The map of cache lines is most of an A2's file, even in a run that did not ask for it. */
    half->data.ignored_blocks = BLOCK_BIT(BLOCK_MEMORY_DETAIL) & ~blocks;
    launch_data_read(&half->data, &half->files);
    return &half->data;
}

static void read_launch(struct result_reader *reader, const char *path)
{
    AUTO(half_release) struct launch_half own = {0};
    AUTO(half_release) struct launch_half nested = {0};
    struct parsed_launch launch = {
        .path = path, .place = launch_place_of(reader->native->path, path), .files = &own.files};
    launch.board = half_read(&own, path, reader->native->blocks, false);
    if (launch.board && launch.board->simulated) {
        launch.simulated = STEAL(&launch.board);
        launch.simulated_files = &own.files;
    } else if (own.files.simulator) {
        launch.simulated = half_read(&nested, own.files.simulator, reader->native->blocks, true);
        launch.simulated_files = &nested.files;
    }
    if (!launch.board && !launch.simulated)
        return;
    result_reader_add(reader, &launch);
}

static void apply_findings(const struct msprof_findings *findings, struct profile *profile)
{
    if (findings->replay_mode)
        json_put_text(profile->conditions, "replay_mode", findings->replay_mode);
    if (findings->profiler_version && *findings->profiler_version)
        json_put_text(profile->conditions, "profiler_version", findings->profiler_version);
    if (findings->simulated_chip && !json_object_get(profile->conditions, "chip"))
        json_put_text(profile->conditions, "chip", findings->simulated_chip);
    core_counts_apply(findings, profile);
    VECTOR_EACH (note, &findings->notes)
        profile_warn(profile, "%s", *note);
}

static bool read_launches(struct result_reader *reader, struct error *err)
{
    const char *root = reader->native->path;
    AUTO_STRVEC launches = {0};
    folder_list_launches(root, &launches);
    if (launches.count > LAUNCH_LIMIT)
        return fail(err, ERROR_INPUT, "%s has %zu launches, above the limit of %d; name one kernel's folder", root,
                    launches.count, LAUNCH_LIMIT);
    if (!launches.count)
        return fail(err, ERROR_INPUT,
                    "%s holds no result: the profiler captured no kernel; check the program and --kernel-name", root);
    reader->is_single = launches.count == 1;
    VECTOR_EACH (path, &launches)
        read_launch(reader, *path);
    return true;
}

static bool is_console_output(const char *path)
{
    return path_is_file(path) && !text_matches(path, "*.[cC][sS][vV]") && !text_ends_with(path, ".bin") &&
           !bin_recognise(path);
}

bool result_reader_run(struct result_reader *reader, struct error *err)
{
    const struct native *native = reader->native;
    struct profile *profile = reader->profile;
    if (!console_check_beside(native->path, native->found_in, err))
        return false;
    if (!(is_console_output(native->path) ? console_read : read_launches)(reader, err))
        return false;
    if (native->findings)
        apply_findings(native->findings, profile);
    result_reader_finish(reader);
    if (profile->kernels.count)
        return true;
    return profile->warnings.count
               ? fail(err, ERROR_INPUT, "%s", profile->warnings.items[0])
               : fail(err, ERROR_INPUT, "%s holds no figures: its tables have no rows", native->path);
}

bool msprof_read(const struct native *native, struct profile *profile, struct error *err)
{
    if (memory_info_is_meant(native->path, native->blocks))
        return memory_info_read(native->path, profile, err);
    AUTO_RESULT_READER reader = {.native = native, .profile = profile};
    return result_reader_run(&reader, err);
}
