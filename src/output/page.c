#include "output/page.h"

#include "base/text.h"
#include "output/escape.h"
#include "output/width.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST_COLUMNS = 24, LABEL_COLUMNS = 14 };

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

void page_begin(struct page *page, enum page_part part)
{
    bool joined = page->last == PART_ITEM && part == PART_ITEM;
    if (page->format == PAGE_TEXT && part != PART_HEADING)
        joined |= page->last == PART_HEADING || (part == PART_SENTENCE && page->last != PART_NONE) ||
                  (part == PART_ITEM && page->last == PART_SENTENCE);
    if (page->last != PART_NONE && !joined)
        fputc('\n', page->stream);
    page->last = part;
}

void page_add_styled(const struct page *page, struct strbuf *line, enum style style, const char *text)
{
    static const char *const codes[] = {[STYLE_STRONG] = "1", [STYLE_FAINT] = "2",    [STYLE_GOOD] = "32",
                                        [STYLE_BAD] = "1;31", [STYLE_WARNING] = "33", [STYLE_ACCENT] = "36"};
    if (page->colour && style != STYLE_PLAIN && *text)
        strbuf_format(line, "\033[%sm%s\033[0m", codes[style], text);
    else
        strbuf_add(line, text);
}

/* `lead` starts the first line; the others are indented as far. */
static void print_wrapped(const struct page *page, const char *lead, enum style lead_style, enum style style,
                          const char *text)
{
    AUTO_STRBUF safe = {0};
    text_add_printable(&safe, text, false);
    size_t margin = page->indent + width_of(lead);
    size_t room = page->columns - margin;
    const char *rest = strbuf_text(&safe);
    for (bool first = true; first || *rest; first = false) {
        size_t length = width_prefix(rest, room);
        const char *space = rest[length] ? memrchr(rest, ' ', length + 1) : NULL;
        length = space && space > rest ? (size_t)(space - rest) : length;
        AUTO_FREE char *piece = xstrndup(rest, length);
        AUTO_STRBUF line = {0};
        page_add_styled(page, &line, lead_style, first ? lead : "");
        page_add_styled(page, &line, style, piece);
        fprintf(page->stream, "%*s%s\n", (int)(first ? page->indent : margin), "", strbuf_text(&line));
        rest += length + strspn(rest + length, " ");
    }
}

static void print_markdown(const struct page *page, const char *before, const char *text, const char *after)
{
    AUTO_STRBUF line = {0};
    escape_markdown(&line, text);
    fprintf(page->stream, "%s%s%s\n", before, strbuf_text(&line), after);
}

static void print_text_heading(const struct page *page, const char *name, const char *note)
{
    AUTO_STRBUF lead = {0};
    text_add_printable(&lead, name, false);
    strbuf_add(&lead, "  ");
    if (note && width_of(lead.data) + width_of(note) <= page->columns && width_of(lead.data) + 2 < page->columns) {
        print_wrapped(page, lead.data, STYLE_STRONG, STYLE_FAINT, note);
        return;
    }
    print_wrapped(page, "", STYLE_PLAIN, STYLE_STRONG, name);
    if (note)
        print_wrapped(page, "", STYLE_PLAIN, STYLE_FAINT, note);
}

void page_heading(struct page *page, int level, const char *name, const char *note)
{
    page_begin(page, PART_HEADING);
    page->indent = 0;
    note = note && *note ? note : NULL;
    if (page->format == PAGE_TEXT) {
        print_text_heading(page, name, note);
    } else {
        AUTO_STRBUF start = {0};
        strbuf_add(&start, level == 1 ? "### " : "#### ");
        escape_markdown_code(&start, name);
        strbuf_add(&start, note ? " " : "");
        print_markdown(page, start.data, note ? note : "", "");
    }
    page->indent = level == 1 ? 0 : 2;
}

void page_section(struct page *page, const char *title)
{
    if (page->format == PAGE_TEXT) {
        page_heading(page, 2, title, NULL);
        return;
    }
    page_begin(page, PART_HEADING);
    print_markdown(page, "#### ", title, "");
}

static void print_sentence(struct page *page, enum style style, const char *text)
{
    bool strong = style != STYLE_PLAIN && style != STYLE_FAINT;
    if (page->format == PAGE_TEXT)
        print_wrapped(page, "", STYLE_PLAIN, style, text);
    else
        print_markdown(page, strong ? "**" : "", text, strong ? "**" : "");
}

void page_sentence(struct page *page, enum style style, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    page_begin(page, PART_SENTENCE);
    print_sentence(page, style, text.data);
}

void page_footer(struct page *page, enum style style, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    page_begin(page, PART_HEADING);
    page->indent = 0;
    print_sentence(page, style, text.data);
}

void page_item(struct page *page, enum style style, const char *label, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    page_begin(page, PART_ITEM);
    if (page->format == PAGE_MARKDOWN) {
        AUTO_FREE char *lead = label ? xasprintf("- **%s:** ", label) : xstrdup("- ");
        print_markdown(page, lead, text.data, "");
    } else {
        AUTO_FREE char *lead = label ? xasprintf("%-*.*s", LABEL_COLUMNS, LABEL_COLUMNS - 1, label) : xstrdup("- ");
        print_wrapped(page, lead, label ? style : STYLE_FAINT, label ? STYLE_PLAIN : style, text.data);
    }
}
