#include "backend/msprof/read/log.h"

#include "base/file.h"
#include "base/secret.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MESSAGE_LIMIT_BYTES = SYMPTOM_MESSAGE_LIMIT_BYTES, /* the profiler cuts its lines at 999 */
    QUOTE_LIMIT_BYTES = 160,
    WARNING_LIMIT = 40,
    ERRORS_QUOTED = 3,
    SYMBOL_LIMIT = 50000,
    SYMBOLS_SHOWN = 20,
};

const char *const msprof_log_globs[] = {"*.log", "*.txt", "*.out", NULL};

static const char *skip_tag(const char *tag)
{
    const char *message = tag + (tag[1] == 'E' ? strlen("[ERROR]") : strlen("[INFO]"));
    while (*message == ' ')
        message++;
    return message;
}

#define STARTS_WITH(text, literal) (*(text) == (literal)[0] && strncmp((text), (literal), sizeof(literal) - 1) == 0)
#define IS_TAG(tag, end, literal)                                                                                      \
    ((size_t)((end) - (tag)) >= sizeof(literal) - 1 && memcmp((tag), (literal), sizeof(literal) - 1) == 0)

/* MSOPT_LOG_LEVEL=0 puts "[time] [Thread-N] [file:line] " before each message. Returns how many bytes were cut. */
static size_t cut_debug_prefix(char *tag)
{
    char *message = tag + (skip_tag(tag) - tag);
    const char *thread = *message == '[' ? strchr(message, ']') : NULL;
    const char *place = thread && STARTS_WITH(thread, "] [Thread-") ? strstr(thread + 1, "] [") : NULL;
    const char *end = place ? strstr(place + 1, "] ") : NULL;
    if (!end)
        return 0;
    end += strlen("] ");
    memmove(message, end, strlen(end) + 1);
    return (size_t)(end - message);
}

static void note_error(struct msprof_log *log, const char *message)
{
    size_t length = strnlen(message, MESSAGE_LIMIT_BYTES);
    if (!log->first_error)
        log->first_error = xstrndup(message, length);
    if (log->last_errors.count == ERRORS_QUOTED)
        strvec_remove(&log->last_errors, 0);
    strvec_take(&log->last_errors, xstrndup(message, length));
}

static void note_analysis(struct msprof_log *log, const char *message)
{
    const char *symbol = log->analysed_symbol ? NULL : strstr(message, ", kernel: ");
    if (!symbol)
        return;
    symbol += strlen(", kernel: ");
    log->analysed_symbol = xstrndup(symbol, strcspn(symbol, ","));
    /* What failed before the board's analysis was TimelineDetail's simulation, which spoils no counter. */
    if (log->run_count < 2)
        symptoms_forget(&log->scan, PHRASE_LAUNCHES_FAILED);
}

static void count_skipped(struct msprof_log *log, const char *symbol, size_t length)
{
    log->skipped_more |= log->skipped_counts.count == SYMBOL_LIMIT;
    if (log->skipped_more)
        return;
    size_t index = intern_add(&log->skipped_symbols, symbol, length);
    if (index == log->skipped_counts.count)
        *VECTOR_PUSH(&log->skipped_counts) = 0;
    log->skipped_counts.items[index]++;
}

/* Returns whether the line may also hold a phrase. The program's own [INFO] lines should not be taken for one. */
static bool read_information(struct msprof_log *log, const char *message)
{
    if (STARTS_WITH(message, "Kernel ")) {
        const char *symbol = message + strlen("Kernel ");
        const char *end = strstr(symbol, " skipped: not selected via --kernel-name");
        if (end && end - symbol < MESSAGE_LIMIT_BYTES)
            count_skipped(log, symbol, (size_t)(end - symbol));
    } else if (STARTS_WITH(message, "Start analyze kernel")) {
        note_analysis(log, message);
    } else if (STARTS_WITH(message, "Profiling running finished. All task success")) {
        log->program_succeeded = true;
    } else if (STARTS_WITH(message, "Op profiling analysis start")) {
        log->run_count++;
    } else if (STARTS_WITH(message, "Op profiling finish")) {
        log->finished = true;
    }
    return STARTS_WITH(message, "Use msprof") || STARTS_WITH(message, PHRASE_SIMULATOR_TIMEOUT);
}

static void read_line(struct symptom_scan *scan, char *line, size_t length)
{
    struct msprof_log *log = scan->context;
    const char *end = line + length;
    /* The program's output may lack a final newline, so a line can hold one tag of its own and then the profiler's. */
    for (char *tag = line; *tag == '[' || (tag = memchr(tag, '[', (size_t)(end - tag))); tag++) {
        bool informs = IS_TAG(tag, end, "[INFO]");
        if (!informs && !IS_TAG(tag, end, "[WARN]") && !IS_TAG(tag, end, "[ERROR]"))
            continue;
        end -= cut_debug_prefix(tag);
        if (informs && !read_information(log, skip_tag(tag)))
            continue;
        if (!informs && log->warnings.count < WARNING_LIMIT)
            strvec_take(&log->warnings, xstrndup(line, strnlen(line, MESSAGE_LIMIT_BYTES)));
        if (tag[1] == 'E')
            note_error(log, skip_tag(tag));
        symptoms_match(scan, tag, end - tag < MESSAGE_LIMIT_BYTES ? (size_t)(end - tag) : MESSAGE_LIMIT_BYTES);
    }
}

