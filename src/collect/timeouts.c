#include "collect/timeouts.h"

#include "base/environment.h"
#include "base/text.h"

#include <string.h>
#include <sys/param.h>

enum { DEFAULT_CEILING_SECONDS = 1200, MARGIN_SECONDS = 30 };

bool timeouts_init(struct timeouts *timeouts, const struct run_request *request, struct error *err)
{
    *timeouts = (struct timeouts){.request = request};
    VECTOR_EACH (setting, &request->block_timeouts) {
        AUTO_FREE char *name = environment_name(*setting);
        AUTO_FREE char *id = text_fold_name(name, '_');
        const char *equals = strchr(*setting, '=');
        enum block block = block_find(id);
        long seconds = 0;
        if (!equals || !text_to_long(equals + 1, &seconds) || seconds <= 0 || seconds > INT32_MAX)
            return fail(err, ERROR_INPUT, "--block-timeout takes BLOCK=SECONDS with whole seconds above 0, not \"%s\"",
                        *setting);
        AUTO_FREE char *known = block_set_names(BLOCK_ALL);
        if (block == BLOCK_COUNT)
            return fail(err, ERROR_INPUT, "--block-timeout: unknown block \"%s\"; choose from %s", name, known);
        timeouts->overrides_seconds[block] = seconds;
    }
    return true;
}

static long ceiling(const struct timeouts *timeouts, long floor_seconds)
{
    long given = timeouts->request->timeout_seconds;
    return given != OPTION_UNSET ? given : MAX(DEFAULT_CEILING_SECONDS, floor_seconds);
}

static long block_limit(const struct timeouts *timeouts, enum block block, long floor_seconds)
{
    if (timeouts->overrides_seconds[block])
        return timeouts->overrides_seconds[block];
    const struct block_row *row = &block_rows[block];
    long wanted = MAX(row->timeout_floor_seconds, floor_seconds);
    if (timeouts->request->adaptive_timeout && timeouts->observed_seconds > 0)
        wanted = MAX(wanted, (long)(timeouts->observed_seconds * (double)row->timeout_factor) + MARGIN_SECONDS);
    return MIN(wanted, ceiling(timeouts, floor_seconds));
}

long timeouts_of_block(const struct timeouts *timeouts, enum block block)
{
    return block_limit(timeouts, block, 0);
}

long timeouts_of_pass(const struct timeouts *timeouts, const struct pass *pass)
{
    if (pass->role == PASS_CANARY)
        return MAX(timeouts->request->preflight_timeout_seconds, pass->timeout_floor_seconds);
    long sum = 0;
    bool overridden = false;
    BLOCK_EACH (block, pass->blocks) {
        sum += block_limit(timeouts, block, pass->timeout_floor_seconds);
        overridden |= timeouts->overrides_seconds[block] > 0;
    }
    return overridden ? sum : MIN(sum, ceiling(timeouts, pass->timeout_floor_seconds));
}

void timeouts_record(const struct timeouts *timeouts, struct account *account)
{
    BLOCK_EACH (block, BLOCK_ALL)
        account->blocks[block].timeout_seconds = timeouts_of_block(timeouts, block);
}
