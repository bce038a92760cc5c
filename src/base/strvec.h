/* A list of owned strings. A zeroed one is empty; otherwise `items` ends with NULL, as execve wants. */
#pragma once

#include "base/memory.h"

struct strvec {
    char **items;
    size_t count;
    size_t capacity;
};

#define AUTO_STRVEC AUTO(strvec_release) struct strvec

void strvec_push(struct strvec *list, const char *text);
/* Takes ownership of `text`. */
void strvec_take(struct strvec *list, char *text);
void strvec_format(struct strvec *list, const char *format, ...) PRINTF_LIKE(2);
void strvec_push_all(struct strvec *list, ...) __attribute__((sentinel));
/* Linear in the list's length. */
void strvec_push_unique(struct strvec *list, const char *text);
void strvec_extend(struct strvec *list, const struct strvec *more);
/* Appends the pieces of `text` between any of `separators`, leaving out empty ones. */
void strvec_split(struct strvec *list, const char *text, const char *separators);
/* Appends the words of `text` as a POSIX shell reads quotes and backslashes; nothing is expanded. False if a quote is
 * left open. */
bool strvec_split_shell(struct strvec *list, const char *text);
void strvec_remove(struct strvec *list, size_t index);
bool strvec_contains(const struct strvec *list, const char *text);
/* Bytewise. */
void strvec_sort(struct strvec *list);
char *strvec_join(const struct strvec *list, const char *separator);
/* One line that a POSIX shell would split into the same words. For people to read: we never run it. */
char *strvec_shell_line(const struct strvec *list);
void strvec_release(struct strvec *list);
