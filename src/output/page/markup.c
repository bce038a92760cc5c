#include "output/page/markup.h"

#include "base/text.h"
#include "output/escape.h"

#include <assert.h>
#include <string.h>

enum { LABEL_LIMIT_BYTES = 2000 };

char *html_label(const char *text)
{
    AUTO_STRBUF label = {0};
    text_add_printable(&label, text, true);
    if (label.length > LABEL_LIMIT_BYTES) {
        size_t length = LABEL_LIMIT_BYTES;
        while ((label.data[length] & 0xC0) == 0x80)
            length--;
        strbuf_truncate(&label, length);
        strbuf_add(&label, "…");
    }
    return strbuf_detach(&label);
}

void html_text(struct strbuf *out, const char *text)
{
    AUTO_FREE char *label = html_label(text ? text : "");
    escape_xml(out, label);
}

void html_add(struct strbuf *out, const char *markup, ...)
{
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strchr(markup, '%')); markup = slot + 2) {
        assert(slot[1] == 's');
        strbuf_add_bytes(out, markup, (size_t)(slot - markup));
        html_text(out, va_arg(texts, const char *));
    }
    va_end(texts);
    strbuf_add(out, markup);
}
