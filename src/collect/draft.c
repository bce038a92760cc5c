#include "collect/draft.h"

#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "collect/fingerprint.h"
#include "store/manifest.h"
#include "store/record_json.h"

static void name_records(const struct request *request, struct workspace *workspace, struct account *account,
                         record_list *named)
{
    AUTO_RECORDS records = {0};
    BLOCK_EACH (block, account->listed) {
        account_list_records(account, block, &records);
        if (!request->run.dry_run && !status_is_usable(account_status(account, block)))
            account->blocks[block].last_good =
                manifest_last_good(workspace->manifest, block, &workspace->journal, &workspace->hashes, &records);
    }
    if (account->preflight.record)
        record_list_add(&records, account->preflight.record);
    if (account->census)
        record_list_add(&records, account->census);
    VECTOR_EACH (record, &records)
        if ((*record)->finished)
            *VECTOR_PUSH(named) = *record;
}

static void add_pass(const struct account *account, struct pass_record *record, size_t repeat, struct draft *draft)
{
    if (record_list_has(&draft->merged, record) || !record_location(record))
        return;
    block_set served = 0;
    BLOCK_EACH (block, account->listed & record_usable_blocks(record))
        if (record_list_has(&account->blocks[block].samples, record))
            served |= BLOCK_BIT(block);
    AUTO_FREE char *command = strvec_shell_line(&record->command.argv);
    json_t *pass = json_pack("{ss so so sb}", "id", record->id, "name", json_text(record->name), "metric",
                             json_text(record->metric), "gives_samples", record->gives_samples);
    json_put_shared(pass, "findings", record->findings);
    json_put_text(pass, "location", record_location(record));
    json_put(pass, "repeat", json_integer((json_int_t)repeat));
    json_put(pass, "blocks", record_block_ids(served));
    json_put_text(pass, "command", *command ? command : NULL);
    if (record_ran_rebuilt(record)) {
        const json_t *build = json_object_get(record->subject.provenance, "debug_build");
        json_put(pass, "rebuilt", json_true());
        json_put_members(pass, build, "code_matches", NULL);
    }
    if (record->command.ran)
        json_put(pass, "elapsed_seconds", record_seconds_json(record->command.result.elapsed_seconds));
    json_array_append_new(draft->passes, pass);
    *VECTOR_PUSH(&draft->merged) = record;
}

/* The order of the merge, in which the first pass to give a figure decides it. */
enum pass_rank { RANK_COUNTERS, RANK_OTHER, RANK_REBUILT, RANK_COUNT };

static enum pass_rank rank_of(const struct pass_record *record)
{
    return record_ran_rebuilt(record) ? RANK_REBUILT : record->gives_samples ? RANK_COUNTERS : RANK_OTHER;
}

static void add_passes(const struct account *account, enum pass_rank rank, struct draft *draft)
{
    BLOCK_EACH (block, account->listed) {
        const record_list *samples = &account->blocks[block].samples;
        for (size_t repeat = 0; repeat < samples->count; repeat++) {
            struct pass_record *record = samples->items[repeat];
            /* A canary's figures are no measurement, unless they are all that was imported. */
            bool measures = block != BLOCK_DISCOVERY || (record->imported && account->listed == BLOCK_BIT(block));
            if (measures && rank_of(record) == rank && status_is_usable(record_status(record, block)))
                add_pass(account, record, repeat, draft);
        }
    }
}

/* Why the pass that should give the figures gave none, or NULL. Any that there are then come from other passes. */
static const char *why_no_samples(const struct account *account)
{
    const char *reason = NULL;
    BLOCK_EACH (block, account->listed & ~LINE_BLOCKS) {
        const struct pass_record *record = account_record(account, block);
        enum block_status status = account_status(account, block);
        if (!record || !record->gives_samples)
            continue;
        if (status_is_usable(status))
            return NULL;
        if (!reason && (status == STATUS_FAILED || status == STATUS_EMPTY))
            reason = account_reason(account, block);
    }
    return reason;
}

/* A census that the profiler cannot take is a gap. One that failed is a doubt: the same program has just run. */
static json_t *describe_trust(const struct account *account, const record_list *merged)
{
    AUTO_STRVEC doubts = {0};
    VECTOR_EACH (record, merged)
        VECTOR_EACH (doubt, &(*record)->verdict.doubts)
            if (!record_ran_rebuilt(*record))
                strvec_push_unique(&doubts, *doubt);
    if (merged->count && why_no_samples(account))
        strvec_push_unique(&doubts, why_no_samples(account));
    const struct pass_record *counted = account_census(account);
    json_t *census = counted ? counted->verdict.census : NULL;
    const char *reason = census ? NULL : counted ? counted->verdict.blocks[BLOCK_DISCOVERY].reason : account->no_census;
    if (reason && counted && !record_is_reusable(counted, BLOCK_DISCOVERY))
        strvec_format(&doubts, "the run that counts the launches failed: %s; --count-launches off does without it",
                      STEAL(&reason));
    return json_pack("{sO? so so}", "census", census, "no_census", json_text(reason), "doubts", json_texts(&doubts));
}

