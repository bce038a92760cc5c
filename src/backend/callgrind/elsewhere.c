/* Counting is switched on for one thread only, the one that entered the kernel. So work that the kernel hands to
 * another thread or process is missed. */
#include "backend/callgrind/filter.h"

#include "backend/callgrind/read/habits.h"

#include <inttypes.h>

enum { NEGLIGIBLE_WORK_DIVISOR = 100 };

/* What a kernel calls to wake another thread or process, or to wait for it. */
static const char *const signalling[] = {"pthread_cond_*",
                                         "pthread_barrier_wait*",
                                         "pthread_join*",
                                         "sem_*",
                                         "syscall",
                                         "sched_yield",
                                         "*nanosleep*",
                                         "wait",
                                         "wait[34]",
                                         "waitid",
                                         "waitpid",
                                         "read",
                                         "recv*",
                                         "poll",
                                         "select",
                                         "epoll_*wait",
                                         NULL};
static const char *const sharing_out[] = {"pthread_create*", "GOMP_parallel*", "GOMP_task*", "__kmpc_fork_call*", NULL};

static bool runs_on_workers(const struct costs *all, const bool *chosen, const struct costs *workers)
{
    for (size_t i = 0; i < all->functions.count; i++)
        if (chosen[i] && intern_find_text(&workers->names, all->functions.items[i].name) != INTERN_ABSENT)
            return true;
    return false;
}

static void doubt_undercount(struct callgrind_selection *selection, const char *reason)
{
    selection->repeatable = false;
    callgrind_selection_doubt(selection, reason);
}

/* Work can be handed over through memory alone, so any sizeable run of the user's code on another thread may be the
 * kernel's. OpenMP's regions are the exception: they are always started by a call. */
static bool workers_may_serve(const struct costs *workers, const struct callgrind_selection *selection)
{
    static const char *const regions[] = {"*._omp_fn.*", "*.omp_outlined*", NULL};
    uint64_t of_kernels = 0;
    VECTOR_EACH (kernel, &selection->kernels)
        of_kernels += kernel->instructions;
    bool runs_own_code = false;
    VECTOR_EACH (function, &workers->functions)
        runs_own_code |= object_is_own(function->object);
    return runs_own_code && !costs_has_function(workers, regions, NULL) &&
           workers->total.of[EVENT_INSTRUCTIONS] > of_kernels / NEGLIGIBLE_WORK_DIVISOR;
}

static void judge_threads(const struct costs *all, const bool *chosen, const bool *reached, const struct costs *workers,
                          struct callgrind_selection *selection)
{
    uint64_t elsewhere = workers->total.of[EVENT_INSTRUCTIONS];
    selection->threaded = elsewhere > 0;
    if (!selection->threaded)
        return;
    bool shares_out = costs_has_function(all, sharing_out, reached);
    if (!shares_out && runs_on_workers(all, chosen, workers)) {
        selection->repeatable = false;
        strvec_push(&selection->notes,
                    "the kernel runs on worker threads, so the order and size of its launches may vary");
        return;
    }
    AUTO_FREE char *busiest = filter_list_candidates(workers, 3);
    AUTO_FREE char *text = xasprintf(
        "worker threads ran %" PRIu64 " instructions that are not counted, as a kernel is counted on its own "
        "thread only; use one thread (OMP_NUM_THREADS=1), or give --kernel-name what the workers run: %s" OR_TIME_IT,
        elsewhere, busiest);
    if (shares_out || costs_has_function(all, signalling, reached) || workers_may_serve(workers, selection))
        doubt_undercount(selection, text);
    else
        strvec_push(&selection->notes, text);
}

static void judge_children(const struct costs *all, const bool *reached, struct callgrind_selection *selection)
{
    AUTO_FREE bool *own = xcalloc(all->functions.count, sizeof(*own));
    /* A wrapper's shell starts processes too. */
    AUTO_FREE bool *of_program = filter_mark_candidates(all, own) ? costs_reach_from_all(all, own) : NULL;
    if (!habit_starts_processes(all, of_program) && !habit_starts_processes(all, reached))
        return;
    bool forks = habit_forks(all, of_program);
    /* A forked child's counts repeat its parent's. */
    VECTOR_EACH (kernel, &selection->kernels) {
        kernel->instructions = forks ? 0 : kernel->instructions;
        if (forks && (selection->averaged || kernel->unwatched.calls))
            callgrind_selection_doubt(selection,
                                      "the program forks, and calls made before that are counted once more in each "
                                      "child; profile a run with one process" OR_TIME_IT);
    }
    if (habit_starts_processes(all, reached) || costs_has_function(all, signalling, reached))
        doubt_undercount(selection, "the kernel starts or waits for another process, whose work is not counted as its "
                                    "own; give --kernel-name what that process runs, with --callgrind-children yes if "
                                    "it is another program" OR_TIME_IT);
}

void elsewhere_judge(const struct costs *all, const bool *chosen, const struct costs *workers,
                     struct callgrind_selection *selection)
{
    AUTO_FREE bool *reached = costs_reach_from_all(all, chosen);
    selection->repeatable = true;
    judge_threads(all, chosen, reached, workers, selection);
    judge_children(all, reached, selection);
}
