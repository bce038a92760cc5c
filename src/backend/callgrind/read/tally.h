/* What all the launches of each kernel came to. It is kept in a file beside the dumps, most of which are discarded. */
#pragma once

#include "backend/callgrind/findings.h"
#include "backend/callgrind/read/dump_set.h"
#include "base/error.h"

/* Adds up every dump, and writes the file into `folder`. */
bool tally_write(const struct callgrind_selection *selection, const dump_set *dumps, const char *folder,
                 struct error *err);
/* NULL if the folder has none that can be read. The caller owns it. */
json_t *tally_load(const char *folder);
/* `tallies` may be NULL. */
bool tally_find(const json_t *tallies, const char *symbol, struct call_tally *out);
