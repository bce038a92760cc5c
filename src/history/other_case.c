#include "history/other_case.h"

#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "collect/fingerprint.h"
#include "history/conditions.h"
#include "history/foreign.h"
#include "suite/keywords.h"
#include "suite/recount.h"

#include <string.h>

#define AUTO_CASE_RECORDS AUTO(records_release) struct records

static const char *const of_the_program[] = {"name", "target", "program", "setting", NULL};
static const char *const of_the_work[] = {
    "ARGS",   "COMMAND", "ENVIRONMENT",       "INPUTS", "KERNEL_NAME", "PASS_REGEX",
    "SETUP*", "VERIFY*", "WORKING_DIRECTORY", NULL};

bool case_wishes_read(struct project *project, const struct suite_settings *settings, const struct case_file *file,
                      struct case_wishes *out, struct error *err)
{
    AUTO_PROGRAMS programs = {0};
    AUTO_REQUEST request;
    request_init(&request);
    /* Which back end a target gets is told from its sources, so it need not be built. */
    product_init(&programs.own, &project->tree, file->target, &file->needs);
    product_init(&programs.shipped, &project->tree, file->target, &file->needs);
    programs.settings = &file->settings;
    programs.working_folder = xstrdup(file->binary_directory);
    if (!programs.shipped.program)
        programs.shipped.program = xstrdup(case_file_keyword(file, file->target ? "program" : "COMMAND"));
    if (!keywords_parse(settings, file, &programs, NULL, &request, err))
        return false;
    *out = (struct case_wishes){request.backend->name, request.run.repeat > 1 ? request.run.repeat : 1};
    return true;
}

/* A tool that only the user's commit builds is borrowed. */
static char *move_target_file(const struct other_case *other, const char *value)
{
    const struct build_tree *ours = &other->tree->ours->tree;
    VECTOR_EACH (name, &ours->target_names.keys) {
        const struct build_target *target = build_tree_find(ours, name->bytes);
        if (!target->file || !text_ends_with(value, target->file))
            continue;
        const struct build_target *twin = build_tree_find(&other->tree->project.tree, target->name);
        if (twin && twin->file)
            return xasprintf("%.*s%s", (int)(strlen(value) - strlen(target->file)), value, twin->file);
        if (text_equal(target->type, "EXECUTABLE") && other->ours->target &&
            !text_equal(target->name, other->ours->target))
            return xstrdup(value);
    }
    return NULL;
}

static char *move_value(const struct other_case *other, const struct record *record)
{
    static const char *const of_data[] = {"ARGS", "INPUTS", "SETUP", "VERIFY", NULL};
    const struct moving moving = other_tree_moving(other->tree);
    char *moved = move_target_file(other, record->value);
    if (moved)
        return moved;
    AUTO_FREE char *whole = text_equal(record->key, "INPUTS") ? path_join(other->ours->source_directory, record->value)
                                                              : xstrdup(record->value);
    bool may_borrow = other->ours->target && text_matches_any(record->key, of_data);
    return moving_apply(&moving, whole, may_borrow ? MOVE_WHAT_WAS : MOVE_ALL);
}

static bool is_lent(const struct records *theirs)
{
    return text_equal(records_get(theirs, "COLLECTOR_ARGS"), "--lent");
}

/* A project has no folder for a directory that it does not have yet. */
static void add_ours(const struct other_case *other, const struct records *theirs, const struct record *record,
                     struct records *out)
{
    AUTO_FREE char *moved = move_value(other, record);
    bool is_missing = text_ends_with(record->key, "_directory") && !path_is_folder(moved);
    records_add(out, record->key, is_missing ? records_get(theirs, record->key) : moved);
}

static void merge(const struct other_case *other, const struct records *theirs, bool by_own_call, struct records *out)
{
    /* The first value of a keyword is the one that counts. */
    records_add(out, "BACKEND", other->backend);
    records_add(out, "ARCHIVE", "none");
    const struct records *sides[] = {theirs, &other->ours->records};
    bool same_kind = !records_get(theirs, "target") == !other->ours->target;
    for (size_t side = 0; side < ARRAY_SIZE(sides); side++) {
        VECTOR_EACH (record, &sides[side]->list) {
            bool is_theirs = text_matches_any(record->key, of_the_program) ||
                             (text_equal(record->key, "VARIANT") && !is_lent(theirs)) ||
                             ((by_own_call || !same_kind) && (text_matches_any(record->key, of_the_work) ||
                                                              text_ends_with(record->key, "_directory")));
            if (sides[side] == theirs && (is_theirs || text_equal(record->key, "needs")))
                records_add(out, record->key, record->value);
            else if (sides[side] != theirs && !is_theirs)
                add_ours(other, theirs, record, out);
        }
    }
}

