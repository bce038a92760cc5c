#include "backend/msprof/reading.h"

#include "backend/msprof/bin.h"
#include "backend/msprof/console.h"
#include "backend/msprof/log.h"
#include "backend/msprof/memory_info.h"
#include "backend/msprof/outline.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { LAUNCH_LIMIT = 100000 };

/* One half of a launch: the board's, or the simulator's. */
struct half {
    struct files files;
    struct detail detail;
    struct content content;
};

static void half_release(struct half *half)
{
    content_release(&half->content);
    detail_release(&half->detail);
    files_release(&half->files);
}

/* Returns NULL if the folder has no file of its own. */
static const struct content *half_read(struct half *half, const char *path, block_set blocks, bool simulated)
{
    files_find(path, &half->files);
    if (!half->files.bin && !half->files.csvs.count && !half->files.cores.count && !half->files.trace_is_simulated)
        return NULL;
    half->detail.wanted = DETAIL_CORES | DETAIL_SOURCE | DETAIL_STALLS;
    content_init(&half->content, &half->detail, true);
    half->content.simulated = simulated;
    /* The map of cache lines is most of an A2's file, even in a run that did not ask for it. */
    half->content.ignored_blocks = BLOCK_BIT(BLOCK_MEMORY_DETAIL) & ~blocks;
    content_read(&half->content, &half->files);
    return &half->content;
}

static void read_launch(struct outline *outline, const char *path, launch_visitor visit, void *context)
{
    AUTO(half_release) struct half own = {0};
    AUTO(half_release) struct half nested = {0};
    struct launch_reading launch = {
        .path = path, .place = layout_place(outline->native->path, path), .files = &own.files};
    launch.board = half_read(&own, path, outline->native->blocks, false);
    if (launch.board && launch.board->simulated) {
        launch.simulated = STEAL(&launch.board);
        launch.simulated_files = &own.files;
    } else if (own.files.simulator) {
        launch.simulated = half_read(&nested, own.files.simulator, outline->native->blocks, true);
        launch.simulated_files = &nested.files;
    }
    if (!launch.board && !launch.simulated)
        return;
    outline_add(outline, &launch);
    if (visit)
        visit(&launch, context);
}

static void apply_findings(const json_t *findings, struct profile *profile)
{
    json_t *conditions = json_object_get(findings, FINDING_CONDITIONS);
    if (json_is_object(conditions))
        json_object_update_missing(profile->conditions, conditions);
    AUTO_STRVEC notes = {0};
    json_get_texts(findings, FINDING_NOTES, &notes);
    VECTOR_EACH (note, &notes)
        profile_warn(profile, "%s", *note);
}

static bool read_launches(struct outline *outline, launch_visitor visit, void *context, struct error *err)
{
    const char *root = outline->native->path;
    AUTO_STRVEC launches = {0};
    layout_list_launches(root, &launches);
    if (launches.count > LAUNCH_LIMIT)
        return fail(err, ERROR_INPUT, "%s has %zu launches, above the limit of %d; name one kernel's folder", root,
                    launches.count, LAUNCH_LIMIT);
    if (!launches.count)
        return fail(err, ERROR_INPUT,
                    "%s holds no result: the profiler captured no kernel; check the program and --kernel-name", root);
    outline->is_single = launches.count == 1;
    VECTOR_EACH (path, &launches)
        read_launch(outline, *path, visit, context);
    return true;
}

static bool is_console_output(const char *path)
{
    return path_is_file(path) && !text_matches(path, "*.[cC][sS][vV]") && !text_ends_with(path, ".bin") &&
           !bin_recognise(path);
}

bool reading_read(const struct native *native, struct profile *profile, launch_visitor visit, void *context,
                  struct error *err)
{
    if (native->blocks == BLOCK_BIT(BLOCK_ONCHIP_MEMORY) ||
        text_matches(path_name(native->path), LAYOUT_MEMORY_INFO_GLOB))
        return memory_info_read(native->path, profile, err);
    if (!console_check_beside(native->path, native->found_in, err))
        return false;
    AUTO_OUTLINE outline = {.native = native, .profile = profile};
    if (!(is_console_output(native->path) ? console_read : read_launches)(&outline, visit, context, err))
        return false;
    apply_findings(native->findings, profile);
    outline_finish(&outline);
    if (profile->kernels.count)
        return true;
    return profile->warnings.count
               ? fail(err, ERROR_INPUT, "%s", profile->warnings.items[0])
               : fail(err, ERROR_INPUT, "%s holds no figures: its tables have no rows", native->path);
}

const char *reading_cache_gap(const struct content *board)
{
    if (board->counters.cache_accesses > 0)
        return NULL;
    const char *chip = board->basics.chip;
    if (chip && (strstr(chip, "950") || strstr(chip, "310")))
        return "the map of L2 cache lines exists only on A2 and A3 chips";
    return "the map of L2 cache lines is missing or all zeros: it needs the MemoryDetail metric (--feature cache) and "
           "the toolkit's programs on PATH";
}
