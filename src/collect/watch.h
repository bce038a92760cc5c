/* Tells the inputs among the files that a case names from its outputs.
 *
 * A file is an output only while it is as a run left it. So whoever edits it, for whatever reason, makes it an input
 * again. A file that was there before and changes during a run may as well have been saved by the user: that run is not
 * reused, and the file is believed to be an output when the next one writes it too. */
#pragma once

#include "collect/named.h"
#include "store/journal.h"

/* What this run has seen of a file. */
struct file_history {
    struct digest before; /* "" if it was empty, or it is known that runs write it */
    bool written;
    bool replaced; /* overwritten by a step, in a build's working folder, so what it held does not matter */
    bool doubted;
};

/* Set the first three; the rest starts zeroed. */
struct watch {
    const struct request *request;
    const struct resolution *resolved;
    struct hash_cache *hashes;

    struct named named;
    struct file_history *histories; /* one for each file */
    bool has_doubt;
};

enum writer { WRITER_STEPS, WRITER_PROGRAM };

/* Lists the files, forgetting any earlier list. */
void watch_look(struct watch *watch);
/* Does that before anything is run. */
void watch_begin(struct watch *watch, const struct journal *journal);
/* Lists them again, and takes what has changed for the work of `writer`. */
void watch_update(struct watch *watch, enum writer writer);
/* The digest of the inputs and the variables as last listed; "" if that is not certain. The journal's records with this
 * fingerprint say what earlier runs left. `outputs` may be NULL; it gets what a new record should say. */
struct digest watch_digest(const struct watch *watch, const struct journal *journal, const struct digest *fingerprint,
                           output_file_list *outputs);
/* By its content, or else by when it was written: for a large one, or one that cannot be read. */
struct digest watch_state_of(const struct watch *watch, const struct named_file *file, bool as_output);
void watch_release(struct watch *watch);
