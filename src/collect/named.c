#include "collect/named.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/program/mentions.h"
#include "collect/toolkit/env_profile.h"
#include "store/collection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define WORD_SEPARATORS " \t\n=,:;@<>|&()'\""

enum { FOLDER_LIMIT_FILES = 100000, FOLDER_LIMIT_BYTES = 256 << 20 };

struct listing {
    const char *output_root;
    const char *results_folder; /* or NULL */
    bool is_declared;
    struct strvec *paths;
    struct strvec linked_from; /* the real folders of the links that led here */
};

static bool is_full(const struct listing *listing)
{
    return !listing->is_declared && listing->paths->count > FOLDER_LIMIT_FILES;
}

static bool folder_has(const char *folder, const char *name)
{
    AUTO_FREE char *path = path_join(folder, name);
    return path_exists(path);
}

static bool holds_no_input(const struct listing *listing, const struct tree_entry *entry)
{
    static const char *const never[] = {".git", "__pycache__", NULL};
    static const char *const of_builds[] = {"CMakeFiles", "Testing", "_msopprof", ".ninja_*", NULL};
    if (text_matches_any(entry->name, never) || text_equal(entry->path, listing->output_root))
        return true;
    return !listing->is_declared &&
           (text_matches_any(entry->name, of_builds) || text_equal(entry->path, listing->results_folder) ||
            (entry->kind == TREE_FOLDER &&
             (folder_has(entry->path, "CMakeCache.txt") || folder_has(entry->path, COLLECTION_MANIFEST))));
}

static enum tree_step list_entry(const struct tree_entry *entry, void *context);

static void follow_link(struct listing *listing, const char *link)
{
    struct error ignored;
    AUTO_FREE char *target = path_resolve(NULL, link);
    AUTO_FREE char *parent = path_parent(link);
    strvec_take(&listing->linked_from, path_resolve(NULL, parent));
    bool leads_back = text_equal(target, listing->output_root);
    VECTOR_EACH (folder, &listing->linked_from)
        leads_back = leads_back || path_below(target, *folder);
    if (!leads_back)
        tree_walk(link, list_entry, listing, &ignored);
    strvec_remove(&listing->linked_from, listing->linked_from.count - 1);
}

static enum tree_step list_entry(const struct tree_entry *entry, void *context)
{
    struct listing *listing = context;
    if (holds_no_input(listing, entry))
        return TREE_SKIP;
    if (entry->kind == TREE_FILE || entry->kind == TREE_LINK)
        strvec_push(listing->paths, entry->path);
    if (entry->kind == TREE_LINK && path_is_folder(entry->path))
        follow_link(listing, entry->path);
    return is_full(listing) ? TREE_STOP : TREE_CONTINUE;
}

static bool list_folder(const char *folder, struct listing *listing, struct error *err)
{
    bool listed = tree_walk(folder, list_entry, listing, err);
    strvec_release(&listing->linked_from);
    strvec_sort(listing->paths);
    return listed;
}

bool named_list_input(const struct resolution *resolved, const char *folder, struct strvec *paths, struct error *err)
{
    struct listing listing = {.output_root = resolved->output_root, .is_declared = true, .paths = paths};
    return list_folder(folder, &listing, err);
}

const char *named_portable_path(const struct request *request, const struct resolution *resolved, const char *path)
{
    const char *relative = request->build.build_root ? path_below(request->build.build_root, path) : NULL;
    relative = relative ? relative : path_below(resolved->operator_root, path);
    return relative ? relative : path;
}

struct search {
    const struct request *request;
    const struct resolution *resolved;
    struct strvec project_roots; /* with their links resolved */
    struct intern visited;
    struct mentions mentions;
    struct named *out;
};

static void search_release(struct search *search)
{
    strvec_release(&search->project_roots);
    intern_release(&search->visited);
    mentions_release(&search->mentions);
}

static bool is_in_project(const struct search *search, const char *path)
{
    AUTO_FREE char *real = path_resolve(NULL, path);
    VECTOR_EACH (root, &search->project_roots)
        if (path_below(*root, real))
            return true;
    return false;
}

/* NULL if it is no file, or is listed already. */
static struct named_file *add_file(struct search *search, const char *path, enum naming naming)
{
    struct named *out = search->out;
    const char *build_root = search->request->build.build_root;
    AUTO_FREE char *key = xasprintf("%s%s", build_root && path_below(build_root, path) ? PROFILE_BUILD_PREFIX : "",
                                    named_portable_path(search->request, search->resolved, path));
    struct file_stamp stamp;
    if (!file_stamp_read(path, &stamp))
        return NULL;
    size_t index = intern_add_text(&out->keys, key);
    if (index < out->files.count) {
        struct named_file *known = &out->files.items[index];
        known->naming = naming < known->naming ? naming : known->naming;
        return NULL;
    }
    struct named_file *file = VECTOR_PUSH(&out->files);
    *file = (struct named_file){xstrdup(path), out->keys.keys.items[index].bytes, naming, false, stamp};
    return file;
}

