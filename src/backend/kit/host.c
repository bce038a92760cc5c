#include "backend/kit/host.h"

#include "base/json.h"
#include "base/text.h"
#include "format/lines.h"

#include <string.h>
#include <sys/utsname.h>

json_t *host_conditions(void)
{
    json_t *conditions = json_object();
    struct utsname system;
    if (uname(&system) == 0)
        json_put_text(conditions, "chip", system.machine);
    struct error ignored;
    AUTO_LINES lines = NULL;
    struct line line;
    bool opened = lines_open("/proc/cpuinfo", &lines, &ignored);
    while (opened && lines_next_with(lines, ':', &line)) {
        if (text_starts_with(line.text, "model name") || text_starts_with(line.text, "CPU part")) {
            json_put_text(conditions, "cpu", text_trim(strchr(line.text, ':') + 1));
            break;
        }
    }
    return conditions;
}

bool object_is_own(const char *object)
{
    static const char *const system_objects[] = {
        "/usr/lib*/*",   "/lib*/*",     "/usr/bin/*",      "/bin/*",    "/usr/sbin/*", "/sbin/*",
        "*/vgpreload_*", "*/libc.so.*", "*/ld-linux*.so*", "[?][?][?]", NULL};
    return !text_matches_any(object, system_objects);
}
