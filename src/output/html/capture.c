/* Loads the detail of one launch, or of the whole program, into a page's blobs. */
#include "output/html/parts.h"

#include "output/html/instructions.h"
#include "output/html/timeline.h"

enum { NOTE_LIMIT = 20 };

struct streams {
    struct timeline *timeline;
    struct timeline *instruction_timeline;
    struct instruction_keeper *instructions;
};

static void visit_span(const struct span *span, void *context)
{
    const struct streams *streams = context;
    timeline_add(span->part == DETAIL_TIMELINE ? streams->timeline : streams->instruction_timeline, span);
}

static void visit_instruction(const struct instruction *instruction, void *context)
{
    const struct streams *streams = context;
    instruction_keeper_add(streams->instructions, instruction);
}

static void visit_span_to_bin(const struct span *span, void *timeline)
{
    timeline_add(timeline, span);
}

static long store_timeline(struct blob_store *blobs, struct timeline *timeline, const detail_source_list *sources,
                           enum detail_part part)
{
    long number = BLOB_NO_ROOM;
    if (timeline_span_count(timeline) <= TIMELINE_SPAN_LIMIT)
        number = blob_add(blobs, timeline_document(timeline));
    if (number != BLOB_NO_ROOM)
        return number;
    timeline_start_binning(timeline, blob_room_bytes(blobs));
    AUTO_DETAIL again = {.wanted = part, .visit_span = visit_span_to_bin, .context = timeline};
    detail_load(sources, &again);
    return blob_add(blobs, timeline_document(timeline));
}

json_t *capture_detail(const struct profile *profile, const detail_source_list *sources, struct blob_store *blobs,
                       struct detail *detail)
{
    AUTO_TIMELINE timeline = timeline_new();
    AUTO_TIMELINE instruction_timeline = timeline_new();
    AUTO_INSTRUCTIONS instructions = {0};
    struct streams streams = {timeline, instruction_timeline, &instructions};
    *detail = (struct detail){
        .wanted = DETAIL_ALL, .visit_span = visit_span, .visit_instruction = visit_instruction, .context = &streams};
    detail_load(sources, detail);
    detail->context = NULL;

    /* Timelines go last, because they alone can shrink to the room that is left. */
    json_t *parts = json_object();
    blob_put(blobs, parts, "source", source_document(profile, detail, blobs));
    parts_put(blobs, parts, detail);
    blob_put(blobs, parts, "instructions", instruction_keeper_document(&instructions, profile));
    if (timeline_span_count(timeline))
        json_put(parts, "timeline", json_integer(store_timeline(blobs, timeline, sources, DETAIL_TIMELINE)));
    if (timeline_span_count(instruction_timeline))
        json_put(parts, "instructionTimeline",
                 json_integer(store_timeline(blobs, instruction_timeline, sources, DETAIL_INSTRUCTION_TIMELINE)));
    return json_pack("{soso}", "parts", parts, "notes", part_texts(&detail->notes, NOTE_LIMIT));
}
