#include "collect/program/executable.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/program/data_names.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CACHES_RECORDED = 8 };

struct tree_search {
    const struct backend *backend;
    const struct job *job;
    struct executable *executable;
    struct operator_tree *tree;
    bool for_program;
    bool for_caches;
    bool for_backend;
};

static bool has_suffix(const char *name, const char *const *suffixes)
{
    const char *dot = strrchr(name, '.');
    for (; dot && *suffixes; suffixes++)
        if (strcasecmp(dot + 1, *suffixes) == 0)
            return true;
    return false;
}

static bool is_script_name(const char *name)
{
    return has_suffix(name, (const char *const[]){"sh", "py", "pl", "rb", NULL});
}

static bool is_data_name(const char *name)
{
    return has_suffix(name, (const char *const[]){"so", "o", "a", "json", "csv", NULL}) || strstr(name, ".so.");
}

/* Sources are most of a tree, and knowing them by name spares a system call for each. */
static bool is_source_name(const char *name)
{
    return has_suffix(name, (const char *const[]){"c", "cc", "cpp", "cxx", "h", "hpp", "asc", "cu", "hip", "txt", "md",
                                                  "cmake", "d", NULL});
}

static bool is_interpreter_name(const char *name)
{
    static const char *const names[] = {"python", "python[0-9]*", "pypy*", "sh",   "bash", "dash",     "zsh",
                                        "perl",   "ruby",         "node",  "java", "env",  "torchrun", NULL};
    return text_matches_any(name, names);
}

bool executable_is_interpreted(const char *path)
{
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    char magic[4] = "";
    bool is_elf = descriptor >= 0 && read(descriptor, magic, sizeof(magic)) == 4 && memcmp(magic, "\177ELF", 4) == 0;
    return !is_elf || is_interpreter_name(path_name(path));
}

static void add_score(struct executable_candidate *candidate, long points, const char *what, const char *name)
{
    candidate->score += points;
    strvec_format(&candidate->reasons, "+%ld: %s%s", points, what, name);
}

static void add_candidate(struct executable *executable, const struct tree_entry *entry)
{
    static const struct {
        const char *name;
        long points;
    } folders[] = {{"build_npu", 90}, {"build", 60}, {"out", 50}, {"bin", 40}};
    struct executable_candidate *candidate = VECTOR_PUSH(&executable->candidates);
    candidate->path = xstrdup(entry->path);
    candidate->relative_path = xstrdup(entry->relative);
    file_stamp_read(entry->path, &candidate->stamp);

    if (!strcasecmp(entry->name, "demo") || !strcasecmp(entry->name, "main") || !strcasecmp(entry->name, "run"))
        add_score(candidate, 100, "the name ", entry->name);
    AUTO_FREE char *wrapped = xasprintf("/%s/", entry->relative);
    for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
        AUTO_FREE char *component = xasprintf("/%s/", folders[i].name);
        if (strcasestr(wrapped, component)) {
            add_score(candidate, folders[i].points, "the folder ", folders[i].name);
            break;
        }
    }
    add_score(candidate, entry->depth < 20 ? 20 - (long)entry->depth : 0, "nearness to the root", "");
}

static enum tree_step visit(const struct tree_entry *entry, void *context)
{
    struct tree_search *search = context;
    const char *name = entry->name;
    if (entry->kind == TREE_FOLDER) {
        bool is_noise = text_matches_any(name, (const char *const[]){"CMakeFiles", ".git", "_deps", "_msopprof", NULL});
        return is_noise || text_equal(entry->path, search->job->output_root) ? TREE_SKIP : TREE_CONTINUE;
    }
    if (entry->kind == TREE_FILE && search->for_caches && text_equal(name, "CMakeCache.txt"))
        strvec_push(&search->executable->cmake_caches, entry->path);
    if (entry->kind == TREE_FILE && search->for_backend && search->backend->wants_file(search->job, name))
        strvec_push(&search->tree->wanted_files, entry->path);
    struct stat status;
    if (search->for_program && !is_source_name(name) && !is_data_name(name) && !is_script_name(name) &&
        fstatat(entry->folder_descriptor, name, &status, 0) == 0 && S_ISREG(status.st_mode) &&
        (status.st_mode & S_IXUSR))
        add_candidate(search->executable, entry);
    return TREE_CONTINUE;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct executable_candidate *a = left;
    const struct executable_candidate *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    if (a->stamp.modified_ns != b->stamp.modified_ns)
        return a->stamp.modified_ns > b->stamp.modified_ns ? -1 : 1;
    if (a->stamp.size_bytes != b->stamp.size_bytes)
        return a->stamp.size_bytes > b->stamp.size_bytes ? -1 : 1;
    return strcmp(b->path, a->path);
}

static bool pick_best(const char *root, struct executable *executable, struct error *err)
{
    if (!executable->candidates.count)
        return fail(err, ERROR_INPUT, "there is no executable under %s; build the operator, or name it with --app",
                    root);
    VECTOR_SORT(&executable->candidates, compare_candidates);
    const struct executable_candidate *best = executable->candidates.items;
    executable->path = path_resolve(NULL, best->path);
    VECTOR_EACH (rival, &executable->candidates) {
        bool same_file = rival->stamp.device == best->stamp.device && rival->stamp.inode == best->stamp.inode;
        if (rival->score == best->score && !same_file && !executable->ambiguous) {
            message_warning("%s and %s are equally likely; taking the first, which is newer. Choose with --app",
                            best->relative_path, rival->relative_path);
            executable->ambiguous = true;
        }
    }
    if (!executable->ambiguous)
        message_note("program: %s", best->relative_path);
    return true;
}

