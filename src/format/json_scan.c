#include "format/json_scan.h"

#include "format/json_lex.h"
#include "format/number.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define HOT static inline __attribute__((always_inline))
#define COLD static __attribute__((cold, noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

enum expectation {
    EXPECT_VALUE,
    EXPECT_COLON,
    EXPECT_FIRST_MEMBER,
    EXPECT_NEXT_MEMBER,
    EXPECT_FIRST_ELEMENT,
    EXPECT_NEXT_ELEMENT,
    EXPECT_END,
    EXPECT_NOTHING, /* after an error */
};

struct json_scan {
    char *at;
    char *end; /* of the bytes read; zeros follow */
    enum expectation expect;
    enum expectation after_value;
    unsigned depth;
    bool allows_any_bytes;

    char *text;
    size_t text_length;
    enum { TEXT_STRING, TEXT_ESCAPED, TEXT_NUMBER } text_kind;
    struct strbuf number_copy;

    char *window;
    size_t window_bytes;
    int descriptor;
    uint64_t read_offset; /* in the file, of `end` */
    uint64_t unread_bytes;
    char *name;
    char *problem;
    unsigned char outer_after_value[JSON_SCAN_DEPTH_LIMIT];
};

COLD enum json_token reject(struct json_scan *scan, const char *at, const char *cause)
{
    if (!scan->problem)
        scan->problem =
            xasprintf("%s: byte %" PRIu64 ": %s", scan->name, scan->read_offset - (uint64_t)(scan->end - at), cause);
    scan->expect = EXPECT_NOTHING;
    scan->text_length = 0;
    scan->text = scan->window;
    scan->text_kind = TEXT_STRING;
    return JSON_TOKEN_ERROR;
}

COLD enum json_token reject_syntax(struct json_scan *scan, const char *at, const char *expected)
{
    if (at >= scan->end)
        return reject(scan, scan->end, "the JSON stops before its end; the file is empty or cut short");
    AUTO_FREE char *cause = xasprintf("not valid JSON: expected %s", expected);
    return reject(scan, at, cause);
}

/* Reads on, keeping the bytes from `keep`, where `scan->at` is then left. False, with nothing moved, at the end. */
COLD bool refill(struct json_scan *scan, const char *keep)
{
    if (scan->unread_bytes == 0 || scan->problem)
        return false;
    size_t kept = (size_t)(scan->end - keep);
    if (kept > JSON_SCAN_TOKEN_LIMIT_BYTES) {
        reject(scan, keep, "a JSON string or number is longer than the limit of 16 MiB");
        return false;
    }
    memmove(scan->window, keep, kept);
    if (kept > scan->window_bytes / 2) {
        scan->window_bytes = kept * 2 < JSON_SCAN_TOKEN_LIMIT_BYTES ? kept * 2 : JSON_SCAN_TOKEN_LIMIT_BYTES + 2;
        scan->window = xrealloc(scan->window, scan->window_bytes + JSON_LEX_PADDING);
    }
    size_t room = scan->window_bytes - kept;
    ssize_t count = TEMP_FAILURE_RETRY(pread(scan->descriptor, scan->window + kept,
                                             room < scan->unread_bytes ? room : (size_t)scan->unread_bytes,
                                             (off_t)scan->read_offset));
    size_t added = count > 0 ? (size_t)count : 0;
    scan->read_offset += added;
    scan->unread_bytes -= added;
    scan->at = scan->text = scan->window;
    scan->text_length = 0;
    scan->end = scan->window + kept + added;
    memset(scan->end, 0, JSON_LEX_PADDING);
    if (count <= 0) {
        /* What was kept has moved, so the caller must start again; it then finds the end. */
        reject(scan, scan->end,
               count < 0 ? strerror(errno) : "the file ends before its stated length; it is cut short");
        scan->unread_bytes = 0;
    }
    return true;
}

struct json_scan *json_scan_new(int descriptor, uint64_t offset, uint64_t length, const char *name)
{
    struct json_scan *scan = xcalloc(1, sizeof(*scan));
    scan->window_bytes = length < JSON_SCAN_WINDOW_BYTES ? (size_t)length : JSON_SCAN_WINDOW_BYTES;
    scan->at = scan->end = scan->text = scan->window = xmalloc(scan->window_bytes + JSON_LEX_PADDING);
    memset(scan->end, 0, JSON_LEX_PADDING);
    scan->after_value = EXPECT_END;
    scan->descriptor = descriptor;
    scan->read_offset = offset;
    scan->unread_bytes = length;
    scan->name = xstrdup(name);
    if (refill(scan, scan->end) && memcmp(scan->at, "\xEF\xBB\xBF", 3) == 0)
        scan->at += 3;
    return scan;
}

void json_scan_allow_any_bytes(struct json_scan *scan)
{
    scan->allows_any_bytes = true;
}

void json_scan_auto_free(struct json_scan **scan)
{
    if (!*scan)
        return;
    strbuf_release(&(*scan)->number_copy);
    free((*scan)->window);
    free((*scan)->name);
    free((*scan)->problem);
    free(STEAL(scan));
}

