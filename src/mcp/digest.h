/* The document of `run --format json` in few words, with what matters most first. */
#pragma once

#include "base/strbuf.h"

#include <jansson.h>

/* Appends a line or two for each case and sweep, those that failed or are in doubt first; then each one's findings and
 * paths. False if the document has neither a case nor a sweep. */
bool digest_run(const json_t *document, struct strbuf *out);
