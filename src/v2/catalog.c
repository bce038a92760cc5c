#include "v2/catalog.h"

#include "base/json.h"
#include "base/text.h"
#include "store/collection.h"
#include "store/record_json.h"

#include <ctype.h>
#include <strings.h>

#define BIN "visualize_data.bin"

static const struct {
    const char *primary_artifact;
    const char *artifact_key;
    const char *use_case;
} contract_rows[BLOCK_COUNT] = {
    {"OpBasicInfo.csv", "csv", "Confirm that the intended kernel is captured."},
    {BIN, "visualize_data", "Find cores that do more work than the others."},
    {BIN, "visualize_data", "Decide whether to work on arithmetic, data movement or pipelining."},
    {"trace.json", "trace", "Check that copies and computation overlap."},
    {BIN, "visualize_data", "Find the lines to rewrite first."},
    {BIN, "visualize_data", "Find what a SIMT kernel waits for."},
    {BIN, "visualize_data", "Find gaps between dependent instructions."},
    {BIN, "visualize_data", "Find the busiest pipe and the slowest memory path."},
    {"CSV", "csv", "Feed the counters to your own scripts."},
    {BIN, "visualize_data", "Study a kernel cycle by cycle."},
    {BIN, "visualize_data", "Measure one phase of a kernel."},
    {"memory_info.json", "memory_info", "See how much on-chip memory is free for larger tiles."},
};

#define FEATURE_EACH(feature) for (const struct feature_row *(feature) = feature_rows; (feature)->name; (feature)++)

static bool is_umbrella(const struct feature_row *feature)
{
    return feature->blocks != BLOCK_BIT(feature->primary);
}

static json_t *one_text(const char *text)
{
    return json_pack("[s]", text);
}

json_t *catalog_visual_features(enum block block)
{
    json_t *names = json_array();
    FEATURE_EACH (feature)
        if (feature->primary == block && !is_umbrella(feature))
            json_array_append_new(names, json_string(feature->name));
    return names;
}

static void add_prose(json_t *object, enum block block)
{
    json_put_text(object, "purpose", block_rows[block].purpose);
    json_put(object, "use_cases", one_text(contract_rows[block].use_case));
    json_put_text(object, "cost", block_rows[block].cost);
}

json_t *catalog_description(enum block block, const char *metric)
{
    json_t *description =
        json_pack("{ss ss ss so so}", "display_name", block_rows[block].display_name, "metric",
                  metric ? metric : "UNAVAILABLE", "output_directory", block_rows[block].folder, "produced_data",
                  one_text(contract_rows[block].primary_artifact), "visual_features", catalog_visual_features(block));
    add_prose(description, block);
    return description;
}

struct by_block {
    json_t *metrics;
    json_t *folders;
    json_t *artifacts;
};

static struct by_block describe_blocks(const struct backend *backend, block_set blocks, bool artifact_lists)
{
    struct by_block maps = {json_object(), json_object(), json_object()};
    BLOCK_EACH (block, blocks) {
        const char *id = block_rows[block].id;
        const char *artifact = contract_rows[block].primary_artifact;
        json_put(maps.metrics, id, json_text_list(backend->metric_candidates[block]));
        json_put_text(maps.folders, id, block_rows[block].folder);
        json_put(maps.artifacts, id, artifact_lists ? one_text(artifact) : json_text(artifact));
    }
    return maps;
}

json_t *catalog_document(const struct backend *backend)
{
    json_t *presets = json_object();
    for (const struct preset_row *preset = preset_rows; preset->name; preset++) {
        AUTO_STRVEC names = {0};
        strvec_split(&names, preset->features, " ");
        json_put(presets, preset->name, json_texts(&names));
    }
    json_t *features = json_object();
    FEATURE_EACH (feature) {
        const struct block_row *row = &block_rows[feature->primary];
        struct by_block maps = describe_blocks(backend, feature->blocks, false);
        json_t *entry =
            json_pack("{ss so ss so so ss so ss so}", "block_id", row->id, "block_ids",
                      record_block_ids(feature->blocks), "display_name", row->display_name, "metric_candidates",
                      json_text_list(backend->metric_candidates[feature->primary]), "metric_policies", maps.metrics,
                      "output_directory", row->folder, "output_directories", maps.folders, "primary_artifact",
                      contract_rows[feature->primary].primary_artifact, "primary_artifacts", maps.artifacts);
        add_prose(entry, feature->primary);
        json_put(features, feature->name, entry);
    }
    return json_pack("{ss ss so so}", "schema", COLLECTION_SCHEMA, "default_preset", "complete", "presets", presets,
                     "features", features);
}

