#include "lib/unit.h"

#include "compare/compare.h"
#include "compare/mann_whitney.h"

#include <math.h>
#include <stdlib.h>

static unsigned short seed[3];

static double normal(void)
{
    return sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

/* Twice the U statistic of the values whose bit is set, straight from its definition. */
static int twice_wins(const double *values, size_t count, unsigned high_bits)
{
    int wins = 0;
    for (size_t high = 0; high < count; high++)
        for (size_t low = 0; low < count; low++)
            if ((high_bits >> high & 1) && !(high_bits >> low & 1))
                wins += (values[high] > values[low]) + (values[high] >= values[low]);
    return wins;
}

static double p_by_every_split(const double *values, size_t count, size_t high_count)
{
    int observed = twice_wins(values, count, (1U << high_count) - 1);
    double splits = 0;
    double as_extreme = 0;
    for (unsigned bits = 0; bits < 1U << count; bits++)
        if ((size_t)__builtin_popcount(bits) == high_count) {
            splits++;
            as_extreme += twice_wins(values, count, bits) >= observed;
        }
    return as_extreme / splits;
}

TEST(p_equals_that_of_trying_every_split_with_and_without_ties)
{
    for (int round = 0; round < 300; round++) {
        size_t high = 1 + (size_t)nrand48(seed) % 6;
        size_t low = 1 + (size_t)nrand48(seed) % 6;
        double values[12];
        for (size_t i = 0; i < high + low; i++)
            values[i] = round % 2 ? normal() : (double)(nrand48(seed) % 4);
        double p = mann_whitney_p((struct sample){values + high, low}, (struct sample){values, high});
        assert_true(fabs(p - p_by_every_split(values, high + low, high)) < 1e-12);
    }
}

TEST(the_approximation_continues_where_exact_counting_ends)
{
    enum { HALF = MANN_WHITNEY_EXACT_LIMIT / 2 };
    double low[HALF + 1];
    double high[HALF];
    for (int i = 0; i < HALF; i++) {
        low[i] = i;
        high[i] = i + 5;
    }
    low[HALF] = HALF / 2.0;
    double exact = mann_whitney_p((struct sample){low, HALF}, (struct sample){high, HALF});
    double approximate = mann_whitney_p((struct sample){low, HALF + 1}, (struct sample){high, HALF});
    assert_true(exact > 0.02 && exact < 0.1);
    assert_true(fabs(exact - approximate) < 0.005);
}

static struct profile *noisy_profile(double mean, double noise, long repeats)
{
    struct profile *profile = profile_new("simulated");
    profile->main_metric = "duration_us";
    struct kernel *kernel = profile_kernel(profile, "kernel", NULL);
    for (long i = 0; i < repeats; i++)
        metric_add_sample(profile, &kernel->metrics, "duration_us", "us", mean * (1 + noise * normal()));
    return profile;
}

/* The gate's one check, with a 5% limit. Its pointers are not valid. */
static struct limit_check gate(double slowdown, double noise, long repeats)
{
    struct error err = {0};
    AUTO_RULES rules = {0};
    assert_true(rule_parse("duration_us:+5%", &rules, &err));
    AUTO_PROFILE base = noisy_profile(100, noise, repeats);
    AUTO_PROFILE current = noisy_profile(100 * (1 + slowdown), noise, repeats);
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, base, current, &rules);
    assert_int_equal(comparison.checks.count, 1);
    return comparison.checks.items[0];
}

TEST(with_3_percent_noise_and_9_repeats_false_alarms_are_rare_and_regressions_caught)
{
    enum { TRIALS = 10000 };
    int alarms = 0;
    int caught = 0;
    for (int i = 0; i < TRIALS; i++) {
        alarms += gate(0, 0.03, 9).outcome != OUTCOME_PASSED;
        caught += gate(0.10, 0.03, 9).outcome == OUTCOME_EXCEEDED;
    }
    print_message("of %d trials: %d false alarms, %d regressions caught\n", TRIALS, alarms, caught);
    assert_true(alarms < TRIALS / 100);
    assert_true(caught >= TRIALS * 95 / 100);
}

/* Each of 9 repeats launches a small shape and a large one. */
static struct profile *noisy_shapes(double small_us)
{
    struct profile *profile = profile_new("simulated");
    for (long repeat = 0; repeat < 9; repeat++) {
        struct profile *pass = profile_new("simulated");
        pass->main_metric = "duration_us";
        struct kernel *kernel = profile_kernel(pass, "kernel", NULL);
        for (long i = 0; i < 2; i++) {
            struct launch *launch = kernel_add_launch(pass, kernel, i, 0);
            launch->shape = i ? "large" : "small";
            measure_record(pass, &launch->measures, "duration_us", (i ? 100 : small_us) * (1 + 0.03 * normal()));
        }
        profile_finish(pass);
        profile_merge(profile, pass, repeat, MERGE_MEASUREMENT);
    }
    return profile;
}

static enum outcome gate_shapes(double slowdown_of_small)
{
    struct error err = {0};
    AUTO_RULES rules = {0};
    assert_true(rule_parse("duration_us:+5%", &rules, &err));
    AUTO_PROFILE base = noisy_shapes(10);
    AUTO_PROFILE current = noisy_shapes(10 * (1 + slowdown_of_small));
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, base, current, &rules);
    assert_int_equal(comparison.checks.count, 3);
    return comparison.verdict;
}

TEST(checking_two_shapes_and_their_total_keeps_false_alarms_rare)
{
    enum { TRIALS = 3000 };
    int alarms = 0;
    int caught = 0;
    for (int i = 0; i < TRIALS; i++) {
        alarms += gate_shapes(0) != OUTCOME_PASSED;
        caught += gate_shapes(0.10) == OUTCOME_EXCEEDED;
    }
    print_message("of %d trials: %d false alarms, %d regressions caught\n", TRIALS, alarms, caught);
    assert_true(alarms < TRIALS / 100);
    assert_true(caught >= TRIALS * 95 / 100);
}

TEST(the_repeats_asked_for_usually_settle_a_real_change)
{
    int inconclusive = 0;
    int settled = 0;
    while (inconclusive < 200) {
        struct limit_check check = gate(0.12, 0.10, 5);
        if (check.outcome != OUTCOME_INCONCLUSIVE)
            continue;
        assert_true(check.repeats_needed > 5);
        inconclusive++;
        settled += gate(0.12, 0.10, check.repeats_needed).outcome != OUTCOME_INCONCLUSIVE;
    }
    assert_true(settled >= 160);
}

static int set_seed(UNUSED void **state)
{
    memcpy(seed, (unsigned short[]){1, 2, 3}, sizeof(seed));
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(p_equals_that_of_trying_every_split_with_and_without_ties, set_seed),
        cmocka_unit_test(the_approximation_continues_where_exact_counting_ends),
        cmocka_unit_test_setup(with_3_percent_noise_and_9_repeats_false_alarms_are_rare_and_regressions_caught,
                               set_seed),
        cmocka_unit_test_setup(checking_two_shapes_and_their_total_keeps_false_alarms_rare, set_seed),
        cmocka_unit_test_setup(the_repeats_asked_for_usually_settle_a_real_change, set_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
