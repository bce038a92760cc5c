#include "collect/import.h"

#include "backend/driver.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/message.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"
#include "collect/choice.h"
#include "collect/pass.h"
#include "collect/publish.h"
#include "result/search.h"
#include "store/manifest.h"

#include <stdlib.h>

/* One profiler run to import. */
struct import_source {
    char *path;
    block_set blocks;
    long repeat;
    char *staged;         /* a scratch folder with a copy and what the back end extracted from it, or NULL */
    const char *found_in; /* borrowed; as in `struct run` */
};

typedef VECTOR(struct import_source) source_list;

static void release_sources(source_list *sources)
{
    VECTOR_EACH (source, sources) {
        free(source->path);
        scratch_release(&source->staged);
    }
    free(sources->items);
}

static bool find_in_collection(const char *root, struct request *request, source_list *sources, struct error *err)
{
    json_auto_t *manifest = NULL;
    AUTO_LISTED_PASSES passes = {0};
    if (!collection_read_manifest(root, &manifest, err))
        return false;
    string_replace(&request->environment.backend_name, manifest_facts(manifest).backend);
    manifest_list_passes(manifest, &passes);
    BLOCK_EACH (block, BLOCK_ALL) {
        VECTOR_EACH (pass, &passes) {
            if (block_next(pass->blocks, 0) != block)
                continue;
            AUTO_FREE char *path = tree_contained_path(root, pass->location, err);
            if (!path)
                return false;
            if (path_exists(path))
                *VECTOR_PUSH(sources) =
                    (struct import_source){.path = STEAL(&path), .blocks = pass->blocks, .repeat = pass->repeat};
        }
    }
    return sources->count || fail(err, ERROR_INPUT, "the collection %s has no usable block to import", root);
}

/* Extracting can mean running the vendor's program, so it is done once, before anything is judged. */
static bool stage(const struct request *request, struct import_source *source, struct error *err)
{
    return (source->staged = scratch_new(err)) && pass_copy_into(source->path, source->staged, err) &&
           (request->backend->finish_import(source->staged, request->environment.profiler, err) ||
            fail_within(err, "%s cannot be imported", source->path));
}

/* Narrows source->blocks to those that it can serve. None is an error. It writes nothing in the output. */
static bool examine(const struct request *request, struct import_source *source, struct error *err)
{
    block_set claimed = source->blocks;
    source->blocks = 0;
    if (request->backend->finish_import && !stage(request, source, err))
        return false;
    AUTO_VERDICT verdict = {0};
    const struct run run = {.location = source->staged ? source->staged : source->path,
                            .profiler = request->environment.profiler,
                            .found_in = source->found_in};
    profile_free(backend_judge(request->backend, NULL, &(struct pass){.blocks = claimed}, &run, &verdict));
    block_set usable = 0;
    BLOCK_EACH (block, claimed)
        usable |= status_is_usable(verdict.blocks[block].status) ? BLOCK_BIT(block) : 0;
    const char *reason = verdict.blocks[block_next(claimed, 0)].reason;
    block_set beyond_discovery = usable & ~BLOCK_BIT(BLOCK_DISCOVERY);
    source->blocks = beyond_discovery ? beyond_discovery : usable;
    return usable ||
           fail(err, ERROR_INPUT, "%s holds no usable data: %s", source->path, reason ? reason : "it is empty");
}

static bool examine_all(const struct request *request, const char *output_root, const source_list *sources,
                        struct error *err)
{
    bool any = false;
    VECTOR_EACH (source, sources) {
        if (path_below(source->path, output_root) || path_below(output_root, source->path))
            return fail(err, ERROR_INPUT, "%s and the output overlap; choose another --output", source->path);
        any |= examine(request, source, err);
        if (!source->blocks && err->kind == ERROR_INTERRUPTED)
            return false;
        if (!source->blocks && sources->count > 1)
            message_warning("left out: %s", err->message);
    }
    return any;
}

static bool names_a_file(json_t *artifacts)
{
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (artifacts, key, member)
        if (json_is_string(member) || json_array_size(member) || names_a_file(member))
            return true;
    return false;
}

/* Other readers of the collection have nothing but the artifacts to go by. */
static void lower_blocks_without_files(struct pass_record *record)
{
    BLOCK_EACH (block, record->blocks) {
        /* A back end that lists no artifacts has nothing but the file that was just read. */
        json_t *artifacts = record->verdict.blocks[block].artifacts;
        if (record_status(record, block) == STATUS_OK && artifacts && !names_a_file(artifacts))
            verdict_set(
                &record->verdict, BLOCK_BIT(block), STATUS_PARTIAL,
                "the import has its figures, but not the profiler's file for it; import the run's whole folder");
    }
}

