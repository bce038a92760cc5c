/* For fuzz targets; run.sh describes them. The functions here hand the input to readers that want a file. */
#pragma once

#include "base/path.h"
#include "base/scratch.h"
#include "base/tree.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A property that must hold for every input. */
#define FUZZ_REQUIRE(condition)                                                                                        \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), abort()))

static char *fuzz_scratch;

static inline void fuzz_remove_folder(void)
{
    scratch_release(&fuzz_scratch);
}

/* One folder for the whole run, removed at exit. */
static inline const char *fuzz_folder(void)
{
    struct error err;
    if (!fuzz_scratch) {
        fuzz_scratch = scratch_new(&err);
        FUZZ_REQUIRE(fuzz_scratch);
        atexit(fuzz_remove_folder);
    }
    return fuzz_scratch;
}

/* Writes `name`, which may have folders in it, below `fuzz_folder`. The path is valid until the next call. */
static inline const char *fuzz_file(const char *name, const void *data, size_t size)
{
    static char *path;
    struct error err;
    free(path);
    path = path_join(fuzz_folder(), name);
    FUZZ_REQUIRE(tree_create_parent(path, &err));
    /* Truncating to nothing would make some file systems flush the file at every close. */
    AUTO_CLOSE int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    FUZZ_REQUIRE(write(descriptor, data, size) == (ssize_t)size && ftruncate(descriptor, (off_t)size) == 0);
    return path;
}
