#include "collect/program/mentions.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/elf.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

enum {
    STRING_LIMIT_BYTES = 1024,
    SCRIPT_LIMIT_BYTES = 4 << 20,
    SHORTEST_FOLDER_NAME = 3,
    SHORT_OPERAND_BYTES = 4,
    LONG_OPERAND_BYTES = 8,
};

static void name_set_add(struct name_set *set, const char *name, size_t length)
{
    intern_add(&set->names, name, length);
    set->lengths[(unsigned char)*name] |= UINT64_C(1) << length % 64;
}

static bool name_set_has(const struct name_set *set, const char *name, size_t length)
{
    return length && (set->lengths[(unsigned char)*name] >> length % 64 & 1) &&
           intern_find(&set->names, name, length) != INTERN_ABSENT;
}

static void add_first_names(struct mentions *mentions, const char *folder)
{
    struct error ignored;
    AUTO_STRVEC names = {0};
    tree_list_names(folder, &names, &ignored);
    strvec_push_all(&names, ".", "..", NULL);
    VECTOR_EACH (name, &names)
        name_set_add(&mentions->first_names, *name, strlen(*name));
}

void mentions_init(struct mentions *mentions, const struct strvec *environment, const struct strvec *folders)
{
    VECTOR_EACH (variable, environment)
        name_set_add(&mentions->known_variables, *variable, strcspn(*variable, "="));
    strvec_extend(&mentions->folders, folders);
    VECTOR_EACH (folder, folders)
        add_first_names(mentions, *folder);
    add_first_names(mentions, "/");
}

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool is_path_byte(char byte)
{
    return is_name_byte(byte) || byte == '.' || byte == '-' || byte == '/' || (unsigned char)byte > 127;
}

static void try_variable(struct mentions *mentions, const char *name, size_t length)
{
    if (name_set_has(&mentions->known_variables, name, length))
        intern_add(&mentions->variables, name, length);
}

static void try_path(struct mentions *mentions, const char *start, const char *end, bool may_be_folder)
{
    AUTO_FREE char *name = xstrndup(start, (size_t)(end - start));
    if (!name[strspn(name, "./")])
        return;
    VECTOR_EACH (folder, &mentions->folders) {
        AUTO_FREE char *path = path_join(*folder, name);
        if (may_be_folder ? path_exists(path) : path_is_file(path))
            intern_add_text(&mentions->paths, path);
    }
}

/* A linker keeps a string inside any longer one that ends with it, so each end of the text may be a path. */
static void try_path_ends(struct mentions *mentions, const char *text, const char *end, bool is_whole_string)
{
    const char *name_end = end;
    bool is_path_like = false;
    for (const char *start = end; start-- > text;) {
        bool starts_word = start == text || !is_path_byte(start[-1]);
        is_path_like |= *start == '/' || *start == '.';
        bool is_plain_name = is_whole_string && start == text;
        const char *first = start + (*start == '/');
        bool could_be = *start == '/' ? starts_word : is_path_like || (is_whole_string && starts_word);
        if (could_be && name_set_has(&mentions->first_names, first, (size_t)(name_end - first)))
            try_path(mentions, start, end,
                     (is_path_like && starts_word) || (is_plain_name && end - start >= SHORTEST_FOLDER_NAME));
        if (*start == '/')
            name_end = start;
    }
}

