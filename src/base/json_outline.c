#include "base/json_outline.h"

#include "base/json.h"

#include <stdlib.h>
#include <string.h>

void json_outline_begin(struct json_outline *outline, FILE *stream, const json_t *document, const char *key)
{
    AUTO_FREE char *opening = xasprintf("\n  \"%s\": ", key);
    char *text = json_to_text(document);
    *outline = (struct json_outline){stream, text, strstr(text, opening) + strlen(opening) + 1, 0};
    fwrite(text, 1, (size_t)(outline->rest - text), stream);
}

void json_outline_add(struct json_outline *outline, const char *text)
{
    if (outline->piece_count++)
        fputc(',', outline->stream);
    while (*text) {
        size_t length = strcspn(text, "\n");
        fputs("\n    ", outline->stream);
        fwrite(text, 1, length, outline->stream);
        text += length + (text[length] != '\0');
    }
}

void json_outline_end(struct json_outline *outline)
{
    fprintf(outline->stream, "%s%s", outline->piece_count ? "\n  " : "", outline->rest);
    free(outline->text);
    *outline = (struct json_outline){0};
}
