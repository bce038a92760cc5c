#include "backend/callgrind/read/dump.h"

#include "backend/callgrind/read/dump_words.h"
#include "backend/callgrind/read/inlined.h"
#include "backend/kit/user_lines.h"
#include "base/path.h"
#include "base/strvec.h"
#include "base/text.h"
#include "format/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct dump_place {
    uint64_t line;
    uint64_t address;
};

/* A `calls=` line, whose cost is on the next. */
struct dump_call {
    uint32_t callee; /* NO_FUNCTION between calls */
    uint64_t count;
    uint64_t target;
    bool nests; /* its cost is counted already, as the callee is the caller */
};

struct dump_parser {
    struct costs *costs;
    struct dump_outcome *outcome;
    struct dump_names names;
    struct inlined_lines inlined;
    uint32_t unknown_name;

    size_t position_count;
    size_t line_position; /* SIZE_MAX if no position is a line */
    size_t address_position;
    size_t column_count;
    unsigned char columns[DUMP_COLUMN_LIMIT]; /* the event of each, or EVENT_COUNT */

    uint32_t object;
    uint32_t function_file;
    uint32_t file;
    struct dump_place place;
    uint32_t function;
    bool recursive;
    uint64_t call_bound; /* the instructions of the last cost line, while calls can follow it; else 0 */

    uint32_t callee_object;
    struct dump_name callee;
    struct dump_call call;
    struct counts part_total;
};

/* A step returns NULL, or what it expected. */
typedef const char *expectation;

/* Counts at the end that are zero are left out. */
static inline bool read_counts(const struct dump_parser *parser, const char *at, struct counts *out)
{
    *out = (struct counts){0};
    for (size_t column = 0; *(at = dump_skip_blanks(at)); column++) {
        uint64_t value;
        if (column == parser->column_count || !dump_read_number(&at, &value))
            return false;
        if (parser->columns[column] < EVENT_COUNT)
            out->of[parser->columns[column]] = value;
    }
    return true;
}

static inline bool read_positions(const struct dump_parser *parser, const char **cursor, struct dump_place *place)
{
    for (size_t i = 0; i < parser->position_count; i++) {
        *cursor = dump_skip_blanks(*cursor);
        char sign = **cursor;
        uint64_t value = 0;
        *cursor += sign == '+' || sign == '-' || sign == '*';
        if (sign != '*' && !dump_read_number(cursor, &value))
            return false;
        uint64_t *position = i == parser->line_position      ? &place->line
                             : i == parser->address_position ? &place->address
                                                             : NULL;
        if (position)
            *position = sign == '-' ? *position - value : sign == '+' || sign == '*' ? *position + value : value;
    }
    return true;
}

static void add_call(struct dump_parser *parser, uint64_t instructions)
{
    struct costs *costs = parser->costs;
    const struct dump_call *call = &parser->call;
    bool enters = !parser->callee.recursive && !call->nests;
    struct costs_function *callee = &costs->functions.items[call->callee];
    callee->calls += call->count;
    callee->entries += enters ? call->count : 0;
    if (costs->wants_calls)
        costs_add_call(costs, (struct costs_call){parser->function, call->callee, enters ? call->count : 0,
                                                  enters ? instructions : 0});
    parser->call = (struct dump_call){.callee = NO_FUNCTION};
}

/* Callgrind counts calls even while it collects no cost. It writes the cost of the calling instruction, or of its line,
 * just before a call, and there cannot have been more calls than that. */
static void bound_call(struct dump_parser *parser, struct dump_place earlier)
{
    if (earlier.line != parser->place.line || earlier.address != parser->place.address)
        parser->call_bound = 0;
    if (parser->call_bound && parser->call_bound < parser->call.count)
        parser->call.count = parser->call_bound;
}

/* Line 0 is none. */
static struct calling_line find_line(const struct dump_parser *parser, struct costs_function *function)
{
    const struct calling_line *caller = inlined_find(&parser->inlined, parser->object, parser->place.address);
    if (!caller) {
        bool has_line = parser->file != parser->unknown_name && parser->place.line - 1 < INT32_MAX;
        return (struct calling_line){parser->file, has_line ? (uint32_t)parser->place.line : 0};
    }
    /* Callgrind gives a function the file of its first instruction. */
    if (function->file && source_is_system(function->file))
        function->file = parser->costs->names.keys.items[caller->file].bytes;
    return *caller;
}

