#include "backend/msprof_task/msprof_task.h"

#include "base/json.h"

#include <stdlib.h>

#define PROGRAM_KEY "program_line"

static json_t *save(const void *values)
{
    const struct task_findings *findings = values;
    json_t *saved = launch_choice_findings.save(&findings->choice);
    if (findings->program_line)
        json_put_text(saved, PROGRAM_KEY, findings->program_line);
    return saved;
}

static void load(void *values, const json_t *saved)
{
    struct task_findings *findings = values;
    launch_choice_findings.load(&findings->choice, saved);
    AUTO_FREE char *line = json_get_bytes(saved, PROGRAM_KEY);
    if (line)
        string_replace(&findings->program_line, line);
}

static void release(void *values)
{
    struct task_findings *findings = values;
    launch_choice_findings.release(&findings->choice);
    free(findings->program_line);
}

const struct findings_type msprof_task_findings_type = {
    .size_bytes = sizeof(struct task_findings), .save = save, .load = load, .release = release};
