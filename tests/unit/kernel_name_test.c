#include "lib/unit.h"

#include "base/text.h"
#include "profile/kernel_name.h"

static void assert_readable(const char *symbol, const char *expected)
{
    AUTO_FREE char *name = kernel_name_readable(symbol);
    assert_string_equal(name, expected);
}

TEST(symbols_read_as_their_names_with_template_arguments)
{
    assert_readable("_Z4gemmILi16EEvPh", "gemm<16>");
    assert_readable("_Z4gemmILi32EEvPh", "gemm<32>");
    assert_readable("_ZN3ops5scaleIfEEvPh", "ops::scale<float>");
    assert_readable("_Z10add_customPhS_S_", "add_custom");
    assert_readable("_ZL4fillPU3AS1h", "fill");
    assert_readable("_ZN12_GLOBAL__N_13runEv", "(anonymous namespace)::run");
    assert_readable("_ZN3BoxIiE3runEv", "Box<int>::run");
    assert_readable("_Z4gemmIL4Mode1EEvPh", "gemm<(Mode)1>");
    assert_readable("_ZN2nseqIiEEbT_", "ns::operator==<int>");
    assert_readable("_ZN2nsltIiEEbT_", "ns::operator< <int>");
    assert_readable("_Z3addPf.kd", "add");
    AUTO_FREE char *whole = kernel_name_demangle("_Z4gemmILi16EEvPh");
    assert_string_equal(whole, "void gemm<16>(unsigned char*)");
}

TEST(other_text_is_left_alone)
{
    /* The demangler alone would read "f" as the type float. */
    static const char *const names[] = {"f", "", "_Z", "_Z99short", "Add_0123456789abcdef_0", "void f<int>(int)"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        assert_null(kernel_name_demangle(names[i]));
        assert_readable(names[i], names[i]);
    }
}

TEST(a_symbol_that_cannot_be_decoded_whole_keeps_its_name)
{
    assert_readable("_Z10add_customPhS_S__mix_aic", "add_custom");
    assert_readable("_ZN2ns4gemmILi16EEEvPh_1_mix_aiv", "ns::gemm<16>");
    assert_readable("_Z4gemmILi16EEvPhS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_", "gemm<16>");
    assert_readable("_ZN2ns4gemmID?EEvPh", "ns::gemm");
    assert_readable("_Z4gemmILi1", "gemm");
}

TEST(hostile_symbols_cost_little)
{
    /* Each of the 34 arguments is a pair of the one before. */
    AUTO_STRBUF doubling = {0};
    strbuf_add(&doubling, "_Z4bombI1PIiiE");
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *digit; digit++)
        strbuf_format(&doubling, "S0_IS%c_S%c_E", *digit, *digit);
    strbuf_add(&doubling, "Evv");
    assert_null(kernel_name_demangle(doubling.data));
    assert_readable(doubling.data, "bomb");

    AUTO_STRBUF deep = {0};
    strbuf_add(&deep, "_Z4deep");
    for (int i = 0; i < 1000000; i++)
        strbuf_add_char(&deep, 'P');
    strbuf_add_char(&deep, 'i');
    assert_null(kernel_name_demangle(deep.data));
    assert_readable(deep.data, "deep");
}

TEST(a_signature_falls_into_its_parts)
{
    static const char *const rows[][5] = {
        /* name, whole, call, qualified, plain */
        {"float ns::sum<float>(float*) [clone .isra.0]", "float ns::sum<float>(float*)", "ns::sum<float>(float*)",
         "ns::sum<float>", "ns::sum"},
        {"void fill(int)", "void fill(int)", "fill(int)", "fill", "fill"},
        {"gemm<(Mode)1>", "gemm<(Mode)1>", "gemm<(Mode)1>", "gemm<(Mode)1>", "gemm"},
        {"expf@@GLIBC_2.27", "expf", "expf", "expf", "expf"},
        {"(below main)", "(below main)", "(below main)", "(below main)", "(below main)"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_KERNEL_SIGNATURE signature = kernel_signature_parse(rows[i][0]);
        assert_string_equal(signature.whole, rows[i][1]);
        assert_string_equal(signature.call, rows[i][2]);
        assert_string_equal(signature.qualified, rows[i][3]);
        assert_string_equal(signature.plain, rows[i][4]);
    }
}

TEST(a_filter_takes_a_kernel_by_its_name_and_never_by_its_parameters)
{
    static const char name[] = "void ns::gemm<16>(float*)";
    static const char *const taking[] = {name, "gemm", "ns::gemm", "ns::gemm<16>", "add|ge?m", "ns::*"};
    static const char *const leaving[] = {"gem", "ns", "ns::gemm<32>", "*float*", "*16*", "void*", "|", ""};
    for (size_t i = 0; i < ARRAY_SIZE(taking); i++)
        assert_true(kernel_name_passes(name, taking[i]));
    for (size_t i = 0; i < ARRAY_SIZE(leaving); i++)
        assert_false(kernel_name_passes(name, leaving[i]));
    assert_true(kernel_name_passes("_Z4gemmILi16EEvPh", "gemm"));
    assert_true(kernel_name_passes("_Z4gemmILi16EEvPh", "add|_Z4gemm*"));
    assert_true(kernel_name_passes("Box<int>::run()", "Box"));
    assert_true(kernel_name_passes("(anonymous namespace)::ns::fill(int)", "ns::fill"));
}

TEST(a_glob_selects_an_instance_whether_or_not_its_name_has_the_arguments)
{
    static const char *const names[] = {"gemm", "gemm<16>"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        struct kernel kernel = {.name = names[i], .symbol = "_Z4gemmILi16EEvPh"};
        assert_true(kernel_is_selected(&kernel, "gemm"));
        assert_true(kernel_is_selected(&kernel, "*mm"));
        assert_true(kernel_is_selected(&kernel, "gemm<16>"));
        assert_true(kernel_is_selected(&kernel, "_Z4gemm*"));
        assert_false(kernel_is_selected(&kernel, "gemm<32>"));
    }
    assert_true(kernel_is_selected(&(struct kernel){.name = "Box<int>::run"}, "Box"));
}

TEST(a_long_signature_is_briefly_its_qualified_name)
{
    AUTO_FREE char *short_one = kernel_name_brief("sum(int const*, int)");
    assert_string_equal(short_one, "sum(int const*, int)");
    AUTO_FREE char *long_one = kernel_name_brief("int num::dot<int>(std::vector<int, std::allocator<int> > const&, "
                                                 "std::vector<int, std::allocator<int> > const&) [clone .isra.0]");
    assert_string_equal(long_one, "num::dot<int>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_signature_is_briefly_its_qualified_name),
        cmocka_unit_test(symbols_read_as_their_names_with_template_arguments),
        cmocka_unit_test(other_text_is_left_alone),
        cmocka_unit_test(a_symbol_that_cannot_be_decoded_whole_keeps_its_name),
        cmocka_unit_test(hostile_symbols_cost_little),
        cmocka_unit_test(a_signature_falls_into_its_parts),
        cmocka_unit_test(a_filter_takes_a_kernel_by_its_name_and_never_by_its_parameters),
        cmocka_unit_test(a_glob_selects_an_instance_whether_or_not_its_name_has_the_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
