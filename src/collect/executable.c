#include "collect/executable.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/data_names.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CACHES_RECORDED = 8 };

struct search {
    const struct backend *backend;
    const struct job *job;
    struct executable_story *story;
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

static void add_score(struct candidate *candidate, long points, const char *what, const char *name)
{
    candidate->score += points;
    strvec_format(&candidate->reasons, "+%ld: %s%s", points, what, name);
}

static void add_candidate(struct executable_story *story, const struct tree_entry *entry)
{
    static const struct {
        const char *name;
        long points;
    } folders[] = {{"build_npu", 90}, {"build", 60}, {"out", 50}, {"bin", 40}};
    struct candidate *candidate = VECTOR_PUSH(&story->candidates);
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
    struct search *search = context;
    const char *name = entry->name;
    if (entry->kind == TREE_FOLDER) {
        bool is_noise = text_matches_any(name, (const char *const[]){"CMakeFiles", ".git", "_deps", "_msopprof", NULL});
        return is_noise || text_equal(entry->path, search->job->output_root) ? TREE_SKIP : TREE_CONTINUE;
    }
    if (entry->kind == TREE_FILE && search->for_caches && text_equal(name, "CMakeCache.txt"))
        strvec_push(&search->tree->cmake_caches, entry->path);
    if (entry->kind == TREE_FILE && search->for_backend && search->backend->wants_file(search->job, name))
        strvec_push(&search->tree->wanted_files, entry->path);
    struct stat status;
    if (search->for_program && !is_source_name(name) && !is_data_name(name) && !is_script_name(name) &&
        fstatat(entry->folder_descriptor, name, &status, 0) == 0 && S_ISREG(status.st_mode) &&
        (status.st_mode & S_IXUSR))
        add_candidate(search->story, entry);
    return TREE_CONTINUE;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    if (a->stamp.modified_ns != b->stamp.modified_ns)
        return a->stamp.modified_ns > b->stamp.modified_ns ? -1 : 1;
    if (a->stamp.size_bytes != b->stamp.size_bytes)
        return a->stamp.size_bytes > b->stamp.size_bytes ? -1 : 1;
    return strcmp(b->path, a->path);
}

static bool pick_best(const char *root, struct executable_story *story, struct error *err)
{
    if (!story->candidates.count)
        return fail(err, ERROR_INPUT, "there is no executable under %s; build the operator, or name it with --app",
                    root);
    VECTOR_SORT(&story->candidates, compare_candidates);
    const struct candidate *best = story->candidates.items;
    story->path = path_resolve(NULL, best->path);
    VECTOR_EACH (rival, &story->candidates) {
        bool same_file = rival->stamp.device == best->stamp.device && rival->stamp.inode == best->stamp.inode;
        if (rival->score == best->score && !same_file && !story->ambiguous) {
            message_warning("%s and %s are equally likely; taking the first, which is newer. Choose with --app",
                            best->relative_path, rival->relative_path);
            story->ambiguous = true;
        }
    }
    if (!story->ambiguous)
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

static bool take_named(const struct request *request, const struct job *job, struct executable_story *story,
                       struct error *err)
{
    const char *path = story->path = resolve_named(request->program.app, job);
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(err, ERROR_INPUT, "the program %s does not exist; build it, or correct --app", path);
    if (!S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR) || is_data_name(path_name(path)))
        return fail(err, ERROR_INPUT, "%s is not an executable program; correct --app, or `chmod +x` it", path);
    if (is_script_name(path_name(path)) && !request->program.inputs.count && !request->from_build.name)
        return fail(err, ERROR_INPUT,
                    "%s is a script; name the program that it starts, or declare the files it runs with --input", path);
    struct candidate *candidate = VECTOR_PUSH(&story->candidates);
    const char *relative = path_below(job->operator_root, path);
    *candidate =
        (struct candidate){.path = xstrdup(path), .relative_path = relative ? xstrdup(relative) : NULL, .score = -1};
    strvec_push(&candidate->reasons, "named with --app");
    story->named = true;
    return true;
}

static void add_cache_if_present(struct operator_tree *tree, const char *folder, const char *relative)
{
    AUTO_FREE char *path = path_join(folder, relative);
    if (path_is_file(path))
        strvec_push(&tree->cmake_caches, path);
}

bool executable_choose(const struct request *request, const struct job *job, struct executable_story *story,
                       struct operator_tree *tree, struct error *err)
{
    const char *root = job->operator_root;
    story->working_folder = path_resolve(root, request->program.app_cwd ? request->program.app_cwd : root);
    if (!path_is_folder(story->working_folder))
        return fail(err, ERROR_INPUT, "the working folder %s does not exist; create it, or choose another",
                    story->working_folder);
    if (request->program.app && !take_named(request, job, story, err))
        return false;

    const char *build_root = request->from_build.build_root;
    if (!build_root)
        add_cache_if_present(tree, root, "build/CMakeCache.txt");
    add_cache_if_present(tree, build_root ? build_root : root, "CMakeCache.txt");
    struct search search = {request->backend,
                            job,
                            story,
                            tree,
                            .for_program = !story->named,
                            .for_caches = !tree->cmake_caches.count && !build_root,
                            .for_backend = request->backend->wants_file && request->backend->wants_file(job, NULL)};
    if ((search.for_program || search.for_caches || search.for_backend) && !tree_walk(root, visit, &search, err))
        return false;
    strvec_sort(&tree->wanted_files);
    if (search.for_caches)
        strvec_sort(&tree->cmake_caches);
    while (tree->cmake_caches.count > CACHES_RECORDED)
        strvec_remove(&tree->cmake_caches, tree->cmake_caches.count - 1);
    if (!story->named && !pick_best(root, story, err))
        return false;

    if (strcasestr(path_name(story->path), "test"))
        story->test_warning =
            xasprintf("%s looks like a test, whose first kernel may not be the one you want", path_name(story->path));
    if (!is_interpreter_name(path_name(story->path)))
        data_names_find(story->path, &story->resource_hints, &tree->data_names);
    return true;
}

void executable_release(struct executable_story *story, struct operator_tree *tree)
{
    VECTOR_EACH (candidate, &story->candidates) {
        free(candidate->path);
        free(candidate->relative_path);
        strvec_release(&candidate->reasons);
    }
    free(story->candidates.items);
    free(story->path);
    free(story->working_folder);
    free(story->test_warning);
    strvec_release(&story->resource_hints);
    strvec_release(&tree->cmake_caches);
    strvec_release(&tree->wanted_files);
    strvec_release(&tree->data_names);
    *story = (struct executable_story){0};
}
