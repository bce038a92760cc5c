/* From a result on disk to the profile. result.c parses each launch with the readers of formats.h, and to_profile.c
 * adds it. */
#pragma once

#include "backend/msprof/read/launch_data.h"

/* One launch's files and what they hold. TimelineDetail gives both halves. */
struct parsed_launch {
    const char *path;
    struct launch_place place;
    const struct launch_files *files; /* NULL for console output */
    const struct launch_files *simulated_files;
    const struct launch_data *board;     /* NULL in simulator mode */
    const struct launch_data *simulated; /* NULL unless there is a simulation */
    const struct kernel *kernel;         /* set once it is in the profile, unless it has nothing usable */
};

/* Fill in the first group of fields, and leave the rest zero. */
struct result_reader {
    const struct native *native;
    struct profile *profile;
    void (*visit)(const struct parsed_launch *launch, void *context); /* optional: sees each launch once it is added */
    void *context;

    bool is_single; /* the result has one launch */
    struct intern paths;
    struct intern line_keys;
    VECTOR(size_t) line_places; /* by key: the index in its kernel's lines */
    bool has_duration;
    size_t warning_count;
};

#define AUTO_RESULT_READER AUTO(result_reader_release) struct result_reader

/* result.c. It is an error if no launch has anything usable. */
bool result_reader_run(struct result_reader *reader, struct error *err);

/* launch.c: reads the board's files, or the simulator's if that is what they are. `files->simulator` is not entered. */
void launch_data_read(struct launch_data *data, const struct launch_files *files);
/* Offers those parts of the launch that are real data and belong to `blocks`, to be read again on demand. */
void launch_offer_detail(struct profile *profile, struct launch *launch, const struct parsed_launch *parsed,
                         block_set blocks);

/* to_profile.c */
void result_reader_add(struct result_reader *reader, struct parsed_launch *launch);
void result_reader_finish(struct result_reader *reader);
void result_reader_release(struct result_reader *reader);

/* console.c. The log of a failed run is an error that explains it. */
bool console_read(struct result_reader *reader, struct error *err);
/* Fails if a log that was saved above the folder `run`, but within `found_in`, is that run's alone and tells of a
 * failure. `found_in` may be NULL. */
bool console_check_beside(const char *run, const char *found_in, struct error *err);

/* memory_info.c. A file with no buffer is an error. */
bool memory_info_is_meant(const char *path, block_set blocks);
bool memory_info_read(const char *path, struct profile *profile, struct error *err);
