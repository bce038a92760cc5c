/* One view in three formats. */
#include "lib/unit.h"

#include "output/page/page.h"

#include <math.h>
#include <string.h>

static void view_example(struct page *page)
{
    struct arena *arena = &page->arena;
    page_section(page, (struct page_section){SECTION_TITLE, "<case>",
                                             .tags = CELLS({.text = "chip"}, {"dirty", .html_only = true})});
    page_section(page, (struct page_section){SECTION_DECK, "k", .classes = "kernel"});
    page_card(page, "how-long", "How long");
    page_line(page, LINE_ANSWER, STYLE_ACCENT, "Duration",
              CELLS(cell_exact(arena, 1.5, "us", NULL), {NULL, .glue = " "}, {"twice", .glue = "; "}));
    page_say(page, LINE_ASIDE, STYLE_FAINT, "An aside.");
    struct page_table table = {.columns = {{COLUMN("Name", NAME)},
                                           {COLUMN("Share", NUMBER)},
                                           {COLUMN("Nothing", NUMBER)},
                                           {COLUMN("Extra", WORDS), .html_only = true}}};
    page_row(page, &table,
             CELLS(cell_words("a|<b>"), cell_percent(arena, 50), cell_percent(arena, NAN), cell_words("x")))
        ->note = "*why*";
    page_table(page, &table);
    page_item(page, STYLE_PLAIN, NULL, "last");
    page_end_section(page);
}

static char *render(enum page_format format)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    AUTO_PAGE page = page_open(stream, format);
    view_example(&page);
    fprintf(stream, "%s%s", strbuf_text(&page.masthead), strbuf_text(&page.body));
    assert_int_equal(fclose(stream), 0);
    return text;
}

static size_t count_of(const char *text, const char *piece)
{
    size_t count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

TEST(text_leaves_out_what_is_empty_or_only_for_html)
{
    AUTO_FREE char *text = render(PAGE_TEXT);
    assert_string_equal(text, "<case>  chip\n\n"
                              "k\n"
                              "  Duration      1.5 us; twice\n\n"
                              "  Name   Share\n"
                              "  a|<b>  50.0%\n\n"
                              "  - a|<b>: *why*\n"
                              "  - last\n");
}

TEST(markdown_says_the_same_with_names_as_text)
{
    AUTO_FREE char *text = render(PAGE_MARKDOWN);
    assert_string_equal(text, "### `<case>` chip\n\n"
                              "#### `k`\n\n"
                              "- **Duration:** 1.5 us; twice\n\n"
                              "| Name | Share |\n"
                              "|---|--:|\n"
                              "| a\\|\\<b\\> | 50.0% |\n\n"
                              "- a\\|\\<b\\>: \\*why\\*\n"
                              "- last\n");
}

TEST(html_shows_its_extras_and_closes_what_it_opens)
{
    AUTO_FREE char *text = render(PAGE_HTML);
    static const char *const shown[] = {"<h1>&#60;case&#62;</h1>", ">dirty<",   "<h3>How long</h3>",
                                        "<data value=\"1.5\"",     "An aside.", ">Extra<",
                                        "a|&#60;b&#62;",           ">*why*<"};
    for (size_t i = 0; i < ARRAY_SIZE(shown); i++)
        assert_contains(text, shown[i]);
    assert_null(strstr(text, "Nothing"));
    assert_int_equal(count_of(text, "<div"), count_of(text, "</div>"));
    assert_int_equal(count_of(text, "</article>"), 1);
    assert_int_equal(count_of(text, "</ul>"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_leaves_out_what_is_empty_or_only_for_html),
        cmocka_unit_test(markdown_says_the_same_with_names_as_text),
        cmocka_unit_test(html_shows_its_extras_and_closes_what_it_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
