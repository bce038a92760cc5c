/* The source pages: lines, instructions and source text. */
#include "backend/ncu/read/read.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_LIMIT = 200000, INSTRUCTION_LIMIT = 1000000, TEXT_LINE_LIMIT = 1000000 };

static const struct {
    const char *label;
    const char *name;
} line_measure_rows[] = {
    {"Instructions Executed", "instructions"},
    {"Thread Instructions Executed", "thread_instructions"},
    {"L1 Wavefronts Shared Excessive", "excess_shared_wavefronts"},
    {"L2 Theoretical Sectors Global", "global_sectors"},
    {"L2 Theoretical Sectors Global Excessive", "excess_global_sectors"},
};

/* This page abbreviates some of the reasons that the raw page spells out. */
static const char *const stall_spellings[][2] = {
    {"dispatch", "dispatch_stall"}, {"imc", "imc_miss"},
    {"lg", "lg_throttle"},          {"long_sb", "long_scoreboard"},
    {"math", "math_pipe_throttle"}, {"mio", "mio_throttle"},
    {"no_inst", "no_instructions"}, {"short_sb", "short_scoreboard"},
    {"sleep", "sleeping"},          {"tex", "tex_throttle"},
};

struct stall_column {
    const char *reason;
    size_t column;
};

struct source_page_reader {
    struct detail *detail;
    struct ncu_page page;
    const char *file;
    long line;
    /* Of the last header. */
    size_t width;
    size_t address;
    size_t samples;
    size_t registers;
    size_t measures[ARRAY_SIZE(line_measure_rows)];
    VECTOR(struct stall_column) stalls;

    size_t first_line;
    struct intern places;
    struct intern addresses;
    VECTOR(struct instruction) instructions;
    struct arena arena;
    bool is_cut;
};

static void source_reader_release(struct source_page_reader *reader)
{
    ncu_page_release(&reader->page);
    free(reader->stalls.items);
    intern_release(&reader->places);
    intern_release(&reader->addresses);
    free(reader->instructions.items);
    arena_release(&reader->arena);
}

static const char *stall_reason(struct detail *detail, const char *abbreviation)
{
    for (size_t i = 0; i < ARRAY_SIZE(stall_spellings); i++)
        if (text_equal(stall_spellings[i][0], abbreviation))
            return stall_spellings[i][1];
    return arena_copy(&detail->arena, abbreviation);
}

static void read_header(struct source_page_reader *reader)
{
    static const char prefix[] = "stall_";
    const struct ncu_page *page = &reader->page;
    reader->width = page->cells.count;
    reader->address = ncu_page_find(page, "Address");
    reader->samples = ncu_page_find(page, "# Samples");
    if (reader->samples == PAGE_NO_COLUMN)
        reader->samples = ncu_page_find(page, "Warp Stall Sampling (All Samples)");
    reader->registers = ncu_page_find(page, "Live Registers");
    for (size_t i = 0; i < ARRAY_SIZE(line_measure_rows); i++)
        reader->measures[i] = ncu_page_find(page, line_measure_rows[i].label);
    reader->stalls.count = 0;
    for (size_t column = 0; column < reader->width && reader->stalls.count < 64; column++) {
        const char *label = ncu_page_cell(page, column);
        if (text_starts_with(label, prefix) && !strchr(label, '('))
            *VECTOR_PUSH(&reader->stalls) =
                (struct stall_column){stall_reason(reader->detail, label + strlen(prefix)), column};
    }
}

/* Source text may hold what looks like a separator, so the cells after it are counted from the right. */
static const char *cell_from_right(const struct source_page_reader *reader, size_t column)
{
    return column < reader->width ? ncu_page_cell(&reader->page, column + reader->page.cells.count - reader->width)
                                  : "";
}

static double number_at(const struct source_page_reader *reader, size_t column)
{
    return ncu_cell_number(cell_from_right(reader, column));
}

