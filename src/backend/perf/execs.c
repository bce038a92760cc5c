#include "backend/perf/execs.h"

#include "base/intern.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* On a fork, it tells perf not to copy the parent's mappings. Older kernel headers lack the name. */
enum { FORK_WITHOUT_MAPPINGS = 1 << 13 };
/* Where the name in a record starts. The thread and the time follow it. */
enum { COMM_NAME_OFFSET = 16, MMAP2_NAME_OFFSET = 72 };
enum { NO_PROCESS = INT32_MAX };

struct recording_header {
    char magic[8];
    uint64_t unused[4];
    uint64_t data_offset;
    uint64_t data_size;
};

/* How the three kinds of record that matter here start. */
struct process_record {
    struct perf_event_header header;
    uint32_t process;
    uint32_t other; /* the thread; in a fork, the parent */
};

struct last_execs {
    struct intern processes;
    VECTOR(uint64_t) times;
    struct arena arena;
};

/* 0 if the record is too short. */
static uint64_t time_of(const struct process_record *record, size_t name_offset)
{
    const char *bytes = (const char *)record;
    size_t size = record->header.size;
    size_t at =
        size > name_offset ? name_offset + (strnlen(bytes + name_offset, size - name_offset) / 8 + 2) * 8 : size;
    uint64_t time = 0;
    if (at + sizeof(time) <= size)
        memcpy(&time, bytes + at, sizeof(time));
    return time;
}

static void note_exec(struct last_execs *execs, struct process_record *record)
{
    if (record->header.type != PERF_RECORD_COMM || !(record->header.misc & PERF_RECORD_MISC_COMM_EXEC))
        return;
    size_t index = intern_add(&execs->processes, &record->process, sizeof(record->process));
    if (index == execs->times.count)
        (void)ARENA_PUSH(&execs->arena, &execs->times);
    uint64_t time = time_of(record, COMM_NAME_OFFSET);
    if (time > execs->times.items[index])
        execs->times.items[index] = time;
}

static void forget_mappings(struct last_execs *execs, struct process_record *record)
{
    size_t index = intern_find(&execs->processes, &record->process, sizeof(record->process));
    if (index >= execs->times.count)
        return;
    if (record->header.type == PERF_RECORD_FORK && record->process != record->other)
        record->header.misc |= FORK_WITHOUT_MAPPINGS;
    if (record->header.type == PERF_RECORD_MMAP2 && time_of(record, MMAP2_NAME_OFFSET) < execs->times.items[index])
        record->process = record->other = NO_PROCESS;
}

static void walk(char *at, const char *end, void (*visit)(struct last_execs *, struct process_record *),
                 struct last_execs *execs)
{
    while ((size_t)(end - at) >= sizeof(struct process_record)) {
        struct process_record *record = (struct process_record *)at;
        size_t size = record->header.size;
        if (!size || size % 4 || size > (size_t)(end - at))
            return;
        if (size >= sizeof(*record))
            visit(execs, record);
        at += size;
    }
}

void execs_edit(char *bytes, size_t length)
{
    const struct recording_header *header = (const struct recording_header *)bytes;
    if (length < sizeof(*header) || memcmp(header->magic, "PERFILE2", sizeof(header->magic)) != 0 ||
        header->data_offset % 8 || header->data_offset > length || header->data_size > length - header->data_offset)
        return;
    char *start = bytes + header->data_offset;
    const char *end = start + header->data_size;
    struct last_execs execs = {0};
    /* Records of different processors are not in the order of time. */
    walk(start, end, note_exec, &execs);
    walk(start, end, forget_mappings, &execs);
    intern_release(&execs.processes);
    arena_release(&execs.arena);
}

bool execs_forget_earlier_mappings(const char *recording, struct error *err)
{
    AUTO_CLOSE int descriptor = open(recording, O_RDWR | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail_errno(err, "cannot open %s", recording);
    size_t length = (size_t)status.st_size;
    char *bytes = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_errno(err, "cannot read %s", recording);
    execs_edit(bytes, length);
    munmap(bytes, length);
    return true;
}
