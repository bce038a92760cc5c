#include "base/file.h"

#include "base/path.h"
#include "base/secret.h"
#include "base/strvec.h"
#include "base/text.h"
#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 * 1024 };

static char *temporary_beside(const char *path)
{
    return xasprintf("%s.%ld.msopprof-tmp", path, (long)getpid());
}

/* A killed process with our pid may have left the name behind. */
static int create_temporary(const char *path, unsigned mode)
{
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int descriptor = open(path, flags, mode);
    return descriptor < 0 && errno == EEXIST && unlink(path) == 0 ? open(path, flags, mode) : descriptor;
}

bool file_writer_open(struct file_writer *writer, const char *path, unsigned mode, struct error *err)
{
    struct stat status;
    /* Renaming over /dev/stdout or /dev/null would replace them. */
    bool direct = text_starts_with(path, "/dev/std") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
    *writer = (struct file_writer){.path = xstrdup(path), .temporary_path = direct ? NULL : temporary_beside(path)};
    int descriptor = direct ? open(path, O_WRONLY | O_CLOEXEC) : create_temporary(writer->temporary_path, mode);
    writer->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!writer->stream)
        return fail_errno(err, "cannot write %s", path);
    writer->buffer = xmalloc(BLOCK_BYTES);
    setvbuf(writer->stream, writer->buffer, _IOFBF, BLOCK_BYTES);
    return true;
}

bool file_writer_commit(struct file_writer *writer, struct error *err)
{
    FILE *stream = STEAL(&writer->stream);
    bool written = fflush(stream) == 0 && !ferror(stream) && (!writer->durable || fdatasync(fileno(stream)) == 0);
    int cause = errno;
    bool closed = fclose(stream) == 0;
    if (!written)
        errno = cause;
    if (!written || !closed || (writer->temporary_path && rename(writer->temporary_path, writer->path) != 0))
        return fail_errno(err, "cannot write %s", writer->path);
    free(STEAL(&writer->temporary_path));
    return true;
}

void file_writer_release(struct file_writer *writer)
{
    if (writer->stream)
        fclose(writer->stream);
    if (writer->temporary_path)
        unlink(writer->temporary_path);
    free(writer->temporary_path);
    free(writer->path);
    free(writer->buffer);
    *writer = (struct file_writer){0};
}

static enum tree_step remove_if_leftover(const struct tree_entry *entry, void *prefix)
{
    if (entry->kind != TREE_FILE || !text_starts_with(entry->name, prefix))
        return TREE_SKIP;
    char *ending = NULL;
    long pid = strtol(entry->name + strlen(prefix), &ending, 10);
    if (pid > 0 && text_equal(ending, ".msopprof-tmp") && kill((pid_t)pid, 0) != 0 && errno == ESRCH)
        unlink(entry->path);
    return TREE_SKIP;
}

void file_remove_leftovers(const char *path)
{
    struct error ignored;
    AUTO_FREE char *folder = path_parent(path);
    AUTO_FREE char *prefix = xasprintf("%s.", path_name(path));
    tree_walk(folder, remove_if_leftover, prefix, &ignored);
}

int file_open_in(int folder, const char *path, uint64_t *size_bytes, struct error *err)
{
    int descriptor = openat(folder, folder == AT_FDCWD ? path : path_name(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0) {
        error_set_errno(err, "cannot open %s", path);
    } else if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        error_set(err, ERROR_INPUT, "%s is not a regular file", path);
        close(descriptor);
        return -1;
    } else {
        *size_bytes = (uint64_t)status.st_size;
    }
    return descriptor;
}

int file_open_sized(const char *path, uint64_t *size_bytes, struct error *err)
{
    return file_open_in(AT_FDCWD, path, size_bytes, err);
}

int file_open(const char *path, struct error *err)
{
    uint64_t ignored;
    return file_open_sized(path, &ignored, err);
}

