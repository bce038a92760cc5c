#include "v2/context.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"

#include <string.h>

enum { CANDIDATES_RECORDED = 25, MISSING_HINTS_RECORDED = 20, CACHE_LIMIT_BYTES = 64 << 20 };

json_t *context_environment(const struct environment_story *story, const char *profiler)
{
    json_t *validation =
        json_pack("{sb so ss ss}", "valid", !story->invalid_reasons.count, "reasons",
                  json_texts(&story->invalid_reasons), "validated_at", clock_now().text, "method", "metadata_only");
    return json_pack("{ss so ss so sb sb so so so ss}", "status", story->status, "profile_path",
                     json_text(story->profile_path), "profile_mode", story->profile_mode, "profile_validation",
                     validation, "source_commands_executed", story->sourced, "cli_probe_executed", story->probed,
                     "msprof", json_text(profiler), "saved_environment_keys", json_texts(&story->saved_names),
                     "source_commands", json_texts(&story->source_commands), "reuse_note",
                     "A valid profile spares the source commands and the help probe; the device is still checked.");
}

static json_t *describe_hints(const struct executable_story *story)
{
    json_t *hints = json_array();
    json_t *missing = json_array();
    int missing_count = 0;
    VECTOR_EACH (hint, &story->resource_hints) {
        AUTO_FREE char *resolved = path_resolve(story->working_folder, *hint);
        bool exists = path_exists(resolved);
        json_t *row =
            json_pack("{so so sb}", "hint", json_text(*hint), "resolved", json_text(resolved), "exists", exists);
        if (!exists && missing_count++ < MISSING_HINTS_RECORDED)
            json_array_append(missing, row);
        json_array_append_new(hints, row);
    }
    return json_pack("{so si so}", "hints", hints, "missing_count", missing_count, "missing", missing);
}

json_t *context_executable(const struct executable_story *story)
{
    json_t *candidates = json_array();
    for (size_t i = 0; i < story->candidates.count && i < CANDIDATES_RECORDED; i++) {
        const struct candidate *candidate = &story->candidates.items[i];
        json_t *row =
            json_pack("{so so sn so}", "path", json_text(candidate->path), "relative_path",
                      json_text(candidate->relative_path), "score", "reasons", json_texts(&candidate->reasons));
        if (!story->named) {
            json_put(row, "score", json_integer(candidate->score));
            json_put(row, "size", json_integer((json_int_t)candidate->stamp.size_bytes));
            json_put(row, "mtime_ns", json_integer(candidate->stamp.modified_ns));
        }
        json_array_append_new(candidates, row);
    }
    const char *reason = story->named       ? "named with --app"
                         : story->ambiguous ? "the newest of several with the highest score"
                                            : "the highest score";
    return json_pack("{ss ss sb so so so so so}", "selection_mode", story->named ? "explicit" : "auto",
                     "selection_reason", reason, "ambiguous", story->ambiguous, "candidates", candidates, "selected",
                     json_text(story->path), "application_cwd", json_text(story->working_folder),
                     "relative_resource_hints", describe_hints(story), "test_like_executable_warning",
                     json_text(story->test_warning));
}

json_t *context_debug_symbols(const struct lines_story *story, const char *scope_root)
{
    json_t *details = json_pack("{sb so}", "detected", !story->reason, "reason", json_text(story->reason));
    if (!story->inspected.count)
        return details;
    json_t *inspected = json_array();
    json_t *with_lines = json_array();
    json_t *info_only = json_array();
    VECTOR_EACH (binary, &story->inspected) {
        json_array_append_new(inspected, json_pack("{so sb sb si}", "path", json_text(binary->path), "debug_line",
                                                   binary->has_lines, "debug_info", binary->has_info, "return_code",
                                                   binary->unreadable));
        if (binary->has_lines || binary->has_info)
            json_array_append_new(binary->has_lines ? with_lines : info_only, json_text(binary->path));
    }
    json_put_text(details, "tool", "libelf");
    json_put_text(details, "scope_root", scope_root);
    json_put_text(details, "selected_executable", story->inspected.items[0].path);
    json_put(details, "selected_executable_has_debug_line", json_boolean(story->inspected.items[0].has_lines));
    json_put(details, "inspected", inspected);
    json_put(details, "detected_in", with_lines);
    json_put(details, "info_only_in", info_only);
    return details;
}

static json_t *read_cache_values(const char *path)
{
    static const char *const kept[] = {"SCENARIO_NUM",  "CMAKE_ASC_ARCHITECTURES", "CMAKE_BUILD_TYPE",
                                       "CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS",         "CMAKE_ASC_FLAGS"};
    json_t *values = json_object();
    AUTO_STRBUF content = {0};
    struct error ignored;
    strbuf_add_char(&content, '\n');
    file_read(path, CACHE_LIMIT_BYTES, &content, &ignored);
    for (size_t i = 0; i < ARRAY_SIZE(kept); i++) {
        AUTO_FREE char *start = xasprintf("\n%s:", kept[i]);
        const char *line = strstr(content.data, start);
        const char *equals = line ? line + 1 + strcspn(line + 1, "=\n") : "";
        AUTO_FREE char *value = *equals == '=' ? xstrndup(equals + 1, strcspn(equals + 1, "\r\n")) : NULL;
        if (value)
            json_put_text(values, kept[i], value);
    }
    return secret_redact_json(values);
}

json_t *context_provenance(const struct strvec *cmake_caches, const struct strvec *build_config,
                           const struct strvec *notes, json_t *executable)
{
    json_t *caches = json_array();
    VECTOR_EACH (path, cmake_caches)
        json_array_append_new(caches,
                              json_pack("{soso}", "path", json_text(*path), "values", read_cache_values(*path)));
    json_t *config = json_object();
    VECTOR_EACH (setting, build_config) {
        AUTO_FREE char *key = environment_name(*setting);
        AUTO_FREE char *value = xstrdup(*setting + strlen(key) + 1);
        json_put_text(config, text_trim(key), secret_is_name(key) ? "<redacted>" : text_trim(value));
    }
    return json_pack("{so so so sO}", "cmake_caches", caches, "user_build_config", secret_redact_json(config),
                     "validation_notes", secret_redact_json(json_texts(notes)), "executable_selection", executable);
}
