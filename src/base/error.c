#include "base/error.h"

#include "base/dialect.h"
#include "base/strbuf.h"

#include <errno.h>
#include <string.h>

/* Formats aside first, because the arguments may point into the message being replaced. */
static void compose(struct error *err, const char *format, va_list arguments, const char *cause)
    __attribute__((format(printf, 2, 0)));

static void compose(struct error *err, const char *format, va_list arguments, const char *cause)
{
    AUTO_STRBUF text = {0};
    strbuf_vformat(&text, format, arguments);
    if (cause)
        strbuf_format(&text, ": %s", cause);
    AUTO_FREE char *spoken = dialect_apply(strbuf_text(&text));
    snprintf(err->message, sizeof(err->message), "%s", spoken);
}

void error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, format, arguments, NULL);
    va_end(arguments);
    err->kind = kind;
    err->is_of_storage = false;
}

void error_set_errno(struct error *err, const char *format, ...)
{
    int number = errno;
    va_list arguments;
    va_start(arguments, format);
    compose(err, format, arguments, strerror(number));
    va_end(arguments);
    err->kind = ERROR_INPUT;
    err->is_of_storage = number == ENOSPC || number == EDQUOT || number == EIO;
    errno = number;
}

void error_prefix(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, format, arguments, err->message);
    va_end(arguments);
}
