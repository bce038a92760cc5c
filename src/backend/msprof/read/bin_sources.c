/* Section 1 of visualize_data.bin: a whole source file, which the board repeats for every line that it maps. */
#include "backend/msprof/read/formats.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The profiler itself leaves out files above 10 MiB. */
enum { TEXT_LIMIT_BYTES = 16 << 20, CHUNK_WORDS = 8192 };

/* It only tells versions of one file apart, for a count, so it need not resist forgery. */
static uint64_t checksum(int descriptor, uint64_t offset, uint64_t length)
{
    uint64_t words[CHUNK_WORDS + 1];
    uint64_t sum = length;
    while (length) {
        ssize_t got = pread(descriptor, words, length < CHUNK_WORDS * 8 ? length : CHUNK_WORDS * 8, (off_t)offset);
        if (got <= 0)
            break;
        memset((char *)words + got, 0, 8);
        for (size_t i = 0; i * 8 < (size_t)got; i++)
            sum = ((sum << 23 | sum >> 41) ^ words[i]) * 0x9E3779B97F4A7C15U;
        offset += (uint64_t)got;
        length -= (uint64_t)got;
    }
    return sum;
}

static void keep_text(struct launch_data *data, const char *path, int descriptor, uint64_t offset, uint64_t length)
{
    struct detail *detail = data->detail;
    char *text = length <= TEXT_LIMIT_BYTES ? arena_allocate(&detail->arena, length + 1) : NULL;
    if (text && pread(descriptor, text, length, (off_t)offset) == (ssize_t)length)
        *ARENA_PUSH(&detail->arena, &detail->files) = (struct source_file){launch_data_copy(data, path), text};
    else
        detail_note(detail, "the text of %s cannot be read, or is above %d MiB", path, TEXT_LIMIT_BYTES >> 20);
}

static bool is_toolchain_path(const char *path)
{
    return strcasestr(path, "/usr/local/ascend/") || strcasestr(path, "/bisheng_compiler/") ||
           strcasestr(path, "/tikcpp/");
}

void embedded_sources_add(struct embedded_sources *sources, struct launch_data *data, const char *path, int descriptor,
                          uint64_t offset, uint64_t length)
{
    struct source_evidence *evidence = &data->source;
    AUTO_FREE char *key = xstrdup(path);
    for (char *slash = key; (slash = strchr(slash, '\\'));)
        *slash = '/';
    size_t index = intern_add_text(&sources->paths, key);
    if (index == sources->version_counts.count) {
        *VECTOR_PUSH(&sources->version_counts) = 0;
        evidence->paths++;
        evidence->toolchain_paths += is_toolchain_path(key);
        if (!data->checks_all && launch_data_wants(data, DETAIL_SOURCE))
            keep_text(data, path, descriptor, offset, length);
    }
    evidence->snapshots++;
    if (!data->checks_all)
        return;
    uint64_t version[2] = {index, checksum(descriptor, offset, length)};
    if (intern_add(&sources->versions, version, sizeof(version)) == evidence->versions) {
        evidence->versions++;
        evidence->conflicting_paths += ++sources->version_counts.items[index] == 2;
    }
}

void embedded_sources_release(struct embedded_sources *sources)
{
    intern_release(&sources->paths);
    intern_release(&sources->versions);
    free(sources->version_counts.items);
}
