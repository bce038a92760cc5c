#include "collect/publish.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "output/html/report.h"
#include "profile/summary.h"
#include "result/from_collection.h"
#include "store/manifest.h"
#include "v2/manifest.h"
#include "v2/side_files.h"

static bool is_imported(const struct publication *publication)
{
    return !publication->context->executable;
}

bool publish_is_current(const struct publication *publication, const struct workspace *workspace)
{
    const struct draft *draft = publication->draft;
    struct manifest_facts on_disk = manifest_facts(workspace->manifest);
    AUTO_STRVEC features = {0};
    manifest_requested_features(workspace->manifest, &features);
    AUTO_FREE char *had = strvec_join(&features, " ");
    AUTO_FREE char *wanted = strvec_join(publication->context->wishes.features, " ");
    return text_equal(on_disk.content_id, draft->content_id.hex) && on_disk.has_report == draft->has_report &&
           text_equal(had, wanted) && workspace_has(workspace, COLLECTION_SUMS) &&
           workspace_has(workspace, COLLECTION_SUMMARY) &&
           (!draft->has_report || workspace_has(workspace, COLLECTION_REPORT));
}

json_t *publish_manifest(const struct publication *publication, const struct workspace *workspace)
{
    json_t *manifest =
        v2_manifest(publication->context, publication->account, &workspace->journal, publication->draft->provenance);
    draft_add_to_manifest(publication->draft, manifest);
    manifest_put_kept_apart(manifest, publication->account->kept_apart, publication->context->offer);
    if (is_imported(publication))
        json_put(manifest, "imported", json_true());
    return manifest;
}

/* The passes of this run are not read again: their judge has done that. */
struct profile *publish_merge(const struct publication *publication, const struct workspace *workspace,
                              struct error *err)
{
    const struct collection_passes passes = {workspace->root, workspace->manifest, publication->context->profiler,
                                             &publication->account->new_records};
    struct error unread = {0};
    AUTO_PROFILE profile = from_collection_merge(&passes, &unread, err);
    if (unread.kind && profile)
        *err = unread;
    if (unread.kind || !profile)
        return NULL;
    manifest_describe(workspace->manifest, profile);
    return declaration_conclude(profile, NULL, err) ? STEAL(&profile) : NULL;
}

static bool summary_is_current(const char *path, const struct draft *draft)
{
    struct error ignored;
    json_auto_t *summary = NULL;
    return json_read_file(path, &summary, &ignored) &&
           text_equal(json_get_text(summary, "content_id"), draft->content_id.hex);
}

static bool write_summary(const char *path, const struct profile *profile, const struct draft *draft, struct error *err)
{
    json_auto_t *summary = summary_outline(profile);
    json_put_text(summary, "content_id", draft->content_id.hex);
    /* The table of cases dates its rows from summaries. */
    json_t *git = json_object_get(json_object_get(profile->provenance, "build"), "git");
    if (json_get_text(profile->provenance, "name")) {
        json_put_members(summary, profile->provenance, "created_at", NULL);
        json_put(summary, "build", json_pack("{sO?}", "git", git));
    }
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0644, err))
        return false;
    summary_print(writer.stream, summary, profile);
    return json_check_written(&writer, err) && file_writer_commit(&writer, err);
}

/* A stale report goes before the summary is renewed, so a current summary vouches for any report beside it. */
static bool derive(const struct publication *publication, const struct workspace *workspace, bool had_report,
                   struct profile **out, struct error *err)
{
    const struct draft *draft = publication->draft;
    AUTO_FREE char *summary_path = workspace_path(workspace, COLLECTION_SUMMARY);
    AUTO_FREE char *report_path = workspace_path(workspace, COLLECTION_REPORT);
    bool current = summary_is_current(summary_path, draft);
    bool is_stale = had_report ? !current : draft->has_report;
    if (is_stale && !collection_remove_file(workspace->root, COLLECTION_REPORT, err))
        return false;
    bool needs_report = draft->has_report && publication->case_name && !path_exists(report_path);
    if (current && !needs_report)
        return true;

    AUTO_PROFILE profile = publish_merge(publication, workspace, err);
    if (!profile || (!current && !write_summary(summary_path, profile, draft, err)))
        return false;
    struct error emptiness;
    if (!from_collection_has_data(profile, workspace->root, needs_report ? err : &emptiness))
        return !needs_report;
    AUTO_FREE char *label = needs_report ? xstrdup(publication->case_name) : NULL;
    const struct result result = {.label = label, .profile = profile};
    const struct report_options options = {.index_link = publication->index_link};
    if (needs_report && !report_write(report_path, &result, &options, err))
        return false;
    *out = STEAL(&profile);
    return true;
}

static bool is_same_series(const struct pass_record *left, const struct pass_record *right)
{
    return text_equal(left->subject.fingerprint.hex, right->subject.fingerprint.hex) &&
           text_equal(left->metric, right->metric) && left->repeat != right->repeat;
}

/* A block for which the manifest has no data keeps its newest, with the repeats, until something replaces it. */
static void keep_unreplaced(const struct account *account, const record_list *records, record_list *kept)
{
    BLOCK_EACH (block, BLOCK_ALL & ~BLOCK_BIT(BLOCK_DISCOVERY)) {
        if (status_is_usable(account_status(account, block)) || account->blocks[block].last_good)
            continue;
        const struct pass_record *newest = NULL;
        for (size_t i = records->count; i--;) {
            struct pass_record *record = records->items[i];
            if (!status_is_usable(record_status(record, block)) || (newest && !is_same_series(newest, record)))
                continue;
            newest = newest ? newest : record;
            record_list_add(kept, record);
        }
    }
}

static bool sweep(const struct publication *publication, struct journal *journal, struct error *err)
{
    AUTO_RECORDS kept = {0};
    record_list_extend(&kept, &publication->draft->named);
    if (!is_imported(publication))
        keep_unreplaced(publication->account, &journal->records, &kept);
    /* The repeats that an aborted run finished are not in its manifest, but the next run can use them. */
    if (publication->account->abort_reason)
        VECTOR_EACH (record, publication->holding)
            if (record_usable_blocks(*record))
                record_list_add(&kept, *record);
    return journal_sweep(journal, &kept, err);
}

bool publish(const struct publication *publication, json_t *manifest, struct workspace *workspace,
             struct profile **profile, struct error *err)
{
    const struct account *account = publication->account;
    bool had_report = manifest_facts(workspace->manifest).has_report;
    AUTO_FILE_TABLE files = {0};
    VECTOR_EACH (record, &publication->draft->named)
        file_table_add(&files, &(*record)->files.list);
    AUTO(v2_logs_release) struct v2_logs logs = {0};
    v2_list_logs(account, &workspace->journal, &logs);
    AUTO_STRVEC records = {0};
    return v2_link_logs(&logs, workspace, false, err) &&
           workspace_commit(workspace, manifest, &files, account->run_count > 0, err) &&
           v2_link_logs(&logs, workspace, true, err) &&
           v2_write_side_files(publication->context, account, &logs, workspace, &records, err) &&
           derive(publication, workspace, had_report, profile, err) && sweep(publication, &workspace->journal, err) &&
           v2_write_run_state(publication->context, account, workspace,
                              account->abort_reason ? RUN_ABORTED : RUN_COMPLETED, account->abort_reason, err) &&
           workspace_seal(workspace, &files, &records, err);
}
