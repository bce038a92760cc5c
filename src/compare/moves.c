/* The source lines and functions whose cost moved.
 *
 * An edit renumbers the lines below it, which must not look like a change to each of them. So lines of one file with
 * the same text (or, where a side knows nothing of it, the same cost) are first taken to be the same line. Each
 * other line is shifted as its nearest such neighbour was, and is paired with the line near there that reads most like
 * it, or else with the line at that very place. */
#include "compare/steps.h"

#include "base/path.h"
#include "base/text.h"
#include "profile/kernel_name.h"
#include "profile/source_text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Only the costliest lines can explain a change, and pairing them takes quadratic time. */
enum { CONSIDERED_LINE_LIMIT = 1000, KEPT_MOVE_LIMIT = 10 };
/* How far an edited line is looked for, and how much of its text is read. */
enum { EDIT_REACH_LINES = 8, LIKENESS_BYTES = 200 };

struct paired_line {
    const struct line_cost *cost;
    double launch_cost;
    const char *text; /* NULL if the result does not hold it */
    const char *text_hash;
    size_t file; /* equal for the same file on both sides */
    struct paired_line *partner;
    bool is_anchor;
};

struct side {
    struct paired_line *lines;
    size_t count;
    double unlisted_cost; /* the most that a line not in `lines` can have cost */
};

static struct side open_side(struct arena *arena, const struct profile *profile, const struct kernel *kernel)
{
    AUTO_DETAIL source = {0};
    source_text_load(profile, kernel, &source);
    size_t count = kernel->lines.count < CONSIDERED_LINE_LIMIT ? kernel->lines.count : CONSIDERED_LINE_LIMIT;
    struct side side = {arena_allocate(arena, count * sizeof(*side.lines)), count, 0};
    for (size_t i = 0; i < count; i++) {
        const struct line_cost *cost = &kernel->lines.items[i];
        side.lines[i].cost = cost;
        side.lines[i].launch_cost = kernel_cost_per_launch(kernel, cost->cost);
        side.lines[i].text = source_text_line(profile, &source, cost->file, cost->line, arena);
        side.lines[i].text_hash = cost->text_hash ? cost->text_hash : source_text_hash(side.lines[i].text, arena);
    }
    double cheapest = kernel->lines.items[count - 1].cost;
    side.unlisted_cost = kernel_cost_per_launch(
        kernel, count < kernel->lines.count ? cheapest : fmin(cheapest, kernel->omitted_line_cost));
    return side;
}

/* A file that the other side does not have under this path is known by its name: the tree may have moved. */
static void number_files(const struct side *side, const struct side *other, struct intern *keys)
{
    AUTO_INTERN other_paths = {0};
    for (size_t i = 0; i < other->count; i++)
        intern_add_text(&other_paths, other->lines[i].cost->file);
    for (size_t i = 0; i < side->count; i++) {
        const char *path = side->lines[i].cost->file;
        bool shared = intern_find_text(&other_paths, path) != INTERN_ABSENT;
        side->lines[i].file = intern_add_text(keys, shared ? path : path_name(path));
    }
}

static bool is_twin(const struct paired_line *left, const struct paired_line *right)
{
    if (left->file != right->file)
        return false;
    if (left->text_hash && right->text_hash)
        return text_equal(left->text_hash, right->text_hash);
    return difference_of(left->launch_cost, right->launch_cost) == 0;
}

static void join(struct paired_line *base, struct paired_line *current, bool is_anchor)
{
    base->partner = current;
    current->partner = base;
    base->is_anchor = is_anchor;
}

/* The unpaired twin of `line` that is nearest to `expected`, and how many there are. */
static struct paired_line *find_twin(const struct side *side, const struct paired_line *line, long expected,
                                     size_t *count)
{
    struct paired_line *nearest = NULL;
    *count = 0;
    for (struct paired_line *other = side->lines; other < side->lines + side->count; other++) {
        if (other->partner || !is_twin(line, other))
            continue;
        (*count)++;
        if (!nearest || labs(other->cost->line - expected) < labs(nearest->cost->line - expected))
            nearest = other;
    }
    return nearest;
}

static void pair_anchors(const struct side *base, const struct side *current)
{
    for (struct paired_line *line = base->lines; line < base->lines + base->count; line++) {
        size_t here = 0;
        size_t there = 0;
        find_twin(base, line, 0, &here);
        struct paired_line *twin = find_twin(current, line, 0, &there);
        if (twin && here == 1 && there == 1)
            join(line, twin, true);
    }
}