static bool take_in(const struct request *request, const struct import_source *source, struct workspace *workspace,
                    struct account *account, struct error *err)
{
    const block_set counters = BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_ROOFLINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) |
                               BLOCK_BIT(BLOCK_RAW_DATA);
    const struct pass pass = {.blocks = source->blocks, .gives_samples = (source->blocks & counters) || source->repeat};
    struct journal *journal = &workspace->journal;
    struct pass_record *record =
        pass_new_record(journal, &pass, block_rows[block_next(pass.blocks, 0)].id, source->repeat);
    record->imported = true;
    *VECTOR_PUSH(&account->new_records) = record;
    AUTO_FREE char *run_folder = journal_path(journal, record, "run");
    if (!journal_begin(journal, record, err) ||
        !(source->staged ? pass_copy_as(source->staged, run_folder, err)
                         : pass_copy_into(source->path, run_folder, err)) ||
        (request->backend->derive && !request->backend->derive(run_folder, err)) ||
        !pass_judge_import(request, &pass, workspace, record, err))
        return false;
    lower_blocks_without_files(record);
    if (!journal_finish(journal, record, err))
        return false;
    account->listed |= record_usable_blocks(record);
    BLOCK_EACH (block, record_usable_blocks(record)) {
        *VECTOR_PUSH(&account->blocks[block].samples) = record;
        strvec_push_unique(&account->blocks[block].requested_by, "import");
    }
    return true;
}

static bool publish_import(const struct request *request, struct workspace *workspace, struct account *account,
                           struct error *err)
{
    AUTO_CHOICE choice = {.by_feature = true};
    for (const struct feature_row *feature = feature_rows; feature->name; feature++)
        if (account->listed & BLOCK_BIT(feature->primary))
            strvec_push(&choice.features, feature->name);
    /* The first pass has the last word. */
    AUTO_FINDINGS findings = findings_new(request->backend->findings);
    for (size_t i = account->new_records.count; i--;)
        findings_load(&findings, account->new_records.items[i]->findings);
    static const struct offer no_offer;
    const struct run_context context = {.backend = request->backend,
                                        .offer = &no_offer,
                                        .wishes = choice_wishes(&choice, request),
                                        .capabilities = findings_capabilities(&findings),
                                        .timing.started_epoch_seconds = clock_epoch_seconds()};
    AUTO_DRAFT draft = {0};
    draft_make(request, NULL, "", workspace, account, &draft);
    const struct publication publication = {.context = &context, .account = account, .draft = &draft};
    json_auto_t *manifest = publish_manifest(&publication, workspace);
    AUTO_PROFILE profile = NULL;
    return publish(&publication, manifest, workspace, &profile, err);
}

static bool import_all(const struct request *request, const source_list *sources, const char *output, struct error *err)
{
    AUTO_FREE char *output_root = path_resolve(NULL, output);
    AUTO_WORKSPACE workspace = {0};
    if (!examine_all(request, output_root, sources, err) || !workspace_open(&workspace, output_root, err))
        return false;
    struct manifest_facts earlier = manifest_facts(workspace.manifest);
    if (workspace.manifest && !earlier.imported && !earlier.dry_run)
        return fail(err, ERROR_INPUT, "%s holds a collection that was measured there; choose another --output",
                    output_root);
    if (!workspace_prepare(&workspace, err))
        return false;
    AUTO_ACCOUNT account = {.preflight.skipped = "the data was imported"};
    VECTOR_EACH (source, sources)
        if (source->blocks && !take_in(request, source, &workspace, &account, err))
            return false;
    return publish_import(request, &workspace, &account, err);
}

struct import_goal {
    const char *output;
    const char *profiler;
};

static bool import_found(const struct found_result *found, void *context, struct error *err)
{
    const struct import_goal *goal = context;
    if (found->kind == FOUND_SUMMARY)
        return fail(err, ERROR_INPUT, "%s is not the output of a profiler that this program reads", found->name);
    AUTO_REQUEST request;
    request_init(&request);
    string_replace(&request.environment.profiler, goal->profiler);
    AUTO(release_sources) source_list sources = {0};
    if (found->kind == FOUND_NATIVE) {
        string_replace(&request.environment.backend_name, found->backend->name);
        *VECTOR_PUSH(&sources) =
            (struct import_source){.path = xstrdup(found->path), .blocks = BLOCK_ALL, .found_in = found->found_in};
    } else if (!find_in_collection(found->path, &request, &sources, err)) {
        return false;
    }
    return request_choose_backend(&request, err) && import_all(&request, &sources, goal->output, err);
}

bool import_result(const char *source, const char *output, const char *profiler, struct error *err)
{
    AUTO_STRVEC paths = {0};
    strvec_take(&paths, path_resolve(NULL, source));
    if (!path_exists(paths.items[0]))
        return fail(err, ERROR_INPUT, "%s does not exist", source);
    struct import_goal goal = {output, profiler};
    AUTO(result_search_release) struct strvec scratch_folders = {0};
    return result_search(&(struct result_search){import_found, NULL, &goal, &scratch_folders}, &paths, err);
}
