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

static void read_line(struct symptom_scan *scan, char *line, size_t length)
{
    struct msprof_log *log = scan->context;
    const char *end = line + length;
    /* The program's output may lack a final newline, so a line can hold one tag of its own and then the profiler's. */
    for (const char *tag = line; *tag == '[' || (tag = memchr(tag, '[', (size_t)(end - tag))); tag++) {
        if (IS_TAG(tag, end, "[INFO]")) {
            if (!read_information(log, skip_tag(tag)))
                continue;
        } else if (IS_TAG(tag, end, "[WARN]") || IS_TAG(tag, end, "[ERROR]")) {
            if (log->warnings.count < WARNING_LIMIT)
                strvec_take(&log->warnings, xstrndup(line, strnlen(line, MESSAGE_LIMIT_BYTES)));
            if (tag[1] == 'E' && !log->first_error)
                log->first_error = xstrndup(skip_tag(tag), strnlen(skip_tag(tag), MESSAGE_LIMIT_BYTES));
        } else {
            continue;
        }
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
    AUTO_FREE char *evidence = describe_wait_status(line);
    /* The other lines say no more than the cause does, and hold paths that would bury it. */
    if (!evidence && (symptom->effect & (SYMPTOM_HOPELESS | SYMPTOM_MISSES | SYMPTOM_STOPS | SYMPTOM_FAILS))) {
        AUTO_FREE char *quote = secret_redact(line);
        evidence = xasprintf("\"%.*s\"", QUOTE_LIMIT_BYTES, quote);
    }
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
    return strstr(head, "]  Op profiling analysis start") || log.skipped_symbols.keys.count ||
           msprof_log_find(&log, SYMPTOM_ANY, BLOCK_ALL);
}