static void add_stall(struct detail *detail, stall_list *stalls, const char *reason, double samples)
{
    VECTOR_EACH (stall, stalls) {
        if (text_equal(stall->reason, reason)) {
            stall->samples += samples;
            return;
        }
    }
    *ARENA_PUSH(&detail->arena, stalls) = (struct stall){reason, samples};
}

static void add_measure(struct detail *detail, measure_list *measures, const char *name, double value)
{
    VECTOR_EACH (measure, measures) {
        if (measure->name == name) {
            measure->value += value;
            return;
        }
    }
    *ARENA_PUSH(&detail->arena, measures) = (struct measure){name, "count", value};
}

/* A line that several functions share is listed under each. */
static void read_line(struct source_page_reader *reader)
{
    struct detail *detail = reader->detail;
    double samples = number_at(reader, reader->samples);
    if (!(detail->wanted & DETAIL_SOURCE) || !reader->file || isnan(samples))
        return;
    if (reader->places.keys.count == LINE_LIMIT) {
        reader->is_cut = true;
        return;
    }
    AUTO_FREE char *place = xasprintf("%ld:%s", reader->line, reader->file);
    size_t index = reader->first_line + intern_add_text(&reader->places, place);
    if (index == detail->lines.count)
        *ARENA_PUSH(&detail->arena, &detail->lines) = (struct source_line){.file = reader->file, .line = reader->line};
    struct source_line *line = &detail->lines.items[index];
    line->cost += samples;
    for (size_t i = 0; i < ARRAY_SIZE(line_measure_rows); i++)
        if (!isnan(number_at(reader, reader->measures[i])))
            add_measure(detail, &line->measures, line_measure_rows[i].name, number_at(reader, reader->measures[i]));
    VECTOR_EACH (stall, &reader->stalls)
        if (number_at(reader, stall->column) > 0)
            add_stall(detail, &line->stalls, stall->reason, number_at(reader, stall->column));
}

/* An inlined instruction is listed under each line that it belongs to; it counts once. */
static void read_instruction(struct source_page_reader *reader, const char *address)
{
    reader->is_cut |= reader->instructions.count == INSTRUCTION_LIMIT;
    if (reader->instructions.count == INSTRUCTION_LIMIT ||
        intern_add_text(&reader->addresses, address) < reader->instructions.count)
        return;
    const char *text = cell_from_right(reader, reader->address + 1);
    struct instruction *instruction = VECTOR_PUSH(&reader->instructions);
    *instruction = (struct instruction){.address = arena_copy(&reader->arena, address),
                                        .text = arena_copy(&reader->arena, text + strspn(text, " ")),
                                        .file = reader->line > 0 ? reader->file : NULL,
                                        .line = reader->line > 0 ? reader->line : -1,
                                        .cost = number_at(reader, reader->samples),
                                        .executed = number_at(reader, reader->measures[0]),
                                        .registers = number_at(reader, reader->registers),
                                        .stall_samples = number_at(reader, reader->samples)};
    double most = 0;
    VECTOR_EACH (stall, &reader->stalls) {
        if (number_at(reader, stall->column) > most) {
            most = number_at(reader, stall->column);
            instruction->top_stall = stall->reason;
        }
    }
}

static bool is_file_row(const struct ncu_page *page)
{
    return text_equal(ncu_page_cell(page, 0), "File Path") || text_equal(ncu_page_cell(page, 0), "File Name");
}

