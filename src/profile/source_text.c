#include "profile/source_text.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { LINE_LIMIT_BYTES = 160, HASH_DIGITS = 6 };

void source_text_load(const struct profile *profile, const struct kernel *kernel, struct detail *out)
{
    out->wanted = DETAIL_SOURCE;
    out->only_source_text = true;
    VECTOR_EACH (launch, &kernel->launches)
        if (launch->sources.count) {
            detail_load(&launch->sources, out);
            break;
        }
    detail_load(&profile->sources, out);
}

static const char *find_file(const struct profile *profile, const struct detail *detail, const char *file)
{
    VECTOR_EACH (source, &detail->files) {
        if (!text_equal(path_name(source->path), path_name(file)))
            continue;
        AUTO_FREE char *path = profile_short_path(profile, source->path);
        if (text_equal(path, file))
            return source->text;
    }
    return NULL;
}

const char *source_text_line(const struct profile *profile, const struct detail *detail, const char *file, long line,
                             struct arena *arena)
{
    const char *text = line > 0 ? find_file(profile, detail, file) : NULL;
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    if (!text)
        return NULL;
    text += strspn(text, " \t");
    size_t length = strcspn(text, "\r\n");
    if (length <= LINE_LIMIT_BYTES)
        return length ? arena_copy_bytes(arena, text, length) : NULL;
    for (length = LINE_LIMIT_BYTES; length && ((unsigned char)text[length] & 0xC0) == 0x80;)
        length--;
    return arena_format(arena, "%.*s...", (int)length, text);
}

const char *source_text_hash(const char *text, struct arena *arena)
{
    return text ? arena_format(arena, "%.*s", HASH_DIGITS, hash_bytes(text, strlen(text)).hex) : NULL;
}
