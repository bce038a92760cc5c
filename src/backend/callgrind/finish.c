/* What is done to a run's folder once Valgrind has ended. */
#include "backend/callgrind/callgrind.h"

#include "backend/callgrind/read/inlined.h"
#include "backend/callgrind/read/tally.h"
#include "backend/kit/snapshot.h"
#include "base/path.h"
#include "base/tree.h"

#include <sys/stat.h>
#include <unistd.h>

/* Callgrind writes its files for their owner alone, whatever the umask. */
static bool give_ordinary_modes(const char *folder, struct error *err)
{
    mode_t mask = umask(0);
    umask(mask);
    AUTO_STRVEC names = {0};
    if (!tree_list_files(folder, &names, err))
        return false;
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(folder, *name);
        /* Some file systems have no modes, and the counts are as good there. */
        (void)chmod(path, 0666 & ~mask);
    }
    return true;
}

static bool discard_unwanted_launches(const struct callgrind_selection *selection, dump_set *dumps, struct error *err)
{
    AUTO_FREE long *seen = xcalloc(selection->kernels.count, sizeof(*seen));
    VECTOR_EACH (dump, dumps) {
        const struct selected_kernel *kernel = callgrind_selection_find(selection, dump_returned_function(dump));
        if (!kernel)
            continue;
        long place = seen[kernel - selection->kernels.items]++ - kernel->first;
        if (place >= 0 && place < kernel->count)
            continue;
        if (unlink(dump->path) != 0)
            return fail_errno(err, "cannot remove %s", dump->path);
        string_replace(&dump->path, NULL);
    }
    return true;
}

static void read_dumps(const dump_set *dumps, struct costs *costs)
{
    VECTOR_EACH (dump, dumps) {
        /* Damage is for the judge to report. */
        struct error ignored;
        struct dump_outcome outcome;
        if (dump->path)
            dump_read(dump->path, costs, &outcome, &ignored);
    }
}

static bool keep_calling_lines(const struct job *job, const dump_set *dumps, const char *folder, struct error *err)
{
    AUTO_COSTS costs = {.wants_rows = true};
    read_dumps(dumps, &costs);
    return inlined_write(job, &costs, folder, err);
}

static bool keep_sources(const struct job *job, const dump_set *dumps, const char *folder, struct error *err)
{
    AUTO_COSTS costs = {.wants_lines = true};
    read_dumps(dumps, &costs);
    AUTO_STRVEC sources = {0};
    costs_rank_files(&costs, &sources);
    return snapshot_take(job, &sources, folder, err);
}

bool callgrind_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err)
{
    const struct callgrind_findings *findings = job->findings;
    const struct callgrind_selection *selection = &findings->selection;
    if (!give_ordinary_modes(run_folder, err))
        return false;
    if (pass->role == PASS_DISCOVERY)
        return true;
    AUTO_DUMP_SET dumps = {0};
    dump_set_find(run_folder, &dumps);
    if (selection->kernels.count && !selection->averaged && dumps.count) {
        bool tallied = tally_write(selection, &dumps, run_folder, err);
        if (!discard_unwanted_launches(selection, &dumps, err) || !tallied)
            return false;
    }
    return !(pass->blocks & BLOCK_BIT(BLOCK_SOURCE)) ||
           (keep_calling_lines(job, &dumps, run_folder, err) && keep_sources(job, &dumps, run_folder, err));
}
