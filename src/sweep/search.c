#include "sweep/search.h"

#include "base/intern.h"
#include "sweep/model.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
    LISTED_LIMIT = 50000, /* a larger grid is only sampled */
    DRAW_LIMIT = 100000,  /* for one choice, where few points are allowed */
    LAST_DRAW_LIMIT = 4000000,
    EXPLORED_COUNT = 10,
    EXPLORED_AFTER_HINTS = 3,
    SPREAD_CANDIDATES = 30,
    POWER_OF_TWO_WORTH = 3, /* as much as so many uses of a value count against it */
    RANDOM_CANDIDATES = 600,
    LEADERS_VARIED = 4,
    NEIGHBOURS_PER_POINT = 160,
    CLIMB_LIMIT = 3,
    PENDING_LIMIT = MODEL_POINT_LIMIT / 4,
};

struct search_trial {
    uint64_t code;
    double speed; /* 0 for a failure */
    size_t order;
};

struct point_search {
    struct search_problem problem;
    uint64_t size;
    uint64_t random;
    size_t next_hint;
    size_t explored_count;
    bool is_listed;
    VECTOR(uint64_t) untried; /* if it is listed */
    VECTOR(struct search_trial) trials;
    struct intern tried;
    size_t told_count;
    struct model *model;
};

/* The most promising of the points looked at so far. */
struct search_choice {
    struct intern seen;
    uint64_t code;
    double promise; /* below 0 while there is none */
};

struct point_search *search_new(const struct search_problem *problem)
{
    struct point_search *search = xcalloc(1, sizeof(*search));
    search->problem = *problem;
    search->size = grid_size(problem->grid);
    search->random = problem->seed;
    search->explored_count = problem->hint_count ? problem->hint_count + EXPLORED_AFTER_HINTS : EXPLORED_COUNT;
    search->model = model_new(problem->grid);
    search->is_listed = search->size <= LISTED_LIMIT;
    for (uint64_t code = 0; search->is_listed && code < search->size; code++)
        if (problem->allows(code, problem->context))
            *VECTOR_PUSH(&search->untried) = code;
    return search;
}

void search_auto_free(struct point_search **search)
{
    if (!*search)
        return;
    free((*search)->untried.items);
    free((*search)->trials.items);
    intern_release(&(*search)->tried);
    model_free((*search)->model);
    free(STEAL(search));
}

static bool is_open(const struct point_search *search, uint64_t code)
{
    return intern_find(&search->tried, &code, sizeof(code)) == INTERN_ABSENT &&
           search->problem.allows(code, search->problem.context);
}

/* Uses up one of `draws_left` for each point that it looks at. */
static bool draw(struct point_search *search, size_t *draws_left, uint64_t *code)
{
    if (search->is_listed && search->untried.count)
        *code = search->untried.items[random_below(&search->random, search->untried.count)];
    if (search->is_listed)
        return search->untried.count > 0;
    while (*draws_left) {
        --*draws_left;
        *code = random_below(&search->random, search->size);
        if (is_open(search, *code))
            return true;
    }
    return false;
}

static void consider(struct point_search *search, uint64_t code, struct search_choice *choice)
{
    size_t seen_count = choice->seen.keys.count;
    if (intern_add(&choice->seen, &code, sizeof(code)) < seen_count || !is_open(search, code))
        return;
    struct levels levels = grid_levels(search->problem.grid, code);
    double promise = fmax(0, model_promise(search->model, &levels));
    if (promise > choice->promise) {
        choice->code = code;
        choice->promise = promise;
    }
}

/* The points that differ in one parameter. Of a long list of values: the two beside it, and some others. */
static void consider_neighbours(struct point_search *search, uint64_t code, struct search_choice *choice)
{
    const struct grid *grid = search->problem.grid;
    for (size_t axis = 0; axis < grid->axis_count; axis++) {
        size_t most = NEIGHBOURS_PER_POINT / grid->axis_count;
        size_t count = grid->axes[axis].count;
        struct levels levels = grid_levels(grid, code);
        size_t own = levels.of[axis];
        for (size_t i = 0; i < count && i < most; i++) {
            uint64_t level = count <= most ? i : i < 3 ? own + count + i - 1 : random_below(&search->random, count);
            levels.of[axis] = (uint32_t)(level % count);
            consider(search, grid_code(grid, &levels), choice);
        }
    }
}