/* Without the project's own place, so that two checkouts agree. */
static json_t *describe_arguments(const struct request *request, const char *source_root)
{
    AUTO_STRVEC words = {0};
    AUTO_STRVEC portable = {0};
    secret_redact_list(&request->program.arguments, &words);
    VECTOR_EACH (word, &words) {
        const char *built = request->build.build_root ? path_below(request->build.build_root, *word) : NULL;
        const char *source = path_below(source_root, *word);
        if (built)
            strvec_format(&portable, PROFILE_BUILD_PREFIX "%s", built);
        else
            strvec_push(&portable, source && **word ? source : *word);
    }
    AUTO_FREE char *line = strvec_shell_line(&portable);
    return json_text(line);
}

/* All that the profile is made from. The files' hashes are there, since ids start again after --clean. */
static struct digest content_id(const struct request *request, const struct account *account, const struct draft *draft)
{
    json_auto_t *content = json_pack("[s O O O O O]", MSOPPROF_VERSION, draft->passes, draft->trust, draft->gaps,
                                     draft->conditions, draft->about);
    AUTO_FREE char *text = json_to_text(content);
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, text);
    hasher_add_text(&hasher, account->abort_reason);
    fingerprint_add_texts(&hasher, &request->program.build_config);
    fingerprint_add_texts(&hasher, &request->program.validation_notes);
    BLOCK_EACH (block, account->listed & ~BLOCK_BIT(BLOCK_DISCOVERY)) {
        hasher_add_text(&hasher, block_rows[block].id);
        hasher_add_text(&hasher, account_reason(account, block));
    }
    VECTOR_EACH (record, &draft->named)
        VECTOR_EACH (file, &(*record)->files.list)
            hasher_add_text(&hasher, digest_unpack(&file->sha256).hex);
    return hasher_finish(&hasher);
}

/* A pass that once served a block has no say on it after another has taken it over. */
static void add_gaps(const struct account *account, const struct pass_record *record, json_t *gaps)
{
    json_auto_t *own = json_copy(record->verdict.gaps);
    for (const struct feature_row *feature = feature_rows; own && feature->name; feature++) {
        const struct pass_record *speaker = account_record(account, feature->primary);
        if (speaker && record->blocks & BLOCK_BIT(feature->primary) && !text_equal(speaker->metric, record->metric))
            json_object_del(own, feature->name);
    }
    json_object_update_missing(gaps, own);
}

void draft_make(const struct request *request, const char *operator_root, const char *inputs,
                struct workspace *workspace, struct account *account, struct draft *out)
{
    const struct case_build *build = &request->build;
    const char *source_root = build->source_root ? build->source_root : operator_root;
    *out = (struct draft){
        .passes = json_array(),
        .about = json_pack("{so so so so so}", "name", json_text(build->name), "group", json_text(build->group),
                           "source_root", json_text(source_root), "build_root", json_text(build->build_root),
                           "lines_build_root", json_text(build->lines.build_root)),
        .provenance = json_object(),
        .gaps = json_object(),
        .conditions = json_object(),
    };
    if (build->warnings && build->warnings->count)
        json_put(out->about, "warnings", json_texts(build->warnings));
    json_t *declared = declaration_to_json(&request->program.declared);
    if (declared)
        json_put(out->about, "declared", declared);
    name_records(request, workspace, account, &out->named);
    for (enum pass_rank rank = 0; rank < RANK_COUNT; rank++)
        add_passes(account, rank, out);
    VECTOR_EACH (record, &out->merged) {
        json_object_update_missing(out->provenance, (*record)->subject.provenance);
        add_gaps(account, *record, out->gaps);
    }
    json_object_update(out->provenance, account->provenance);
    out->trust = describe_trust(account, &out->merged);

    json_object_update(out->conditions, json_object_get(out->provenance, "conditions"));
    if (request->program.arguments.count)
        json_put(out->conditions, "arguments", describe_arguments(request, source_root));
    if (*inputs)
        json_put(out->conditions, "inputs", json_textf("%.16s", inputs));
    out->content_id = content_id(request, account, out);

    struct manifest_facts earlier = manifest_facts(workspace->manifest);
    out->has_report = (earlier.has_report && text_equal(earlier.content_id, out->content_id.hex)) ||
                      (build->name && out->merged.count);
}

static json_t *list_kernels(const record_list *records)
{
    AUTO_INTERN seen = {0};
    json_t *kernels = json_array();
    VECTOR_EACH (record, records)
        VECTOR_EACH (launch, &(*record)->verdict.launches)
            if (launch->kernel && intern_add_text(&seen, launch->kernel) == json_array_size(kernels))
                json_array_append_new(kernels, json_text(launch->kernel));
    return kernels;
}

void draft_add_to_manifest(const struct draft *draft, json_t *manifest)
{
    json_put_shared(manifest, "case", draft->about);
    json_put_shared(manifest, "passes", draft->passes);
    json_put(manifest, "kernels", list_kernels(&draft->merged));
    json_object_update(manifest, draft->trust);
    json_put_shared(manifest, "gaps", draft->gaps);
    json_put_shared(manifest, "conditions", draft->conditions);
    json_put_text(manifest, "content_id", draft->content_id.hex);
    json_put(manifest, "report", json_boolean(draft->has_report));
}

void draft_release(struct draft *draft)
{
    record_list_release(&draft->merged);
    record_list_release(&draft->named);
    json_t *const documents[] = {draft->passes, draft->about,      draft->provenance,
                                 draft->gaps,   draft->conditions, draft->trust};
    for (size_t i = 0; i < ARRAY_SIZE(documents); i++)
        json_decref(documents[i]);
    *draft = (struct draft){0};
}
