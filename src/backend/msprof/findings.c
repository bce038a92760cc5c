#include "backend/msprof/findings.h"

#include "base/json.h"

#include <stdlib.h>

static void save_text(json_t *saved, const char *key, const char *text)
{
    if (text)
        json_put_text(saved, key, text);
}

static void save_flag(json_t *saved, const char *key, enum finding_flag flag)
{
    if (flag != FLAG_UNASKED)
        json_put(saved, key, json_boolean(flag == FLAG_TRUE));
}

static json_t *save_markers(const struct region_markers *markers)
{
    json_t *saved = json_pack("{sb so sb}", "detected", markers->detected, "source_files",
                              json_texts(&markers->source_files), "binary_evidence", markers->in_binary);
    save_text(saved, "reason", markers->reason);
    return saved;
}

static json_t *save_blocks(block_set blocks)
{
    json_t *ids = json_array();
    BLOCK_EACH (block, blocks)
        json_array_append_new(ids, json_string(block_rows[block].id));
    return ids;
}

static json_t *save(const void *values)
{
    const struct msprof_findings *findings = values;
    json_t *saved = json_object();
    if (findings->has_markers)
        json_put(saved, "kernel_scale_instrumentation", save_markers(&findings->markers));
    save_text(saved, "memory_info_file", findings->memory_info_file);
    if (findings->memory_info_candidates)
        json_put(saved, "memory_info_candidates", json_integer(findings->memory_info_candidates));
    if (findings->was_read)
        json_put_text(saved, "captured_symbol", findings->captured_symbol);
    if (findings->has_conditions) {
        json_t *conditions = json_object();
        save_text(conditions, "replay_mode", findings->replay_mode);
        save_text(conditions, "chip", findings->simulated_chip);
        save_text(conditions, "profiler_version", findings->profiler_version);
        json_put(saved, "conditions", conditions);
    }
    if (findings->cube_cores)
        json_put(saved, "cube_cores", json_integer(findings->cube_cores));
    if (findings->vector_cores)
        json_put(saved, "vector_cores", json_integer(findings->vector_cores));
    save_flag(saved, "simt_evidence", findings->simt);
    save_flag(saved, "simt_known", findings->simt_known);
    save_text(saved, "operator_type", findings->operator_type);
    if (findings->captured_kernels) {
        json_put_text(saved, "captured_kernels", findings->captured_kernels);
        json_put(saved, "notes", json_texts(&findings->notes));
    }
    if (findings->was_judged)
        json_put(saved, "mendable_blocks", save_blocks(findings->mendable));
    return saved;
}

/* Returns whether the object holds the key. */
static bool load_text(const json_t *saved, const char *key, char **text)
{
    if (!json_object_get(saved, key))
        return false;
    free(*text);
    *text = json_get_bytes(saved, key);
    return true;
}

static void load_flag(const json_t *saved, const char *key, enum finding_flag *flag)
{
    if (json_object_get(saved, key))
        *flag = json_get_bool(saved, key) ? FLAG_TRUE : FLAG_FALSE;
}

static void load_markers(const json_t *saved, struct region_markers *markers)
{
    markers->detected = json_get_bool(saved, "detected");
    markers->in_binary = json_get_bool(saved, "binary_evidence");
    string_replace(&markers->reason, json_get_text(saved, "reason"));
    strvec_release(&markers->source_files);
    json_get_texts(saved, "source_files", &markers->source_files);
}

static void load(void *values, const json_t *saved)
{
    struct msprof_findings *findings = values;
    const json_t *markers = json_object_get(saved, "kernel_scale_instrumentation");
    const json_t *conditions = json_object_get(saved, "conditions");
    const json_t *mendable = json_object_get(saved, "mendable_blocks");
    if (markers) {
        findings->has_markers = true;
        load_markers(markers, &findings->markers);
    }
    load_text(saved, "memory_info_file", &findings->memory_info_file);
    findings->memory_info_candidates = json_get_long(saved, "memory_info_candidates", findings->memory_info_candidates);
    findings->was_read |= load_text(saved, "captured_symbol", &findings->captured_symbol);
    if (conditions) {
        findings->has_conditions = true;
        string_replace(&findings->replay_mode, json_get_text(conditions, "replay_mode"));
        string_replace(&findings->simulated_chip, json_get_text(conditions, "chip"));
        load_text(conditions, "profiler_version", &findings->profiler_version);
    }
    findings->cube_cores = json_get_long(saved, "cube_cores", findings->cube_cores);
    findings->vector_cores = json_get_long(saved, "vector_cores", findings->vector_cores);
    load_flag(saved, "simt_evidence", &findings->simt);
    load_flag(saved, "simt_known", &findings->simt_known);
    load_text(saved, "operator_type", &findings->operator_type);
    load_text(saved, "captured_kernels", &findings->captured_kernels);
    if (json_object_get(saved, "notes"))
        strvec_release(&findings->notes);
    json_get_texts(saved, "notes", &findings->notes);
    if (mendable) {
        findings->was_judged = true;
        findings->mendable = 0;
        BLOCK_EACH (block, BLOCK_ALL)
            findings->mendable |= json_array_has_text(mendable, block_rows[block].id) ? BLOCK_BIT(block) : 0;
    }
}

static void release(void *values)
{
    struct msprof_findings *findings = values;
    strvec_release(&findings->markers.source_files);
    free(findings->markers.reason);
    free(findings->memory_info_file);
    free(findings->captured_symbol);
    free(findings->replay_mode);
    free(findings->simulated_chip);
    free(findings->profiler_version);
    free(findings->operator_type);
    free(findings->captured_kernels);
    strvec_release(&findings->notes);
}

static void describe(const void *values, struct capabilities *out)
{
    const struct msprof_findings *findings = values;
    out->operator_type = findings->operator_type;
    out->simt_evidence = findings->simt == FLAG_TRUE;
    out->markers = findings->has_markers ? &findings->markers : NULL;
}

const struct findings_type msprof_findings_type = {sizeof(struct msprof_findings), save, load, release, describe};