json_t *catalog_explain(const struct backend *backend, const struct feature_row *feature)
{
    const struct block_row *row = &block_rows[feature->primary];
    struct by_block maps = describe_blocks(backend, feature->blocks, true);
    json_t *explanation =
        json_pack("{ss ss so ss so so so so}", "feature", feature->name, "collector_block", row->id, "collector_blocks",
                  record_block_ids(feature->blocks), "display_name", row->display_name, "metric_policy", maps.metrics,
                  "fixed_output", maps.folders, "produced_data", maps.artifacts, "visual_features_from_same_block",
                  catalog_visual_features(feature->primary));
    add_prose(explanation, feature->primary);
    json_put(explanation, "targeted_command",
             json_textf("msopprof-collect --operator-path OPERATOR --output OUTPUT --feature %s", feature->name));
    return explanation;
}

void catalog_print(FILE *stream, const struct backend *backend)
{
    fprintf(stream, "%-21s %-23s %-52s %s\n", "FEATURE", "BLOCKS", "METRIC CANDIDATES", "DIRECTORIES");
    FEATURE_EACH (feature) {
        AUTO_FREE char *blocks = block_set_names(feature->blocks);
        AUTO_STRBUF metrics = {0};
        AUTO_STRBUF folders = {0};
        BLOCK_EACH (block, feature->blocks) {
            for (const char *const *metric = backend->metric_candidates[block]; metric && *metric; metric++)
                strbuf_add_item(&metrics, metric == backend->metric_candidates[block] ? " + " : "; ", *metric);
            strbuf_add_item(&folders, ", ", block_rows[block].folder);
        }
        fprintf(stream, "%-21s %-23s %-52s %s\n", feature->name, blocks, metrics.length ? metrics.data : "-",
                strbuf_text(&folders));
    }
}

static json_t *page_input(enum block block)
{
    json_t *input = json_pack("{ssss}", "block", block_rows[block].id, "artifact", contract_rows[block].artifact_key);
    if (block == BLOCK_TIMELINE)
        json_put_text(input, "fallback_artifact", "visualize_data");
    if (block == BLOCK_SOURCE) {
        json_put_text(input, "optional_supplemental_block", block_rows[BLOCK_WARP_STALL].id);
        json_put_text(input, "supplemental_artifact", "visualize_data");
        json_put_text(input, "fusion_key", "instruction address");
    }
    return input;
}

void catalog_add_to_manifest(json_t *manifest)
{
    json_t *folders = json_object();
    BLOCK_EACH (block, BLOCK_ALL)
        json_put_text(folders, block_rows[block].id, block_rows[block].folder);
    json_t *primary = json_object();
    json_t *all = json_object();
    json_t *pages = json_object();
    FEATURE_EACH (feature) {
        json_put_text(primary, feature->name, block_rows[feature->primary].id);
        json_put(all, feature->name, record_block_ids(feature->blocks));
        if (!is_umbrella(feature))
            json_put(pages, feature->name, page_input(feature->primary));
    }
    json_put(manifest, "block_directories", folders);
    json_put(manifest, "feature_to_block", primary);
    json_put(manifest, "visualization_contract",
             json_pack("{ss sO so so}", "rule", "Read only the artifacts that blocks.<id>.artifacts lists.",
                       "feature_to_block", primary, "feature_to_blocks", all, "features", pages));
}

char *catalog_normalise_metric(const char *metric)
{
    AUTO_STRBUF plain = {0};
    for (; *metric; metric++)
        if (isalnum((unsigned char)*metric))
            strbuf_add_char(&plain, (char)tolower((unsigned char)*metric));
    return strbuf_detach(&plain);
}

/* Adds the profiler's spelling of each part; false if it lacks one. */
static bool spell_metric(const struct strvec *supported, const char *candidate, struct strbuf *out)
{
    AUTO_STRVEC parts = {0};
    strvec_split(&parts, candidate, ",");
    size_t found = 0;
    VECTOR_EACH (part, &parts) {
        VECTOR_EACH (metric, supported) {
            if (strcasecmp(*part, *metric) == 0) {
                strbuf_add_item(out, ",", *metric);
                found++;
                break;
            }
        }
    }
    return found && found == parts.count;
}

void catalog_usable_metrics(const struct backend *backend, const struct offer *offer, enum block block,
                            struct strvec *out)
{
    for (const char *const *candidate = backend->metric_candidates[block]; candidate && *candidate; candidate++) {
        AUTO_STRBUF spelt = {0};
        if (spell_metric(&offer->metrics, *candidate, &spelt))
            strvec_push_unique(out, spelt.data);
    }
}
