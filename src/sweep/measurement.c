#include "sweep/measurement.h"

#include "base/file.h"
#include "base/json.h"
#include "profile/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of earlier sweeps' measurements that this one had no use for, the newest are kept. */
enum { UNUSED_LIMIT = 20000 };

json_t *measurement_to_json(const struct measurement *measurement)
{
    return json_pack("{ss ss so so so so so sb so so}", "name", measurement->name.hex, "identity",
                     measurement->identity.hex, "device", json_text(measurement->device), "value",
                     json_finite(measurement->value), "reason", json_text(measurement->reason), "warnings",
                     json_text(measurement->warnings), "summary", json_text(measurement->summary), "provisional",
                     measurement->is_provisional, "created", json_texts(&measurement->created), "changed",
                     json_texts(&measurement->changed));
}

static struct digest digest_at(const json_t *record, const char *key)
{
    struct digest digest = {""};
    const char *text = json_get_text(record, key);
    snprintf(digest.hex, sizeof(digest.hex), "%s", text ? text : "");
    return digest;
}

void measurement_from_json(const json_t *record, struct measurement *out)
{
    measurement_release(out);
    *out = (struct measurement){
        .name = digest_at(record, "name"),
        .identity = digest_at(record, "identity"),
        .device = json_get_bytes(record, "device"),
        .value = json_get_double(record, "value"),
        .reason = json_get_bytes(record, "reason"),
        .warnings = json_get_bytes(record, "warnings"),
        .summary = json_get_bytes(record, "summary"),
        .is_provisional = json_get_bool(record, "provisional"),
        .state = out->state,
    };
    json_get_texts(record, "created", &out->created);
    json_get_texts(record, "changed", &out->changed);
}

bool measurement_profile(const struct measurement *measurement, struct profile **out, struct error *err)
{
    static const char name[] = "the sweep's journal";
    const char *text = measurement->summary ? measurement->summary : "";
    json_auto_t *summary = NULL;
    return json_read_bytes(text, strlen(text), name, &summary, err) && summary_to_profile(summary, name, out, err);
}

void measurement_release(struct measurement *measurement)
{
    free(STEAL(&measurement->device));
    free(STEAL(&measurement->reason));
    free(STEAL(&measurement->warnings));
    free(STEAL(&measurement->summary));
    strvec_release(&measurement->created);
    strvec_release(&measurement->changed);
}

struct measurement *measurements_find(struct measurements *journal, const struct digest *name)
{
    size_t index = intern_add_text(&journal->names, name->hex);
    if (index == journal->all.count) {
        struct measurement *added = xmalloc(sizeof(*added));
        *added = (struct measurement){.name = *name, .value = NAN};
        *VECTOR_PUSH(&journal->all) = added;
    }
    return journal->all.items[index];
}

/* A file that changed during a few runs may have been saved by the user. One that changed during most is theirs. */
static void find_outputs(struct measurements *journal)
{
    AUTO_INTERN keys = {0};
    VECTOR(size_t) counts = {0};
    VECTOR_EACH (measurement, &journal->all) {
        const struct strvec *const lists[] = {&(*measurement)->created, &(*measurement)->changed};
        for (size_t list = 0; list < ARRAY_SIZE(lists); list++) {
            VECTOR_EACH (key, lists[list]) {
                size_t index = intern_add_text(&keys, *key);
                size_t *count = index < counts.count ? &counts.items[index] : VECTOR_PUSH(&counts);
                *count += list ? 1 : journal->all.count + 1;
            }
        }
    }
    for (size_t i = 0; i < counts.count; i++)
        if (counts.items[i] > 1 && counts.items[i] > journal->all.count / 2)
            strvec_push(&journal->outputs, keys.keys.items[i].bytes);
    free(counts.items);
}

bool measurements_open(struct measurements *journal, const char *path, struct error *err)
{
    AUTO_FCLOSE FILE *old = fopen(path, "re");
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    while (old && getline(&line, &capacity, old) > 0) {
        json_auto_t *record = json_loads(line, 0, NULL);
        struct digest name = digest_at(record, "name");
        if (*name.hex)
            measurement_from_json(record, measurements_find(journal, &name));
    }
    find_outputs(journal);
    journal->path = xstrdup(path);
    journal->stream = fopen(path, "ae");
    return journal->stream || fail_errno(err, "cannot write %s", path);
}

/* The line break comes first, to end a line that a kill has cut. */
static void write_line(FILE *stream, const struct measurement *measurement)
{
    json_auto_t *record = measurement_to_json(measurement);
    fputc('\n', stream);
    json_dumpf(record, stream, JSON_COMPACT);
}

bool measurements_append(struct measurements *journal, const struct measurement *measurement, struct error *err)
{
    VECTOR_EACH (key, &measurement->created)
        strvec_push_unique(&journal->outputs, *key);
    write_line(journal->stream, measurement);
    return (fflush(journal->stream) == 0 && !ferror(journal->stream)) ||
           fail_errno(err, "cannot write %s", journal->path);
}

bool measurements_finish(struct measurements *journal, struct error *err)
{
    size_t unused_count = 0;
    VECTOR_EACH (measurement, &journal->all)
        unused_count += (*measurement)->state == MEASUREMENT_EARLIER;
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, journal->path, 0666, err))
        return false;
    VECTOR_EACH (slot, &journal->all) {
        const struct measurement *measurement = *slot;
        bool is_stale = measurement->state == MEASUREMENT_EARLIER && unused_count-- > UNUSED_LIMIT;
        if (*measurement->identity.hex && !measurement->is_provisional && !is_stale)
            write_line(writer.stream, measurement);
    }
    return file_writer_commit(&writer, err);
}

void measurements_release(struct measurements *journal)
{
    VECTOR_EACH (measurement, &journal->all) {
        measurement_release(*measurement);
        free(*measurement);
    }
    free(journal->all.items);
    free(journal->path);
    auto_fclose(&journal->stream);
    intern_release(&journal->names);
    strvec_release(&journal->outputs);
}
