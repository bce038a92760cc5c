#include "history/defaults.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/cache.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

enum { FILE_LIMIT_BYTES = 4 << 20 };

/* Past a comment that starts at `text`. */
static const char *skip_comment(const char *text)
{
    size_t level = text[1] == '[' ? strspn(text + 2, "=") : 0;
    if (text[1] != '[' || text[2 + level] != '[')
        return text + strcspn(text, "\n");
    AUTO_FREE char *closing = xasprintf("]%.*s]", (int)level, text + 2);
    const char *end = strstr(text, closing);
    return end ? end + strlen(closing) : text + strlen(text);
}

static const char *take_word(const char *text, struct strvec *words)
{
    bool is_quoted = *text == '"';
    AUTO_STRBUF word = {0};
    for (text += is_quoted; *text && !strchr(is_quoted ? "\"" : BLANKS "()#", *text); text++) {
        text += *text == '\\' && text[1];
        strbuf_add_char(&word, *text);
    }
    strvec_push(words, strbuf_text(&word));
    return text + (is_quoted && *text);
}

/* One spelling for each of CMake's two truth values. */
static const char *canonical(const char *value)
{
    static const char *const spellings[] = {"ON", "OFF", "TRUE", "FALSE", "YES", "NO"};
    for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
        if (strcasecmp(value, spellings[i]) == 0)
            return spellings[i % 2];
    return value;
}

static bool is_same_value(const char *left, const char *right)
{
    const char *sides[] = {left, right};
    for (size_t i = 0; i < ARRAY_SIZE(sides); i++)
        sides[i] = text_equal(sides[i], "1") ? "ON" : text_equal(sides[i], "0") ? "OFF" : canonical(sides[i]);
    return text_equal(sides[0], sides[1]);
}

/* `words` is a command and its arguments. */
static void add_call(const struct strvec *words, struct defaults *out)
{
    if (words->count < 3 || strchr(words->items[1], '='))
        return;
    if (strcasecmp(words->items[0], "option") == 0)
        strvec_format(&out->plain, "%s=%s", words->items[1], words->count > 3 ? canonical(words->items[3]) : "OFF");
    AUTO_STRBUF value = {0};
    for (size_t i = 2; strcasecmp(words->items[0], "set") == 0 && i + 2 < words->count; i++) {
        if (text_equal(words->items[i], "CACHE") && !text_equal(words->items[i + 1], "INTERNAL"))
            strvec_format(text_equal(words->items[words->count - 1], "FORCE") ? &out->forced : &out->plain, "%s=%s",
                          words->items[1], canonical(strbuf_text(&value)));
        strbuf_add_item(&value, ";", words->items[i]);
    }
}

void defaults_parse(const char *text, struct defaults *out)
{
    AUTO_STRVEC words = {0};
    size_t depth = 0;
    while (*(text += strspn(text, BLANKS))) {
        if (*text == '#') {
            text = skip_comment(text);
        } else if (*text == '(' || *text == ')') {
            depth = *text++ == '(' ? depth + 1 : depth - (depth > 0);
            if (!depth)
                add_call(&words, out);
        } else {
            if (!depth)
                strvec_release(&words);
            text = take_word(text, &words);
        }
    }
}

void defaults_read(const char *top, const struct strvec *files, struct defaults *out)
{
    VECTOR_EACH (name, files) {
        AUTO_FREE char *path = build_tree_is_cmake_code(*name) ? path_join(top, *name) : NULL;
        AUTO_STRBUF text = {0};
        struct error absent;
        if (path && path_is_file(path) && file_read(path, FILE_LIMIT_BYTES, &text, &absent))
            defaults_parse(strbuf_text(&text), out);
    }
    strvec_sort(&out->plain);
    strvec_sort(&out->forced);
}

void defaults_release(struct defaults *defaults)
{
    strvec_release(&defaults->plain);
    strvec_release(&defaults->forced);
}

static void list_values(const struct defaults *defaults, const char *name, struct strvec *out)
{
    const struct strvec *list = environment_get(&defaults->forced, name) ? &defaults->forced : &defaults->plain;
    VECTOR_EACH (entry, list)
        if (text_starts_with(*entry, name) && (*entry)[strlen(name)] == '=')
            strvec_push_unique(out, *entry + strlen(name) + 1);
}

static bool may_be_default(const struct strvec *values, const char *value)
{
    VECTOR_EACH (candidate, values)
        if (strchr(*candidate, '$') || is_same_value(*candidate, value))
            return true;
    return false;
}

/* CMake sets most of its own before the project can. */
static bool is_of_project(const char *name)
{
    return !text_matches_any(name, (const char *const[]){"CMAKE_*", "MSOPPROF_*", "_MSOPPROF_*", NULL});
}

bool defaults_find_choices(const char *top, const struct strvec *tracked, struct project *project, struct error *err)
{
    AUTO_DEFAULTS defaults = {0};
    AUTO_STRVEC undeclared = {0};
    if (!cache_list_undeclared(&project->tree, &undeclared, err))
        return false;
    defaults_read(top, tracked, &defaults);
    VECTOR_EACH (entry, &project->cache) {
        AUTO_FREE char *name = environment_name(*entry);
        const char *value = *entry + strlen(name) + 1;
        AUTO_STRVEC values = {0};
        list_values(&defaults, name, &values);
        if (is_of_project(name) &&
            (values.count ? !may_be_default(&values, value) : strvec_contains(&undeclared, name)))
            strvec_format(&project->choices, "%s=%s", name, canonical(value));
    }
    return true;
}

void defaults_compare(const struct defaults *ours, const struct defaults *theirs, const struct strvec *cache,
                      struct strvec *left_to_them, struct strvec *changes)
{
    VECTOR_EACH (entry, cache) {
        AUTO_FREE char *name = environment_name(*entry);
        const char *value = *entry + strlen(name) + 1;
        AUTO_STRVEC our_values = {0};
        AUTO_STRVEC their_values = {0};
        list_values(ours, name, &our_values);
        list_values(theirs, name, &their_values);
        AUTO_FREE char *here = strvec_join(&our_values, "\" or \"");
        AUTO_FREE char *there = strvec_join(&their_values, "\" or \"");
        if (!our_values.count || !their_values.count || text_equal(here, there))
            continue;
        bool is_left = is_of_project(name) && is_same_value(here, value);
        if (is_left)
            strvec_push(left_to_them, name);
        AUTO_FREE char *effect =
            is_left ? xstrdup("each is built with its own")
                    : xasprintf("both are given \"%s\" from your cache, so that change may go unmeasured", value);
        strvec_format(changes, "the default of %s is \"%s\" in your tree and \"%s\" in the other commit; %s", name,
                      here, there, effect);
    }
}
