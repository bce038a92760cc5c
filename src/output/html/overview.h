/* The part of a report that needs no script: its masthead, its warnings, each kernel's answers and their ranking. */
#pragma once

#include "base/strbuf.h"
#include "output/html/selection.h"

void overview_write_masthead(struct strbuf *out, const struct result *result);
/* `comparison` may be NULL. */
void overview_write(struct strbuf *out, const struct result *result, const struct selection *selection,
                    const struct comparison *comparison);
