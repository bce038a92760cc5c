#include "base/lock.h"

#include "base/file.h"
#include "base/message.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* In a sticky folder O_CREAT is refused on another user's file (fs.protected_regular), so try without it first. */
static int open_lock_file(const char *path)
{
    const int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    int descriptor = open(path, O_RDWR | flags);
    if (descriptor < 0 && errno == ENOENT) {
        mode_t mask = umask(0);
        descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | flags, 0666);
        umask(mask);
        if (descriptor < 0 && errno == EEXIST)
            descriptor = open(path, O_RDWR | flags);
    }
    if (descriptor < 0 && errno == EACCES && access(path, F_OK) == 0)
        descriptor = open(path, O_RDONLY | flags);
    return descriptor;
}

/* getpwuid would load the system's name-service libraries, which a static program cannot do safely. */
static char *name_user(long uid)
{
    AUTO_FCLOSE FILE *users = fopen("/etc/passwd", "re");
    for (const struct passwd *user; users && (user = fgetpwent(users));)
        if (user->pw_uid == (uid_t)uid)
            return xstrdup(user->pw_name);
    return xasprintf("user %ld", uid);
}

static void say_who_holds(int descriptor, const char *subject)
{
    char note[512] = "";
    char *rest = note;
    long pid = pread(descriptor, note, sizeof(note) - 1, 0) > 0 ? strtol(note, &rest, 10) : 0;
    if (pid <= 0) {
        message_waiting("waiting for %s, held by another process", subject);
        return;
    }
    AUTO_FREE char *user = name_user(strtol(rest, &rest, 10));
    AUTO_FREE char *own_folder = getcwd(NULL, 0);
    const char *folder = text_trim(rest);
    /* The workers of one sweep wait for each other all the time. */
    (text_equal(folder, own_folder) ? message_note : message_waiting)(
        "waiting for %s, held by pid %ld of %s, working in %s", subject, pid, user, folder);
}

/* The note is a courtesy to waiters: failing to write it loses nothing. The file is not emptied first, because ext4
 * would then write it to disk when it is closed. */
static bool leave_note(int descriptor)
{
    AUTO_FREE char *folder = getcwd(NULL, 0);
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_nlink != 1)
        return false;
    int length = dprintf(descriptor, "%ld %ld %s\n", (long)getpid(), (long)getuid(), folder ? folder : "?");
    return length > 0 && (length >= status.st_size || ftruncate(descriptor, length) == 0);
}

bool lock_acquire(struct lock *lock, const char *path, enum lock_mode mode, const char *subject, struct error *err)
{
    int descriptor = open_lock_file(path);
    if (descriptor < 0)
        return fail_errno(err, "cannot open the lock file %s", path);
    int operation = mode == LOCK_MODE_SHARED ? LOCK_SH : LOCK_EX;
    int status = flock(descriptor, operation | LOCK_NB);
    if (status != 0 && errno == EWOULDBLOCK) {
        say_who_holds(descriptor, subject);
        status = flock(descriptor, operation);
    }
    if (status != 0) {
        error_set_errno(err, "cannot lock %s", path);
        close(descriptor);
        return false;
    }
    leave_note(descriptor);
    *lock = (struct lock){descriptor, true};
    return true;
}

void lock_release(struct lock *lock)
{
    /* Unlocked outright, because the keeper of an unrelated child may have inherited the descriptor. */
    if (lock->held) {
        flock(lock->descriptor, LOCK_UN);
        close(lock->descriptor);
    }
    lock->held = false;
}
