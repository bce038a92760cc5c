#include "store/manifest.h"

#include "backend/job.h"
#include "base/json.h"
#include "base/text.h"
#include "store/record_json.h"

#include <stdlib.h>

static json_t *block_entry(const json_t *manifest, enum block block)
{
    return json_object_get(json_object_get(manifest, "blocks"), block_rows[block].id);
}

static enum block_status block_status(const json_t *manifest, enum block block)
{
    return status_find(json_get_text(block_entry(manifest, block), "status"));
}

/* Where the files of one of the reference collector's blocks are. */
static char *block_location(const json_t *entry)
{
    const json_t *artifacts = json_object_get(entry, "artifacts");
    char *location = json_get_bytes(artifacts, "memory_info");
    location = location ? location : json_get_bytes(entry, "result_dir");
    return location ? location : json_get_bytes(artifacts, "visualize_data");
}

/* The reference collector lists no passes. Its blocks are taken with the fullest counters first. */
static void list_blocks_as_passes(const json_t *manifest, listed_pass_list *out)
{
    static const enum block order[] = {
        BLOCK_RAW_DATA,        BLOCK_ROOFLINE,   BLOCK_MEMORY_DETAIL, BLOCK_DETAILS,
        BLOCK_SOURCE,          BLOCK_WARP_STALL, BLOCK_TIMELINE,      BLOCK_INSTRUCTION_TIMELINE,
        BLOCK_TIMELINE_DETAIL, BLOCK_DISCOVERY,  BLOCK_KERNEL_SCALE,  BLOCK_ONCHIP_MEMORY,
    };
    for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
        AUTO_FREE char *location = block_location(block_entry(manifest, order[i]));
        if (!location || !status_is_usable(block_status(manifest, order[i])))
            continue;
        size_t at = 0;
        while (at < out->count && !text_equal(out->items[at].location, location))
            at++;
        if (at == out->count)
            VECTOR_PUSH(out)->location = STEAL(&location);
        out->items[at].blocks |= BLOCK_BIT(order[i]);
    }
}

void manifest_list_passes(const json_t *manifest, listed_pass_list *out)
{
    const json_t *passes = json_object_get(manifest, "passes");
    if (!json_is_array(passes))
        list_blocks_as_passes(manifest, out);
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (passes, index, pass) {
        char *location = json_get_bytes(pass, "location");
        long repeat = json_get_long(pass, "repeat", 0);
        struct listed_pass *listed = VECTOR_PUSH(out);
        *listed = (struct listed_pass){
            .id = json_get_text(pass, "id"),
            .location = location ? location : xstrdup(""),
            .repeat = repeat > 0 ? repeat : 0,
            .gives_samples = json_get_bool(pass, "gives_samples"),
            .rebuilt = json_get_bool(pass, "rebuilt"),
            .code_differs = json_is_false(json_object_get(pass, "code_matches")),
            .findings = json_object_get(pass, "findings"),
        };
        BLOCK_EACH (block, BLOCK_ALL)
            if (json_array_has_text(json_object_get(pass, "blocks"), block_rows[block].id))
                listed->blocks |= BLOCK_BIT(block);
    }
}

void listed_passes_release(listed_pass_list *passes)
{
    VECTOR_EACH (pass, passes)
        free(pass->location);
    free(passes->items);
}

struct manifest_facts manifest_facts(const json_t *manifest)
{
    struct manifest_facts facts = {
        .backend = json_get_text(manifest, "backend"),
        .content_id = json_get_text(manifest, "content_id"),
        .dry_run = json_get_bool(manifest, "dry_run"),
        .imported = json_get_bool(manifest, "imported"),
        .has_report = json_get_bool(manifest, "report"),
    };
    BLOCK_EACH (block, BLOCK_ALL)
        if (block_entry(manifest, block))
            facts.listed |= BLOCK_BIT(block);
    return facts;
}

static struct digest identify_offer(const struct offer *offer)
{
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, offer->help_text);
    return hasher_finish(&hasher);
}

block_set manifest_kept_apart(const json_t *manifest, const struct offer *offer)
{
    const json_t *apart = json_object_get(manifest, "kept_apart");
    block_set blocks = 0;
    BLOCK_EACH (block, BLOCK_ALL)
        if (json_array_has_text(json_object_get(apart, "blocks"), block_rows[block].id))
            blocks |= BLOCK_BIT(block);
    return blocks && text_equal(json_get_text(apart, "offer"), identify_offer(offer).hex) ? blocks : 0;
}

void manifest_put_kept_apart(json_t *manifest, block_set blocks, const struct offer *offer)
{
    if (blocks)
        json_put(manifest, "kept_apart",
                 json_pack("{so ss}", "blocks", record_block_ids(blocks), "offer", identify_offer(offer).hex));
}

void manifest_requested_features(const json_t *manifest, struct strvec *out)
{
    json_get_texts(manifest, "requested_features", out);
}

void manifest_requested_by(const json_t *manifest, enum block block, struct strvec *out)
{
    json_get_texts(block_entry(manifest, block), "requested_by", out);
}

json_t *manifest_data_entry(const json_t *manifest, enum block block)
{
    json_t *entry = block_entry(manifest, block);
    return status_is_usable(block_status(manifest, block)) ? entry : json_object_get(entry, "last_good");
}