static long expected_number(const struct side *base, const struct paired_line *line)
{
    const struct paired_line *nearest = NULL;
    long number = line->cost->line;
    for (const struct paired_line *other = base->lines; other < base->lines + base->count; other++)
        if (other->is_anchor && other->file == line->file &&
            (!nearest || labs(other->cost->line - number) < labs(nearest->cost->line - number)))
            nearest = other;
    return nearest ? number + nearest->partner->cost->line - nearest->cost->line : number;
}

static struct paired_line *find_numbered(const struct side *side, size_t file, long number)
{
    for (struct paired_line *line = side->lines; line < side->lines + side->count; line++)
        if (!line->partner && line->file == file && line->cost->line == number)
            return line;
    return NULL;
}

/* Moves `*text` to its next name or number before `end`, and gives that word's length, or 0. */
static size_t next_word(const char **text, const char *end)
{
    while (*text < end && !isalnum((unsigned char)**text))
        (*text)++;
    size_t length = 0;
    while (*text + length < end && (isalnum((unsigned char)(*text)[length]) || (*text)[length] == '_'))
        length++;
    return length;
}

static bool has_word(const char *text, const char *word, size_t word_length)
{
    const char *end = text + strnlen(text, LIKENESS_BYTES);
    for (size_t length; (length = next_word(&text, end)); text += length)
        if (length == word_length && memcmp(text, word, length) == 0)
            return true;
    return false;
}

/* The share of the words of `text` that `other` has too. */
static double shared_words(const char *text, const char *other)
{
    const char *end = text + strnlen(text, LIKENESS_BYTES);
    size_t count = 0;
    size_t shared = 0;
    for (size_t length; (length = next_word(&text, end)); text += length, count++)
        shared += has_word(other, text, length);
    return count ? (double)shared / (double)count : 0;
}

/* The unpaired line near `expected` that reads most like `line`. Any two loops share half of their words. */
static struct paired_line *find_edited(const struct side *side, const struct paired_line *line, long expected)
{
    struct paired_line *best = NULL;
    double best_likeness = 0.7;
    for (struct paired_line *other = side->lines; line->text && other < side->lines + side->count; other++) {
        if (other->partner || !other->text || other->file != line->file ||
            labs(other->cost->line - expected) > EDIT_REACH_LINES)
            continue;
        double likeness = (shared_words(line->text, other->text) + shared_words(other->text, line->text)) / 2;
        if (likeness > best_likeness || (best && likeness >= best_likeness && other->cost->line == expected)) {
            best = other;
            best_likeness = likeness;
        }
    }
    return best;
}

enum pairing_round { ROUND_TWIN_IN_PLACE, ROUND_TWIN, ROUND_EDITED, ROUND_SAME_PLACE };

static void pair_round(const struct side *base, const struct side *current, enum pairing_round round)
{
    for (struct paired_line *line = base->lines; line < base->lines + base->count; line++) {
        if (line->partner)
            continue;
        long expected = expected_number(base, line);
        size_t count = 0;
        struct paired_line *other = round == ROUND_TWIN     ? find_twin(current, line, expected, &count)
                                    : round == ROUND_EDITED ? find_edited(current, line, expected)
                                                            : find_numbered(current, line->file, expected);
        if (other && (round != ROUND_TWIN_IN_PLACE || is_twin(line, other)))
            join(line, other, false);
    }
}

double cost_change_size(const struct cost_change *change)
{
    return difference_of(isnan(change->base) ? change->bound : change->base,
                         isnan(change->current) ? change->bound : change->current);
}

/* An absent side is 0 if nothing was left out there, and otherwise anything up to `unlisted_cost`. */
static void add_move(struct arena *arena, cost_change_list *list, struct cost_change move, double unlisted_cost)
{
    if (isnan(move.base) || isnan(move.current)) {
        if (fmax(move.base, move.current) <= unlisted_cost)
            return;
        move.bound = unlisted_cost;
        if (unlisted_cost <= 0)
            *(isnan(move.base) ? &move.base : &move.current) = 0;
    }
    if (cost_change_size(&move) != 0)
        *ARENA_PUSH(arena, list) = move;
}

