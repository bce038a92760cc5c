#include "v2/context.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "store/record_json.h"
#include "v2/entry.h"

#include <string.h>

enum { CANDIDATES_RECORDED = 25, MISSING_HINTS_RECORDED = 20, CACHE_LIMIT_BYTES = 64 << 20 };

json_t *v2_environment(const struct environment_origin *origin, const char *profiler)
{
    static const char *const statuses[] = {"probed", "created", "refreshed", "reused"};
    json_t *validation =
        json_pack("{sb so ss ss}", "valid", !origin->invalid_reasons.count, "reasons",
                  json_texts(&origin->invalid_reasons), "validated_at", clock_now().text, "method", "metadata_only");
    return json_pack("{ss so ss so sb sb so so so ss}", "status", statuses[origin->status], "profile_path",
                     json_text(origin->profile_path), "profile_mode", origin->profile_mode, "profile_validation",
                     validation, "source_commands_executed", origin->sourced, "cli_probe_executed", origin->probed,
                     "msprof", json_text(profiler), "saved_environment_keys", json_texts(&origin->saved_names),
                     "source_commands", json_texts(&origin->source_commands), "reuse_note",
                     "A valid profile spares the source commands and the help probe; the device is still checked.");
}

static json_t *describe_hints(const struct executable *executable)
{
    json_t *hints = json_array();
    json_t *missing = json_array();
    int missing_count = 0;
    VECTOR_EACH (hint, &executable->resource_hints) {
        AUTO_FREE char *resolved = path_resolve(executable->working_folder, *hint);
        bool exists = !strvec_contains(&executable->missing_hints, *hint);
        json_t *row =
            json_pack("{so so sb}", "hint", json_text(*hint), "resolved", json_text(resolved), "exists", exists);
        if (!exists && missing_count++ < MISSING_HINTS_RECORDED)
            json_array_append(missing, row);
        json_array_append_new(hints, row);
    }
    return json_pack("{so si so}", "hints", hints, "missing_count", missing_count, "missing", missing);
}

json_t *v2_executable(const struct executable *executable)
{
    json_t *candidates = json_array();
    for (size_t i = 0; i < executable->candidates.count && i < CANDIDATES_RECORDED; i++) {
        const struct executable_candidate *candidate = &executable->candidates.items[i];
        json_t *row =
            json_pack("{so so sn so}", "path", json_text(candidate->path), "relative_path",
                      json_text(candidate->relative_path), "score", "reasons", json_texts(&candidate->reasons));
        if (!executable->named) {
            json_put(row, "score", json_integer(candidate->score));
            json_put(row, "size", json_integer((json_int_t)candidate->stamp.size_bytes));
            json_put(row, "mtime_ns", json_integer(candidate->stamp.modified_ns));
        }
        json_array_append_new(candidates, row);
    }
    const char *reason = executable->named       ? "named with --app"
                         : executable->ambiguous ? "the newest of several with the highest score"
                                                 : "the highest score";
    return json_pack("{ss ss sb so so so so so}", "selection_mode", executable->named ? "explicit" : "auto",
                     "selection_reason", reason, "ambiguous", executable->ambiguous, "candidates", candidates,
                     "selected", json_text(executable->path), "application_cwd", json_text(executable->working_folder),
                     "relative_resource_hints", describe_hints(executable), "test_like_executable_warning",
                     json_text(executable->test_warning));
}

json_t *v2_debug_symbols(const struct run_context *context)
{
    const struct line_search *search = context->lines;
    AUTO_FREE char *scope_root = path_parent(context->executable->path);
    json_t *details = json_pack("{sb so}", "detected", !search->reason, "reason", json_text(search->reason));
    if (!search->inspected.count)
        return details;
    json_t *inspected = json_array();
    json_t *with_lines = json_array();
    json_t *info_only = json_array();
    VECTOR_EACH (binary, &search->inspected) {
        json_array_append_new(inspected, json_pack("{so sb sb si}", "path", json_text(binary->path), "debug_line",
                                                   binary->has_lines, "debug_info", binary->has_info, "return_code",
                                                   binary->unreadable));
        if (binary->has_lines || binary->has_info)
            json_array_append_new(binary->has_lines ? with_lines : info_only, json_text(binary->path));
    }
    json_put_text(details, "tool", "libelf");
    json_put_text(details, "scope_root", scope_root);
    json_put_text(details, "selected_executable", search->inspected.items[0].path);
    json_put(details, "selected_executable_has_debug_line", json_boolean(search->inspected.items[0].has_lines));
    json_put(details, "inspected", inspected);
    json_put(details, "detected_in", with_lines);
    json_put(details, "info_only_in", info_only);
    return details;
}

json_t *v2_rebuild(const struct run_context *context)
{
    if (!context->rebuild)
        return NULL;
    json_t *document = record_process_json(context->rebuild);
    AUTO_FREE char *out = v2_log_path(V2_REBUILD_NAME, "stdout");
    AUTO_FREE char *errors = v2_log_path(V2_REBUILD_NAME, "stderr");
    json_put_text(document, "stdout", out);
    json_put_text(document, "stderr", errors);
    json_put(document, "command", secret_redact_json(json_text(context->wishes.rebuild_command)));
    return document;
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

json_t *v2_provenance(const struct run_context *context, json_t *executable)
{
    json_t *caches = json_array();
    VECTOR_EACH (path, &context->executable->cmake_caches)
        json_array_append_new(caches,
                              json_pack("{soso}", "path", json_text(*path), "values", read_cache_values(*path)));
    json_t *config = json_object();
    VECTOR_EACH (setting, context->wishes.build_config) {
        AUTO_FREE char *key = environment_name(*setting);
        AUTO_FREE char *value = xstrdup(*setting + strlen(key) + 1);
        json_put_text(config, text_trim(key), secret_is_credential(key, value) ? "<redacted>" : text_trim(value));
    }
    return json_pack("{so so so sO}", "cmake_caches", caches, "user_build_config", secret_redact_json(config),
                     "validation_notes", secret_redact_json(json_texts(context->wishes.validation_notes)),
                     "executable_selection", executable);
}
