#include "collect/fingerprint.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/elf.h"

#include <string.h>

void fingerprint_add_texts(struct hasher *hasher, const struct strvec *texts)
{
    for (size_t i = 0; texts && i < texts->count; i++)
        hasher_add_text(hasher, texts->items[i]);
    hasher_add_text(hasher, NULL);
}

bool fingerprint_add_content(struct hasher *hasher, struct hash_cache *hashes, const char *path, struct error *err)
{
    struct digest digest = {"missing"};
    if (path_is_file(path) && !hash_cache_file(hashes, path, &digest, err))
        return false;
    hasher_add_text(hasher, digest.hex);
    return true;
}

static void add_note(const char *bytes, size_t length, void *id)
{
    strbuf_add_bytes(id, bytes, length);
}

bool fingerprint_add_installed(struct hasher *hasher, struct hash_cache *hashes, const char *path, struct error *err)
{
    AUTO_STRBUF id = {0};
    struct file_stamp stamp;
    elf_visit_sections(path, TEXT_LIST(".note.gnu.build-id"), add_note, &id);
    if (!id.length || !file_stamp_read(path, &stamp))
        return fingerprint_add_content(hasher, hashes, path, err);
    /* The id is the linker's, and stays as it is when the file is patched. */
    const uint64_t facts[] = {id.length, stamp.size_bytes, (uint64_t)stamp.modified_ns};
    hasher_add(hasher, facts, sizeof(facts));
    hasher_add(hasher, id.data, id.length);
    return true;
}

void fingerprint_add_write_time(struct hasher *hasher, const char *path)
{
    struct file_stamp stamp;
    hasher_add_text(hasher, path);
    if (file_stamp_read(path, &stamp)) {
        const uint64_t facts[] = {stamp.inode, stamp.size_bytes, (uint64_t)stamp.modified_ns};
        hasher_add(hasher, facts, sizeof(facts));
        return;
    }
    AUTO_STRVEC names = {0};
    struct error ignored;
    tree_list_files(path, &names, &ignored);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *file = path_join(path, *name);
        fingerprint_add_write_time(hasher, file);
    }
}

struct digest fingerprint_of_write_times(const struct strvec *paths)
{
    AUTO_HASHER hasher = {0};
    VECTOR_EACH (path, paths)
        fingerprint_add_write_time(&hasher, *path);
    return hasher_finish(&hasher);
}

void fingerprint_add_stamp(struct hasher *hasher, const char *path)
{
    struct file_stamp stamp;
    file_stamp_read(path, &stamp);
    hasher_add(hasher, &stamp, sizeof(stamp));
}

bool fingerprint_is_saved(const char *path, const struct digest *fingerprint)
{
    AUTO_STRBUF content = {0};
    struct error ignored;
    return file_read(path, sizeof(fingerprint->hex), &content, &ignored) &&
           text_equal(strbuf_text(&content), fingerprint->hex);
}

bool fingerprint_save(const char *path, const struct digest *fingerprint, struct error *err)
{
    return file_write(path, fingerprint->hex, strlen(fingerprint->hex), err);
}
