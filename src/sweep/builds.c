#include "sweep/builds.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "sweep/recipe.h"
#include "sweep/worker.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUILDER_LIMIT = 16, STAMP_DIGITS = 16 };

#define ANSWERS_PREFIX "answers-"

size_t builds_builder_count(const struct sweep_plan *plan)
{
    cpu_set_t cores;
    if (!plan->building.for_each_point || sched_getaffinity(0, sizeof(cores), &cores) != 0)
        return 1;
    return (size_t)(CPU_COUNT(&cores) < BUILDER_LIMIT ? CPU_COUNT(&cores) : BUILDER_LIMIT);
}

static char *answer_path(const struct point_builds *builds, const char *name)
{
    return xasprintf("%s/" ANSWERS_PREFIX "%.*s/%s", builds->store, STAMP_DIGITS, builds->plan->building.stamp.hex,
                     name);
}

static char *task_path(const struct point_builds *builds, size_t builder)
{
    return xasprintf("%s/build-%zu", builds->plan->work_folder, builder);
}

bool builds_open(struct point_builds *builds, struct error *err)
{
    const struct sweep_plan *plan = builds->plan;
    if (!plan->building.case_path)
        return true;
    while (builds->running.count < builds_builder_count(plan))
        (void)VECTOR_PUSH(&builds->running);
    /* Among the nested trees, so that the target `clean` removes it. */
    builds->store = xasprintf("%s/nested/kept-%s", plan->building.tree_folder, plan->name);
    AUTO_FREE char *current = answer_path(builds, "");
    AUTO_STRVEC names = {0};
    if (!tree_create(builds->store, err) || !tree_list_names(builds->store, &names, err))
        return false;
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(builds->store, *name);
        if (text_starts_with(*name, ANSWERS_PREFIX) && (plan->fresh || !text_starts_with(current, path)) &&
            !tree_remove(path, err))
            return false;
    }
    return tree_create(current, err);
}

static bool recall(const struct point_builds *builds, struct point_build *build)
{
    AUTO_FREE char *path = answer_path(builds, build->name.hex);
    struct error ignored;
    if (records_read(path, &build->answer, &ignored)) {
        const char *folder = records_get(&build->answer, "folder");
        if (folder ? path_is_folder(folder) : records_get(&build->answer, BUILD_FAILURE) != NULL)
            return true;
    }
    records_release(&build->answer);
    return false;
}

const struct point_build *builds_request(struct point_builds *builds, const struct records *recipe, bool with_lines)
{
    AUTO_KEY_VALUES task = {0};
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (record, &recipe->list)
        if (text_equal(record->key, "DEFINITIONS") || text_equal(record->key, "VARIANT"))
            records_add(&task, record->key, record->value);
    records_add(&task, BUILD_WITH_LINES, with_lines ? "1" : "");
    VECTOR_EACH (record, &task.list) {
        hasher_add_text(&hasher, record->key);
        hasher_add_text(&hasher, record->value);
    }
    struct digest name = hasher_finish(&hasher);
    size_t index = intern_add_text(&builds->names, name.hex);
    if (index < builds->all.count)
        return builds->all.items[index];
    struct point_build *build = xmalloc(sizeof(*build));
    *build = (struct point_build){.name = name, .task = task};
    task = (struct records){0};
    build->has_ended = recall(builds, build);
    return *VECTOR_PUSH(&builds->all) = build;
}

bool builds_start(struct point_builds *builds, size_t builder, struct process **out, struct error *err)
{
    while (builds->next < builds->all.count && builds->all.items[builds->next]->has_ended)
        builds->next++;
    if (builds->next == builds->all.count)
        return true;
    struct point_build *build = builds->all.items[builds->next];
    /* There are few of these, and each further tree would have to be built whole. */
    if (builder && records_get(&build->task, BUILD_WITH_LINES))
        return true;
    builds->next++;
    AUTO_FREE char *tree = xasprintf("%s-%zu", builds->plan->name, builder);
    AUTO_FREE char *path = task_path(builds, builder);
    records_add(&build->task, BUILD_CASE, builds->plan->building.case_path);
    records_add(&build->task, BUILD_TREE, tree);
    records_add(&build->task, BUILD_STAMP, builds->plan->building.stamp.hex);
    records_add(&build->task, BUILD_STORE, builds->store);
    builds->running.items[builder] = build;
    return worker_start(path, &build->task, NULL, out, err);
}