static struct symptom_scan *prepare_scan(struct msprof_log *log)
{
    if (!log->scan.symptoms)
        log->scan = (struct symptom_scan){msprof_symptoms, .mark = '[', .read_line = read_line, .context = log};
    return &log->scan;
}

void msprof_log_read(struct msprof_log *log, const char *path)
{
    symptoms_scan_file(prepare_scan(log), path);
}

void msprof_log_read_text(struct msprof_log *log, const char *text)
{
    symptoms_scan_text(prepare_scan(log), text);
}

void msprof_log_release(struct msprof_log *log)
{
    symptoms_release(&log->scan);
    free(log->first_error);
    strvec_release(&log->last_errors);
    free(log->analysed_symbol);
    intern_release(&log->skipped_symbols);
    free(log->skipped_counts.items);
    strvec_release(&log->warnings);
}

const struct symptom *msprof_log_find(const struct msprof_log *log, unsigned effects, block_set blocks)
{
    /* A run that got this far was not refused: the words were the program's own, or did not matter. */
    if (log->program_succeeded)
        effects &= ~(unsigned)SYMPTOM_HOPELESS;
    return symptoms_find(&log->scan, effects, blocks);
}

const struct symptom *msprof_log_shows(const struct msprof_log *log, const char *phrase)
{
    for (const struct symptom *symptom = log->scan.symptoms; symptom->phrase; symptom++)
        if (text_equal(symptom->phrase, phrase))
            return symptoms_message(&log->scan, symptom) ? symptom : NULL;
    return NULL;
}

static char *quote(const char *line)
{
    AUTO_FREE char *clean = secret_redact(line);
    size_t length = strlen(clean);
    /* A long path pushes what is wrong with it to the end. */
    return length <= QUOTE_LIMIT_BYTES
               ? xasprintf("\"%s\"", clean)
               : xasprintf("\"%.*s...%s\"", QUOTE_LIMIT_BYTES / 2, clean, clean + length - QUOTE_LIMIT_BYTES / 2);
}

char *msprof_log_quote_errors(const struct msprof_log *log)
{
    AUTO_STRBUF text = {0};
    VECTOR_EACH (error, &log->last_errors) {
        AUTO_FREE char *quoted = quote(*error);
        strbuf_add_item(&text, ", ", quoted);
    }
    return text.length ? strbuf_detach(&text) : NULL;
}

/* The profiler checks the folders of the program and of its own files too, and then starts with the path. */
static char *explain_refused_path(const char *line, const struct symptom *symptom)
{
    bool writable = text_equal(symptom->phrase, PHRASE_WRITABLE);
    const char *end = strstr(line, symptom->phrase);
    if (*line != '/' || !end || !(writable || text_equal(symptom->phrase, PHRASE_FOREIGN)))
        return NULL;
    AUTO_STRVEC path = {0};
    strvec_take(&path, xstrndup(line, (size_t)(end - line) - 1));
    AUTO_FREE char *word = strvec_shell_line(&path);
    return writable
               ? xasprintf("the profiler refuses %s because others can write to it; run `chmod go-w %s`", word, word)
               : xasprintf("the profiler refuses %s because another user owns it; use a copy that you own", word);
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

char *msprof_log_explain(const struct msprof_log *log, const struct symptom *symptom)
{
    const char *line = skip_tag(symptoms_message(&log->scan, symptom));
    if (text_starts_with(line, "Use msprof") && log->first_error)
        line = log->first_error;
    char *refused_path = explain_refused_path(line, symptom);
    if (refused_path)
        return refused_path;
    AUTO_FREE char *evidence = describe_wait_status(line);
    /* The other lines say no more than the cause does, and hold paths that would bury it. */
    if (!evidence && (symptom->effect & (SYMPTOM_HOPELESS | SYMPTOM_MISSES | SYMPTOM_STOPS | SYMPTOM_FAILS)))
        evidence = quote(line);
    return symptom_explain(symptom, evidence);
}

char *msprof_log_explain_miss(const struct msprof_log *log, const char *filter)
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

bool msprof_log_recognise(const char *path)
{
    struct error ignored = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    char head[16384] = {0};
    if (descriptor < 0 || read(descriptor, head, sizeof(head) - 1) <= 0 || head[strspn(head, " \t\r\n")] == '{')
        return false;
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read_text(&log, head);
    return log.run_count || log.skipped_symbols.keys.count || msprof_log_find(&log, SYMPTOM_ANY, BLOCK_ALL);
}
