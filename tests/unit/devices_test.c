#include "lib/unit.h"

#include "base/environment.h"
#include "collect/toolkit/devices.h"

#include <stdlib.h>

static const struct backend card = {.device_variable = "OUTER", .inner_device_variables = TEXT_LIST("INNER")};

static void inherit(const char *name, const char *value)
{
    assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

TEST(a_choice_only_narrows_the_inherited_devices)
{
    static const struct {
        const char *outer, *inner; /* inherited */
        const char *own;           /* a variable of the case */
        const char *device, *pool;
        const char *expected; /* NULL: refused */
    } rows[] = {
        {.device = "5", .expected = "5"},
        {.device = "GPU-ab", .expected = "GPU-ab"},
        {.device = "first"},
        {"2,3", .expected = "2,3"},
        {"2,3", .device = "3", .expected = "3"},
        {"2,3", .device = "0", .expected = "2"},
        {"2,3", .device = "4"},
        {"", .device = "0"},
        {"GPU-ab,GPU-cd", .device = "1", .expected = "GPU-cd"},
        {"GPU-ab", .device = "GPU-cd"},
        {"1,2", .device = "1", .pool = "1,2", .expected = "1"},
        {"1,2", .device = "1", .pool = "0,1", .expected = "2"},
        {"2,3", .own = "OUTER=0", .expected = "2"},
        {"2,3", .own = "INNER=1", .expected = "3"},
        {"2,3", .own = "OUTER=7"},
        {"1", "1", .expected = "1"},
        {"4,5,6", "2,0", .expected = "6,4"},
        {NULL, "2,3", .device = "1", .expected = "3"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        inherit("OUTER", rows[i].outer);
        inherit("INNER", rows[i].inner);
        AUTO_STRVEC environment = {0};
        AUTO_STRVEC own = {0};
        AUTO_STRVEC pool = {0};
        strvec_split(&own, rows[i].own ? rows[i].own : "", " ");
        strvec_split(&pool, rows[i].pool ? rows[i].pool : "", ",");
        environment_inherit(&environment);
        environment_apply(&environment, &own);
        const struct request request = {.backend = &card,
                                        .environment = {.device = (char *)rows[i].device, .device_pool = &pool}};
        struct error err;
        assert_int_equal(devices_confine(&request, &environment, &err), rows[i].expected != NULL);
        if (!rows[i].expected)
            continue;
        assert_string_equal(environment_get(&environment, "OUTER"), rows[i].expected);
        assert_null(environment_get(&environment, "INNER"));
    }
}

static void assert_physical(const struct backend *backend, const char *visible, const char *expected)
{
    AUTO_STRVEC environment = {0};
    AUTO_STRVEC devices = {0};
    environment_set(&environment, "OUTER", visible);
    devices_list_physical(backend, &environment, &devices);
    AUTO_FREE char *list = strvec_join(&devices, ",");
    assert_string_equal(list, expected);
}

TEST(a_job_s_numbers_lead_to_the_machine_s)
{
    inherit("INNER", NULL);
    inherit("OUTER", "0,1");
    inherit("SLURM_STEP_GPUS", NULL);
    inherit("SLURM_JOB_GPUS", "4,6");
    assert_physical(&card, "1", "6");
    inherit("SLURM_STEP_GPUS", "5,7");
    assert_physical(&card, "0,1", "5,7");

    inherit("OUTER", NULL);
    unit_text_file("dev/card10", "");
    unit_text_file("dev/card3", "");
    unit_text_file("dev/card_manager", "");
    const struct backend in_container = {.device_variable = "OUTER", .device_node_prefix = unit_path("dev/card")};
    assert_physical(&in_container, "1", "10");
    assert_physical(&in_container, NULL, "3,10");
    assert_physical(&card, NULL, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_choice_only_narrows_the_inherited_devices),
        cmocka_unit_test(a_job_s_numbers_lead_to_the_machine_s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
