/* Keeps other people's text as text in each format. Controls and invalid bytes are spelled out, as for a terminal. */
#pragma once

#include "base/strbuf.h"

/* No markup, link or mention survives; safe in a table's cell. */
void escape_markdown(struct strbuf *out, const char *text);
/* Likewise, in a fixed-width font where that is safe. */
void escape_markdown_code(struct strbuf *out, const char *text);
/* For content and for quoted attributes. */
void escape_xml(struct strbuf *out, const char *text);
/* One field. Text that a spreadsheet would run as a formula gets an apostrophe in front. NULL is empty. */
void escape_csv(struct strbuf *out, const char *text);
