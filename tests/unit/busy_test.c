#include "backend/rocprofv3/read/busy.h"
#include "lib/unit.h"

#include <stdlib.h>

enum { MANY = 4 * BUSY_INTERVAL_LIMIT };

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

/* Adds random intervals, and returns their union's length by marking each nanosecond. */
static uint64_t add_random(struct busy_intervals *time, size_t count, uint64_t span_ns, uint64_t seed)
{
    AUTO_FREE char *marks = xcalloc(span_ns + 8, 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t start = next_random(&seed) % span_ns;
        uint64_t length = next_random(&seed) % 8;
        memset(marks + start, 1, length);
        busy_add(time, start, start + length);
    }
    uint64_t busy_ns = 0;
    for (size_t i = 0; i < span_ns + 8; i++)
        busy_ns += marks[i] != 0;
    return busy_ns;
}

TEST(overlaps_count_once_in_any_order)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        AUTO(busy_release) struct busy_intervals time = {0};
        uint64_t expected = add_random(&time, seed, 300, seed);
        struct busy_total total = busy_sum(&time);
        assert_int_equal(total.busy_ns, expected);
        assert_false(total.is_upper_bound);
    }
}

TEST(a_long_run_of_two_overlapping_queues_stays_exact)
{
    AUTO(busy_release) struct busy_intervals time = {0};
    for (uint64_t i = 0; i < MANY; i++) {
        busy_add(&time, 100 * i + 20, 100 * i + 40);
        busy_add(&time, 100 * i + 10, 100 * i + 30);
        assert_true(time.intervals.capacity <= BUSY_INTERVAL_LIMIT);
    }
    struct busy_total total = busy_sum(&time);
    assert_int_equal(total.busy_ns, 30 * MANY);
    assert_int_equal(total.span_ns, 100 * (MANY - 1) + 30);
    assert_false(total.is_upper_bound);
}

TEST(a_long_run_in_no_order_gives_a_marked_upper_bound)
{
    AUTO(busy_release) struct busy_intervals time = {0};
    uint64_t expected = add_random(&time, MANY, 40 * MANY, 1);
    struct busy_total total = busy_sum(&time);
    assert_true(total.is_upper_bound);
    assert_in_range(total.busy_ns, expected, expected + expected / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlaps_count_once_in_any_order),
        cmocka_unit_test(a_long_run_of_two_overlapping_queues_stays_exact),
        cmocka_unit_test(a_long_run_in_no_order_gives_a_marked_upper_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
