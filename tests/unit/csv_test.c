#include "lib/unit.h"

#include "base/file.h"
#include "base/strbuf.h"
#include "format/csv.h"
#include "format/csv_rows.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>

/* "name=time|" for each row, or the error. */
static const char *read_bytes(const char *bytes, size_t length)
{
    static struct error err;
    AUTO_CSV csv = NULL;
    if (!csv_open(unit_file("table.csv", bytes, length), (const char *const[]){"Op Name", NULL}, &csv, &err))
        return err.message;
    size_t name = csv_find_column(csv, "Op Name");
    size_t time = csv_find_column(csv, "Time(us)");
    AUTO_STRBUF rows = {0};
    while (csv_next_row(csv))
        strbuf_format(&rows, "%s=%.10g|", csv_cell(csv, name), csv_number(csv, time));
    if (csv_finish(csv, &err))
        snprintf(err.message, sizeof(err.message), "%s", strbuf_text(&rows));
    return err.message;
}

static const char *read_text(const char *text)
{
    return read_bytes(text, strlen(text));
}

static const char *read_encoded(const char *text, const char *encoding)
{
    size_t length = strlen(text);
    size_t room = 4 * length + 4;
    AUTO_FREE char *bytes = xmalloc(room);
    char *from = (char *)text;
    char *to = bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &length, &to, &room), 0);
    iconv_close(converter);
    return read_bytes(bytes, (size_t)(to - bytes));
}

TEST(a_spreadsheets_dialects_all_give_the_same_rows)
{
    const char *const tables[] = {
        "Op Name,Time(us),\nadd,16.5,\nmul,1234.25,\n",
        "\xEF\xBB\xBFOp Name,Time(us)\r\nadd,16.5\r\nmul,1234.25",
        "```csv\nOp Name,Time（ｕｓ）\nadd,１６．５\nmul,1234.25\n```\n",
        "Op Name,Time(us)\radd,16.5\rmul,1234.25\r",
        "Op Name;Time(us)\nadd;16,5\nmul;1.234,25\n",
        "sep=;\nTime(us);Op Name\n16,5;add\n1\u00A0234,25;mul\n",
        "OP_NAME\ttime (US)\nadd\t16,5\nmul\t1'234,25\n",
        "\"Op Name\",\"Time(us)\"\n\"add\",\"16,5\"\n\"mul\",\"1234,25\"\n",
        "\"Op Name\";\"Time(us)\"\n\"add\";\"16.5\"\n\"mul\";\"1,234.25\"\n",
        "Results, March; final\n,,\n\n Op Name , Time(us) \n\n add ,\t16.5\n,,\n \"mul\" , 1.23425E+03\xC2\xA0\n\n",
        "Op Name,Time(us)\nadd,16.5\nOp Name,Time(us)\nmul,1234.25\n",
    };
    for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
        assert_string_equal(read_text(tables[i]), "add=16.5|mul=1234.25|");
}

TEST(a_byte_order_mark_names_the_encoding)
{
    const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    for (size_t i = 0; i < ARRAY_SIZE(encodings); i++)
        assert_string_equal(read_encoded("\uFEFFOp Name,Time(us)\r\n算子😀,2\r\n", encodings[i]), "算子😀=2|");
    assert_contains(read_encoded("Op Name,Time(us)\na,2\n", "UTF-16LE"), "in UTF-8");
    assert_contains(read_bytes("\xFF\xFEO\0p\0N\0a\0m\0e\0\n\0a\0\x00\xDC\n\0", 22),
                    "table.csv:2: it is cut short, or not in");
    assert_contains(read_bytes("\xFF\xFEO\0p\0N\0a\0m\0e\0\n\0a", 17), "it is cut short");
    assert_contains(read_bytes("\xFF\xFE", 2), "is empty");
}

TEST(a_legacy_code_page_gives_the_same_figures_and_keeps_its_bytes)
{
    assert_string_equal(read_encoded("Größen\nOp Name;Time(us)\nÄÖ_kernel;1\u00A0234,5\n", "CP1252"),
                        "\xC4\xD6_kernel=1234.5|");
    assert_string_equal(read_encoded("结果\nOp Name,Time(us)\n算子,2\n", "GB18030"), "\xCB\xE3\xD7\xD3=2|");
}

TEST(the_rest_of_the_file_settles_an_ambiguous_number)
{
    assert_string_equal(read_text("Op Name,Time(us)\na,\"1,234\"\nb,0.5\n"), "a=1234|b=0.5|");
    assert_string_equal(read_text("Op Name,Time(us)\na,\"1,234\"\nb,\"0,5\"\n"), "a=1.234|b=0.5|");
    assert_string_equal(read_text("Op Name;Time(us)\na;1,234\n"), "a=1.234|");
    assert_string_equal(read_text("Op Name;Time(us)\na;1.234\n"), "a=1.234|");
    assert_string_equal(read_text("Op Name;Time(us)\na;1.234\nb;2.000,5\n"), "a=1234|b=2000.5|");
}

TEST(a_number_that_stays_ambiguous_is_an_error)
{
    assert_contains(read_text("Op Name,Time(us)\na,\"1,234\"\n"),
                    "table.csv:2: byte 17: column 'Time(us)': '1,234' is ambiguous");
    assert_contains(read_text("Op Name;Time(us)\na;1.234\nb;0,5\nc;0.5\n"), "ambiguous");
    assert_contains(read_text("Op Name;Time(us)\na;16.500.000\n"), "ambiguous");
    assert_contains(read_text("Op Name,Time(us)\na,\"12,34,5\"\n"), "expected a number, found '12,34,5'");
    assert_contains(read_text("Op Name,Time(us)\na,16,5\n"), "the row has 3 cells and the header 2");
    assert_contains(read_text("Op Name,Time(us)\na,16 us\n"), "expected a number");
}

