#include "format/protobuf.h"
#include "lib/unit.h"

#include "base/strbuf.h"

#define BYTES(text) text, sizeof(text) - 1

static const char FIELDS[] = "\x08\x96\x01"                                  /* 1: 150 */
                             "\x12\x82\x80\x80\x00hi"                        /* 2: "hi", with a padded length */
                             "\x1d\x01\x02\x03\x04"                          /* 3: four bytes */
                             "\xa1\x06\xff\0\0\0\0\0\0\x80"                  /* 100: eight bytes */
                             "\x28\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"; /* 5: the largest */
static const size_t FIELD_ENDS[] = {3, 10, 15, 25, 36};

static void check_field(const struct protobuf_field *field, size_t index)
{
    static const uint64_t expected[][2] = {
        {1, 150}, {2, 0}, {3, 0x04030201}, {100, 0x80000000000000ff}, {5, UINT64_MAX}};
    assert_int_equal(field->number, expected[index][0]);
    assert_int_equal(field->value, expected[index][1]);
    assert_int_equal(field->length, index == 1 ? 2 : 0);
    assert_memory_equal(field->bytes, "hi", field->length);
}

static enum protobuf_end read_to_end(const char *bytes, size_t length, size_t *count)
{
    struct error err;
    AUTO_PROTOBUF_FILE file = {0};
    assert_true(protobuf_file_open(&file, unit_file("message", bytes, length), &err));
    *count = 0;
    for (struct protobuf_field field; protobuf_file_next(&file, &field);)
        ++*count;
    return file.end;
}

TEST(a_cut_is_seen_unless_it_falls_between_fields)
{
    for (size_t length = 0; length < sizeof(FIELDS); length++) {
        size_t whole_count = 0;
        while (whole_count < ARRAY_SIZE(FIELD_ENDS) && FIELD_ENDS[whole_count] <= length)
            whole_count++;
        bool is_between = length == (whole_count ? FIELD_ENDS[whole_count - 1] : 0);
        bool malformed = false;
        size_t count = 0;
        const struct protobuf_field parent = {.bytes = (const uint8_t *)FIELDS, .length = length};
        PROTOBUF_EACH (field, &parent, &malformed)
            check_field(&field, count++);
        assert_int_equal(count, whole_count);
        assert_int_equal(malformed, !is_between);
        assert_int_equal(read_to_end(FIELDS, length, &count), is_between ? PROTOBUF_WHOLE : PROTOBUF_CUT);
        assert_int_equal(count, whole_count);
    }
}

static void add_filler(struct strbuf *out, size_t total_bytes)
{
    size_t length = total_bytes - 5;
    strbuf_add_char(out, '\x32');
    for (unsigned i = 0; i < 4; i++)
        strbuf_add_char(out, (char)((length >> (7 * i) & 0x7f) | (i < 3 ? 0x80 : 0)));
    strbuf_format(out, "%*s", (int)length, "");
}

TEST(fields_are_the_same_wherever_the_window_ends)
{
    for (size_t shift = 0; shift <= 2 * sizeof(FIELDS); shift++) {
        size_t start = PROTOBUF_WINDOW_BYTES + sizeof(FIELDS) - shift;
        AUTO_STRBUF bytes = {0};
        add_filler(&bytes, start);
        strbuf_add_bytes(&bytes, BYTES(FIELDS));
        struct error err;
        AUTO_PROTOBUF_FILE file = {0};
        struct protobuf_field field;
        assert_true(protobuf_file_open(&file, unit_file("message", bytes.data, bytes.length), &err));
        assert_true(protobuf_file_next(&file, &field));
        for (size_t i = 0; i < ARRAY_SIZE(FIELD_ENDS); i++) {
            assert_true(protobuf_file_next(&file, &field));
            assert_int_equal(file.offset, start + (i ? FIELD_ENDS[i - 1] : 0));
            check_field(&field, i);
        }
        assert_false(protobuf_file_next(&file, &field));
        assert_int_equal(file.end, PROTOBUF_WHOLE);
    }
}

TEST(the_limit_on_a_field_is_exact)
{
    for (size_t extra = 0; extra < 2; extra++) {
        AUTO_STRBUF bytes = {0};
        add_filler(&bytes, PROTOBUF_FIELD_LIMIT_BYTES + 5 + extra);
        size_t count = 0;
        assert_int_equal(read_to_end(bytes.data, bytes.length, &count), extra ? PROTOBUF_TOO_LARGE : PROTOBUF_WHOLE);
        assert_int_equal(count, !extra);
    }
}

TEST(bad_framing_is_not_taken_for_a_cut)
{
    size_t count = 0;
    assert_int_equal(read_to_end(BYTES("\x00\x01"), &count), PROTOBUF_MALFORMED);
    assert_int_equal(read_to_end(BYTES("\x0b\x01"), &count), PROTOBUF_MALFORMED);
    assert_int_equal(read_to_end(BYTES("\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff and more bytes"), &count),
                     PROTOBUF_MALFORMED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_is_seen_unless_it_falls_between_fields),
        cmocka_unit_test(fields_are_the_same_wherever_the_window_ends),
        cmocka_unit_test(the_limit_on_a_field_is_exact),
        cmocka_unit_test(bad_framing_is_not_taken_for_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
