/* Text in HTML. Whatever came from a user or a profiler goes through these, and so stays text. */
#pragma once

#include "base/strbuf.h"

/* A copy with controls and invalid bytes spelled out, and with "…" for what lies past 2,000 bytes. */
char *html_label(const char *text);
/* Appends that label, escaped for content or for a double-quoted attribute. NULL is empty. */
void html_text(struct strbuf *out, const char *text);
/* Appends `markup`, with each `%s` in it replaced by the next argument as `html_text` writes it. */
void html_add(struct strbuf *out, const char *markup, ...) PRINTF_LIKE(2);
