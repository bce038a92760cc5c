#include "backend/callgrind/read/dump.h"

#include "base/strvec.h"
#include "base/text.h"
#include "format/lines.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum name_kind { NAME_OBJECT, NAME_FILE, NAME_FUNCTION, NAME_KIND_COUNT };

#define NO_FUNCTION UINT32_MAX

struct dump_name {
    uint32_t number; /* in the costs's `names` */
    bool defined;
    bool recursive; /* a deeper level, such as f'2 */
};

/* What the ids of name compression stand for. */
struct dump_names {
    struct dump_name *items;
    size_t count;
};

struct dump_parser {
    struct costs *costs;
    struct dump_outcome *outcome;
    struct dump_names tables[NAME_KIND_COUNT];
    uint32_t unknown_name;

    size_t position_count;
    size_t line_position; /* SIZE_MAX if no position is a line */
    size_t column_count;
    unsigned char columns[DUMP_COLUMN_LIMIT]; /* the event of each, or EVENT_COUNT */

    uint32_t object;
    uint32_t function_file;
    uint32_t file;
    uint64_t line;
    uint32_t function;
    bool recursive;

    uint32_t callee_object;
    struct dump_name callee;
    bool in_call;    /* the next cost line is that of a call */
    bool call_nests; /* ...and is counted already, as the callee is the caller */
    struct counts part_total;
};

/* A step returns NULL, or what it expected. */
typedef const char *expectation;

