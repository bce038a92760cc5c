#include "backend/msprof/log.h"

#include "base/file.h"
#include "base/secret.h"
#include "base/text.h"
#include "format/lines.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MESSAGE_LIMIT_BYTES = 1100, /* the profiler cuts its lines at 999 */
    QUOTE_LIMIT_BYTES = 160,
    WARNING_LIMIT = 40,
    SYMBOL_LIMIT = 1000,
    SYMBOLS_SHOWN = 20,
    GRAM_BYTES = 8,
    /* However a phrase lies in a line, one of the grams sampled at this stride is among its first ones. */
    GRAM_STRIDE = PHRASE_MINIMUM_BYTES - GRAM_BYTES + 1,
    GRAM_HASH_BITS = 16,
};

const char *const log_globs[] = {"*.log", "*.txt", "*.out", NULL};

/* For each hash of a gram, whether a phrase may start there. It spares a search per phrase in every line. */
static bool known_grams[1 << GRAM_HASH_BITS];

static size_t hash_gram(const char *bytes)
{
    uint64_t gram = 0;
    memcpy(&gram, bytes, GRAM_BYTES);
    return (size_t)((gram * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - GRAM_HASH_BITS));
}

static void index_phrases(void)
{
    for (size_t i = 0; phrases[i].text; i++)
        for (size_t offset = 0; offset < GRAM_STRIDE; offset++)
            known_grams[hash_gram(phrases[i].text + offset)] = true;
}

static const char *skip_tag(const char *tag)
{
    const char *message = tag + (tag[1] == 'E' ? strlen("[ERROR]") : strlen("[INFO]"));
    while (*message == ' ')
        message++;
    return message;
}

static bool lies_across(const struct phrase *phrase, const char *line, size_t at)
{
    for (size_t offset = 0; offset < GRAM_STRIDE && offset <= at; offset++)
        if (memcmp(phrase->text + offset, line + at, GRAM_BYTES) == 0 &&
            text_starts_with(line + at - offset, phrase->text))
            return true;
    return false;
}

static char *copy_message(const char *tag)
{
    return xstrndup(skip_tag(tag), strnlen(skip_tag(tag), MESSAGE_LIMIT_BYTES));
}

static void match_phrases_at(struct log *log, const char *tag, size_t at)
{
    for (size_t i = 0; phrases[i].text; i++)
        if (!log->lines[i] && lies_across(&phrases[i], tag, at) &&
            (!phrases[i].tag || text_starts_with(tag + 1, phrases[i].tag)))
            log->lines[i] = copy_message(tag);
}

static void match_phrases(struct log *log, const char *tag, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_phrases);
    length = length < MESSAGE_LIMIT_BYTES ? length : MESSAGE_LIMIT_BYTES;
    /* Nearly every line has no known gram, which a loop with no branch finds out soonest. */
    bool any = false;
#pragma GCC unroll 4
    for (size_t at = 0; at + GRAM_BYTES <= length; at += GRAM_STRIDE)
        any |= known_grams[hash_gram(tag + at)];
    for (size_t at = 0; any && at + GRAM_BYTES <= length; at += GRAM_STRIDE)
        if (known_grams[hash_gram(tag + at)])
            match_phrases_at(log, tag, at);
}

#define STARTS_WITH(text, literal) (*(text) == (literal)[0] && strncmp((text), (literal), sizeof(literal) - 1) == 0)
#define IS_TAG(tag, end, literal)                                                                                      \
    ((size_t)((end) - (tag)) >= sizeof(literal) - 1 && memcmp((tag), (literal), sizeof(literal) - 1) == 0)

/* Returns whether the line may also hold a phrase. The program's own [INFO] lines should not be taken for one. */
static bool read_information(struct log *log, const char *message)
{
    if (STARTS_WITH(message, "Kernel ")) {
        const char *symbol = message + strlen("Kernel ");
        const char *end = strstr(symbol, " skipped: not selected via --kernel-name");
        if (end && end - symbol < MESSAGE_LIMIT_BYTES && log->skipped_symbols.keys.count < SYMBOL_LIMIT)
            intern_add(&log->skipped_symbols, symbol, (size_t)(end - symbol));
    } else if (STARTS_WITH(message, "Start analyze kernel")) {
        const char *symbol = log->analysed_symbol ? NULL : strstr(message, ", kernel: ");
        if (symbol)
            log->analysed_symbol = xstrndup(symbol + strlen(", kernel: "), strcspn(symbol + strlen(", kernel: "), ","));
    } else if (STARTS_WITH(message, "Profiling running finished. All task success")) {
        log->program_succeeded = true;
    } else if (STARTS_WITH(message, "Op profiling analysis start")) {
        log->run_count++;
    } else if (STARTS_WITH(message, "Op profiling finish")) {
        log->finished = true;
    }
    return STARTS_WITH(message, "Use msprof");
}