static char *skip_long_space(struct json_scan *scan, char *at)
{
    for (;; at = scan->at) {
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') {
            at++;
            while (memcmp(at, "    ", 4) == 0)
                at += 4;
        }
        if (at < scan->end || !refill(scan, at))
            return at;
    }
}

HOT char *skip_space(struct json_scan *scan, char *at)
{
    if ((unsigned char)*at > ' ')
        return at;
    if (*at == ' ' && (unsigned char)at[1] > ' ')
        return at + 1;
    return skip_long_space(scan, at);
}

static bool lex_word(char **cursor, const char *word)
{
    for (; *word; word++, ++*cursor)
        if (**cursor != *word)
            return false;
    return true;
}

static enum json_token lex_scalar(char **cursor, bool any_bytes, bool *escaped)
{
    switch (**cursor) {
    case '"':
        *cursor = json_lex_plain_run(*cursor + 1);
        return json_lex_string_rest(cursor, any_bytes, escaped) ? JSON_TOKEN_STRING : JSON_TOKEN_ERROR;
    case 't':
        return lex_word(cursor, "true") ? JSON_TOKEN_TRUE : JSON_TOKEN_ERROR;
    case 'f':
        return lex_word(cursor, "false") ? JSON_TOKEN_FALSE : JSON_TOKEN_ERROR;
    case 'n':
        return lex_word(cursor, "null") ? JSON_TOKEN_NULL : JSON_TOKEN_ERROR;
    default:
        return json_lex_number(cursor) ? JSON_TOKEN_NUMBER : JSON_TOKEN_ERROR;
    }
}

/* Any scalar, wherever the window ends. Leaves `scan->at` after it. */
static enum json_token read_any_scalar(struct json_scan *scan, char *start)
{
    char *at = start;
    bool escaped = false;
    enum json_token token = lex_scalar(&at, scan->allows_any_bytes, &escaped);
    while (token != JSON_TOKEN_STRING && scan->end - at < JSON_LEX_LOOKAHEAD && refill(scan, start)) {
        at = start = scan->at;
        token = lex_scalar(&at, scan->allows_any_bytes, &escaped);
    }
    if (token == JSON_TOKEN_ERROR || scan->problem)
        return reject_syntax(scan, at, *start == '"' ? "UTF-8 text, a valid escape or a closing quote" : "a value");
    bool quoted = token == JSON_TOKEN_STRING;
    scan->text = start + quoted;
    scan->text_length = (size_t)(at - quoted - scan->text);
    scan->text_kind = escaped ? TEXT_ESCAPED : quoted ? TEXT_STRING : TEXT_NUMBER;
    scan->at = at;
    return token;
}

/* The functions from here to `step` keep the position and the expectation in the caller's registers. */
struct position {
    char *at;
    enum expectation expect;
};

HOT enum json_token stop(struct position *position, enum json_token error)
{
    position->expect = EXPECT_NOTHING;
    return error;
}

HOT enum json_token read_scalar(struct json_scan *scan, struct position *position, bool keep_text)
{
    char *start = position->at;
    char *at = start;
    bool quoted = *start == '"';
    if (quoted)
        at = json_lex_plain_run(start + 1);
    if (RARELY(quoted ? *at != '"' : !json_lex_number(&at) || at == scan->end)) {
        enum json_token token = read_any_scalar(scan, start);
        position->at = scan->at;
        return token == JSON_TOKEN_ERROR ? stop(position, token) : token;
    }
    if (keep_text) {
        scan->text = start + quoted;
        scan->text_length = (size_t)(at - scan->text);
        scan->text_kind = quoted ? TEXT_STRING : TEXT_NUMBER;
    }
    position->at = at + quoted;
    return quoted ? JSON_TOKEN_STRING : JSON_TOKEN_NUMBER;
}

HOT enum json_token read_value(struct json_scan *scan, struct position *position, bool keep_text)
{
    char first = *position->at;
    if ((first | 0x20) != '{') {
        position->expect = scan->after_value;
        return read_scalar(scan, position, keep_text);
    }
    if (RARELY(scan->depth == JSON_SCAN_DEPTH_LIMIT))
        return stop(position, reject(scan, position->at, "the JSON is nested deeper than the limit of 256 levels"));
    scan->outer_after_value[scan->depth++] = (unsigned char)scan->after_value;
    scan->after_value = first == '{' ? EXPECT_NEXT_MEMBER : EXPECT_NEXT_ELEMENT;
    position->expect = first == '{' ? EXPECT_FIRST_MEMBER : EXPECT_FIRST_ELEMENT;
    position->at++;
    return first == '{' ? JSON_TOKEN_OBJECT : JSON_TOKEN_ARRAY;
}

