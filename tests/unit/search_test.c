#include "lib/unit.h"

#include "base/intern.h"
#include "sweep/search.h"

#include <math.h>

enum { VALUE_COUNT = 10 };

static struct grid make_grid(size_t axis_count)
{
    static struct expression_value values[VALUE_COUNT];
    struct grid grid = {.axis_count = axis_count};
    for (size_t i = 0; i < VALUE_COUNT; i++)
        values[i] = expression_whole(3 * (int64_t)i + 3);
    for (size_t i = 0; i < axis_count; i++)
        grid.axes[i] = (struct axis){VALUE_COUNT, values};
    return grid;
}

static bool is_odd(uint64_t code, UNUSED void *context)
{
    return code % 2;
}

/* A bowl around the point 2737, in which those that start with 9 fail. */
static double cost_of(uint64_t code)
{
    double cost = code / 1000 == 9 ? (double)NAN : 1;
    for (uint64_t best = 2737; best; best /= 10, code /= 10)
        cost += 0.05 * pow((double)(code % 10) - (double)(best % 10), 2);
    return cost;
}

/* Fills `codes`, checking that each is allowed and new. Returns how many there were. */
static size_t run(struct search_problem problem, size_t budget, size_t ahead, uint64_t *codes)
{
    AUTO_SEARCH search = search_new(&problem);
    AUTO_INTERN seen = {0};
    size_t count = 0;
    for (; count < budget && search_next(search, &codes[count]); count++) {
        assert_true(is_odd(codes[count], NULL) && codes[count] < grid_size(problem.grid));
        assert_int_equal(intern_add(&seen, &codes[count], sizeof(*codes)), count);
        if (count >= ahead)
            search_tell(search, cost_of(codes[count - ahead]));
    }
    return count;
}

TEST(it_finds_one_point_of_five_thousand_in_sixty_tries)
{
    struct grid grid = make_grid(4);
    for (size_t ahead = 0; ahead <= 3; ahead += 3) {
        uint64_t codes[60];
        double best = INFINITY;
        run((struct search_problem){&grid, is_odd, .seed = 1}, ARRAY_SIZE(codes), ahead, codes);
        for (size_t i = 0; i < ARRAY_SIZE(codes); i++)
            best = fmin(best, cost_of(codes[i]));
        assert_true(best == 1);
    }
}

TEST(the_seed_decides_the_points_and_the_budget_does_not)
{
    struct grid grid = make_grid(9);
    uint64_t codes[3][20];
    run((struct search_problem){&grid, is_odd, .seed = 1}, 20, 0, codes[0]);
    run((struct search_problem){&grid, is_odd, .seed = 1}, 15, 0, codes[1]);
    run((struct search_problem){&grid, is_odd, .seed = 2}, 15, 0, codes[2]);
    assert_memory_equal(codes[0], codes[1], 15 * sizeof(uint64_t));
    assert_memory_not_equal(codes[0], codes[2], 15 * sizeof(uint64_t));
}

TEST(hints_come_first_and_a_small_space_is_used_up)
{
    struct grid grid = make_grid(2);
    uint64_t codes[100];
    const uint64_t hints[] = {42, 77, 77, 13};
    assert_int_equal(run((struct search_problem){&grid, is_odd, NULL, 1, hints, 4}, 100, 2, codes), 50);
    assert_true(codes[0] == 77 && codes[1] == 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_one_point_of_five_thousand_in_sixty_tries),
        cmocka_unit_test(the_seed_decides_the_points_and_the_budget_does_not),
        cmocka_unit_test(hints_come_first_and_a_small_space_is_used_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
