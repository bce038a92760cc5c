#include "double.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct settings settings = {.metrics = "Default", .output = ".", .launch_count = 1};

void say(const char *tag, const char *format, ...)
{
    printf("%s[%s]%*s", settings.old_release ? "2026-01-02 03:04:05 " : "", tag, 6 - (int)strlen(tag), "");
    if (!settings.old_release && strcmp(variable("MSOPT_LOG_LEVEL", "1"), "0") == 0)
        fputs("[2026-01-02 03:04:05] [Thread-1497596] [op_profiling/main.cpp:51] ", stdout);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

void leave(int status)
{
    exit(settings.front_end ? 0 : status);
}

const char *variable(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

long number_variable(const char *name, long fallback)
{
    return variable(name, NULL) ? strtol(variable(name, ""), NULL, 10) : fallback;
}

bool list_has(const char *list, char separator, const char *item)
{
    for (const char *end = NULL; *list; list = *end ? end + 1 : end) {
        end = strchrnul(list, separator);
        if ((size_t)(end - list) == strlen(item) && strncasecmp(list, item, strlen(item)) == 0)
            return true;
    }
    return false;
}

bool asked(const char *metric)
{
    return list_has(settings.metrics, ',', metric);
}

bool fault(const char *name)
{
    char faults[256];
    char *rest = faults;
    snprintf(faults, sizeof(faults), "%s", variable("DOUBLE_FAULT", ""));
    bool merged = strchr(settings.metrics, ',') != strrchr(settings.metrics, ',');
    for (char *metric = NULL; (metric = strsep(&rest, " "));)
        if (strcmp(strsep(&metric, ":"), name) == 0 &&
            (!metric || asked(metric) || (merged && strcmp(metric, "merged") == 0)))
            return true;
    return false;
}

const char *text_of(const char *format, ...)
{
    static char texts[16][PATH_MAX];
    static unsigned next;
    char *text = texts[next++ % COUNT(texts)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, PATH_MAX, format, arguments);
    va_end(arguments);
    return text;
}

bool make_folders(const char *path)
{
    if (mkdir(path, 0750) == 0 || errno == EEXIST)
        return true;
    char parent[PATH_MAX];
    snprintf(parent, sizeof(parent), "%s", path);
    char *slash = strrchr(parent, '/');
    if (errno != ENOENT || !slash || slash == parent)
        return false;
    *slash = '\0';
    return make_folders(parent) && mkdir(path, 0750) == 0;
}

FILE *create(const char *folder, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", folder, name);
    FILE *file = make_folders(folder) ? fopen(path, "we") : NULL;
    if (!file) {
        say("ERROR", "Mkdir [%s] failed", folder);
        leave(0);
    }
    return file;
}

void cut_file(const char *folder, const char *name)
{
    const char *path = text_of("%s/%s", folder, name);
    struct stat status;
    if (stat(path, &status) == 0 && truncate(path, status.st_size > 9000 ? 1001 : status.st_size - 41) != 0)
        abort();
}

struct section section_begin(FILE *file, int id, const char *path)
{
    struct section section = {.file = file, .header_offset = ftell(file), .id = id};
    char header[12 + 4096] = {0};
    if (path)
        snprintf(header + 12, 4096, "%s", path);
    fwrite(header, 1, path ? sizeof(header) : 12, file);
    section.body_offset = ftell(file);
    return section;
}

void section_end(struct section section)
{
    uint64_t length = (uint64_t)(ftell(section.file) - section.body_offset);
    unsigned char padding = -length % 4;
    fwrite("\0\0\0", 1, padding, section.file);
    unsigned char header[12] = {[8] = section.id, [9] = padding, [10] = section.id == 4 ? 0 : 0x5A, [11] = 0x5A};
    for (int i = 0; i < 8; i++)
        header[i] = (length + padding) >> (8 * i);
    fseek(section.file, section.header_offset, SEEK_SET);
    fwrite(header, 1, sizeof(header), section.file);
    fseek(section.file, 0, SEEK_END);
}