static expectation read_cost(struct dump_parser *parser, const char *text)
{
    struct counts cost;
    if (parser->function == NO_FUNCTION || !parser->column_count)
        return "'events:' and 'fn=' lines before the first cost";
    const struct dump_place earlier = parser->place;
    if (!read_positions(parser, &text, &parser->place) || !read_counts(parser, text, &cost))
        return "a position and at most one count for each event";
    if (parser->call.callee != NO_FUNCTION)
        bound_call(parser, earlier);
    struct costs *costs = parser->costs;
    struct costs_function *function = &costs->functions.items[parser->function];
    const struct dump_call *call = &parser->call;
    const struct calling_line at = find_line(parser, function);
    parser->outcome->cut = true;
    if (costs->wants_rows)
        *VECTOR_PUSH(&costs->rows) = (struct costs_row){parser->function,      call->callee, at.file,     at.line,
                                                        parser->place.address, call->target, call->count, cost};
    /* The outermost level's calls hold the cost of the deeper ones. */
    if (!parser->recursive && !call->nests)
        function->inclusive += cost.of[EVENT_INSTRUCTIONS];
    if (call->callee != NO_FUNCTION) {
        add_call(parser, cost.of[EVENT_INSTRUCTIONS]);
        return NULL;
    }
    parser->call_bound = cost.of[EVENT_INSTRUCTIONS];
    counts_add(&function->self, &cost);
    counts_add(&parser->part_total, &cost);
    if (costs->wants_lines && at.line && cost.of[EVENT_INSTRUCTIONS])
        costs_add_line(costs, at.file, at.line, &cost);
    return NULL;
}

static void enter_function(struct dump_parser *parser, struct dump_name name)
{
    parser->function = costs_function(parser->costs, parser->object, name.number);
    parser->recursive = name.recursive;
    parser->call_bound = 0;
    struct costs_function *function = &parser->costs->functions.items[parser->function];
    if (!function->file && parser->function_file != parser->unknown_name)
        function->file = parser->costs->names.keys.items[parser->function_file].bytes;
}

static expectation read_call(struct dump_parser *parser, const char *text)
{
    uint64_t count;
    if (parser->function == NO_FUNCTION || !parser->callee.defined || !dump_read_number(&text, &count))
        return "a count, after 'fn=' and 'cfn=' lines";
    uint32_t callee = costs_function(parser->costs, parser->callee_object, parser->callee.number);
    struct dump_place target = parser->place;
    if (parser->costs->wants_rows && !read_positions(parser, &text, &target))
        return "the position that is called";
    parser->call =
        (struct dump_call){callee, count, target.address, callee == parser->function && !parser->callee.recursive};
    parser->callee_object = parser->object;
    return NULL;
}

/* A `key=value` line. Jumps, and keys of later versions, are passed over. */
static expectation read_record(struct dump_parser *parser, const char *key, char *value)
{
    if (strcmp(key, "calls") == 0)
        return read_call(parser, value);
    int role = *key == 'c' || *key == 'j' ? *key++ : 0;
    bool is_file = key[0] == 'f' && (key[1] == 'l' || key[1] == 'i' || key[1] == 'e') && !key[2];
    bool is_function = key[0] == 'f' && key[1] == 'n' && !key[2];
    if (!is_file && !is_function && strcmp(key, "ob") != 0)
        return NULL;
    struct dump_name name;
    if (!dump_name_read(&parser->names, is_file ? NAME_FILE : is_function ? NAME_FUNCTION : NAME_OBJECT, value, &name))
        return "a name, or an id below 16777216 that an earlier line defined";
    if (role == 'j' || (role && is_file))
        return NULL;
    if (is_file) {
        parser->file = name.number;
        parser->function_file = key[1] == 'l' ? name.number : parser->function_file;
    } else if (!is_function) {
        parser->callee_object = name.number;
        parser->object = role ? parser->object : name.number;
    } else if (role) {
        parser->callee = name;
    } else {
        enter_function(parser, name);
    }
    return NULL;
}

static expectation read_events(struct dump_parser *parser, const struct strvec *names)
{
    unsigned events = 0;
    for (size_t i = 0; i < names->count && i < DUMP_COLUMN_LIMIT; i++) {
        parser->columns[i] = (unsigned char)event_find(names->items[i]);
        events |= EVENT_BIT(parser->columns[i]) & EVENTS_ALL;
    }
    if (names->count > DUMP_COLUMN_LIMIT || !(events & EVENT_BIT(EVENT_INSTRUCTIONS)))
        return "at most 64 events, with Ir among them";
    parser->column_count = names->count;
    parser->costs->events = parser->costs->events ? parser->costs->events & events : events;
    return NULL;
}

