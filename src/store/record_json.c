#include "store/record_json.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "store/file_table.h"

#include <math.h>

json_t *record_seconds_json(double seconds)
{
    return json_real(isfinite(seconds) ? round(seconds * 1e6) / 1e6 : 0.0);
}

json_t *record_block_ids(block_set blocks)
{
    json_t *ids = json_array();
    BLOCK_EACH (block, blocks)
        json_array_append_new(ids, json_string(block_rows[block].id));
    return ids;
}

json_t *record_ids(const record_list *records)
{
    json_t *ids = json_array();
    VECTOR_EACH (record, records)
        json_array_append_new(ids, json_string((*record)->id));
    return ids;
}

json_t *record_process_json(const struct record_command *command)
{
    const struct process_result *result = &command->result;
    json_t *termination = !result->stop_sent ? json_object()
                                             : json_pack("{sb sb si}", "term_sent", true, "kill_sent",
                                                         result->kill_sent, "process_group", result->pid);
    double finished = result->started_epoch_seconds + result->elapsed_seconds;
    return json_pack("{so si so ss ss so si sb so si so}", "argv", json_texts(&command->argv), "return_code",
                     result->return_code, "elapsed_seconds", record_seconds_json(result->elapsed_seconds), "started_at",
                     clock_timestamp(result->started_epoch_seconds).text, "finished_at", clock_timestamp(finished).text,
                     "finished_epoch", json_finite(finished), "pid", result->pid, "timed_out", result->timed_out,
                     "termination", termination, "heartbeat_count", (int)result->heartbeat_count, "cwd",
                     json_text(command->working_folder));
}

static struct process_result process_from_json(const json_t *process)
{
    const json_t *termination = json_object_get(process, "termination");
    double elapsed = json_number_value(json_object_get(process, "elapsed_seconds"));
    return (struct process_result){
        .return_code = (int)json_get_long(process, "return_code", 0),
        .pid = (int)json_get_long(process, "pid", 0),
        .timed_out = json_get_bool(process, "timed_out"),
        .stop_sent = json_get_bool(termination, "term_sent"),
        .kill_sent = json_get_bool(termination, "kill_sent"),
        .heartbeat_count = (unsigned)json_get_long(process, "heartbeat_count", 0),
        .started_epoch_seconds = json_number_value(json_object_get(process, "finished_epoch")) - elapsed,
        .elapsed_seconds = elapsed,
    };
}

static void put_command(json_t *document, const struct record_command *command)
{
    if (!command->argv.count)
        return;
    json_put(document, "argv", json_texts(&command->argv));
    json_put_text(document, "cwd", command->working_folder);
    json_put(document, "timeout_seconds", json_integer(command->timeout_seconds));
    if (command->ran)
        json_put(document, "process", record_process_json(command));
}

static void get_command(const json_t *document, struct record_command *command)
{
    const json_t *process = json_object_get(document, "process");
    json_get_texts(document, "argv", &command->argv);
    command->working_folder = json_get_bytes(document, "cwd");
    command->timeout_seconds = json_get_long(document, "timeout_seconds", 0);
    command->ran = json_is_object(process);
    command->result = process_from_json(process);
}

static struct digest digest_from_json(const json_t *value)
{
    struct digest digest;
    snprintf(digest.hex, sizeof(digest.hex), "%s", json_is_string(value) ? json_string_value(value) : "");
    return digest;
}

struct native_file record_file_from_json(const char *relative, const json_t *entry)
{
    struct digest digest = digest_from_json(json_object_get(entry, "sha256"));
    return (struct native_file){xstrdup(relative), (uint64_t)json_get_long(entry, "size", 0), digest_pack(&digest)};
}

static void put_places(json_t *document, const struct pass_record *record)
{
    const struct record_files *files = &record->files;
    if (files->place)
        json_put(document, "places", json_text_list((const char *const[]){files->place, files->mirror, NULL}));
    if (files->lone_file)
        json_put_text(document, "lone_file", files->lone_file);
}

static void get_files(const json_t *document, struct pass_record *record)
{
    const json_t *places = json_object_get(document, "places");
    json_t *listed = json_object_get(document, "files");
    record->files.place = json_bytes(json_string_value(json_array_get(places, 0)));
    record->files.mirror = json_bytes(json_string_value(json_array_get(places, 1)));
    record->files.lone_file = json_get_bytes(document, "lone_file");
    record->finished = json_is_object(listed);
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach (listed, key, entry) {
        AUTO_FREE char *relative = json_bytes(key);
        *VECTOR_PUSH(&record->files.list) = record_file_from_json(relative, entry);
    }
}

json_t *record_launches_json(const struct pass_record *record, size_t limit)
{
    json_t *launches = json_array();
    for (size_t i = 0; i < record->verdict.launches.count && i < limit; i++) {
        const struct captured_launch *launch = &record->verdict.launches.items[i];
        json_array_append_new(launches,
                              json_pack("{so so sI so}", "device",
                                        launch->device < 0 ? json_null() : json_integer(launch->device), "kernel",
                                        json_text(launch->kernel), "index", (json_int_t)launch->index, "result_dir",
                                        json_text(launch->result_dir)));
    }
    return launches;
}

