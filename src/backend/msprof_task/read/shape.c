#include "backend/msprof_task/read/shape.h"

#include "base/strvec.h"
#include "base/text.h"

#include <string.h>

/* The cell keeps quotes of its own. An empty item is a scalar or an omitted input; at the end it tells nothing. */
static void add_shapes(struct strbuf *out, const char *shapes)
{
    for (; *shapes; shapes++)
        if (*shapes != '"' && *shapes != ' ')
            strbuf_add_char(out, *shapes);
    while (out->length && out->data[out->length - 1] == ';')
        strbuf_truncate(out, out->length - 1);
}

static void add_types(struct strbuf *out, const char *data_types)
{
    AUTO_STRVEC types = {0};
    strvec_split(&types, data_types, "; \"");
    AUTO_STRBUF all = {0};
    bool are_alike = true;
    VECTOR_EACH (type, &types) {
        are_alike &= text_equal(*type, types.items[0]);
        strbuf_add_item(&all, ";", *type + (text_starts_with(*type, "DT_") ? strlen("DT_") : 0));
    }
    if (are_alike && all.length)
        strbuf_truncate(&all, strcspn(all.data, ";"));
    if (all.length)
        strbuf_add_item(out, " ", all.data);
}

char *shape_describe(const char *input_shapes, const char *data_types, long block_dim)
{
    AUTO_STRBUF text = {0};
    add_shapes(&text, input_shapes);
    add_types(&text, data_types);
    if (block_dim >= 0)
        strbuf_format(&text, "%sblock dim %ld", text.length ? ", " : "", block_dim);
    return text.length ? strbuf_detach(&text) : NULL;
}
