#include "collect/watch.h"

#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "collect/fingerprint.h"

#include <stdlib.h>
#include <string.h>

enum { OUTPUT_READ_LIMIT_BYTES = 64 << 20 };

/* In a record, in place of an output's state. */
static const struct digest any_state = {"any"};
static const struct digest no_state = {"doubted"};

struct digest watch_state_of(const struct watch *watch, const struct named_file *file, bool as_output)
{
    struct digest content;
    struct error ignored;
    bool is_large = file->naming == NAMED_IN_BULK || (as_output && file->stamp.size_bytes > OUTPUT_READ_LIMIT_BYTES);
    if (!is_large && hash_cache_file(watch->hashes, file->path, &content, &ignored))
        return content;
    const uint64_t facts[] = {file->stamp.size_bytes, (uint64_t)file->stamp.modified_ns};
    return hash_bytes(facts, sizeof(facts));
}

/* The cases of a build tree leave each other a mark for each file that they write. NULL for a case on its own. */
static char *mark_path(const struct watch *watch, const struct named_file *file)
{
    const char *folder = watch->request->build.steps.shared_folder;
    AUTO_FREE char *real = folder ? path_resolve(NULL, file->path) : NULL;
    return real ? xasprintf("%s/output-%.32s", folder, hash_bytes(real, strlen(real)).hex) : NULL;
}

static struct digest mark_of(const struct named_file *file, enum writer writer)
{
    const uint64_t facts[] = {file->stamp.inode, file->stamp.size_bytes, (uint64_t)file->stamp.modified_ns, writer};
    return hash_bytes(facts, sizeof(facts));
}

static bool was_left_by(const struct watch *watch, const struct named_file *file, enum writer writer)
{
    AUTO_FREE char *path = mark_path(watch, file);
    struct digest mark = mark_of(file, writer);
    return path && fingerprint_is_saved(path, &mark);
}

/* Without it another case is measured once more, so a failure is no error. */
static void leave_mark(const struct watch *watch, const struct named_file *file, enum writer writer)
{
    struct error ignored;
    AUTO_FREE char *path = mark_path(watch, file);
    struct digest mark = mark_of(file, writer);
    if (path)
        fingerprint_save(path, &mark, &ignored);
}

void watch_look(struct watch *watch)
{
    named_release(&watch->named);
    named_find(watch->request, watch->resolved, &watch->named);
    free(watch->histories);
    watch->histories = xcalloc(watch->named.files.count, sizeof(*watch->histories));
}

void watch_begin(struct watch *watch, const struct journal *journal)
{
    AUTO_INTERN known = {0};
    VECTOR_EACH (record, &journal->records)
        VECTOR_EACH (output, &(*record)->subject.outputs)
            intern_add_text(&known, output->key);
    watch_look(watch);
    for (size_t i = 0; i < watch->named.files.count; i++) {
        const struct named_file *file = &watch->named.files.items[i];
        if (file->stamp.size_bytes && intern_find_text(&known, file->key) == INTERN_ABSENT)
            watch->histories[i].before = watch_state_of(watch, file, false);
    }
}

/* A chmod or a new link moves only the change time, and writes nothing. */
static bool was_written(const struct file_stamp *before, struct file_stamp now)
{
    now.changed_ns = before->changed_ns;
    return memcmp(&now, before, sizeof(now)) != 0;
}

/* `earlier` is the file as it was last listed, or NULL. */
static void note_write(struct watch *watch, const struct named_file *earlier, const struct named_file *file,
                       enum writer writer, struct file_history *history)
{
    const char *build_root = watch->request->build.build_root;
    bool changed = *history->before.hex && !text_equal(history->before.hex, watch_state_of(watch, file, false).hex);
    bool is_scratch = writer == WRITER_STEPS && file->is_local && build_root && path_below(build_root, file->path);
    history->written = true;
    /* An editor, `sed -i` and configure_file() put a new file in the place of one that they have read. */
    bool is_overwritten = is_scratch && earlier && earlier->stamp.inode == file->stamp.inode;
    history->replaced |= is_overwritten && changed;
    if (changed && !is_overwritten && !was_left_by(watch, earlier, WRITER_STEPS) &&
        !was_left_by(watch, earlier, WRITER_PROGRAM)) {
        if (!watch->has_doubt)
            message_note("%s changed during this run and may be an input, so the next run measures again", file->path);
        history->doubted = watch->has_doubt = true;
    }
    history->before = (struct digest){""};
}