static int by_falling_speed(const void *left_item, const void *right_item)
{
    const struct search_trial *left = left_item;
    const struct search_trial *right = right_item;
    if (left->speed != right->speed)
        return left->speed > right->speed ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

/* When there are too many for the model, it gets the fastest, and the others evenly thinned. */
static void fit(struct point_search *search)
{
    const struct search_trial *trials = search->trials.items;
    size_t told = search->told_count;
    size_t pending = search->trials.count - told < PENDING_LIMIT ? search->trials.count - told : PENDING_LIMIT;
    size_t room = told < MODEL_POINT_LIMIT - pending ? told : MODEL_POINT_LIMIT - pending;
    size_t whole = room / 2;
    struct model_point points[MODEL_POINT_LIMIT];
    sort_array(search->trials.items, told, sizeof(*trials), by_falling_speed);
    for (size_t i = 0; i < room + pending; i++) {
        size_t at = i < whole ? i : i < room ? whole + (i - whole) * (told - whole) / (room - whole) : told + i - room;
        points[i] = (struct model_point){grid_levels(search->problem.grid, trials[at].code),
                                         i < room ? trials[at].speed : (double)NAN};
    }
    model_fit(search->model, points, room + pending);
}

static bool choose_by_model(struct point_search *search, uint64_t *code)
{
    struct search_choice choice = {.promise = -1};
    fit(search);
    for (size_t i = 0; i < LEADERS_VARIED && i < search->told_count; i++)
        consider_neighbours(search, search->trials.items[i].code, &choice);
    size_t draws_left = DRAW_LIMIT;
    for (size_t i = 0; i < RANDOM_CANDIDATES && draw(search, &draws_left, code); i++)
        consider(search, *code, &choice);
    double before = -1;
    for (size_t i = 0; i < CLIMB_LIMIT && choice.promise > before; i++) {
        before = choice.promise;
        consider_neighbours(search, choice.code, &choice);
    }
    intern_release(&choice.seen);
    *code = choice.code;
    return choice.promise >= 0;
}

/* High for values that few points have had, and for powers of two. */
static int novelty_of(const struct point_search *search, uint64_t code)
{
    const struct grid *grid = search->problem.grid;
    struct levels levels = grid_levels(grid, code);
    int novelty = 0;
    for (size_t axis = 0; axis < grid->axis_count; axis++)
        novelty += POWER_OF_TWO_WORTH * axis_has_power_of_two(&grid->axes[axis], levels.of[axis]);
    VECTOR_EACH (trial, &search->trials) {
        struct levels tried = grid_levels(grid, trial->code);
        for (size_t axis = 0; axis < grid->axis_count; axis++)
            novelty -= tried.of[axis] == levels.of[axis];
    }
    return novelty;
}

static bool choose_by_spread(struct point_search *search, uint64_t *code)
{
    size_t draws_left = DRAW_LIMIT;
    int highest = INT_MIN;
    uint64_t drawn = 0;
    for (int i = 0; i < SPREAD_CANDIDATES && draw(search, &draws_left, &drawn); i++) {
        int novelty = novelty_of(search, drawn);
        *code = novelty > highest ? drawn : *code;
        highest = novelty > highest ? novelty : highest;
    }
    return highest > INT_MIN;
}

bool search_is_exploring(const struct point_search *search)
{
    return search->trials.count < search->explored_count;
}

static bool choose(struct point_search *search, uint64_t *code)
{
    while (search->next_hint < search->problem.hint_count)
        if (is_open(search, *code = search->problem.hints[search->next_hint++]))
            return true;
    bool has_model = !search_is_exploring(search) && search->told_count;
    size_t draws_left = LAST_DRAW_LIMIT;
    return (has_model ? choose_by_model : choose_by_spread)(search, code) || draw(search, &draws_left, code);
}

bool search_next(struct point_search *search, uint64_t *code)
{
    if (!choose(search, code))
        return false;
    size_t order = intern_add(&search->tried, code, sizeof(*code));
    *VECTOR_PUSH(&search->trials) = (struct search_trial){*code, NAN, order};
    for (size_t i = 0; i < search->untried.count; i++)
        if (search->untried.items[i] == *code)
            search->untried.items[i] = search->untried.items[--search->untried.count];
    return true;
}

/* The root of the speed: a logarithm would spend the model on how slow the slow points are, and the speed itself on one
 * lucky point. */
void search_tell(struct point_search *search, double cost)
{
    search->trials.items[search->told_count++].speed = cost > 0 ? 1 / sqrt(cost) : 0;
}