static int compare_moves(const void *left, const void *right)
{
    const struct cost_change *a = left;
    const struct cost_change *b = right;
    double a_size = fabs(cost_change_size(a));
    double b_size = fabs(cost_change_size(b));
    if (a_size != b_size)
        return a_size < b_size ? 1 : -1;
    int order = a->name ? strcmp(a->name, b->name) : strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static void keep_largest(cost_change_list *list)
{
    VECTOR_SORT(list, compare_moves);
    list->count = list->count < KEPT_MOVE_LIMIT ? list->count : KEPT_MOVE_LIMIT;
}

static void find_line_moves(struct comparison *comparison, struct kernel_change *kernel)
{
    struct arena scratch = {0};
    struct side base = open_side(&scratch, comparison->base, kernel->base);
    struct side current = open_side(&scratch, comparison->current, kernel->current);
    AUTO_INTERN files = {0};
    number_files(&base, &current, &files);
    number_files(&current, &base, &files);
    pair_anchors(&base, &current);
    for (enum pairing_round round = ROUND_TWIN_IN_PLACE; round <= ROUND_SAME_PLACE; round++)
        pair_round(&base, &current, round);

    for (const struct paired_line *line = current.lines; line < current.lines + current.count; line++)
        add_move(&comparison->arena, &kernel->lines,
                 (struct cost_change){.file = line->cost->file,
                                      .line = line->cost->line,
                                      .text = line->text,
                                      .base = line->partner ? line->partner->launch_cost : (double)NAN,
                                      .current = line->launch_cost},
                 base.unlisted_cost);
    for (const struct paired_line *line = base.lines; line < base.lines + base.count; line++)
        if (!line->partner)
            add_move(&comparison->arena, &kernel->lines,
                     (struct cost_change){.file = line->cost->file,
                                          .line = line->cost->line,
                                          .text = line->text,
                                          .base = line->launch_cost,
                                          .current = NAN,
                                          .only_in_base = true},
                     current.unlisted_cost);
    keep_largest(&kernel->lines);
    VECTOR_EACH (move, &kernel->lines)
        move->text = arena_copy(&comparison->arena, move->text);
    arena_release(&scratch);
}

static struct cost_change *find_function(cost_change_list *all, struct intern *names,
                                         const struct function_cost *function)
{
    AUTO_FREE char *key = kernel_name_stable(function->name);
    size_t index = intern_add_text(names, key);
    if (index == all->count)
        *VECTOR_PUSH(all) = (struct cost_change){
            .name = function->name, .file = function->file, .line = -1, .base = NAN, .current = NAN};
    return &all->items[index];
}

static double unlisted_function_cost(const struct kernel *kernel)
{
    return kernel_cost_per_launch(
        kernel, fmin(kernel->omitted_function_cost, kernel->functions.items[kernel->functions.count - 1].cost));
}

static void find_function_moves(struct comparison *comparison, struct kernel_change *kernel)
{
    AUTO_INTERN names = {0};
    cost_change_list all = {0};
    VECTOR_EACH (function, &kernel->current->functions) {
        struct cost_change *move = find_function(&all, &names, function);
        move->current = fmax(move->current, 0) + kernel_cost_per_launch(kernel->current, function->cost);
    }
    VECTOR_EACH (function, &kernel->base->functions) {
        struct cost_change *move = find_function(&all, &names, function);
        move->base = fmax(move->base, 0) + kernel_cost_per_launch(kernel->base, function->cost);
        move->only_in_base = isnan(move->current);
    }
    VECTOR_EACH (move, &all)
        add_move(&comparison->arena, &kernel->functions, *move,
                 unlisted_function_cost(move->only_in_base ? kernel->current : kernel->base));
    keep_largest(&kernel->functions);
    free(all.items);
}

void comparison_find_moves(struct comparison *comparison, struct kernel_change *kernel)
{
    if (kernel->base->lines.count && kernel->current->lines.count &&
        text_equal(comparison->base->line_cost_unit, comparison->current->line_cost_unit))
        find_line_moves(comparison, kernel);
    size_t base_count = kernel->base->functions.count;
    size_t current_count = kernel->current->functions.count;
    /* A lone function is the kernel itself. */
    if (base_count && current_count && base_count + current_count > 2)
        find_function_moves(comparison, kernel);
}