void watch_update(struct watch *watch, enum writer writer)
{
    AUTO_NAMED earlier = watch->named;
    AUTO_FREE struct file_history *histories = STEAL(&watch->histories);
    VECTOR(const struct named_file *) outputs = {0};
    watch->named = (struct named){0};
    watch_look(watch);
    for (size_t i = 0; i < watch->named.files.count; i++) {
        const struct named_file *file = &watch->named.files.items[i];
        size_t index = intern_find_text(&earlier.keys, file->key);
        const struct named_file *old = index == INTERN_ABSENT ? NULL : &earlier.files.items[index];
        if (old)
            watch->histories[i] = histories[index];
        if (old && !was_written(&old->stamp, file->stamp))
            continue;
        note_write(watch, old, file, writer, &watch->histories[i]);
        if (!watch->histories[i].doubted)
            *VECTOR_PUSH(&outputs) = file;
    }
    /* Only now, since one file may be listed under two names. */
    VECTOR_EACH (file, &outputs)
        leave_mark(watch, *file, writer);
    free(outputs.items);
}

/* What the runs of this very case have written. */
struct own_outputs {
    struct intern keys;
    struct intern states; /* a state, then a key */
    struct intern folders;
};

static void own_outputs_release(struct own_outputs *own)
{
    intern_release(&own->keys);
    intern_release(&own->states);
    intern_release(&own->folders);
}

static void add_folder_of(struct own_outputs *own, const char *key)
{
    intern_add(&own->folders, key, (size_t)(path_name(key) - key));
}

static void list_own_outputs(const struct watch *watch, const struct journal *journal, const struct digest *fingerprint,
                             struct own_outputs *own)
{
    VECTOR_EACH (record, &journal->records) {
        if (!text_equal((*record)->subject.fingerprint.hex, fingerprint->hex))
            continue;
        VECTOR_EACH (output, &(*record)->subject.outputs) {
            if (text_equal(output->state.hex, no_state.hex))
                continue;
            AUTO_FREE char *entry = xasprintf("%s %s", output->state.hex, output->key);
            intern_add_text(&own->keys, output->key);
            intern_add_text(&own->states, entry);
            add_folder_of(own, output->key);
        }
    }
    for (size_t i = 0; i < watch->named.files.count; i++)
        if (watch->histories[i].written)
            add_folder_of(own, watch->named.files.items[i].key);
}

static bool has_state(const struct own_outputs *own, const struct named_file *file, struct digest state)
{
    AUTO_FREE char *entry = xasprintf("%s %s", state.hex, file->key);
    return intern_find_text(&own->states, entry) != INTERN_ABSENT;
}

/* It may have been emptied since, which is like removing it, or written by a case that shares it. */
static bool is_own_output(const struct watch *watch, const struct own_outputs *own, const struct named_file *file)
{
    return intern_find_text(&own->keys, file->key) != INTERN_ABSENT &&
           (has_state(own, file, any_state) || !file->stamp.size_bytes || was_left_by(watch, file, WRITER_PROGRAM) ||
            was_left_by(watch, file, WRITER_STEPS) || has_state(own, file, watch_state_of(watch, file, true)));
}

/* Programs that share a folder for their outputs would else make each other stale for ever. */
static bool is_neighbours_output(const struct watch *watch, const struct own_outputs *own,
                                 const struct named_file *file)
{
    return file->naming >= NAMED_BY_FOLDER &&
           intern_find(&own->folders, file->key, (size_t)(path_name(file->key) - file->key)) != INTERN_ABSENT &&
           was_left_by(watch, file, WRITER_PROGRAM);
}

static struct output_file describe_output(const struct watch *watch, size_t index)
{
    const struct named_file *file = &watch->named.files.items[index];
    const struct file_history *history = &watch->histories[index];
    if (history->doubted || history->replaced)
        return (struct output_file){xstrdup(file->key), history->doubted ? no_state : any_state};
    return (struct output_file){xstrdup(file->key), watch_state_of(watch, file, true)};
}

struct digest watch_digest(const struct watch *watch, const struct journal *journal, const struct digest *fingerprint,
                           output_file_list *outputs)
{
    AUTO(own_outputs_release) struct own_outputs own = {0};
    AUTO_HASHER hasher = {0};
    list_own_outputs(watch, journal, fingerprint, &own);
    fingerprint_add_texts(&hasher, &watch->named.variables);
    for (size_t i = 0; i < watch->named.files.count; i++) {
        const struct named_file *file = &watch->named.files.items[i];
        if (watch->histories[i].written || is_own_output(watch, &own, file)) {
            if (outputs)
                *VECTOR_PUSH(outputs) = describe_output(watch, i);
        } else if (file->naming != NAMED_AS_INPUT && !is_neighbours_output(watch, &own, file)) {
            hasher_add_text(&hasher, file->key);
            hasher_add_text(&hasher, watch_state_of(watch, file, false).hex);
        }
    }
    return watch->has_doubt ? (struct digest){""} : hasher_finish(&hasher);
}

void watch_release(struct watch *watch)
{
    named_release(&watch->named);
    free(STEAL(&watch->histories));
}
