/* The format of sha256sum. */
#pragma once

#include "base/hash.h"
#include "base/strbuf.h"

typedef void (*sums_visitor)(const char *path, const struct digest *digest, void *context);

void sums_add_line(struct strbuf *out, const char *path, const char *hex);
/* Accepts what an editor or Windows may have made of it: a byte-order mark, CRLF, blank lines, upper-case digits. */
bool sums_read(const char *path, sums_visitor visit, void *context, struct error *err);
/* The same for text in memory, which it changes. `name` is for messages. */
bool sums_parse(struct strbuf *text, const char *name, sums_visitor visit, void *context, struct error *err);
