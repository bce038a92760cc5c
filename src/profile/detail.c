#include "profile/detail.h"

#include "base/strbuf.h"
#include "base/text.h"

static unsigned kept_parts(const struct detail *detail)
{
    const struct {
        enum detail_part part;
        size_t count;
    } parts[] = {
        {DETAIL_FACTS, detail->facts.count},
        {DETAIL_CORES, detail->cores.count},
        {DETAIL_MEMORY_PATHS, detail->memory_paths.count},
        {DETAIL_ROOFLINES, detail->rooflines.count},
        {DETAIL_HEAT_MAPS, detail->heat_maps.count},
        {DETAIL_BUFFERS, detail->buffers.count},
        {DETAIL_SOURCE, detail->lines.count},
        {DETAIL_STALLS, detail->stalls.count},
        {DETAIL_TABLES, detail->tables.count},
        {DETAIL_SERIES, detail->series.count},
    };
    unsigned found = 0;
    for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
        found |= parts[i].count ? parts[i].part : 0U;
    return found;
}

static void load_parts(const struct detail_source *source, unsigned parts, struct detail *out)
{
    struct error err = {0};
    out->wanted = parts & ~out->found;
    if (out->wanted && !source->load(source, out, &err))
        detail_note(out, "%s", err.message);
    out->found |= kept_parts(out);
}

void detail_load(const detail_source_list *sources, struct detail *out)
{
    unsigned wanted = out->wanted;
    VECTOR_EACH (source, sources)
        load_parts(source, wanted & source->leading_parts, out);
    VECTOR_EACH (source, sources)
        load_parts(source, wanted & ~source->leading_parts, out);
    out->wanted = wanted;
}

void detail_emit_span(struct detail *detail, const struct span *span)
{
    if (!(detail->wanted & span->part) || !detail->visit_span)
        return;
    detail->found |= span->part;
    detail->visit_span(span, detail->context);
}

void detail_emit_instruction(struct detail *detail, const struct instruction *instruction)
{
    if (!(detail->wanted & DETAIL_INSTRUCTIONS) || !detail->visit_instruction)
        return;
    detail->found |= DETAIL_INSTRUCTIONS;
    detail->visit_instruction(instruction, detail->context);
}

struct table *detail_add_table(struct detail *detail, const char *title, ...)
{
    struct table *table = ARENA_PUSH(&detail->arena, &detail->tables);
    table->title = arena_copy(&detail->arena, title);
    va_list columns;
    va_start(columns, title);
    for (const char *column; (column = va_arg(columns, const char *));)
        *ARENA_PUSH(&detail->arena, &table->columns) = arena_copy(&detail->arena, column);
    va_end(columns);
    return table;
}

void detail_add_cell(struct detail *detail, struct table *table, const char *text)
{
    *ARENA_PUSH(&detail->arena, &table->cells) = arena_copy(&detail->arena, text);
}

void detail_remark(struct detail *detail, const char *text)
{
    VECTOR_EACH (known, &detail->remarks)
        if (text_equal(*known, text))
            return;
    const char *remark = arena_copy(&detail->arena, text);
    *ARENA_PUSH(&detail->arena, &detail->remarks) = remark;
}

void detail_note(struct detail *detail, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    const char *note = arena_copy(&detail->arena, text.data);
    *ARENA_PUSH(&detail->arena, &detail->notes) = note;
}

void detail_release(struct detail *detail)
{
    arena_release(&detail->arena);
    *detail = (struct detail){0};
}
