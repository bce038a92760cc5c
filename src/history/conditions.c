#include "history/conditions.h"

#include "base/environment.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/fingerprint.h"
#include "profile/summary.h"
#include "profile/wording.h"

#include <string.h>

#define REMEMBERED_FILE "conditions.json"

static void add_line(struct strvec *lines, const char *name, const char *value)
{
    AUTO_FREE char *redacted = secret_redact(value);
    AUTO_STRBUF line = {0};
    strbuf_format(&line, "%s=", name);
    text_add_printable(&line, redacted, false);
    if (*value)
        strvec_push(lines, line.data);
}

/* Without the tree's own place, so that two checkouts agree. */
static void add_portable(struct strbuf *out, const struct build_tree *tree, const char *word)
{
    bool build_first = strlen(tree->build_root) > strlen(tree->source_root);
    const char *roots[] = {build_first ? tree->build_root : tree->source_root,
                           build_first ? tree->source_root : tree->build_root};
    strbuf_add(out, out->length ? " " : "");
    for (size_t i = 0; i < ARRAY_SIZE(roots); i++) {
        const char *root = strstr(word, roots[i]);
        if (root) {
            strbuf_format(out, "%.*s.%s", (int)(root - word), word, root + strlen(roots[i]));
            return;
        }
    }
    strbuf_add(out, word);
}

static void add_keywords(const struct build_tree *tree, const struct case_file *file, struct strvec *lines)
{
    static const char *const keywords[] = {"ARGS",         "COLLECTOR_ARGS", "ENVIRONMENT", "KERNEL_NAME",
                                           "LAUNCH_COUNT", "SETUP",          "WARM_UP"};
    for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
        AUTO_STRVEC given = {0};
        AUTO_STRVEC words = {0};
        AUTO_STRBUF value = {0};
        records_get_all(&file->records, keywords[i], &given);
        secret_redact_list(&given, &words);
        VECTOR_EACH (word, &words)
            add_portable(&value, tree, *word);
        add_line(lines, keywords[i], strbuf_text(&value));
    }
}

/* The flags and choices of the user's cache, which every commit is built with. Paths differ between machines. */
static void add_cache(const struct project *project, struct strvec *lines)
{
    static const char *const kept[] = {"CMAKE_*_ARCHITECTURES=*", "CMAKE_*_FLAGS=*", NULL};
    AUTO_STRVEC entries = {0};
    strvec_extend(&entries, &project->choices);
    VECTOR_EACH (entry, &project->cache)
        if (text_matches_any(*entry, kept))
            strvec_push(&entries, *entry);
    VECTOR_EACH (entry, &entries) {
        AUTO_FREE char *name = environment_name(*entry);
        AUTO_STRVEC words = {0};
        AUTO_STRBUF value = {0};
        strvec_split(&words, *entry + strlen(name) + 1, " ");
        VECTOR_EACH (word, &words)
            if (!strchr(*word, '/'))
                strbuf_add_item(&value, " ", *word);
        add_line(lines, name, strbuf_text(&value));
    }
}

char *conditions_of(const struct project *project, const struct build_tree *tree, const struct case_file *file,
                    const struct profile *profile)
{
    /* These follow the commit, the preset or the moment. */
    static const char *const left_out[] = {"flags",          "inputs",          "arguments", "clock_mhz",
                                           "cache_geometry", "inexact_metrics", NULL};
    AUTO_STRVEC lines = {0};
    AUTO(arena_release) struct arena arena = {0};
    json_auto_t *measured = summary_conditions(profile);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (measured, name, value)
        if (!text_matches_any(name, left_out) && wording_condition(&arena, value))
            add_line(&lines, name, wording_condition(&arena, value));
    add_line(&lines, "backend", profile->backend);
    add_keywords(tree, file, &lines);
    add_cache(project, &lines);
    strvec_sort(&lines);
    return strvec_join(&lines, "\n");
}

json_t *conditions_to_json(const char *conditions)
{
    AUTO_STRVEC lines = {0};
    json_t *object = json_object();
    strvec_split(&lines, conditions, "\n");
    VECTOR_EACH (line, &lines) {
        AUTO_FREE char *name = environment_name(*line);
        json_put_text(object, name, environment_get(&lines, name));
    }
    return object;
}

char *conditions_describe_change(const char *before, const char *after)
{
    AUTO_STRVEC was = {0};
    AUTO_STRVEC is = {0};
    AUTO_STRVEC names = {0};
    AUTO_STRVEC all = {0};
    strvec_split(&was, before, "\n");
    strvec_split(&is, after, "\n");
    strvec_extend(&all, &is);
    strvec_extend(&all, &was);
    AUTO_STRBUF text = {0};
    VECTOR_EACH (line, &all) {
        AUTO_FREE char *name = environment_name(*line);
        const char *old = environment_get(&was, name);
        const char *new = environment_get(&is, name);
        if (!text_equal(old, new) && !strvec_contains(&names, name))
            strbuf_format(&text, "%s%s was %s, is %s", text.length ? "; " : "", name, old ? old : "not set",
                          new ? new : "not set");
        strvec_push(&names, name);
    }
    return strbuf_detach(&text);
}

/* Asking a compiler for its version would cost an up-to-date run more than all the rest. */
static struct digest stamp_of(const struct project *project, const struct case_file *file)
{
    AUTO_STRVEC lines = {0};
    AUTO_HASHER hasher = {0};
    add_keywords(&project->tree, file, &lines);
    add_cache(project, &lines);
    fingerprint_add_texts(&hasher, &lines);
    hasher_add_text(&hasher, case_file_keyword(file, "BACKEND"));
    hasher_add_text(&hasher, project->tree.configuration);
    VECTOR_EACH (language, &project->tree.languages)
        fingerprint_add_write_time(&hasher, language->compiler);
    return hasher_finish(&hasher);
}

char *conditions_recall(const struct project *project, const struct case_file *file)
{
    AUTO_FREE char *path = path_join(file->work_folder, REMEMBERED_FILE);
    json_auto_t *record = NULL;
    struct error ignored;
    if (!json_read_file(path, &record, &ignored) ||
        !text_equal(json_get_text(record, "stamp"), stamp_of(project, file).hex))
        return NULL;
    return json_get_bytes(record, "conditions");
}

void conditions_remember(const struct project *project, const struct case_file *file, const char *conditions)
{
    AUTO_FREE char *known = conditions_recall(project, file);
    if (text_equal(known, conditions))
        return;
    AUTO_FREE char *path = path_join(file->work_folder, REMEMBERED_FILE);
    json_auto_t *record =
        json_pack("{ss so}", "stamp", stamp_of(project, file).hex, "conditions", json_text(conditions));
    /* Without it, one commit more is measured. */
    struct error ignored;
    if (tree_create(file->work_folder, &ignored))
        json_write_file(path, record, &ignored);
}
