#include "backend/msprof/core_counts.h"

#include "backend/msprof/toolkit.h"
#include "base/json.h"
#include "base/text.h"
#include "format/lines.h"

#include <string.h>

static void read_counts(const char *path, struct msprof_findings *findings)
{
    struct error ignored = {0};
    AUTO_LINES lines = NULL;
    if (!lines_open(path, &lines, &ignored))
        return;
    for (struct line line; lines_next_with(lines, '=', &line);) {
        char *value = line.text;
        const char *key = text_trim(strsep(&value, "="));
        long count = 0;
        if (!value || !text_to_long(value, &count) || count <= 0)
            continue;
        if (text_equal(key, "cube_core_cnt"))
            findings->cube_cores = count;
        else if (text_equal(key, "vector_core_cnt"))
            findings->vector_cores = count;
    }
}

void core_counts_record(const struct strvec *environment, struct profile *profile, struct msprof_findings *findings)
{
    static const char *const machines[] = {"aarch64", "x86_64"};
    const char *home = toolkit_home(environment);
    const char *chip = json_get_text(profile->conditions, "chip");
    for (size_t i = 0; i < ARRAY_SIZE(machines) && home && chip && !strchr(chip, '/'); i++) {
        AUTO_FREE char *path = xasprintf("%s/%s-linux/data/platform_config/%s.ini", home, machines[i], chip);
        read_counts(path, findings);
    }
    core_counts_apply(findings, profile);
}

void core_counts_apply(const struct msprof_findings *findings, struct profile *profile)
{
    if (findings->cube_cores > 0)
        json_put(profile->conditions, "cube_cores", json_integer(findings->cube_cores));
    if (findings->vector_cores > 0)
        json_put(profile->conditions, "vector_cores", json_integer(findings->vector_cores));
}
