#include "base/message.h"

#include "base/dialect.h"
#include "base/secret.h"
#include "base/text.h"

static char current_label[128];
static struct strbuf *held_warnings;

static void print_line(const char *tag, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

static void print_line(const char *tag, const char *format, va_list arguments)
{
    AUTO_STRBUF text = {0};
    if (*current_label)
        strbuf_format(&text, "[%s] ", current_label);
    strbuf_add(&text, tag);
    strbuf_vformat(&text, format, arguments);

    AUTO_FREE char *spoken = dialect_apply(text.data);
    AUTO_FREE char *redacted = secret_redact(spoken);
    AUTO_STRBUF line = {0};
    text_add_printable(&line, redacted, true);
    strbuf_add_char(&line, '\n');
    fputs(line.data, stderr);
}

void message_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!held_warnings)
        print_line("", format, arguments);
    va_end(arguments);
}

void message_waiting(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

void message_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (held_warnings) {
        strbuf_vformat(held_warnings, format, arguments);
        strbuf_add_char(held_warnings, '\n');
    } else {
        print_line("warning: ", format, arguments);
    }
    va_end(arguments);
}

void message_hold(struct strbuf *warnings)
{
    held_warnings = warnings;
}

void message_set_label(const char *label)
{
    snprintf(current_label, sizeof(current_label), "%s", label ? label : "");
}