static void put_verdict(json_t *document, const struct pass_record *record)
{
    json_t *blocks = json_object();
    BLOCK_EACH (block, record->blocks) {
        const struct block_verdict *verdict = &record->verdict.blocks[block];
        json_t *entry = json_pack("{ss so sb}", "status", status_name(verdict->status), "reason",
                                  json_text(verdict->reason), "settled", verdict->settled);
        json_put_shared(entry, "coverage", verdict->coverage);
        if (status_is_usable(verdict->status))
            json_put_shared(entry, "artifacts", verdict->artifacts);
        json_put(blocks, block_rows[block].id, entry);
    }
    json_put(document, "blocks", blocks);
    json_put(document, "launches", record_launches_json(record, SIZE_MAX));
    json_put_shared(document, "findings", record->findings);
    json_put_shared(document, "gaps", record->verdict.gaps);
    json_put_shared(document, "census", record->verdict.census);
    json_put(document, "doubts", json_texts(&record->verdict.doubts));
    json_put(document, "warnings", json_texts(&record->verdict.warnings));
}

/* A new reference, or NULL for anything but an object. */
static json_t *get_object(const json_t *holder, const char *key)
{
    json_t *value = json_object_get(holder, key);
    return json_is_object(value) ? json_incref(value) : NULL;
}

static void get_verdict(const json_t *document, struct pass_record *record)
{
    BLOCK_EACH (block, BLOCK_ALL) {
        const json_t *entry = json_object_get(json_object_get(document, "blocks"), block_rows[block].id);
        record->blocks |= entry ? BLOCK_BIT(block) : 0;
        record->verdict.blocks[block] = (struct block_verdict){
            .status = status_find(json_get_text(entry, "status")),
            .reason = json_get_bytes(entry, "reason"),
            .settled = json_get_bool(entry, "settled"),
            .coverage = get_object(entry, "coverage"),
            .artifacts = get_object(entry, "artifacts"),
        };
    }
    size_t index = 0;
    json_t *launch = NULL;
    json_array_foreach (json_object_get(document, "launches"), index, launch)
        *VECTOR_PUSH(&record->verdict.launches) =
            (struct captured_launch){json_get_long(launch, "device", -1), json_get_bytes(launch, "kernel"),
                                     json_get_long(launch, "index", 0), json_get_bytes(launch, "result_dir")};
    record->findings = get_object(document, "findings");
    record->verdict.gaps = get_object(document, "gaps");
    json_t *census = json_object_get(document, "census");
    record->verdict.census = json_is_array(census) ? json_incref(census) : NULL;
    json_get_texts(document, "doubts", &record->verdict.doubts);
    json_get_texts(document, "warnings", &record->verdict.warnings);
}

static void put_subject(json_t *document, const struct record_subject *subject)
{
    json_t *outputs = json_object();
    VECTOR_EACH (file, &subject->outputs)
        json_put_text(outputs, file->key, file->state.hex);
    json_put(document, "outputs", outputs);
    json_put_text(document, "named_inputs", subject->named_inputs.hex);
    json_put_text(document, "fingerprint", subject->fingerprint.hex);
    json_put_text(document, "lines_id", subject->lines_id.hex);
    json_put_shared(document, "provenance", subject->provenance);
    if (subject->copied_file)
        json_put_text(document, "source_file", subject->copied_file);
}

static void get_subject(const json_t *document, struct record_subject *subject)
{
    const char *name = NULL;
    json_t *state = NULL;
    json_object_foreach (json_object_get(document, "outputs"), name, state)
        *VECTOR_PUSH(&subject->outputs) = (struct output_file){json_bytes(name), digest_from_json(state)};
    subject->named_inputs = digest_from_json(json_object_get(document, "named_inputs"));
    subject->fingerprint = digest_from_json(json_object_get(document, "fingerprint"));
    subject->lines_id = digest_from_json(json_object_get(document, "lines_id"));
    subject->provenance = get_object(document, "provenance");
    subject->copied_file = json_get_bytes(document, "source_file");
}

static json_t *record_to_json(const struct pass_record *record)
{
    json_t *document = json_pack("{ss so so sI sb}", "id", record->id, "name", json_text(record->name), "metric",
                                 json_text(record->metric), "repeat", (json_int_t)record->repeat, "gives_samples",
                                 record->gives_samples);
    if (record->imported)
        json_put(document, "imported", json_true());
    if (record->adopted)
        json_put(document, "adopted", json_true());
    put_command(document, &record->command);
    put_places(document, record);
    if (record->finished) {
        put_verdict(document, record);
        put_subject(document, &record->subject);
    }
    return document;
}

bool record_write(const struct pass_record *record, const char *path, struct error *err)
{
    json_auto_t *document = record_to_json(record);
    if (!record->finished)
        return json_write_file(path, document, err);
    AUTO_FILE_TABLE files = {0};
    AUTO_WRITER writer = {0};
    file_table_add(&files, &record->files.list);
    return file_writer_open(&writer, path, 0644, err) && file_table_write(&writer, document, &files, err) &&
           file_writer_commit(&writer, err);
}

struct pass_record *record_from_json(const json_t *document)
{
    struct pass_record *record = xcalloc(1, sizeof(*record));
    const char *id = json_get_text(document, "id");
    snprintf(record->id, sizeof(record->id), "%s", id ? id : "");
    record->name = json_get_bytes(document, "name");
    record->metric = json_get_bytes(document, "metric");
    record->repeat = json_get_long(document, "repeat", 0);
    record->gives_samples = json_get_bool(document, "gives_samples");
    record->imported = json_get_bool(document, "imported");
    record->adopted = json_get_bool(document, "adopted");
    get_command(document, &record->command);
    get_files(document, record);
    get_verdict(document, record);
    get_subject(document, &record->subject);
    if (text_equal(record->name, RECORD_CANARY_NAME))
        record->role = PASS_CANARY;
    else if (text_equal(record->name, RECORD_CENSUS_NAME))
        record->role = PASS_CENSUS;
    else if (record->subject.copied_file)
        record->role = PASS_COPY;
    return record;
}