TEST(a_missing_value_is_not_zero)
{
    assert_string_equal(read_text("Op Name,Time(us)\na,\nb,N/A\nc,-\nd\n"), "a=nan|b=nan|c=nan|d=nan|");
}

TEST(what_is_no_table_is_refused_with_the_cause)
{
    assert_contains(read_text(""), "is empty");
    assert_contains(read_text("a,b\n1,2\n"), "a column such as 'Op Name'");
    assert_contains(read_bytes("PK\3\4\0\0", 6), "save a workbook as CSV");
    assert_contains(read_text("Op Name,Time(us)\n\"a,1\nb,2\n"), "table.csv:2: byte 17: a quote is never closed");
    AUTO_STRBUF wide = {0};
    strbuf_add(&wide, "Op Name,x\n");
    for (int i = 0; i < CSV_COLUMN_LIMIT; i++)
        strbuf_add_char(&wide, ',');
    assert_contains(read_text(wide.data), "more cells than the limit");
}

TEST(a_row_reads_the_same_wherever_a_read_ends)
{
    const char header[] = "Op Name,Time(us)";
    const char rows[] = "\r\n \"a\"\"😀,\r\nb\" ,\"1,5\"\r\nc,2\r\n";
    for (size_t unit_bytes = 1; unit_bytes <= 2; unit_bytes++) {
        for (size_t edge = 0; edge < sizeof(rows); edge++) {
            int padding = (int)(CSV_READ_BYTES / unit_bytes - edge - strlen(header));
            AUTO_FREE char *text = xasprintf("%s%*s%s", header, padding, "", rows);
            assert_string_equal(read_encoded(text, unit_bytes == 1 ? "UTF-8" : "UTF-16"), "a\"😀,\nb=1.5|c=2|");
        }
    }
}

TEST(a_cut_row_can_be_told)
{
    struct error err;
    AUTO_CSV csv = NULL;
    assert_true(csv_open(unit_text_file("cut.csv", "title\na;b;c;\n1;2;3;\n4;5"), NULL, &csv, &err));
    assert_int_equal(csv_column_count(csv), 3);
    assert_true(csv_next_row(csv) && !csv_row_is_unterminated(csv) && csv_cell_count(csv) == 4);
    assert_true(csv_next_row(csv) && csv_row_is_unterminated(csv) && csv_cell_count(csv) == 2);
    csv_reject_row(csv, "too %s", "short");
    assert_false(csv_finish(csv, &err));
    assert_contains(err.message, "cut.csv:4: byte 20: too short");
}

static char *describe_first_row(const char *text)
{
    struct error err;
    AUTO_CLOSE int descriptor = file_open(unit_text_file("row.csv", text), &err);
    AUTO_CSV_ROWS rows = {0};
    csv_rows_start(&rows, descriptor, strlen(text), ',');
    struct strbuf cells = {0};
    if (!csv_rows_next(&rows))
        return NULL;
    VECTOR_EACH (cell, &rows.cells)
        strbuf_format(&cells, "<%s|%zu|%d>", rows.text.data + cell->start, cell->length, cell->quoted);
    strbuf_format(&cells, "%zu", rows.filled_count);
    return strbuf_detach(&cells);
}

/* A whole line is split in one go, and a file's unfinished last line cell by cell. */
TEST(a_row_has_the_same_cells_with_and_without_its_line_break)
{
    static const char *const parts[] = {
        ",",    ",", ",",        "1.5",
        "N/A",  " ", "\t",       "\"a,\"\"b\"",
        "\"\"", "!", "\xC2\xA0", ",\"a quoted cell, long enough to reach from one block of 64 bytes past the next\","};
    unsigned random = 1;
    for (int row = 0; row < 400; row++) {
        AUTO_STRBUF line = {0};
        strbuf_add(&line, row % 2 ? "x" : "\"x\",");
        for (int part = 0; part < row % 40; part++)
            strbuf_add(&line, parts[(size_t)rand_r(&random) % ARRAY_SIZE(parts)]);
        AUTO_FREE char *unfinished = describe_first_row(line.data);
        strbuf_add(&line, row % 3 ? "\n" : "\r\n");
        AUTO_FREE char *whole = describe_first_row(line.data);
        assert_string_equal(whole ? whole : "refused", unfinished ? unfinished : "refused");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spreadsheets_dialects_all_give_the_same_rows),
        cmocka_unit_test(a_byte_order_mark_names_the_encoding),
        cmocka_unit_test(a_legacy_code_page_gives_the_same_figures_and_keeps_its_bytes),
        cmocka_unit_test(the_rest_of_the_file_settles_an_ambiguous_number),
        cmocka_unit_test(a_number_that_stays_ambiguous_is_an_error),
        cmocka_unit_test(a_missing_value_is_not_zero),
        cmocka_unit_test(what_is_no_table_is_refused_with_the_cause),
        cmocka_unit_test(a_row_reads_the_same_wherever_a_read_ends),
        cmocka_unit_test(a_cut_row_can_be_told),
        cmocka_unit_test(a_row_has_the_same_cells_with_and_without_its_line_break),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
