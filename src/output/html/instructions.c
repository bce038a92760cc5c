#include "output/html/instructions.h"

#include "output/html/blobs.h"

#include <math.h>
#include <stdlib.h>

enum { INSTRUCTION_LIMIT = 10000 };

struct kept_instruction {
    size_t order;
    double weight;
    char *file;
    json_t *row; /* lacks the file's number until the document is made */
};

static int by_order(const void *left, const void *right)
{
    const struct kept_instruction *a = left;
    const struct kept_instruction *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

static int by_falling_weight(const void *left, const void *right)
{
    const struct kept_instruction *a = left;
    const struct kept_instruction *b = right;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return by_order(left, right);
}

static void drop_from(struct instruction_keeper *keeper, size_t count)
{
    for (; keeper->kept.count > count; keeper->kept.count--) {
        free(keeper->kept.items[keeper->kept.count - 1].file);
        json_decref(keeper->kept.items[keeper->kept.count - 1].row);
    }
}

static void drop_cheapest(struct instruction_keeper *keeper)
{
    if (keeper->kept.count <= INSTRUCTION_LIMIT)
        return;
    VECTOR_SORT(&keeper->kept, by_falling_weight);
    drop_from(keeper, INSTRUCTION_LIMIT);
    keeper->has_floor = true;
    keeper->floor = keeper->kept.items[INSTRUCTION_LIMIT - 1].weight;
}

static double weight_of(const struct instruction *instruction)
{
    if (!isnan(instruction->cost))
        return instruction->cost;
    return isnan(instruction->executed) ? 0 : instruction->executed;
}

void instruction_keeper_add(struct instruction_keeper *keeper, const struct instruction *instruction)
{
    size_t order = keeper->seen_count++;
    double weight = weight_of(instruction);
    if (keeper->has_floor && weight <= keeper->floor)
        return;
    json_t *row = json_pack(
        "[ooooooooo]", blob_label(instruction->address), blob_label(instruction->text), blob_label(instruction->pipe),
        json_quantity(instruction->cost), json_quantity(instruction->executed), json_quantity(instruction->registers),
        json_quantity(instruction->stall_samples), blob_label(instruction->top_stall), blob_count(instruction->line));
    *VECTOR_PUSH(&keeper->kept) =
        (struct kept_instruction){order, weight, instruction->file ? xstrdup(instruction->file) : NULL, row};
    if (keeper->kept.count == 2 * (size_t)INSTRUCTION_LIMIT)
        drop_cheapest(keeper);
}

json_t *instruction_keeper_document(struct instruction_keeper *keeper, const struct profile *profile)
{
    if (!keeper->seen_count)
        return NULL;
    drop_cheapest(keeper);
    VECTOR_SORT(&keeper->kept, by_order);
    AUTO_INTERN paths = {0};
    json_t *files = json_array();
    json_t *rows = json_array();
    VECTOR_EACH (kept, &keeper->kept) {
        long file = kept->file ? (long)intern_add_text(&paths, kept->file) : -1;
        if (file == (long)json_array_size(files))
            json_array_append_new(files, blob_path(profile, kept->file));
        json_array_append_new(kept->row, blob_count(file));
        json_array_append(rows, kept->row);
    }
    return json_pack("{sIsoso}", "total", (json_int_t)keeper->seen_count, "files", files, "rows", rows);
}

void instruction_keeper_release(struct instruction_keeper *keeper)
{
    drop_from(keeper, 0);
    free(keeper->kept.items);
}
