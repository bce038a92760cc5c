#include "base/strvec.h"

#include "base/strbuf.h"

#include <stdlib.h>
#include <string.h>

void strvec_take(struct strvec *list, char *text)
{
    if (list->count + 2 > list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 8;
        list->items = xrealloc(list->items, list->capacity * sizeof(*list->items));
    }
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
}

void strvec_push(struct strvec *list, const char *text)
{
    strvec_take(list, xstrdup(text));
}

void strvec_format(struct strvec *list, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    strvec_take(list, strbuf_detach(&text));
}

void strvec_push_all(struct strvec *list, ...)
{
    va_list arguments;
    va_start(arguments, list);
    for (const char *text = va_arg(arguments, const char *); text; text = va_arg(arguments, const char *))
        strvec_push(list, text);
    va_end(arguments);
}

void strvec_push_unique(struct strvec *list, const char *text)
{
    if (!strvec_contains(list, text))
        strvec_push(list, text);
}

void strvec_extend(struct strvec *list, const struct strvec *more)
{
    VECTOR_EACH (item, more)
        strvec_push(list, *item);
}

void strvec_split(struct strvec *list, const char *text, const char *separators)
{
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        strvec_take(list, xstrndup(text, length));
        text += length;
    }
}

bool strvec_split_shell(struct strvec *list, const char *text)
{
    static const char spaces[] = " \t\r\n";
    char quote = '\0';
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        AUTO_STRBUF word = {0};
        for (; *text && (quote || !strchr(spaces, *text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '\'' || *text == '"'))
                quote = *text;
            else if (*text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
                strbuf_add_char(&word, *++text);
            else {
                size_t plain = strcspn(text + 1, " \t\r\n'\"\\");
                strbuf_add_bytes(&word, text, 1 + plain);
                text += plain;
            }
        }
        strvec_take(list, strbuf_detach(&word));
    }
    return !quote;
}

void strvec_remove(struct strvec *list, size_t index)
{
    free(list->items[index]);
    memmove(list->items + index, list->items + index + 1, (list->count - index) * sizeof(*list->items));
    list->count--;
}

bool strvec_contains(const struct strvec *list, const char *text)
{
    VECTOR_EACH (item, list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void strvec_sort(struct strvec *list)
{
    VECTOR_SORT(list, compare_strings);
}

char *strvec_join(const struct strvec *list, const char *separator)
{
    AUTO_STRBUF text = {0};
    for (size_t i = 0; i < list->count; i++)
        strbuf_format(&text, "%s%s", i ? separator : "", list->items[i]);
    return strbuf_detach(&text);
}

char *strvec_shell_line(const struct strvec *list)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-";
    AUTO_STRBUF line = {0};
    VECTOR_EACH (item, list) {
        const char *word = *item;
        if (*word && !word[strspn(word, plain)]) {
            strbuf_add_item(&line, " ", word);
            continue;
        }
        strbuf_add_item(&line, " ", "'");
        for (; *word; word++) {
            if (*word == '\'')
                strbuf_add(&line, "'\\''");
            else
                strbuf_add_char(&line, *word);
        }
        strbuf_add_char(&line, '\'');
    }
    return strbuf_detach(&line);
}

void strvec_release(struct strvec *list)
{
    VECTOR_EACH (item, list)
        free(*item);
    free(list->items);
    *list = (struct strvec){0};
}
