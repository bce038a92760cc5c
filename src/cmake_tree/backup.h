/* Files of the user's as they were before a command ran, held in memory, so that what it writes can be undone. */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "base/strbuf.h"
#include "base/strvec.h"

#include <sys/stat.h>

struct saved_file {
    char *path;
    struct stat status;
    struct strbuf content; /* of a link: its target */
    bool has_content;      /* false if it was too large or could not be read */
};

/* A zeroed one is empty. A path that it does not hold did not exist. */
struct backup {
    VECTOR(struct saved_file) files;
    struct intern paths;
};

#define AUTO_BACKUP AUTO(backup_release) struct backup

/* Appends the files and links of a source folder, without version control's folders and build trees. */
void backup_list_sources(const char *source_root, struct strvec *out);
/* Saves those of `paths` that exist; once. The newest come first, and there is a limit to the content. */
void backup_take(struct backup *backup, const struct strvec *paths);
/* Appends the saved paths and those of `paths` that have been written, created or removed since. */
void backup_list_written(const struct backup *backup, const struct strvec *paths, struct strvec *out);
/* Whether the file holds what was saved, whatever its times. */
bool backup_is_same(const struct backup *backup, const char *path);
/* Brings back its content, mode and modification time, or removes a file that did not exist. */
bool backup_restore(const struct backup *backup, const char *path, struct error *err);
void backup_release(struct backup *backup);