static bool read_merged(const struct other_case *other, bool by_own_call, struct records *out, struct error *err)
{
    AUTO_CASE_RECORDS theirs = {0};
    AUTO_FREE char *path = other_tree_own_case(other->tree, other->ours->name);
    if (!records_read(path, &theirs, err))
        return false;
    merge(other, &theirs, by_own_call && !is_lent(&theirs), out);
    return true;
}

/* Workers find a case by its file, so that is where the merged keywords go. */
static bool write_case(struct other_case *other, struct error *err)
{
    const struct build_tree *tree = &other->tree->project.tree;
    AUTO_CASE_RECORDS merged = {0};
    AUTO_FREE char *path = xasprintf("%s/%s.case", tree->folder, other->ours->name);
    case_file_release(&other->file);
    return read_merged(other, other->by_own_call, &merged, err) && records_write(path, &merged, err) &&
           case_file_read(tree, other->ours->name, &other->file, err);
}

/* It says that the user's keywords, as they are now, fail on this very configuration. */
static char *describe_refusal(const struct other_case *other, struct digest *stamp)
{
    AUTO_FREE char *path = other_tree_own_case(other->tree, other->ours->name);
    AUTO_FREE char *configured = path_join(other->tree->folder, "commit.stamp");
    AUTO_HASHER hasher = {0};
    fingerprint_add_write_time(&hasher, configured);
    VECTOR_EACH (record, &other->ours->records.list)
        hasher_add_text(&hasher, record->value);
    *stamp = hasher_finish(&hasher);
    return xasprintf("%s.refused", path);
}

bool other_case_open(struct other_case *other, struct error *err)
{
    AUTO_STRVEC names = {0};
    build_tree_list_cases(&other->tree->project.tree, &names);
    other->is_absent = !strvec_contains(&names, other->ours->name);
    if (other->is_absent)
        return true;
    struct digest stamp;
    AUTO_FREE char *mark = describe_refusal(other, &stamp);
    other->by_own_call = fingerprint_is_saved(mark, &stamp);
    if (!write_case(other, err))
        return false;
    if (other->tree->project.variants_built)
        return true;
    AUTO_STRVEC targets = {0};
    if (other->file.target)
        strvec_push(&targets, other->file.target);
    strvec_extend(&targets, &other->file.needs);
    /* A build may configure the tree again, which puts the commit's own file back. */
    return other_tree_build(other->tree, &targets, err) && write_case(other, err) &&
           foreign_check(other->tree, &other->file, err);
}

static bool has_other_work(const struct other_case *other)
{
    AUTO_CASE_RECORDS theirs = {0};
    AUTO_FREE char *path = other_tree_own_case(other->tree, other->ours->name);
    struct error ignored;
    if (!records_read(path, &theirs, &ignored) || is_lent(&theirs))
        return false;
    const struct records *sides[] = {&theirs, &other->file.records};
    AUTO_HASHER hasher = {0};
    struct digest digests[ARRAY_SIZE(sides)];
    for (size_t side = 0; side < ARRAY_SIZE(sides); side++) {
        VECTOR_EACH (record, &sides[side]->list)
            if (text_matches_any(record->key, of_the_work) && !text_equal(record->key, "INPUTS"))
                hasher_add_text(&hasher, record->value);
        digests[side] = hasher_finish(&hasher);
    }
    return !text_equal(digests[0].hex, digests[1].hex);
}

static bool measure(struct other_case *other, const struct suite_settings *settings, const struct pool_task *task,
                    struct case_outcome *outcome, struct error *err)
{
    case_outcome_release(outcome);
    *outcome = (struct case_outcome){0};
    return !task ? measure_in_pool(&other->tree->project, settings, &other->file, outcome, err)
                 : from_cmake_measure(&other->tree->project, settings, &other->file, task, outcome, err);
}

bool other_case_measure(struct other_case *other, const struct suite_settings *settings, const struct pool_task *task,
                        struct case_outcome *outcome, struct error *err)
{
    if (measure(other, settings, task, outcome, err))
        return true;
    if (err->kind == ERROR_INTERRUPTED || other->by_own_call || !has_other_work(other))
        return false;
    message_warning("the other commit fails with this tree's keywords (%.*s); trying those of its own call",
                    (int)strcspn(err->message, "\n"), err->message);
    other->by_own_call = true;
    *err = (struct error){0};
    struct digest stamp;
    AUTO_FREE char *mark = describe_refusal(other, &stamp);
    return write_case(other, err) && measure(other, settings, task, outcome, err) &&
           fingerprint_save(mark, &stamp, err);
}

char *other_case_conditions(const struct other_case *other, const struct profile *profile)
{
    const struct project *ours = other->tree->ours;
    return other->by_own_call ? conditions_of(ours, &other->tree->project.tree, &other->file, profile)
                              : conditions_of(ours, &ours->tree, other->ours, profile);
}

void other_case_release(struct other_case *other)
{
    case_file_release(&other->file);
}