HOT enum json_token read_key(struct json_scan *scan, struct position *position, bool keep_text)
{
    if (RARELY(*position->at != '"'))
        return stop(position, reject_syntax(scan, position->at, "a key in double quotes"));
    if (RARELY(read_scalar(scan, position, keep_text) == JSON_TOKEN_ERROR))
        return JSON_TOKEN_ERROR;
    /* Looking further for the colon could move the window from under the key. */
    if (RARELY(*position->at != ':')) {
        position->expect = EXPECT_COLON;
    } else {
        position->expect = EXPECT_VALUE;
        position->at++;
    }
    return JSON_TOKEN_KEY;
}

HOT enum json_token leave(struct json_scan *scan, struct position *position)
{
    position->at++;
    position->expect = scan->after_value = scan->outer_after_value[--scan->depth];
    return JSON_TOKEN_END;
}

HOT bool pass_mark(struct json_scan *scan, struct position *position, char mark, const char *expected)
{
    if (RARELY(*position->at != mark)) {
        stop(position, reject_syntax(scan, position->at, expected));
        return false;
    }
    position->at = skip_space(scan, position->at + 1);
    return true;
}

HOT enum json_token step(struct json_scan *scan, struct position *position, bool keep_text)
{
    enum expectation expect = position->expect;
    if (RARELY(expect == EXPECT_NOTHING))
        return JSON_TOKEN_ERROR;
    position->at = skip_space(scan, position->at);
    if (expect == EXPECT_VALUE)
        return read_value(scan, position, keep_text);
    if (expect == EXPECT_NEXT_MEMBER || expect == EXPECT_FIRST_MEMBER) {
        if (*position->at == '}')
            return leave(scan, position);
        if (expect == EXPECT_NEXT_MEMBER && !pass_mark(scan, position, ',', "',' or '}'"))
            return JSON_TOKEN_ERROR;
        return read_key(scan, position, keep_text);
    }
    if (RARELY(expect == EXPECT_END)) {
        if (position->at == scan->end && !scan->problem)
            return JSON_TOKEN_END;
        return stop(position, reject_syntax(scan, position->at, "nothing after the document"));
    }
    if (expect != EXPECT_COLON && *position->at == ']')
        return leave(scan, position);
    if (expect == EXPECT_COLON && !pass_mark(scan, position, ':', "':'"))
        return JSON_TOKEN_ERROR;
    if (expect == EXPECT_NEXT_ELEMENT && !pass_mark(scan, position, ',', "',' or ']'"))
        return JSON_TOKEN_ERROR;
    return read_value(scan, position, keep_text);
}

enum json_token json_scan_next(struct json_scan *scan)
{
    struct position position = {scan->at, scan->expect};
    enum json_token token = step(scan, &position, true);
    scan->at = position.at;
    scan->expect = position.expect;
    return token;
}

static void skip_to_depth(struct json_scan *scan, unsigned depth)
{
    struct position position = {scan->at, scan->expect};
    for (;;) {
        enum json_token token = step(scan, &position, false);
        if (token == JSON_TOKEN_ERROR || (token == JSON_TOKEN_END && scan->depth <= depth))
            break;
    }
    scan->at = position.at;
    scan->expect = position.expect;
}

void json_scan_skip(struct json_scan *scan, enum json_token token)
{
    if ((token == JSON_TOKEN_OBJECT || token == JSON_TOKEN_ARRAY) && scan->depth > 0)
        skip_to_depth(scan, scan->depth - 1);
}

void json_scan_skip_next(struct json_scan *scan)
{
    json_scan_skip(scan, json_scan_next(scan));
}

HOT void unescape_text(struct json_scan *scan)
{
    if (RARELY(scan->text_kind == TEXT_ESCAPED)) {
        scan->text_length = json_lex_unescape(scan->text, scan->text_length);
        scan->text_kind = TEXT_STRING;
    }
}

const char *json_scan_text(struct json_scan *scan, size_t *length)
{
    unescape_text(scan);
    if (length)
        *length = scan->text_length;
    if (scan->text_length == 0)
        return "";
    if (scan->text_kind == TEXT_NUMBER) {
        /* The byte after a number belongs to the next token; the one after a string is its own quote. */
        strbuf_truncate(&scan->number_copy, 0);
        strbuf_add_bytes(&scan->number_copy, scan->text, scan->text_length);
        return scan->number_copy.data;
    }
    scan->text[scan->text_length] = '\0';
    return scan->text;
}

bool json_scan_is(struct json_scan *scan, const char *text)
{
    unescape_text(scan);
    for (size_t i = 0; i < scan->text_length; i++)
        if (text[i] != scan->text[i] || !text[i])
            return false;
    return !text[scan->text_length];
}

double json_scan_number(struct json_scan *scan)
{
    unescape_text(scan);
    return number_parse(scan->text, scan->text_length);
}

bool json_scan_finish(struct json_scan *scan, struct error *err)
{
    if (scan->expect != EXPECT_END)
        skip_to_depth(scan, 0);
    json_scan_next(scan);
    return !scan->problem || fail(err, ERROR_INPUT, "%s", scan->problem);
}
