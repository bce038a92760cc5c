/* One pass as the journal knows it: its command, where its files are, its verdict, and what it measured. */
#pragma once

#include "backend/plan.h"
#include "base/hash.h"
#include "profile/profile.h"

/* The name of the canary's record, logs and command file. */
#define RECORD_CANARY_NAME "preflight_canary"
#define RECORD_CENSUS_NAME "launch_census"

/* Paths are relative to the collection. */
struct native_file {
    char *path;
    uint64_t size_bytes;
    struct packed_digest sha256;
};

typedef VECTOR(struct native_file) native_file_list;

struct record_files {
    char *place;     /* the file or folder; NULL if the pass left nothing */
    char *mirror;    /* where a canary's are linked too, or NULL */
    char *lone_file; /* in `place`, if the pass wrote one file and that name was taken */
    native_file_list list;
    enum { FILES_UNCHECKED, FILES_INTACT, FILES_DAMAGED } state; /* see journal_record_is_intact */
};

struct record_command {
    struct strvec argv; /* without its secrets; empty for a copy and for imported output */
    char *working_folder;
    long timeout_seconds;
    char *condition; /* in a dry run: see struct pass */
    bool ran;
    struct process_result result; /* if it ran */
};

/* See collect/watch.h. */
struct output_file {
    char *key;
    struct digest state;
};

typedef VECTOR(struct output_file) output_file_list;

/* See collect/dependencies.h. An empty fingerprint matches none. */
struct record_subject {
    struct digest fingerprint;
    struct digest lines_id;
    struct digest named_inputs; /* or the content of a copy's file. "" matches none */
    output_file_list outputs;
    char *copied_file;
    json_t *provenance; /* what the build said of itself, for the manifest; or NULL */
};

struct pass_record {
    char id[24]; /* its folder in the journal */
    char *name;  /* of its logs and its command file */
    enum pass_role role;
    char *metric;
    long repeat;
    bool gives_samples;
    bool imported;
    bool adopted;  /* see adoption.h */
    bool finished; /* judged and hashed: only then can it be reused */

    struct record_command command;
    struct record_files files;
    block_set blocks;       /* those that it has a verdict for; the first holds the files */
    struct verdict verdict; /* with relative paths. Only a pass of this run has its `findings` and `hopeless` */
    json_t *findings;       /* as its back end saved them: a journal may hold passes of several */
    struct record_subject subject;
    struct profile *profile; /* as the judge read it in this run, until it is merged; else NULL */
};

/* The journal owns the records. */
typedef VECTOR(struct pass_record *) record_list;

#define AUTO_RECORDS AUTO(record_list_release) record_list

/* Keeps the words without their secrets. */
void record_command_set(struct record_command *command, const struct strvec *argv, const char *working_folder);
void record_command_release(struct record_command *command);

void record_free(struct pass_record *record);
/* Its one file if it wrote only that, else its folder; NULL if it left nothing. */
const char *record_location(const struct pass_record *record);
enum block record_first_block(const struct pass_record *record);
/* STATUS_NONE for NULL. */
enum block_status record_status(const struct pass_record *record, enum block block);
block_set record_usable_blocks(const struct pass_record *record);
/* Whether it gave the block whole, or as much of it as running again would. */
bool record_is_reusable(const struct pass_record *record, enum block block);
/* Whether it ran the program's second build, and so gives only lines. */
bool record_ran_rebuilt(const struct pass_record *record);
bool record_timed_out(const struct pass_record *record);
/* Whether `relative` is one of its files. */
bool record_has_file(const struct pass_record *record, const char *relative);

bool record_list_has(const record_list *list, const struct pass_record *record);
/* Unless the list has it. */
void record_list_add(record_list *list, struct pass_record *record);
void record_list_extend(record_list *list, const record_list *more);
/* NULL if there is none. */
struct pass_record *record_list_find(const record_list *list, const char *id);
void record_list_release(record_list *list);
