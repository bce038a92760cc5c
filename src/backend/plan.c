#include "backend/plan.h"

#include "backend/job.h"
#include "base/dialect.h"
#include "base/json.h"

#include <stdlib.h>

enum { WARNING_LIMIT = 20, WARNING_LIMIT_BYTES = 1000 };

void offer_release(struct offer *offer)
{
    strvec_release(&offer->metrics);
    strvec_release(&offer->options);
    string_replace(&offer->help_text, NULL);
}

struct pass *plan_add_pass(struct plan *plan, enum pass_role role, block_set blocks, const char *metric)
{
    struct pass *pass = VECTOR_PUSH(&plan->passes);
    pass->role = role;
    pass->blocks = blocks;
    string_replace(&pass->metric, metric);
    return pass;
}

void plan_refuse(struct plan *plan, block_set blocks, const char *format, ...)
{
    AUTO_STRBUF reason = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&reason, format, arguments);
    va_end(arguments);
    AUTO_FREE char *spoken = dialect_apply(reason.data);
    BLOCK_EACH (block, blocks)
        string_replace(&plan->unavailable[block], spoken);
}

void plan_release(struct plan *plan)
{
    VECTOR_EACH (pass, &plan->passes) {
        free(pass->metric);
        free(pass->source_file);
        free(pass->condition);
    }
    free(plan->passes.items);
    BLOCK_EACH (block, BLOCK_ALL)
        free(plan->unavailable[block]);
    *plan = (struct plan){0};
}

void verdict_set(struct verdict *verdict, block_set blocks, enum block_status status, const char *format, ...)
{
    AUTO_STRBUF reason = {0};
    va_list arguments;
    va_start(arguments, format);
    if (format)
        strbuf_vformat(&reason, format, arguments);
    va_end(arguments);
    AUTO_FREE char *spoken = dialect_apply(reason.data);
    BLOCK_EACH (block, blocks) {
        verdict->blocks[block].status = status;
        string_replace(&verdict->blocks[block].reason, spoken);
    }
}

void verdict_add_launch(struct verdict *verdict, long device, const char *kernel, long index, const char *result_dir)
{
    struct captured_launch *launch = VECTOR_PUSH(&verdict->launches);
    *launch = (struct captured_launch){.device = device, .index = index};
    string_replace(&launch->kernel, kernel);
    string_replace(&launch->result_dir, result_dir);
}

void verdict_list_launches(struct verdict *verdict, const struct profile *profile, const char *result_dir)
{
    VECTOR_EACH (kernel, &profile->kernels)
        VECTOR_EACH (launch, &(*kernel)->launches)
            verdict_add_launch(verdict, launch->device, (*kernel)->name, launch->index, result_dir);
}

void verdict_add_warning(struct verdict *verdict, const char *line, size_t length)
{
    if (verdict->warnings.count >= WARNING_LIMIT)
        return;
    AUTO_FREE char *text = xstrndup(line, length < WARNING_LIMIT_BYTES ? length : WARNING_LIMIT_BYTES);
    strvec_push_unique(&verdict->warnings, text);
}

void verdict_release(struct verdict *verdict)
{
    BLOCK_EACH (block, BLOCK_ALL) {
        free(verdict->blocks[block].reason);
        json_decref(verdict->blocks[block].coverage);
        json_decref(verdict->blocks[block].artifacts);
    }
    VECTOR_EACH (launch, &verdict->launches) {
        free(launch->kernel);
        free(launch->result_dir);
    }
    free(verdict->launches.items);
    findings_release(&verdict->findings);
    json_decref(verdict->gaps);
    json_decref(verdict->census);
    strvec_release(&verdict->doubts);
    strvec_release(&verdict->warnings);
    *verdict = (struct verdict){0};
}
