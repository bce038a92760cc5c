#include "output/page/page.h"

#include "base/figure.h"
#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST_COLUMNS = 24, BAR_COLUMNS = 12 };

static const struct renderer *const renderers[] = {
    [PAGE_TEXT] = &text_renderer, [PAGE_MARKDOWN] = &markdown_renderer, [PAGE_HTML] = &html_renderer};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static size_t terminal_columns(int descriptor)
{
    long columns = 0;
    struct winsize size;
    if (!variable("COLUMNS") || !text_to_long(variable("COLUMNS"), &columns) || columns <= 0)
        columns = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    return columns < NARROWEST_COLUMNS ? NARROWEST_COLUMNS : (size_t)columns;
}

static bool locale_is_utf8(void)
{
    const char *locale = variable("LC_ALL");
    locale = locale ? locale : variable("LC_CTYPE");
    locale = locale ? locale : variable("LANG");
    return locale && (strcasestr(locale, "utf-8") || strcasestr(locale, "utf8"));
}

struct page page_open(FILE *stream, enum page_format format)
{
    bool terminal = format == PAGE_TEXT && isatty(fileno(stream));
    return (struct page){
        .stream = stream,
        .format = format,
        .columns = terminal ? terminal_columns(fileno(stream)) : SIZE_MAX,
        .colour = terminal && !variable("NO_COLOR") && !text_equal(variable("TERM"), "dumb"),
        .unicode = format == PAGE_MARKDOWN || locale_is_utf8(),
    };
}

void page_release(struct page *page)
{
    arena_release(&page->arena);
    strbuf_release(&page->masthead);
    strbuf_release(&page->body);
}

/* `glue` is for the cells that have none of their own. */
static struct cells shown_cells(struct page *page, struct cells cells, const char *glue)
{
    VECTOR(struct cell) shown = {0};
    AUTO_STRBUF text = {0};
    VECTOR_EACH (cell, &cells) {
        if (cell_is_empty(cell) || (cell->html_only && page->format != PAGE_HTML))
            continue;
        if (page->format == PAGE_HTML)
            *ARENA_PUSH(&page->arena, &shown) = *cell;
        else
            strbuf_add_item(&text, text_equal(cell->glue, "\n") ? " " : cell->glue ? cell->glue : glue, cell->text);
    }
    if (text.length)
        *ARENA_PUSH(&page->arena, &shown) = cell_words(arena_copy(&page->arena, text.data));
    return (struct cells){shown.items, shown.count};
}

void page_section(struct page *page, struct page_section section)
{
    if (page->format != PAGE_HTML && (section.kind == SECTION_CARD || !section.title))
        return;
    section.tags = shown_cells(page, section.tags, ", ");
    renderers[page->format]->section(page, &section);
}

void page_topic(struct page *page, const char *title)
{
    page_section(page, (struct page_section){SECTION_TOPIC, .title = title});
}

void page_card(struct page *page, const char *classes, const char *title)
{
    page_section(page, (struct page_section){SECTION_CARD, .title = title, .classes = classes});
}

void page_end_section(struct page *page)
{
    page_section(page, (struct page_section){.kind = SECTION_END});
}

void page_line(struct page *page, enum line_role role, enum style style, const char *label, struct cells cells)
{
    if (page->format != PAGE_HTML && role >= LINE_ASIDE)
        return;
    struct page_line line = {role, style, label, shown_cells(page, cells, "")};
    if (!line.cells.count)
        return;
    if (page->format != PAGE_HTML && role == LINE_HEADLINE)
        line.cells = shown_cells(page, CELLS(cell_words(label), *line.cells.items), ": ");
    renderers[page->format]->line(page, &line);
}

void page_cut_note(struct page *page, size_t shown, size_t total, const char *noun)
{
    if (total > shown)
        page_say(page, LINE_ASIDE, STYLE_FAINT, "Showing the first %s of %s %s.",
                 figure_exact((double)shown, NULL).text, figure_exact((double)total, NULL).text, noun);
}

void page_warnings(struct page *page, const char *const *warnings, size_t count)
{
    if (!count)
        return;
    if (renderers[page->format]->warnings) {
        renderers[page->format]->warnings(page, warnings, count);
        return;
    }
    page_topic(page, "Warnings");
    for (size_t i = 0; i < count; i++)
        page_item(page, STYLE_WARNING, NULL, "%s", warnings[i]);
}

static const char *printable(struct page *page, const char *text)
{
    AUTO_STRBUF safe = {0};
    text_add_printable(&safe, text ? text : "", false);
    return arena_copy(&page->arena, strbuf_text(&safe));
}

static const char *draw_bar(struct page *page, double fraction)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long length = fraction > 0 ? lround(fmax(1, fmin(fraction, 1) * BAR_COLUMNS * 8)) : 0;
    AUTO_STRBUF bar = {0};
    for (long i = 0; i < (page->unicode ? length : length + 4) / 8; i++)
        strbuf_add(&bar, page->unicode ? "█" : "#");
    strbuf_add(&bar, page->unicode ? eighths[length % 8] : "");
    return arena_copy(&page->arena, bar.data);
}

struct page_row *page_row(struct page *page, struct page_table *table, struct cells cells)
{
    assert(cells.count < PAGE_COLUMN_LIMIT && table->columns[cells.count - 1].heading &&
           !table->columns[cells.count].heading);
    struct page_row *row = ARENA_PUSH(&page->arena, &table->rows);
    row->cells = arena_allocate(&page->arena, cells.count * sizeof(*row->cells));
    for (size_t i = 0; i < cells.count; i++) {
        const struct cell *cell = &cells.items[i];
        if (page->format == PAGE_HTML)
            row->cells[i] = *cell;
        else if (!table->columns[i].html_only)
            row->cells[i] =
                (struct cell){cell->kind == CELL_BAR ? draw_bar(page, cell->value) : printable(page, cell->text),
                              .style = cell->style};
    }
    return row;
}

static bool column_is_empty(const struct page_table *table, size_t column)
{
    VECTOR_EACH (row, &table->rows)
        if (!cell_is_empty(&row->cells[column]))
            return false;
    return true;
}

static size_t drop_empty_columns(struct page *page, struct page_table *table)
{
    size_t kept = 0;
    for (size_t i = 0; table->columns[i].heading; i++) {
        if (column_is_empty(table, i))
            continue;
        table->columns[kept] = table->columns[i];
        table->columns[kept].heading = printable(page, table->columns[i].heading);
        VECTOR_EACH (row, &table->rows)
            row->cells[kept] = row->cells[i];
        kept++;
    }
    return kept;
}

void page_table(struct page *page, struct page_table *table)
{
    size_t count = drop_empty_columns(page, table);
    if (!count)
        return;
    renderers[page->format]->table(page, table, count);
    if (page->format == PAGE_HTML)
        return;
    size_t name = 0;
    while (name + 1 < count && table->columns[name].kind != COLUMN_NAME)
        name++;
    VECTOR_EACH (row, &table->rows)
        if (row->note)
            page_item(page, STYLE_PLAIN, NULL, "%s: %s", row->cells[name].text, row->note);
}