bool file_read_descriptor(int descriptor, const char *name, size_t limit_bytes, struct strbuf *out, struct error *err)
{
    struct stat status;
    size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    size_t total = 0;
    while (expected <= limit_bytes && total <= limit_bytes) {
        size_t room = expected > total ? expected - total : 4096;
        strbuf_reserve(out, room);
        ssize_t got = read(descriptor, out->data + out->length, room);
        if (got < 0)
            return fail_errno(err, "cannot read %s", name);
        out->length += (size_t)got;
        out->data[out->length] = '\0';
        total += (size_t)got;
        if (!got)
            return true;
    }
    return fail(err, ERROR_INPUT, "%s is larger than the limit of %zu bytes", name, limit_bytes);
}

bool file_read(const char *path, size_t limit_bytes, struct strbuf *out, struct error *err)
{
    AUTO_CLOSE int descriptor = file_open(path, err);
    return descriptor >= 0 && file_read_descriptor(descriptor, path, limit_bytes, out, err);
}

bool file_write(const char *path, const void *bytes, size_t length, struct error *err)
{
    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0644, err))
        return false;
    if (length)
        fwrite(bytes, 1, length, writer.stream);
    return file_writer_commit(&writer, err);
}

bool file_writer_copy(struct file_writer *writer, int source, uint64_t offset, uint64_t length, struct error *err)
{
    if (fflush(writer->stream) != 0)
        return fail_errno(err, "cannot write %s", writer->path);
    char block[BLOCK_BYTES];
    for (uint64_t end = offset + length; offset < end;) {
        ssize_t got = pread(source, block, MIN(end - offset, sizeof(block)), (off_t)offset);
        if (got <= 0)
            return fail(err, ERROR_INPUT, "cannot read the file that %s is copied from: %s", writer->path,
                        got ? strerror(errno) : "it shrank meanwhile; try again");
        ssize_t written = write(fileno(writer->stream), block, (size_t)got);
        if (written < 0)
            return fail_errno(err, "cannot write %s", writer->path);
        offset += (uint64_t)written;
    }
    return true;
}

bool file_copy(const char *from, const char *to, struct error *err)
{
    uint64_t size_bytes = 0;
    AUTO_CLOSE int source = file_open_sized(from, &size_bytes, err);
    AUTO_WRITER writer = {0};
    if (source < 0 || !file_writer_open(&writer, to, 0644, err) ||
        !file_writer_copy(&writer, source, 0, size_bytes, err))
        return false;
    struct stat status;
    if (fstat(source, &status) == 0)
        futimens(fileno(writer.stream), (struct timespec[]){status.st_atim, status.st_mtim});
    return file_writer_commit(&writer, err);
}

bool file_link(const char *from, const char *to, struct error *err)
{
    if (link(from, to) == 0)
        return true;
    struct stat source;
    struct stat target;
    if (lstat(from, &source) == 0 && lstat(to, &target) == 0 && source.st_dev == target.st_dev &&
        source.st_ino == target.st_ino)
        return true;
    AUTO_FREE char *temporary = temporary_beside(to);
    unlink(temporary);
    if (link(from, temporary) != 0)
        return file_copy(from, to, err);
    if (rename(temporary, to) == 0)
        return true;
    error_set_errno(err, "cannot write %s", to);
    unlink(temporary);
    return false;
}

char *file_tail(const char *path, size_t line_count)
{
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    off_t size = descriptor < 0 ? 0 : lseek(descriptor, 0, SEEK_END);
    char block[BLOCK_BYTES + 1];
    ssize_t got = size > 0 ? pread(descriptor, block, BLOCK_BYTES, size > BLOCK_BYTES ? size - BLOCK_BYTES : 0) : 0;
    for (ssize_t i = 0; i < got; i++)
        block[i] = (char)(block[i] ? block[i] : ' ');
    block[got > 0 ? got : 0] = '\0';

    AUTO_STRVEC lines = {0};
    strvec_split(&lines, block, "\r\n");
    size_t first = lines.count;
    for (size_t kept = 0; first && kept < line_count;)
        kept += *text_trim(lines.items[--first]) != '\0';
    AUTO_STRBUF tail = {0};
    for (size_t i = first; i < lines.count; i++)
        if (*text_trim(lines.items[i]))
            strbuf_add_item(&tail, "\n", lines.items[i]);
    return secret_redact(strbuf_text(&tail));
}