void log_read_line(struct log *log, const char *line, size_t length)
{
    const char *end = line + length;
    /* The program's output may lack a final newline, so a line can hold one tag of its own and then the profiler's. */
    for (const char *tag = line; (tag = memchr(tag, '[', (size_t)(end - tag))); tag++) {
        if (IS_TAG(tag, end, "[INFO]")) {
            if (!read_information(log, skip_tag(tag)))
                continue;
        } else if (IS_TAG(tag, end, "[WARN]") || IS_TAG(tag, end, "[ERROR]")) {
            if (log->warnings.count < WARNING_LIMIT)
                strvec_take(&log->warnings, xstrndup(line, strnlen(line, MESSAGE_LIMIT_BYTES)));
            if (tag[1] == 'E' && !log->first_error)
                log->first_error = copy_message(tag);
        } else {
            continue;
        }
        match_phrases(log, tag, (size_t)(end - tag));
    }
}

void log_read(struct log *log, const char *path)
{
    struct error ignored = {0};
    AUTO_LINES lines = NULL;
    if (!path || !lines_open(path, &lines, &ignored))
        return;
    for (struct line line; lines_next_with(lines, '[', &line);)
        log_read_line(log, line.text, line.length);
}

void log_read_text(struct log *log, const char *text)
{
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, text, "\r\n");
    VECTOR_EACH (line, &lines)
        log_read_line(log, *line, strlen(*line));
}

void log_release(struct log *log)
{
    for (size_t i = 0; i < PHRASE_LIMIT; i++)
        free(log->lines[i]);
    free(log->first_error);
    free(log->analysed_symbol);
    intern_release(&log->skipped_symbols);
    strvec_release(&log->warnings);
    *log = (struct log){0};
}

const struct phrase *log_find(const struct log *log, unsigned effects, block_set blocks)
{
    /* A run that got this far was not refused: the words were the program's own, or did not matter. */
    if (log->program_succeeded)
        effects &= ~EFFECT_BIT(EFFECT_REFUSES);
    for (size_t i = 0; phrases[i].text; i++)
        if (log->lines[i] && (effects & EFFECT_BIT(phrases[i].effect)) && (blocks & phrases[i].blocks))
            return &phrases[i];
    return NULL;
}

/* Older releases print the raw wait status, where 256 means exit status 1. */
static char *describe_wait_status(const char *line)
{
    static const char start[] = "Child process exited with status ";
    long status = 0;
    if (!text_starts_with(line, start) || !text_to_long(line + strlen(start), &status) || status < 1 || status > 65535)
        return NULL;
    return WIFEXITED(status) ? xasprintf("exit status %ld", WEXITSTATUS(status))
                             : xasprintf("signal %ld", WTERMSIG(status));
}

char *log_explain(const struct log *log, const struct phrase *phrase)
{
    const char *line = log->lines[phrase - phrases];
    if (text_starts_with(line, "Use msprof") && log->first_error)
        line = log->first_error;
    AUTO_FREE char *end = describe_wait_status(line);
    if (end)
        return xasprintf("%s (%s); %s", phrase->cause, end, phrase->remedy);
    /* The other lines say no more than the cause does, and hold paths that would bury it. */
    if (phrase->effect > EFFECT_FAILS)
        return xasprintf("%s; %s", phrase->cause, phrase->remedy);
    AUTO_FREE char *quote = secret_redact(line);
    return xasprintf("%s (\"%.*s\"); %s", phrase->cause, QUOTE_LIMIT_BYTES, quote, phrase->remedy);
}

char *log_explain_miss(const struct log *log, const char *filter)
{
    AUTO_STRBUF text = {0};
    size_t count = log->skipped_symbols.keys.count;
    strbuf_format(&text, "--kernel-name%s%s matched no kernel; ", filter ? " " : "", filter ? filter : "");
    for (size_t i = 0; i < count && i < SYMBOLS_SHOWN; i++)
        strbuf_format(&text, "%s%s", i ? ", " : "the program launched ", log->skipped_symbols.keys.items[i].bytes);
    if (count > SYMBOLS_SHOWN)
        strbuf_format(&text, " and %zu more", count - SYMBOLS_SHOWN);
    strbuf_add(&text, count ? "; use one of these names, or *part*" : "`msopprof-collect kernels` lists the names");
    return strbuf_detach(&text);
}

bool log_recognise(const char *path)
{
    struct error ignored = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    char head[16384] = {0};
    if (descriptor < 0 || read(descriptor, head, sizeof(head) - 1) <= 0 || head[strspn(head, " \t\r\n")] == '{')
        return false;
    AUTO_LOG log = {0};
    log_read_text(&log, head);
    return strstr(head, "]  Op profiling analysis start") || log.skipped_symbols.keys.count ||
           log_find(&log, ~0U, BLOCK_ALL);
}
