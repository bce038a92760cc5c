#include "store/archive/archive.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/utf8_locale.h"
#include "store/archive/libarchive.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 128 * 1024 };

const char *const archive_suffixes[] = {".tar.zst", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".tar", ".zip", NULL};

struct reader {
    struct archive *archive;
    int descriptor;
    uint64_t limit_bytes;
    uint64_t written_bytes;
};

static void reader_release(struct reader *reader)
{
    if (reader->archive)
        libarchive.read_free(reader->archive);
    auto_close(&reader->descriptor);
    uselocale(LC_GLOBAL_LOCALE);
}

static bool fail_damaged(const struct reader *reader, struct error *err)
{
    const char *cause = libarchive.error_string(reader->archive);
    return fail(err, ERROR_INPUT, "it is cut short, damaged or no archive (%s); copy or pack it again",
                cause ? cause : "unreadable data");
}

static bool reader_open(struct reader *reader, const char *path, struct error *err)
{
    uint64_t size_bytes = 0;
    reader->descriptor = file_open_sized(path, &size_bytes, err);
    if (reader->descriptor < 0 || !libarchive_load(err))
        return false;
    uint64_t least = (uint64_t)ARCHIVE_RATIO_FREE_GIB << 30;
    uint64_t most = (uint64_t)ARCHIVE_LIMIT_GIB << 30;
    uint64_t by_ratio = size_bytes * ARCHIVE_LIMIT_RATIO;
    reader->limit_bytes = by_ratio < least ? least : by_ratio > most ? most : by_ratio;

    /* libarchive converts the names in pax and zip files to the locale, and in "C" drops all but ASCII ones. */
    uselocale(utf8_locale());
    reader->archive = libarchive.read_new();
    libarchive.read_support_filter_zstd(reader->archive);
    libarchive.read_support_filter_gzip(reader->archive);
    libarchive.read_support_filter_xz(reader->archive);
    libarchive.read_support_filter_bzip2(reader->archive);
    libarchive.read_support_format_tar(reader->archive);
    libarchive.read_support_format_zip(reader->archive);
    return libarchive.read_open_fd(reader->archive, reader->descriptor, BLOCK_BYTES) == ARCHIVE_OK ||
           fail_damaged(reader, err);
}

bool archive_recognise(const char *path)
{
    if (!path_is_file(path))
        return false;
    for (const char *const *suffix = archive_suffixes; *suffix; suffix++)
        if (text_ends_with(path, *suffix))
            return true;
    struct error ignored;
    AUTO(reader_release) struct reader reader = {0};
    struct archive_entry *entry = NULL;
    return reader_open(&reader, path, &ignored) && libarchive.read_next_header(reader.archive, &entry) == ARCHIVE_OK;
}

bool archive_is_debris(const char *path)
{
    return text_matches_any(path_name(path), (const char *const[]){"._*", ".DS_Store", "__MACOSX", NULL}) ||
           text_starts_with(path, "__MACOSX/") || strstr(path, "/__MACOSX/");
}

/* The folder never holds a symbolic link, so checking the text is enough. */
static char *place_of(const char *folder, const char *name, struct error *err)
{
    AUTO_STRVEC components = {0};
    strvec_split(&components, name ? name : "", "/");
    if (!name)
        error_set(err, ERROR_INPUT, "an entry's name is unreadable; unpack it by hand and name the folder");
    else if (!path_is_contained(name))
        error_set(err, ERROR_INPUT, "the entry \"%s\" leads outside the archive; pack it with relative paths", name);
    else if (components.count > ARCHIVE_LIMIT_DEPTH)
        error_set(err, ERROR_INPUT, "an entry is nested deeper than the limit of %d folders", ARCHIVE_LIMIT_DEPTH);
    else
        return path_join(folder, name);
    return NULL;
}

static bool check_room(const struct reader *reader, uint64_t more_bytes, struct error *err)
{
    return more_bytes <= reader->limit_bytes - reader->written_bytes ||
           fail(err, ERROR_INPUT,
                "it expands past %llu GiB, the limit for its size; if you trust it, unpack it by hand and name the "
                "folder",
                (unsigned long long)(reader->limit_bytes >> 30));
}

static bool fail_writing(const char *name, struct error *err)
{
    if (errno == EEXIST)
        return fail(err, ERROR_INPUT, "it holds \"%s\" twice; pack it again", name);
    return fail_errno(err, "cannot write \"%s\" to the temporary folder (TMPDIR chooses another)", name);
}

static bool unpack_file(struct reader *reader, struct archive_entry *entry, const char *place, struct error *err)
{
    const char *name = libarchive.entry_pathname(entry);
    if (!check_room(reader, (uint64_t)libarchive.entry_size(entry), err))
        return false;
    AUTO_FCLOSE FILE *file = fopen(place, "wxe");
    if (!file)
        return fail_writing(name, err);
    char block[BLOCK_BYTES];
    for (la_ssize_t got; (got = libarchive.read_data(reader->archive, block, sizeof(block))) != 0;) {
        if (got < 0)
            return fail_damaged(reader, err);
        /* A zip entry may understate its size. */
        if (!check_room(reader, (uint64_t)got, err))
            return false;
        reader->written_bytes += (uint64_t)got;
        if (fwrite(block, 1, (size_t)got, file) != (size_t)got)
            return fail_writing(name, err);
    }
    return fclose(STEAL(&file)) == 0 || fail_writing(name, err);
}

static bool unpack_entry(struct reader *reader, struct archive_entry *entry, const char *folder, struct error *err)
{
    const char *name = libarchive.entry_pathname(entry);
    AUTO_FREE char *place = place_of(folder, name, err);
    if (!place)
        return false;
    if (archive_is_debris(name))
        return true;
    if (libarchive.entry_filetype(entry) == AE_IFDIR)
        return tree_create(place, err);
    if (!tree_create_parent(place, err))
        return false;
    /* tar stores a file's second name so, and a collection's logs have such names. */
    if (libarchive.entry_hardlink(entry)) {
        AUTO_FREE char *first = place_of(folder, libarchive.entry_hardlink(entry), err);
        return first && (link(first, place) == 0 || fail_writing(name, err));
    }
    if (libarchive.entry_filetype(entry) != AE_IFREG)
        return fail(err, ERROR_INPUT, "the entry \"%s\" is a link or special file; pack only files and folders", name);
    return unpack_file(reader, entry, place, err);
}

static bool unpack_entries(const char *path, const char *folder, struct error *err)
{
    AUTO(reader_release) struct reader reader = {0};
    if (!reader_open(&reader, path, err))
        return false;
    for (long count = 0; count <= ARCHIVE_LIMIT_ENTRIES; count++) {
        struct archive_entry *entry = NULL;
        int status = libarchive.read_next_header(reader.archive, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_damaged(&reader, err);
        if (!unpack_entry(&reader, entry, folder, err))
            return false;
    }
    return fail(err, ERROR_INPUT, "it holds more than the limit of %d entries", ARCHIVE_LIMIT_ENTRIES);
}

bool archive_unpack(const char *path, const char *folder, char **root, struct error *err)
{
    AUTO_STRVEC names = {0};
    if (!unpack_entries(path, folder, err) || !tree_list_names(folder, &names, err))
        return fail_within(err, "cannot unpack %s", path);
    AUTO_FREE char *only = names.count == 1 ? path_join(folder, names.items[0]) : NULL;
    *root = only && path_is_folder(only) ? STEAL(&only) : xstrdup(folder);
    return true;
}