static void add_folder(struct search *search, const char *folder)
{
    struct error ignored;
    struct named *out = search->out;
    const char *output_root = search->resolved->output_root;
    AUTO_STRVEC paths = {0};
    AUTO_FREE char *results_folder = search->request->build.name ? path_parent(output_root) : NULL;
    struct listing listing = {.output_root = output_root, .results_folder = results_folder, .paths = &paths};
    list_folder(folder, &listing, &ignored);
    if (is_full(&listing)) {
        string_replace(&out->unlisted_folder, folder);
        return;
    }
    size_t first = out->files.count;
    uint64_t total_bytes = 0;
    VECTOR_EACH (path, &paths) {
        const struct named_file *file = add_file(search, *path, NAMED_BY_FOLDER);
        total_bytes += file ? file->stamp.size_bytes : 0;
    }
    for (size_t i = first; total_bytes > FOLDER_LIMIT_BYTES && i < out->files.count; i++)
        out->files.items[i].naming = NAMED_IN_BULK;
}

/* The kernel's files, folders for everybody's scratch files such as /tmp, and our own output. */
static bool is_never_data(const struct search *search, const char *path, const struct stat *status)
{
    static const char *const of_system[] = {"/",    "/proc",     "/proc/*",   "/sys", "/sys/*",
                                            "/dev", "/dev/std*", "/dev/fd/*", NULL};
    const struct job *job = &search->resolved->job;
    AUTO_FREE char *real = path_resolve(NULL, path);
    return text_matches_any(path, of_system) || text_matches_any(real, of_system) ||
           (S_ISDIR(status->st_mode) && (status->st_mode & S_ISVTX) && (status->st_mode & S_IWOTH)) ||
           (path_below(job->output_root, real) && !path_below(job->output_root, job->program.path));
}

/* What a system's tool names says nothing of this case. */
static void read_code(struct search *search, const char *path)
{
    mentions_add_script(&search->mentions, path);
    if (is_in_project(search, path))
        mentions_add_binary(&search->mentions, path);
}

/* With no "." and no empty part, so that most spellings of a path are one. */
static char *absolute_path(const struct search *search, const char *name)
{
    AUTO_FREE char *joined = path_join(search->resolved->job.program.working_folder, name);
    AUTO_STRVEC parts = {0};
    AUTO_STRBUF path = {0};
    strvec_split(&parts, joined, "/");
    VECTOR_EACH (part, &parts)
        if (!text_equal(*part, "."))
            strbuf_format(&path, "/%s", *part);
    return path.length ? strbuf_detach(&path) : xstrdup("/");
}

static void add_path(struct search *search, const char *name, bool may_be_code)
{
    AUTO_FREE char *path = absolute_path(search, name);
    struct stat status;
    size_t visited_count = search->visited.keys.count;
    if (!*name || intern_add_text(&search->visited, path) < visited_count || stat(path, &status) != 0 ||
        is_never_data(search, path, &status))
        return;
    if (S_ISDIR(status.st_mode)) {
        add_folder(search, path);
        return;
    }
    struct named_file *file = add_file(search, path, NAMED_ITSELF);
    if (file)
        file->is_local = *name != '/';
    if (may_be_code && S_ISREG(status.st_mode))
        read_code(search, path);
}

/* A path may be the word, an option's value, an item of a list, or a part of a line for a shell. */
static void add_word(struct search *search, const char *word)
{
    AUTO_STRVEC names = {0};
    strvec_push(&names, word);
    if (strchr(word, '='))
        strvec_push(&names, strchr(word, '=') + 1);
    strvec_split(&names, word, WORD_SEPARATORS);
    VECTOR_EACH (name, &names)
        add_path(search, *name, true);
    if (strpbrk(word, "$["))
        mentions_add_text(&search->mentions, word);
}

static void add_words(struct search *search, const struct strvec *words)
{
    for (size_t i = 0; words && i < words->count; i++)
        add_word(search, words->items[i]);
}

static void add_own_variables(struct search *search, const struct strvec *variables)
{
    for (size_t i = 0; variables && i < variables->count; i++) {
        AUTO_FREE char *name = environment_name(variables->items[i]);
        const char *value = environment_get(variables, name);
        if (value && (text_equal(name, "PYTHONPATH") || !text_matches_any(name, env_profile_search_paths)))
            add_word(search, value);
    }
}

