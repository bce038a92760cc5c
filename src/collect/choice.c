#include "collect/choice.h"

#include "base/text.h"

static void add_block(struct block_choice *choice, enum block block, const char *requested_by)
{
    choice->blocks |= BLOCK_BIT(block);
    strvec_push_unique(&choice->requested_by[block], requested_by);
}

bool choice_resolve(const struct feature_request *request, struct block_choice *out, struct error *err)
{
    const struct preset_row *preset = preset_find(request->preset, err);
    if (!preset)
        return false;
    out->by_feature = request->features.count > 0;
    out->timing_only = !out->by_feature && text_equal(preset->name, "timing");
    AUTO_STRVEC names = {0};
    if (out->by_feature)
        strvec_extend(&names, &request->features);
    else
        strvec_split(&names, preset->features, " ");

    VECTOR_EACH (name, &names) {
        const struct feature_row *feature = feature_find(*name, err);
        if (!feature)
            return false;
        strvec_push_unique(&out->features, feature->name);
        BLOCK_EACH (block, feature->blocks)
            add_block(out, block, feature->name);
        out->named |= out->by_feature ? feature->blocks : 0;
        if (feature->primary == BLOCK_SOURCE && !text_equal(request->source_stall, "off"))
            add_block(out, BLOCK_WARP_STALL, "source:optional-stall-augmentation");
    }
    return true;
}

void choice_add(struct block_choice *choice, block_set blocks, const char *requested_by)
{
    BLOCK_EACH (block, blocks & ~choice->blocks)
        add_block(choice, block, requested_by);
}

void choice_follow_lines(struct block_choice *choice, const struct lines_build *lines)
{
    const block_set counters = BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA);
    if ((lines->program || lines->failure) && !(choice->blocks & counters))
        add_block(choice, BLOCK_RAW_DATA, "source:figures-of-the-shipped-program");
    if (lines->failure)
        choice->named |= BLOCK_BIT(BLOCK_SOURCE);
}

struct run_wishes choice_wishes(const struct block_choice *choice, const struct request *request)
{
    return (struct run_wishes){
        .preset = request->features.preset,
        .by_feature = choice->by_feature,
        .features = &choice->features,
        .kernel_name = request->capture.kernel_name,
        .build_config = &request->program.build_config,
        .validation_notes = &request->program.validation_notes,
        .rebuild_command = request->program.debug_rebuild_command,
        .preflight_cache_seconds = request->run.preflight_cache_seconds,
        .dry_run = request->run.dry_run,
        .reuse_requested = request->run.reuse_existing,
    };
}

void choice_release(struct block_choice *choice)
{
    strvec_release(&choice->features);
    BLOCK_EACH (block, BLOCK_ALL)
        strvec_release(&choice->requested_by[block]);
}