static void end_part(struct dump_parser *parser)
{
    counts_add(&parser->outcome->total, &parser->part_total);
    counts_add(&parser->costs->total, &parser->part_total);
    parser->part_total = (struct counts){0};
}

static expectation read_totals(struct dump_parser *parser, const char *text)
{
    struct counts stated;
    if (!read_counts(parser, text, &stated) || memcmp(&stated, &parser->part_total, sizeof(stated)) != 0)
        return "totals that equal the sum of the costs above them";
    end_part(parser);
    parser->outcome->part_count++;
    parser->outcome->cut = false;
    return NULL;
}

/* A `key: value` line. */
static expectation read_field(struct dump_parser *parser, const char *key, const char *value)
{
    if (text_equal(key, "totals"))
        return read_totals(parser, value);
    AUTO_STRVEC words = {0};
    strvec_split(&words, value, " \t");
    if (text_equal(key, "events"))
        return read_events(parser, &words);
    if (text_equal(key, "positions")) {
        parser->position_count = words.count;
        parser->line_position = parser->address_position = SIZE_MAX;
        for (size_t i = 0; i < words.count; i++) {
            parser->line_position = text_equal(words.items[i], "line") ? i : parser->line_position;
            parser->address_position = text_equal(words.items[i], "instr") ? i : parser->address_position;
        }
    }
    return NULL;
}

static expectation read_line(struct dump_parser *parser, const struct line *line)
{
    char *text = line->text;
    if ((unsigned)(*text - '0') < 10 || *text == '+' || *text == '-' || *text == '*')
        return read_cost(parser, text);
    if (line->offset == 0 && text_starts_with(text, "\xEF\xBB\xBF"))
        text += 3;
    char *mark = text;
    while ((unsigned)(*mark - 'a') < 26)
        mark++;
    if (*mark == '=' || *mark == ':') {
        bool is_record = *mark == '=';
        *mark = '\0';
        return is_record ? read_record(parser, text, mark + 1) : read_field(parser, text, mark + 1);
    }
    /* An argument with a line break in it spreads the `cmd:` field over lines. */
    return *text == '#' || !*dump_skip_blanks(text) || !parser->column_count ? NULL
                                                                             : "a cost, a name or a header field";
}

static bool read_lines(struct dump_parser *parser, struct lines *lines, const char *path, struct error *err)
{
    struct line line;
    for (uint64_t number = 1; lines_next(lines, &line); number++) {
        expectation expected = read_line(parser, &line);
        if (!expected || (!parser->column_count && line.text[0] < 'a'))
            continue;
        /* The last line of a file that was cut short may be any piece of a line. */
        uint64_t offset = line.offset;
        if (!text_equal(line.text, "totals") && parser->outcome->cut && !lines_next(lines, &line))
            break;
        return fail(err, ERROR_INPUT,
                    "%s:%" PRIu64 ": byte %" PRIu64 ": expected %s; the file is damaged, so profile again", path,
                    number, offset, expected);
    }
    end_part(parser);
    return lines_finish(lines, err);
}

bool dump_read(const char *path, struct costs *costs, struct dump_outcome *out, struct error *err)
{
    AUTO_LINES lines = NULL;
    *out = (struct dump_outcome){.cut = true};
    if (!lines_open(path, &lines, err))
        return false;
    struct dump_parser parser = {.costs = costs,
                                 .outcome = out,
                                 .names.texts = &costs->names,
                                 .position_count = 1,
                                 .address_position = SIZE_MAX,
                                 .function = NO_FUNCTION,
                                 .call.callee = NO_FUNCTION};
    parser.unknown_name = (uint32_t)intern_add_text(&costs->names, "???");
    parser.object = parser.callee_object = parser.function_file = parser.file = parser.unknown_name;
    AUTO_FREE char *folder = path_parent(path);
    if (costs->wants_lines || costs->wants_rows)
        inlined_load(folder, &costs->names, &parser.inlined);
    bool sound = read_lines(&parser, lines, path, err);
    inlined_release(&parser.inlined);
    dump_names_release(&parser.names);
    return sound;
}
