/* A comparison, drawn. It needs no script. */
#pragma once

#include "base/strbuf.h"
#include "compare/compare.h"

/* One line. With `as_teaser`, it also gives the largest change and links to the rest. */
void changes_write_verdict(struct strbuf *out, const struct comparison *comparison, bool as_teaser);
void changes_write(struct strbuf *out, const struct comparison *comparison);
