#include "store/archive/archive.h"

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "base/utf8_locale.h"
#include "store/archive/libarchive.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* 1980 is the first year that zip can store, and 2106 the last. */
static const long EARLIEST_EPOCH = 315532800;
static const long LATEST_EPOCH = 4294967295;

struct archive_format {
    const char *suffix;
    int (**set_container)(struct archive *);
    int (**add_filter)(struct archive *);
    const char *options;
    const char *newer_options; /* NULL, or a speed-up that libarchive before 3.6 refuses */
};

/* gnutar stores names as bytes, where pax would convert them by the locale. */
static const struct archive_format formats[] = {
    {".tar.zst", &libarchive.write_set_format_gnutar, &libarchive.write_add_filter_zstd, "zstd:compression-level=3",
     "zstd:threads=2"},
    {".tar.gz", &libarchive.write_set_format_gnutar, &libarchive.write_add_filter_gzip, "gzip:!timestamp", NULL},
    {".tgz", &libarchive.write_set_format_gnutar, &libarchive.write_add_filter_gzip, "gzip:!timestamp", NULL},
    {".zip", &libarchive.write_set_format_zip, &libarchive.write_add_filter_none, "zip:compression=deflate", NULL},
};

struct archive_writer {
    struct archive *archive;
    struct file_writer file;
    long epoch_seconds;
    long entry_count;
    int write_errno;
    locale_t utf8;    /* only for zip; may be 0 */
    bool zone_pinned; /* only for zip */
    char *earlier_zone;
};

static bool read_epoch(long *out, struct error *err)
{
    const char *text = getenv("SOURCE_DATE_EPOCH");
    *out = EARLIEST_EPOCH;
    if (!text || !*text || (text_to_long(text, out) && *out >= 0 && *out <= LATEST_EPOCH))
        return true;
    return fail(err, ERROR_INPUT, "SOURCE_DATE_EPOCH is \"%s\"; set it to whole seconds since 1970, or unset it", text);
}

/* Zip stores local time. */
static void pin_zone(struct archive_writer *writer)
{
    string_replace(&writer->earlier_zone, getenv("TZ"));
    writer->zone_pinned = true;
    setenv("TZ", "UTC0", 1);
    tzset();
}

static void restore_zone(const struct archive_writer *writer)
{
    if (writer->earlier_zone)
        setenv("TZ", writer->earlier_zone, 1);
    else
        unsetenv("TZ");
    tzset();
}

/* libarchive is never told of a failed write, because it then leaks its buffers; `check` reports it. */
static la_ssize_t write_block(UNUSED struct archive *archive, void *context, const void *bytes, size_t length)
{
    struct archive_writer *writer = context;
    if (!writer->write_errno && fwrite(bytes, 1, length, writer->file.stream) != length)
        writer->write_errno = errno;
    return (la_ssize_t)length;
}

static bool check(const struct archive_writer *writer, bool done, struct error *err)
{
    errno = writer->write_errno;
    if (errno)
        return fail_errno(err, "cannot write %s", writer->file.path);
    const char *cause = done ? NULL : libarchive.error_string(writer->archive);
    return done || fail(err, ERROR_INPUT, "cannot write %s: %s", writer->file.path, cause ? cause : "no reason given");
}

bool archive_writer_open(const char *path, struct archive_writer **out, struct error *err)
{
    const struct archive_format *format = formats;
    while (format < formats + ARRAY_SIZE(formats) && !text_ends_with(path, format->suffix))
        format++;
    if (format == formats + ARRAY_SIZE(formats))
        return fail(err, ERROR_INPUT, "cannot tell the format of %s; end its name with .tar.zst, .tar.gz or .zip",
                    path);
    if (!libarchive_load(err))
        return false;
    struct archive_writer *writer = *out = xcalloc(1, sizeof(*writer));
    if (!read_epoch(&writer->epoch_seconds, err))
        return false;
    if (format->set_container == &libarchive.write_set_format_zip) {
        pin_zone(writer);
        writer->utf8 = utf8_locale();
        writer->epoch_seconds = writer->epoch_seconds < EARLIEST_EPOCH ? EARLIEST_EPOCH : writer->epoch_seconds;
    }

    writer->archive = libarchive.write_new();
    /* A mere warning here means that libarchive would run an outside compressor, whose output we cannot pin. */
    if ((*format->set_container)(writer->archive) != ARCHIVE_OK ||
        (*format->add_filter)(writer->archive) != ARCHIVE_OK ||
        libarchive.write_set_options(writer->archive, format->options) != ARCHIVE_OK)
        return fail(err, ERROR_INPUT, "this system's libarchive cannot write %s files; choose another format",
                    format->suffix);
    if (format->newer_options)
        libarchive.write_set_options(writer->archive, format->newer_options);
    libarchive.write_set_bytes_per_block(writer->archive, 128 * 1024);
    libarchive.write_set_bytes_in_last_block(writer->archive, 1);
    file_remove_leftovers(path);
    return tree_create_parent(path, err) && file_writer_open(&writer->file, path, 0666, err) &&
           check(writer, libarchive.write_open(writer->archive, writer, NULL, write_block, NULL) == ARCHIVE_OK, err);
}

static bool is_utf8(const char *text)
{
    uint32_t code_point = 0;
    size_t left = strlen(text);
    for (size_t step = 0; left && (step = utf8_decode(text, left, &code_point)); left -= step)
        text += step;
    return !left;
}

bool archive_writer_begin(struct archive_writer *writer, const char *name, uint64_t size_bytes, struct error *err)
{
    if (++writer->entry_count > ARCHIVE_LIMIT_ENTRIES)
        return fail(err, ERROR_INPUT,
                    "%s would hold more than %d files, and could not be opened; keep the folder instead",
                    writer->file.path, ARCHIVE_LIMIT_ENTRIES);
    struct archive_entry *entry = libarchive.entry_new();
    libarchive.entry_copy_pathname(entry, name);
    libarchive.entry_set_mode(entry, AE_IFREG | 0644);
    libarchive.entry_set_size(entry, (la_int64_t)size_bytes);
    libarchive.entry_set_mtime(entry, writer->epoch_seconds, 0);
    /* libarchive marks a zip name as UTF-8 when the locale is; unmarked, Windows would garble it. */
    locale_t earlier = uselocale(is_utf8(name) ? writer->utf8 : (locale_t)0);
    int status = libarchive.write_header(writer->archive, entry);
    uselocale(earlier);
    libarchive.entry_free(entry);
    return check(writer, status == ARCHIVE_OK, err);
}

bool archive_writer_add(struct archive_writer *writer, const void *bytes, size_t length, struct error *err)
{
    return !length || check(writer, libarchive.write_data(writer->archive, bytes, length) == (la_ssize_t)length, err);
}

bool archive_writer_commit(struct archive_writer *writer, struct error *err)
{
    return check(writer, libarchive.write_close(writer->archive) == ARCHIVE_OK, err) &&
           file_writer_commit(&writer->file, err);
}

void archive_writer_free(struct archive_writer **writer)
{
    AUTO_FREE struct archive_writer *held = STEAL(writer);
    if (!held)
        return;
    held->write_errno = ECANCELED;
    libarchive.write_free(held->archive);
    file_writer_release(&held->file);
    if (held->zone_pinned)
        restore_zone(held);
    free(held->earlier_zone);
}