static inline bool read_number(const char **cursor, uint64_t *out)
{
    const char *start = *cursor;
    const char *at = start;
    uint64_t value = 0;
    for (unsigned digit; (digit = (unsigned)(*at - '0')) < 10; at++)
        value = value * 10 + digit;
    if (*at == 'x' && at == start + 1 && *start == '0')
        for (start = ++at; isxdigit((unsigned char)*at); at++)
            value = value * 16 + (unsigned)(*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
    *cursor = at;
    *out = value;
    return at > start && at - start < 20;
}

static inline const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

/* Counts at the end that are zero are left out. */
static inline bool read_counts(const struct dump_parser *parser, const char *at, struct counts *out)
{
    *out = (struct counts){0};
    for (size_t column = 0; *(at = skip_blanks(at)); column++) {
        uint64_t value;
        if (column == parser->column_count || !read_number(&at, &value))
            return false;
        if (parser->columns[column] < EVENT_COUNT)
            out->of[parser->columns[column]] = value;
    }
    return true;
}

static inline bool read_positions(struct dump_parser *parser, const char **cursor)
{
    for (size_t i = 0; i < parser->position_count; i++) {
        *cursor = skip_blanks(*cursor);
        char sign = **cursor;
        uint64_t value = 0;
        *cursor += sign == '+' || sign == '-' || sign == '*';
        if (sign != '*' && !read_number(cursor, &value))
            return false;
        if (i == parser->line_position)
            parser->line = sign == '-'                  ? parser->line - value
                           : sign == '+' || sign == '*' ? parser->line + value
                                                        : value;
    }
    return true;
}

static expectation read_cost(struct dump_parser *parser, const char *text)
{
    struct counts cost;
    if (parser->function == NO_FUNCTION || !parser->column_count)
        return "'events:' and 'fn=' lines before the first cost";
    if (!read_positions(parser, &text) || !read_counts(parser, text, &cost))
        return "a position and at most one count for each event";
    struct costs *costs = parser->costs;
    struct costs_function *function = &costs->functions.items[parser->function];
    bool is_call = parser->in_call;
    parser->in_call = false;
    parser->outcome->cut = true;
    /* The outermost level's calls hold the cost of the deeper ones. */
    if (!parser->recursive && !(is_call && parser->call_nests))
        function->inclusive += cost.of[EVENT_INSTRUCTIONS];
    if (is_call)
        return NULL;
    counts_add(&function->self, &cost);
    counts_add(&parser->part_total, &cost);
    bool has_place = parser->file != parser->unknown_name && parser->line - 1 < INT32_MAX;
    if (costs->wants_lines && has_place && cost.of[EVENT_INSTRUCTIONS])
        costs_add_line(costs, parser->file, (uint32_t)parser->line, &cost);
    return NULL;
}

/* Build systems name sources as /build/../src/a.c, which would not be seen to lie in the project. */
static void remove_dot_folders(char *path)
{
    char *out = path;
    for (const char *at = path; *at;) {
        size_t length = 1 + strcspn(at + 1, "/");
        if (length == 3 && text_starts_with(at, "/..")) {
            char *slash = memrchr(path, '/', (size_t)(out - path));
            out = slash ? slash : path;
        } else if (length > 2 || (length == 2 && at[1] != '.')) {
            out = (char *)memmove(out, at, length) + length;
        }
        at += length;
    }
    if (out > path)
        *out = '\0';
}

static struct dump_name define_name(struct dump_parser *parser, enum name_kind kind, char *text)
{
    char *quote = kind == NAME_FUNCTION ? strrchr(text, '\'') : NULL;
    bool recursive = quote && quote[1] && !quote[1 + strspn(quote + 1, "0123456789")];
    if (recursive)
        *quote = '\0';
    if (kind == NAME_FILE && *text == '/')
        remove_dot_folders(text);
    return (struct dump_name){(uint32_t)intern_add_text(&parser->costs->names, text), true, recursive};
}

/* "(7) name" defines an id, "(7)" uses it, and "(below main)" is just a name. */
static bool read_name(struct dump_parser *parser, enum name_kind kind, char *text, struct dump_name *out)
{
    const char *at = text + (*text == '(');
    uint64_t id;
    if (*text != '(' || !read_number(&at, &id) || *at != ')') {
        *out = define_name(parser, kind, text);
        return true;
    }
    struct dump_names *table = &parser->tables[kind];
    text += skip_blanks(at + 1) - text;
    if (*text && id >= table->count && id < DUMP_NAME_ID_LIMIT) {
        size_t count = (size_t)id + (size_t)id / 2 + 64;
        struct dump_name *items = xcalloc(count, sizeof(*items));
        if (table->count)
            memcpy(items, table->items, table->count * sizeof(*items));
        free(table->items);
        *table = (struct dump_names){items, count};
    }
    if (id >= table->count)
        return false;
    if (*text)
        table->items[id] = define_name(parser, kind, text);
    *out = table->items[id];
    return out->defined;
}

static void enter_function(struct dump_parser *parser, struct dump_name name)
{
    parser->function = costs_function(parser->costs, parser->object, name.number);
    parser->recursive = name.recursive;
    struct costs_function *function = &parser->costs->functions.items[parser->function];
    if (!function->file && parser->function_file != parser->unknown_name)
        function->file = parser->costs->names.keys.items[parser->function_file].bytes;
}

static expectation read_call(struct dump_parser *parser, const char *text)
{
    uint64_t count;
    if (parser->function == NO_FUNCTION || !parser->callee.defined || !read_number(&text, &count))
        return "a count, after 'fn=' and 'cfn=' lines";
    uint32_t callee = costs_function(parser->costs, parser->callee_object, parser->callee.number);
    parser->in_call = true;
    parser->call_nests = callee == parser->function && !parser->callee.recursive;
    parser->callee_object = parser->object;
    struct costs_function *function = &parser->costs->functions.items[callee];
    function->calls += count;
    if (!parser->callee.recursive && !parser->call_nests)
        function->entries += count;
    if (parser->costs->wants_calls)
        costs_call(parser->costs, parser->function, callee);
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
    if (!read_name(parser, is_file ? NAME_FILE : is_function ? NAME_FUNCTION : NAME_OBJECT, value, &name))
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
        parser->line_position = SIZE_MAX;
        for (size_t i = 0; i < words.count; i++)
            if (text_equal(words.items[i], "line"))
                parser->line_position = i;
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
    return *text == '#' || !*skip_blanks(text) || !parser->column_count ? NULL : "a cost, a name or a header field";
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
    struct dump_parser parser = {.costs = costs, .outcome = out, .position_count = 1, .function = NO_FUNCTION};
    parser.unknown_name = (uint32_t)intern_add_text(&costs->names, "???");
    parser.object = parser.callee_object = parser.function_file = parser.file = parser.unknown_name;
    bool sound = read_lines(&parser, lines, path, err);
    for (int kind = 0; kind < NAME_KIND_COUNT; kind++)
        free(parser.tables[kind].items);
    return sound;
}