json_t *manifest_last_good(const json_t *manifest, enum block block, const struct journal *journal,
                           struct hash_cache *hashes, record_list *records)
{
    json_t *entry = manifest_data_entry(manifest, block);
    AUTO_STRVEC ids = {0};
    AUTO_RECORDS found = {0};
    json_get_texts(entry, "pass_ids", &ids);
    VECTOR_EACH (id, &ids) {
        struct pass_record *record = record_list_find(&journal->records, *id);
        if (!record || !journal_record_is_intact(journal, hashes, record))
            return NULL;
        record_list_add(&found, record);
    }
    record_list_extend(records, &found);
    if (!status_is_usable(block_status(manifest, block)))
        return json_is_object(entry) ? json_incref(entry) : NULL;
    json_t *last_good = json_object();
    json_put_members(last_good, entry, "status", "metric", "result_dir", "artifacts", "pass_ids", NULL);
    json_put_members(last_good, manifest, "created_at", NULL);
    return last_good;
}

static void add_gaps(const json_t *manifest, struct profile *profile)
{
    json_t *collected = json_object();
    json_put(profile->provenance, "features", collected);
    json_object_update(profile->gaps, json_object_get(manifest, "gaps"));
    for (const struct feature_row *feature = feature_rows; feature->name; feature++) {
        const json_t *entry = block_entry(manifest, feature->primary);
        const char *status = json_get_text(entry, "status");
        const char *reason = json_get_text(entry, "reason");
        if (status_is_usable(status_find(status)))
            json_put_text(collected, feature->name, status_find(status) == STATUS_PARTIAL ? reason : NULL);
        else if (status)
            json_put(profile->gaps, feature->name, reason ? json_text(reason) : json_textf("its block is %s", status));
    }
}

/* "aborted", "partial" when a block that ran gave nothing, or "ok". */
static const char *overall_status(const json_t *manifest)
{
    if (text_equal(json_get_text(manifest, "run_status"), "aborted"))
        return "aborted";
    /* What the second build fails to give says nothing of the shipped program. */
    bool has_lines_build = json_get_text(json_object_get(manifest, "case"), "lines_build_root") != NULL;
    BLOCK_EACH (block, has_lines_build ? BLOCK_ALL & ~LINE_BLOCKS : BLOCK_ALL) {
        enum block_status status = block_status(manifest, block);
        if (status == STATUS_FAILED || status == STATUS_EMPTY)
            return "partial";
    }
    return "ok";
}

static void doubt_block(const json_t *manifest, enum block block, struct profile *profile)
{
    const char *reason = json_get_text(block_entry(manifest, block), "reason");
    profile_doubt(profile, "the measurement is %s: %s", status_name(block_status(manifest, block)),
                  reason ? reason : "no reason was recorded; collect it again");
}

/* The pass that gives the samples must have given some block whole, and the fullest counters that were tried must not
 * have failed. What else is missing is only absent. An import holds whatever its run happened to ask for. */
static void doubt_samples(const json_t *manifest, struct profile *profile)
{
    AUTO_LISTED_PASSES passes = {0};
    manifest_list_passes(manifest, &passes);
    block_set sampled = 0;
    VECTOR_EACH (pass, &passes)
        sampled |= pass->gives_samples ? pass->blocks : 0;
    bool whole = !sampled || manifest_facts(manifest).imported;
    BLOCK_EACH (block, sampled)
        whole |= block_status(manifest, block) != STATUS_PARTIAL;
    if (!whole) {
        doubt_block(manifest, block_next(sampled, 0), profile);
        return;
    }
    static const enum block counters[] = {BLOCK_RAW_DATA, BLOCK_MEMORY_DETAIL, BLOCK_DETAILS};
    for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
        enum block_status status = block_status(manifest, counters[i]);
        if (status == STATUS_FAILED || (status == STATUS_EMPTY && !sampled))
            doubt_block(manifest, counters[i], profile);
        if (status_is_usable(status) || !profile_is_sound(profile))
            return;
    }
}

static json_t *list_commands(const json_t *manifest)
{
    json_t *commands = json_array();
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (json_object_get(manifest, "passes"), index, pass) {
        json_t *command = json_object();
        json_put_shared(command, "label", json_object_get(pass, "name"));
        json_put_members(command, pass, "command", "elapsed_seconds", NULL);
        json_array_append_new(commands, command);
    }
    return commands;
}

void manifest_describe(const json_t *manifest, struct profile *profile)
{
    const json_t *about = json_object_get(manifest, "case");
    json_object_update(profile->conditions, json_object_get(manifest, "conditions"));
    add_gaps(manifest, profile);
    AUTO_STRVEC build_warnings = {0};
    json_get_texts(about, "warnings", &build_warnings);
    VECTOR_EACH (warning, &build_warnings)
        profile_warn(profile, "%s", *warning);

    json_put_members(profile->provenance, about, "name", "group", "source_root", "build_root", "lines_build_root",
                     "declared", NULL);
    json_put_members(profile->provenance, manifest, "created_at", "collector_version", NULL);
    json_put_shared(profile->provenance, "build", json_object_get(manifest, "build_provenance"));
    json_put(profile->provenance, "commands", list_commands(manifest));
    const char *reason = json_get_text(manifest, "run_reason");
    if (text_equal(overall_status(manifest), "aborted"))
        profile_doubt(profile, "the collection was aborted: %s", reason ? reason : "no reason was recorded");
    /* A reader's own doubt is the more exact one. */
    if (profile_is_sound(profile))
        doubt_samples(manifest, profile);
    const char *status = overall_status(manifest);
    json_put_text(profile->provenance, "status",
                  text_equal(status, "ok") && !profile_is_sound(profile) ? "partial" : status);
    profile_shorten_paths(profile);
}
