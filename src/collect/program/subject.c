#include "collect/program/subject.h"

#include "base/environment.h"
#include "base/path.h"
#include "collect/program/binaries.h"

/* If the build makes none of the libraries, the second program loads the same ones, and its loader need not be asked.
 */
static bool shares_libraries(const struct case_build *build, const struct strvec *binaries)
{
    if (!build->build_root || !build->lines.library_folders || build->lines.library_folders->count)
        return false;
    AUTO_FREE char *real_root = path_resolve(NULL, build->build_root);
    for (size_t i = 1; i < binaries->count; i++)
        if (path_below(build->build_root, binaries->items[i]) || path_below(real_root, binaries->items[i]))
            return false;
    return true;
}

static bool list_lines_build(const struct case_build *build, const struct strvec *environment, struct subject *subject,
                             struct error *err)
{
    strvec_extend(&subject->lines_environment, environment);
    if (build->lines.environment)
        environment_apply(&subject->lines_environment, build->lines.environment);
    environment_prepend_all(&subject->lines_environment, "LD_LIBRARY_PATH", build->lines.library_folders);
    if (!shares_libraries(build, &subject->binaries))
        return binaries_list(build->lines.program, &subject->lines_environment, subject->executable.working_folder,
                             &subject->lines_binaries, err);
    strvec_extend(&subject->lines_binaries, &subject->binaries);
    string_replace(&subject->lines_binaries.items[0], build->lines.program);
    return true;
}

bool subject_find(const struct request *request, struct job *job, struct subject *out, struct error *err)
{
    const struct case_build *build = &request->build;
    const struct executable *executable = &out->executable;
    job->tree_files = &out->tree.wanted_files;
    if (!executable_choose(request, job, &out->executable, &out->tree, &out->binaries, err) ||
        (!out->binaries.count &&
         !binaries_list(executable->path, job->environment, executable->working_folder, &out->binaries, err)) ||
        (build->lines.program && !list_lines_build(build, job->environment, out, err)))
        return false;
    job->program = (struct program){executable->path, &request->program.arguments, executable->working_folder,
                                    &out->binaries, job->environment};
    job->lines_apart = build->lines.program != NULL;
    job->symbols_root = build->lines.symbols_root;
    if (job->requested & LINE_BLOCKS)
        job->lines = binaries_find_lines(request->backend, build->lines.program ? &out->lines_binaries : &out->binaries,
                                         &out->line_search);
    else
        out->line_search.reason = "not looked for, since source was not requested";
    return true;
}

struct job subject_job_for(const struct subject *subject, const struct job *job, block_set blocks)
{
    struct job own = *job;
    if (subject->lines_binaries.count && (blocks & LINE_BLOCKS)) {
        own.program.path = subject->lines_binaries.items[0];
        own.program.binaries = &subject->lines_binaries;
        own.program.environment = &subject->lines_environment;
    }
    return own;
}

void subject_release(struct subject *subject)
{
    executable_release(&subject->executable, &subject->tree);
    strvec_release(&subject->binaries);
    strvec_release(&subject->lines_binaries);
    strvec_release(&subject->lines_environment);
    line_search_release(&subject->line_search);
}
