#include "suite/measure.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/tree.h"
#include "collect/collect.h"
#include "suite/case_archive.h"
#include "suite/routine.h"

/* It is there from the start of the steps until all have passed, so a kill leaves it too. */
static char *unchecked_mark(const struct suite_case *which)
{
    return path_join(which->work_folder, "unchecked");
}

static bool run_steps(const struct strvec *environment, json_t *provenance, void *context, struct error *err)
{
    const struct suite_case *which = context;
    const struct case_program *program = &which->program;
    AUTO_FREE char *mark = unchecked_mark(which);
    bool has_steps = which->routine.setup.count || which->routine.verify.count || which->routine.pass_regex;
    return (!has_steps || file_write(mark, "", 0, err)) && routine_set_up(which, environment, err) &&
           (!program->after_setup || program->after_setup(program->context, err)) &&
           routine_verify(which, environment, err) && tree_remove(mark, err) &&
           (!program->describe || program->describe(environment, provenance, program->context, err));
}

/* The request borrows the two lists. */
static struct request *complete_request(const struct suite_case *which, struct strvec *words, struct strvec *files)
{
    struct request *request = which->program.request;
    routine_describe(&which->routine, words, files);
    strvec_extend(files, &which->program.modules);
    request->build.name = which->name;
    request->build.group = which->group;
    AUTO_FREE char *mark = unchecked_mark(which);
    request->build.steps =
        (struct case_steps){run_steps, (void *)which, words, files, which->program.lock_folder, path_exists(mark)};
    request->build.is_judged = which->group || which->baseline || which->limits.count;
    return request;
}

bool measure_check(const struct suite_case *which, bool *up_to_date, struct error *err)
{
    AUTO_STRVEC words = {0};
    AUTO_STRVEC files = {0};
    return collect_check(complete_request(which, &words, &files), up_to_date, err);
}

bool measure_identify(const struct suite_case *which, struct identity *identity, struct error *err)
{
    return identity_find(identity, complete_request(which, &identity->step_words, &identity->step_files), err);
}

static bool lock_working_folder(const struct case_program *program, struct lock *lock, struct error *err)
{
    const char *folder = program->request->program.app_cwd;
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, folder);
    AUTO_FREE char *path = xasprintf("%s/%.16s", program->lock_folder, hasher_finish(&hasher).hex);
    AUTO_FREE char *subject = xasprintf("the working folder %s", folder);
    return tree_create_parent(path, err) && lock_acquire(lock, path, LOCK_MODE_EXCLUSIVE, subject, err);
}

bool measure_figures(const struct suite_case *which, struct identity *identity, struct profile **out, struct error *err)
{
    AUTO_LOCK lock = {0};
    return lock_working_folder(&which->program, &lock, err) && collect_figures(identity, out, err);
}

bool measure_case(const struct suite_case *which, struct case_outcome *outcome, struct error *err)
{
    AUTO_STRVEC words = {0};
    AUTO_STRVEC files = {0};
    AUTO_LOCK lock = {0};
    AUTO_COLLECT_OUTCOME collection = {0};
    AUTO_FREE char *index_link = which->index_page ? xasprintf("../%s", which->index_page) : NULL;
    struct request *request = complete_request(which, &words, &files);
    request->build.index_link = index_link;
    if (!tree_create(which->work_folder, err) || !lock_working_folder(&which->program, &lock, err))
        return false;
    bool collected = collect_run(request, &collection, err);
    lock_release(&lock);
    request->build.index_link = NULL;
    outcome->up_to_date = collection.up_to_date;
    outcome->profile = STEAL(&collection.profile);
    if (!(collection.published || collection.up_to_date) || err->kind == ERROR_INTERRUPTED || request->run.dry_run)
        return collected;
    /* The first error is the one to tell. */
    struct error later = {0};
    return case_archive_update(which, collected ? err : &later) && collected;
}