static bool read_counter_page(struct source_page_reader *reader, struct ncu_report *report, enum page_kind kind,
                              long launch_id, struct error *err)
{
    struct ncu_page *page = &reader->page;
    ncu_page_release(page);
    if (!ncu_report_open_page(report, kind, launch_id, page, err))
        return false;
    while (ncu_page_next_row(page)) {
        const char *first = ncu_page_cell(page, 0);
        if (is_file_row(page)) {
            AUTO_FREE char *path = ncu_page_join(page, 1, PAGE_CELL_LIMIT);
            reader->file = *path ? arena_copy(&reader->detail->arena, path) : NULL;
        } else if (text_equal(first, "Line No") || text_equal(first, "Address")) {
            read_header(reader);
            reader->line = 0;
        } else if (!reader->width || page->cells.count < reader->width) {
            continue;
        } else if (text_starts_with(cell_from_right(reader, reader->address), "0x")) {
            read_instruction(reader, cell_from_right(reader, reader->address));
        } else if (*first && text_to_long(first, &reader->line) && reader->line > 0) {
            read_line(reader);
        }
    }
    return ncu_page_finish(page, err);
}

static int compare_addresses(const void *left, const void *right)
{
    const char *a = ((const struct instruction *)left)->address;
    const char *b = ((const struct instruction *)right)->address;
    return strlen(a) != strlen(b) ? (strlen(a) > strlen(b) ? 1 : -1) : strcmp(a, b);
}

bool ncu_read_source_counters(struct ncu_report *report, long launch_id, struct detail *out, struct error *err)
{
    AUTO(source_reader_release) struct source_page_reader reader = {.detail = out, .first_line = out->lines.count};
    if (!read_counter_page(&reader, report, PAGE_SOURCE, launch_id, err))
        return false;
    if (!reader.instructions.count && out->wanted & DETAIL_INSTRUCTIONS &&
        !read_counter_page(&reader, report, PAGE_INSTRUCTIONS, launch_id, err))
        return false;
    VECTOR_SORT(&reader.instructions, compare_addresses);
    VECTOR_EACH (instruction, &reader.instructions)
        detail_emit_instruction(out, instruction);
    if (reader.is_cut)
        detail_note(out, "only the first 200,000 lines and 1,000,000 instructions of the kernel were read");
    return true;
}

struct source_text_reader {
    struct intern wanted_files;
    const char *path; /* NULL while a file that has no measured line is passed over */
    struct strbuf text;
    long line_count;
};

static void text_reader_release(struct source_text_reader *reader)
{
    intern_release(&reader->wanted_files);
    strbuf_release(&reader->text);
}

static void end_file(struct source_text_reader *reader, struct detail *out)
{
    if (reader->path && reader->text.length)
        *ARENA_PUSH(&out->arena, &out->files) =
            (struct source_file){arena_copy(&out->arena, reader->path), arena_copy(&out->arena, reader->text.data)};
    strbuf_truncate(&reader->text, 0);
    reader->line_count = 0;
}

bool ncu_read_source_text(struct ncu_report *report, long launch_id, struct detail *out, struct error *err)
{
    AUTO_NCU_PAGE page = {0};
    if (!ncu_report_open_page(report, PAGE_TEXT, launch_id, &page, err))
        return false;
    AUTO(text_reader_release) struct source_text_reader reader = {0};
    VECTOR_EACH (line, &out->lines)
        intern_add_text(&reader.wanted_files, line->file);
    while (ncu_page_next_row(&page)) {
        AUTO_FREE char *rest = ncu_page_join(&page, 1, PAGE_CELL_LIMIT);
        long number = 0;
        if (is_file_row(&page)) {
            end_file(&reader, out);
            size_t index = intern_find_text(&reader.wanted_files, rest);
            reader.path = index == INTERN_ABSENT ? NULL : reader.wanted_files.keys.items[index].bytes;
        } else if (reader.path && text_to_long(ncu_page_cell(&page, 0), &number) && number > reader.line_count &&
                   number <= TEXT_LINE_LIMIT) {
            while (++reader.line_count < number)
                strbuf_add_char(&reader.text, '\n');
            strbuf_format(&reader.text, "%.*s\n", (int)(strlen(rest) - text_ends_with(rest, "\r")), rest);
        }
    }
    end_file(&reader, out);
    return ncu_page_finish(&page, err);
}