bool builds_end(struct point_builds *builds, size_t builder, const struct process_result *end, struct error *err)
{
    struct point_build *build = builds->running.items[builder];
    AUTO_FREE char *path = task_path(builds, builder);
    AUTO_FREE char *remembered = answer_path(builds, build->name.hex);
    build->has_ended = true;
    return worker_take_answer(path, end, &build->answer, err) && records_write(remembered, &build->answer, err);
}

void builds_forget_failure(const struct point_builds *builds, const struct point_build *build)
{
    AUTO_FREE char *path = answer_path(builds, build->name.hex);
    if (records_get(&build->answer, BUILD_FAILURE))
        unlink(path);
}

/* A word may end with a binary, as an option or a variable does. Sets how much of it comes before. */
static const char *find_copy(const struct point_build *build, const char *word, size_t *prefix_length)
{
    const struct record *records = build->answer.list.items;
    for (size_t i = 0; i + 1 < build->answer.list.count; i++) {
        if (text_equal(records[i].key, "from") && text_ends_with(word, records[i].value)) {
            *prefix_length = strlen(word) - strlen(records[i].value);
            return records[i + 1].value;
        }
    }
    return NULL;
}

const char *builds_find_copy(const struct point_build *build, const char *binary)
{
    size_t prefix_length = 0;
    return find_copy(build, binary, &prefix_length);
}

void builds_apply(const struct point_build *build, const struct records *recipe, struct records *out)
{
    VECTOR_EACH (record, &recipe->list) {
        size_t length = 0;
        const char *copy = find_copy(build, record->value, &length);
        AUTO_FREE char *moved = copy ? xasprintf("%.*s%s", (int)length, record->value, copy) : NULL;
        if (!text_matches_any(record->key, TEXT_LIST("DEFINITIONS", "VARIANT", RECIPE_LIBRARIES)))
            records_add(out, record->key, moved ? moved : record->value);
    }
    records_add(out, RECIPE_LIBRARIES, records_get(&build->answer, "folder"));
}

bool builds_are_all_alike(const struct point_builds *builds)
{
    AUTO_INTERN folders = {0};
    size_t count = 0;
    VECTOR_EACH (build, &builds->all) {
        const char *folder = records_get(&(*build)->answer, "folder");
        if (records_get(&(*build)->task, BUILD_WITH_LINES))
            continue;
        intern_add_text(&folders, folder ? folder : (*build)->name.hex);
        count++;
    }
    return count > 1 && folders.keys.count == 1;
}

bool builds_tidy(const struct point_builds *builds, struct error *err)
{
    if (!builds->store)
        return true;
    AUTO_FREE char *answers = answer_path(builds, "");
    AUTO_STRVEC remembered = {0};
    AUTO_STRVEC names = {0};
    AUTO_INTERN named = {0};
    if (!tree_list_names(answers, &remembered, err) || !tree_list_names(builds->store, &names, err))
        return false;
    VECTOR_EACH (name, &remembered) {
        AUTO_FREE char *path = path_join(answers, *name);
        AUTO_KEY_VALUES answer = {0};
        struct error ignored;
        if (records_read(path, &answer, &ignored) && records_get(&answer, "folder"))
            intern_add_text(&named, path_name(records_get(&answer, "folder")));
    }
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(builds->store, *name);
        if (!text_starts_with(*name, ANSWERS_PREFIX) && intern_find_text(&named, *name) == INTERN_ABSENT &&
            !tree_remove(path, err))
            return false;
    }
    return true;
}

void builds_release(struct point_builds *builds)
{
    VECTOR_EACH (build, &builds->all) {
        records_release(&(*build)->task);
        records_release(&(*build)->answer);
        free(*build);
    }
    free(builds->all.items);
    free(builds->running.items);
    free(builds->store);
    intern_release(&builds->names);
}