/* "input/x_%03d.bin" stands for each file that it could be. */
static void try_format(struct mentions *mentions, const char *format)
{
    static const char *const of_system[] = {"/proc/*", "/sys/*", "/dev/*", "/%*", "/{*", "%*", "{*", NULL};
    if (!strpbrk(format, "./") || strpbrk(format, " :=*?[") || text_matches_any(format, of_system))
        return;
    AUTO_STRBUF pattern = {0};
    for (const char *at = format; *at; at++) {
        bool is_field = *at == '%' || *at == '{';
        if (is_field)
            at += *at == '%' ? 1 + strspn(at + 1, "0123456789.hlz") : strcspn(at, "}");
        if (!*at)
            return;
        strbuf_add_bytes(&pattern, is_field ? "*" : at, 1);
    }
    if (strspn(strbuf_text(&pattern), "./*") == pattern.length)
        return;
    VECTOR_EACH (folder, &mentions->folders) {
        AUTO_FREE char *absolute = path_join(*folder, pattern.data);
        AUTO(globfree) glob_t found = {0};
        glob(absolute, GLOB_NOSORT, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (path_is_file(found.gl_pathv[i]))
                intern_add_text(&mentions->paths, found.gl_pathv[i]);
    }
}

/* `end` is its terminator. */
static void add_string(struct mentions *mentions, const char *string, const char *end)
{
    for (const char *name = end; name-- > string && is_name_byte(*name);)
        try_variable(mentions, name, (size_t)(end - name));
    try_path_ends(mentions, string, end, true);
    const char *word = string;
    bool has_field = false;
    for (const char *at = string; at < end; at++) {
        if (is_path_byte(*at))
            continue;
        has_field |= *at == '%' || *at == '{';
        try_path_ends(mentions, word, at, false);
        word = at + 1;
    }
    if (has_field)
        try_format(mentions, string);
}

static void add_constants(const char *bytes, size_t length, void *mentions)
{
    const char *string = bytes;
    for (const char *at = bytes; at < bytes + length; at++) {
        if ((unsigned char)*at >= ' ')
            continue;
        if (!*at && at > string)
            add_string(mentions, at - string > STRING_LIMIT_BYTES ? at - STRING_LIMIT_BYTES : string, at);
        string = at + 1;
    }
}

static uint16_t pair_at(const char *bytes)
{
    uint16_t pair = 0;
    memcpy(&pair, bytes, sizeof(pair));
    return pair;
}

/* A C++ compiler may build a short std::string from the operands of instructions, 4 or 8 bytes at a time. */
static void add_operands(const char *code, size_t length, void *context)
{
    struct mentions *mentions = context;
    AUTO_FREE bool *starts_name = xcalloc(UINT16_MAX + 1, sizeof(*starts_name));
    VECTOR_EACH (name, &mentions->known_variables.names.keys)
        if (name->length >= SHORT_OPERAND_BYTES)
            starts_name[pair_at(name->bytes)] = true;
        else
            try_variable(mentions, name->bytes, name->length);
    for (size_t at = 0; at + LONG_OPERAND_BYTES <= length; at++) {
        if (!starts_name[pair_at(code + at)])
            continue;
        VECTOR_EACH (name, &mentions->known_variables.names.keys) {
            size_t width = name->length < LONG_OPERAND_BYTES ? SHORT_OPERAND_BYTES : LONG_OPERAND_BYTES;
            if (name->length >= width && *name->bytes == code[at] && memcmp(name->bytes, code + at, width) == 0)
                try_variable(mentions, name->bytes, name->length);
        }
    }
}

void mentions_add_binary(struct mentions *mentions, const char *path)
{
    static const char *const constants[] = {".rodata*", ".lrodata*", ".data", NULL};
    static const char *const code[] = {".text*", NULL};
    static const char *const reads_variables[] = {"getenv", "secure_getenv", NULL};
    static const char *const of_cxx[] = {"_Z*", "__gxx_personality*", NULL};
    elf_visit_sections(path, constants, add_constants, mentions);
    if (elf_has_dynamic_symbol(path, reads_variables) && elf_has_dynamic_symbol(path, of_cxx))
        elf_visit_sections(path, code, add_operands, mentions);
}

void mentions_add_text(struct mentions *mentions, const char *text)
{
    while (*text) {
        size_t length = 0;
        while (is_name_byte(text[length]))
            length++;
        try_variable(mentions, text, length);
        text += length ? length : 1;
    }
}

void mentions_add_script(struct mentions *mentions, const char *path)
{
    static const char *const scripts[] = {"*.py", "*.sh", "*.bash", "*.cmake", "*.pl", "*.rb", "*.js", NULL};
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    AUTO_STRBUF text = {0};
    char start[3] = "";
    if (pread(descriptor, start, 2, 0) == 2 && (text_equal(start, "#!") || text_matches_any(path, scripts)) &&
        file_read_descriptor(descriptor, path, SCRIPT_LIMIT_BYTES, &text, &ignored))
        mentions_add_text(mentions, strbuf_text(&text));
}

void mentions_release(struct mentions *mentions)
{
    intern_release(&mentions->variables);
    intern_release(&mentions->paths);
    intern_release(&mentions->known_variables.names);
    intern_release(&mentions->first_names.names);
    strvec_release(&mentions->folders);
}
