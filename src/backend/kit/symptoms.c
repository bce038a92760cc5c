#include "backend/kit/symptoms.h"

#include "base/text.h"
#include "format/lines.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A search for each phrase in each line takes about ten times as long on a program that logs in a loop. So a table
 * says, for each hash of a few bytes (a gram), whether a phrase may start there. */
enum {
    GRAM_BYTES = 8,
    /* However a phrase lies in a line, one of the grams sampled at this stride is among its first ones. */
    GRAM_STRIDE = SYMPTOM_PHRASE_MINIMUM_BYTES - GRAM_BYTES + 1,
    GRAM_HASH_BITS = 16,
};

static size_t hash_gram(const char *bytes)
{
    uint64_t gram = 0;
    memcpy(&gram, bytes, GRAM_BYTES);
    return (size_t)((gram * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - GRAM_HASH_BITS));
}

static bool *index_phrases(const struct symptom *symptoms)
{
    bool *known_grams = xcalloc(1 << GRAM_HASH_BITS, sizeof(bool));
    for (size_t i = 0; symptoms[i].phrase; i++) {
        assert(i < SYMPTOM_ROW_LIMIT && strlen(symptoms[i].phrase) >= SYMPTOM_PHRASE_MINIMUM_BYTES);
        for (size_t offset = 0; offset < GRAM_STRIDE; offset++)
            known_grams[hash_gram(symptoms[i].phrase + offset)] = true;
    }
    return known_grams;
}

static bool lies_across(const char *phrase, const char *message, size_t at)
{
    for (size_t offset = 0; offset < GRAM_STRIDE && offset <= at; offset++)
        if (memcmp(phrase + offset, message + at, GRAM_BYTES) == 0 && text_starts_with(message + at - offset, phrase))
            return true;
    return false;
}

static void match_at(struct symptom_scan *scan, const char *message, size_t at)
{
    for (size_t i = 0; scan->symptoms[i].phrase; i++) {
        const struct symptom *symptom = &scan->symptoms[i];
        if (scan->messages[i] || !lies_across(symptom->phrase, message, at) ||
            (symptom->prefix && !text_starts_with(message, symptom->prefix)) ||
            (symptom->unless && strstr(message, symptom->unless)))
            continue;
        scan->messages[i] = xstrndup(message, strnlen(message, SYMPTOM_MESSAGE_LIMIT_BYTES));
        if (symptom->effect == SYMPTOM_WARNS && scan->verdict) {
            AUTO_FREE char *warning = symptom_explain(symptom, NULL);
            verdict_add_warning(scan->verdict, warning, strlen(warning));
        }
    }
}

/* Not inlined, so that the usual line pays for none of its registers. */
__attribute__((noinline)) static void match_grams(struct symptom_scan *scan, const char *message, size_t length)
{
    if (!scan->known_grams)
        scan->known_grams = index_phrases(scan->symptoms);
    for (size_t at = 0; at + GRAM_BYTES <= length; at += GRAM_STRIDE)
        if (scan->known_grams[hash_gram(message + at)])
            match_at(scan, message, at);
}

void symptoms_match(struct symptom_scan *scan, const char *message, size_t length)
{
    const bool *known_grams = scan->known_grams;
    size_t gram_count = length < GRAM_BYTES ? 0 : (length - GRAM_BYTES) / GRAM_STRIDE + 1;
    bool any = !known_grams;
    if (known_grams) {
        /* Nearly every line has no known gram, which a loop with no branch finds out soonest. */
#pragma GCC unroll 8
        for (size_t i = 0; i < gram_count; i++)
            any |= known_grams[hash_gram(message + i * GRAM_STRIDE)];
    }
    if (any)
        match_grams(scan, message, length);
}

static void scan_line(struct symptom_scan *scan, char *line, size_t length)
{
    if (scan->read_line)
        scan->read_line(scan, line, length);
    else
        symptoms_match(scan, line, length);
}

void symptoms_scan_file(struct symptom_scan *scan, const char *path)
{
    struct error ignored = {0};
    AUTO_LINES lines = NULL;
    if (!path || !lines_open(path, &lines, &ignored))
        return;
    char mark = scan->mark;
    uint64_t limit_bytes = scan->limit_bytes ? scan->limit_bytes : UINT64_MAX;
    struct line line;
    while ((mark ? lines_next_with(lines, mark, &line) : lines_next(lines, &line)) && line.offset < limit_bytes)
        scan_line(scan, line.text, line.length);
}

void symptoms_scan_text(struct symptom_scan *scan, const char *text)
{
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, text, "\r\n");
    VECTOR_EACH (line, &lines)
        scan_line(scan, *line, strlen(*line));
}

void symptoms_forget(struct symptom_scan *scan, const char *phrase)
{
    for (size_t i = 0; scan->symptoms[i].phrase; i++)
        if (text_equal(scan->symptoms[i].phrase, phrase))
            free(STEAL(&scan->messages[i]));
}

void symptoms_release(struct symptom_scan *scan)
{
    for (size_t i = 0; i < SYMPTOM_ROW_LIMIT; i++)
        free(STEAL(&scan->messages[i]));
    free(STEAL(&scan->known_grams));
}

const struct symptom *symptoms_find(const struct symptom_scan *scan, unsigned effects, block_set blocks)
{
    for (const struct symptom *symptom = scan->symptoms; symptom->phrase; symptom++)
        if (symptoms_message(scan, symptom) && (effects & symptom->effect) &&
            (blocks & (symptom->blocks ? symptom->blocks : BLOCK_ALL)))
            return symptom;
    return NULL;
}

const char *symptoms_message(const struct symptom_scan *scan, const struct symptom *symptom)
{
    return scan->messages[symptom - scan->symptoms];
}

const struct symptom *symptoms_find_in(const struct symptom *symptoms, const char *text)
{
    AUTO_SYMPTOM_SCAN scan = {.symptoms = symptoms};
    symptoms_scan_text(&scan, text);
    return symptoms_find(&scan, SYMPTOM_ANY, BLOCK_ALL);
}

char *symptom_explain(const struct symptom *symptom, const char *evidence)
{
    AUTO_STRBUF text = {0};
    strbuf_add(&text, symptom->cause);
    if (evidence)
        strbuf_format(&text, " (%s)", evidence);
    if (symptom->remedy)
        strbuf_format(&text, "; %s", symptom->remedy);
    return strbuf_detach(&text);
}
