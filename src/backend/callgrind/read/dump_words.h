/* The numbers and the names in a dump's lines. */
#pragma once

#include "base/intern.h"

#include <ctype.h>

enum { DUMP_NAME_ID_LIMIT = 1 << 24 };

enum name_kind { NAME_OBJECT, NAME_FILE, NAME_FUNCTION, NAME_KIND_COUNT };

struct dump_name {
    uint32_t number; /* in `texts` */
    bool defined;
    bool recursive; /* a deeper level, such as f'2 */
};

/* What the ids of name compression stand for. */
struct dump_names {
    struct intern *texts;
    struct dump_name_table {
        struct dump_name *items;
        size_t count;
    } tables[NAME_KIND_COUNT];
};

/* "(7) name" defines an id, "(7)" uses it, and "(below main)" is just a name. False for an id that is not defined. */
bool dump_name_read(struct dump_names *names, enum name_kind kind, char *text, struct dump_name *out);
void dump_names_release(struct dump_names *names);

static inline bool dump_read_number(const char **cursor, uint64_t *out)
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

static inline const char *dump_skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}