static void add_inputs(struct search *search)
{
    VECTOR_EACH (input, &search->request->program.inputs) {
        struct error ignored;
        AUTO_STRVEC paths = {0};
        AUTO_FREE char *root = path_resolve(search->resolved->operator_root, *input);
        if (path_is_folder(root))
            named_list_input(search->resolved, root, &paths, &ignored);
        else if (add_file(search, root, NAMED_AS_INPUT))
            read_code(search, root);
        VECTOR_EACH (path, &paths)
            if (add_file(search, *path, NAMED_AS_INPUT) && text_ends_with(*path, ".py"))
                mentions_add_script(&search->mentions, *path);
    }
}

static void add_program(struct search *search)
{
    const struct program *program = &search->resolved->job.program;
    if (executable_is_interpreted(program->path))
        mentions_add_script(&search->mentions, program->path);
    else
        mentions_add_binary(&search->mentions, program->path);
    for (size_t i = 1; i < program->binaries->count; i++)
        if (is_in_project(search, program->binaries->items[i]))
            mentions_add_binary(&search->mentions, program->binaries->items[i]);
}

static void add_mentioned_variables(struct search *search)
{
    /* They differ between two runs of the same work, or between make, Ninja and CTest. */
    static const char *const of_session[] = {"_",      "SHLVL", "PWD",   "OLDPWD",  "MAKE*",      "MFLAGS",
                                             "TMPDIR", "TERM",  "LINES", "COLUMNS", "MSOPPROF_*", NULL};
    static const char *const of_installations[] = {"HOME", "XDG_*", "CONDA_*", "VIRTUAL_ENV", NULL};
    const struct backend *backend = search->request->backend;
    const struct strvec *environment = search->resolved->job.environment;
    VECTOR_EACH (variable, environment) {
        AUTO_FREE char *name = environment_name(*variable);
        if (intern_find_text(&search->mentions.variables, name) == INTERN_ABSENT ||
            text_matches_any(name, of_session) || text_matches_any(name, env_profile_search_paths))
            continue;
        strvec_push(&search->out->variables, *variable);
        if (!text_matches_any(name, of_installations) && !text_matches_any(name, backend->reuse_variables) &&
            !text_matches_any(name, backend->saved_variables))
            add_path(search, environment_get(environment, name), false);
    }
    strvec_sort(&search->out->variables);
}

/* Runtime libraries name many of the system's files and folders. */
static void add_mentioned_paths(struct search *search)
{
    static const char *const of_system[] = {"/etc*", "/var", "/var/*", "/run", "/run/*", NULL};
    static const char *const of_software[] = {"/usr*", "/lib*", "/bin*", "/sbin*", "/opt*", "/home", "/home/", NULL};
    AUTO_STRVEC paths = {0};
    VECTOR_EACH (path, &search->mentions.paths.keys)
        if (is_in_project(search, path->bytes) ||
            (!text_matches_any(path->bytes, of_system) &&
             (path_is_file(path->bytes) || !text_matches_any(path->bytes, of_software))))
            strvec_push(&paths, path->bytes);
    strvec_sort(&paths);
    VECTOR_EACH (path, &paths)
        add_path(search, *path, false);
}

static void start_search(struct search *search)
{
    const struct job *job = &search->resolved->job;
    const struct case_build *build = &search->request->build;
    const char *const roots[] = {job->operator_root, job->program.working_folder, build->source_root,
                                 build->build_root};
    for (size_t i = 0; i < ARRAY_SIZE(roots); i++)
        if (roots[i])
            strvec_take(&search->project_roots, path_resolve(NULL, roots[i]));
    AUTO_STRVEC folders = {0};
    AUTO_FREE char *program_folder = path_parent(job->program.path);
    strvec_push(&folders, job->program.working_folder);
    if (is_in_project(search, program_folder))
        strvec_push_unique(&folders, program_folder);
    mentions_init(&search->mentions, job->environment, &folders);
}

void named_find(const struct request *request, const struct resolution *resolved, struct named *out)
{
    AUTO(search_release) struct search search = {.request = request, .resolved = resolved, .out = out};
    start_search(&search);
    add_inputs(&search);
    add_words(&search, request->build.steps.files);
    add_words(&search, &request->program.arguments);
    add_own_variables(&search, request->build.environment);
    add_own_variables(&search, &request->environment.variables);
    add_program(&search);
    add_mentioned_variables(&search);
    add_mentioned_paths(&search);
}

void named_release(struct named *named)
{
    VECTOR_EACH (file, &named->files)
        free(file->path);
    free(named->files.items);
    intern_release(&named->keys);
    strvec_release(&named->variables);
    free(named->unlisted_folder);
    *named = (struct named){0};
}
