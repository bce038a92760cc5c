#include "backend/msprof/absence.h"

#include "backend/backend.h"
#include "base/json.h"
#include "base/text.h"

#include <string.h>

static const char *explain_simulator(const char *feature)
{
    if (text_matches_any(feature, TEXT_LIST("compute", "memory", "cache", "roofline", "warp-stall")))
        return "the simulator has no hardware counters; run on a device for this";
    return NULL;
}

static const char *explain_chip(const char *chip, const char *feature)
{
    bool is_950 = strstr(chip, "950") != NULL;
    if (!is_950 && text_equal(feature, "warp-stall"))
        return "only an Ascend 950 samples stalls, and only in a SIMT kernel";
    if (!is_950 && text_matches(feature, "*timeline"))
        return "this chip does not trace its pipes; `--simulator` gives a timeline";
    return NULL;
}

const char *msprof_explain_absence(const struct profile *profile, const char *feature)
{
    const char *chip = json_get_text(profile->conditions, "chip");
    bool is_simulated = text_equal(json_get_text(profile->conditions, "mode"), "simulator");
    bool is_own = json_get_text(profile->provenance, "status") != NULL;
    if (text_equal(feature, "source") && !is_own)
        return is_simulated ? "the simulator mapped no cost to a line; compile the kernel with `-g`"
                            : "the profiler mapped no cost to a line; that takes both `--aic-metrics=Source` and a "
                              "kernel compiled with `-g`";
    if (text_equal(feature, "onchip-memory") && !is_own)
        return "it comes from the compiler, not the profiler; open the `memory_info*.json` that it writes";
    return is_simulated ? explain_simulator(feature) : chip ? explain_chip(chip, feature) : NULL;
}