/* An interpreter finds its libraries by the name it was called by, so a link to one stays a link. */
static char *resolve_named(const char *name, const struct job *job)
{
    if (!is_interpreter_name(path_name(name)))
        return path_resolve(job->operator_root, name);
    AUTO_FREE char *parent = path_parent(name);
    AUTO_FREE char *folder = path_resolve(job->operator_root, parent);
    AUTO_FREE char *path = path_join(folder, path_name(name));
    char *on_path = path_exists(path) || strchr(name, '/')
                        ? NULL
                        : path_find_program(name, environment_get(job->environment, "PATH"));
    return on_path ? on_path : STEAL(&path);
}

static bool take_named(const struct request *request, const struct job *job, struct executable *executable,
                       struct error *err)
{
    const char *path = executable->path = resolve_named(request->program.app, job);
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(err, ERROR_INPUT, "the program %s does not exist; build it, or correct --app", path);
    if (!S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR) || is_data_name(path_name(path)))
        return fail(err, ERROR_INPUT, "%s is not an executable program; correct --app, or `chmod +x` it", path);
    if (is_script_name(path_name(path)) && !request->program.inputs.count && !request->build.name)
        return fail(err, ERROR_INPUT,
                    "%s is a script; name the program that it starts, or declare the files it runs with --input", path);
    struct executable_candidate *candidate = VECTOR_PUSH(&executable->candidates);
    const char *relative = path_below(job->operator_root, path);
    *candidate = (struct executable_candidate){
        .path = xstrdup(path), .relative_path = relative ? xstrdup(relative) : NULL, .score = -1};
    strvec_push(&candidate->reasons, "named with --app");
    executable->named = true;
    return true;
}

static bool take_bare_kernel(const struct request *request, const struct job *job, struct executable *executable,
                             struct strvec *files, struct error *err)
{
    const struct backend *backend = request->backend;
    if (backend->list_bare_kernel && !backend->list_bare_kernel(job, executable->working_folder, files, err))
        return false;
    if (!files->count)
        return true;
    if (request->program.app || request->program.arguments.count)
        return fail(err, ERROR_INPUT, "the profiler launches %s itself, so there can be no --app or --app-arg",
                    files->items[0]);
    executable->path = xstrdup(files->items[0]);
    executable->named = true;
    struct executable_candidate *candidate = VECTOR_PUSH(&executable->candidates);
    *candidate = (struct executable_candidate){.path = xstrdup(executable->path), .score = -1};
    strvec_push(&candidate->reasons, "a kernel with no host program");
    return true;
}

static void add_cache_if_present(struct executable *executable, const char *folder, const char *relative)
{
    AUTO_FREE char *path = path_join(folder, relative);
    if (path_is_file(path))
        strvec_push(&executable->cmake_caches, path);
}

bool executable_choose(const struct request *request, const struct job *job, struct executable *executable,
                       struct operator_tree *tree, struct strvec *bare_files, struct error *err)
{
    const char *root = job->operator_root;
    executable->working_folder = path_resolve(root, request->program.app_cwd ? request->program.app_cwd : root);
    if (!path_is_folder(executable->working_folder))
        return fail(err, ERROR_INPUT, "the working folder %s does not exist; create it, or choose another",
                    executable->working_folder);
    if (!take_bare_kernel(request, job, executable, bare_files, err) ||
        (request->program.app && !take_named(request, job, executable, err)))
        return false;

    const char *build_root = request->build.build_root;
    if (!build_root)
        add_cache_if_present(executable, root, "build/CMakeCache.txt");
    add_cache_if_present(executable, build_root ? build_root : root, "CMakeCache.txt");
    struct tree_search search = {request->backend,
                                 job,
                                 executable,
                                 tree,
                                 .for_program = !executable->named,
                                 .for_caches = !executable->cmake_caches.count && !build_root,
                                 .for_backend =
                                     request->backend->wants_file && request->backend->wants_file(job, NULL)};
    if ((search.for_program || search.for_caches || search.for_backend) && !tree_walk(root, visit, &search, err))
        return false;
    strvec_sort(&tree->wanted_files);
    if (search.for_caches)
        strvec_sort(&executable->cmake_caches);
    while (executable->cmake_caches.count > CACHES_RECORDED)
        strvec_remove(&executable->cmake_caches, executable->cmake_caches.count - 1);
    if (!executable->named && !pick_best(root, executable, err))
        return false;

    if (strcasestr(path_name(executable->path), "test"))
        executable->test_warning = xasprintf("%s looks like a test, whose first kernel may not be the one you want",
                                             path_name(executable->path));
    if (!is_interpreter_name(path_name(executable->path)))
        data_names_find(executable->path, &executable->resource_hints);
    VECTOR_EACH (hint, &executable->resource_hints) {
        AUTO_FREE char *path = path_resolve(executable->working_folder, *hint);
        if (!path_exists(path))
            strvec_push(&executable->missing_hints, *hint);
    }
    file_stamp_read(executable->path, &executable->stamp);
    return true;
}

void executable_release(struct executable *executable, struct operator_tree *tree)
{
    VECTOR_EACH (candidate, &executable->candidates) {
        free(candidate->path);
        free(candidate->relative_path);
        strvec_release(&candidate->reasons);
    }
    free(executable->candidates.items);
    free(executable->path);
    free(executable->working_folder);
    free(executable->test_warning);
    strvec_release(&executable->resource_hints);
    strvec_release(&executable->missing_hints);
    strvec_release(&executable->cmake_caches);
    strvec_release(&tree->wanted_files);
    *executable = (struct executable){0};
}
