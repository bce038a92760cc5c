#include "lib/unit.h"

#include "base/file.h"
#include "base/json.h"
#include "store/file_table.h"

static json_t *write_and_read(const file_table *table)
{
    struct error err;
    AUTO_WRITER writer = {0};
    json_auto_t *document = json_pack("{s{si}}", "other", "a", 1);
    json_t *again = NULL;
    assert_true(file_writer_open(&writer, unit_path("table.json"), 0644, &err));
    assert_true(file_table_write(&writer, document, table, &err) && file_writer_commit(&writer, &err));
    assert_true(json_read_file(unit_path("table.json"), &again, &err));
    assert_int_equal(json_get_long(json_object_get(again, "other"), "a", 0), 1);
    return again;
}

TEST(an_empty_table_is_an_empty_object)
{
    json_auto_t *document = write_and_read(&(file_table){0});
    assert_true(json_is_object(json_object_get(document, "files")));
    assert_int_equal(json_object_size(json_object_get(document, "files")), 0);
}

TEST(each_path_comes_back_once_with_its_size_and_hash)
{
    struct digest digest = hash_bytes("x", 1);
    char odd[] = "a \"b\"\\\n\xFF";
    char shared[] = "shared";
    struct native_file files[] = {{shared, 5, digest_pack(&digest)}, {odd, 1ULL << 40, digest_pack(&digest)}};
    AUTO_FILE_TABLE table = {0};
    file_table_add(&table, &(native_file_list){.items = files, .count = 2});
    file_table_add(&table, &(native_file_list){.items = files, .count = 1});

    json_auto_t *document = write_and_read(&table);
    json_t *listed = json_object_get(document, "files");
    assert_int_equal(json_object_size(listed), 2);
    AUTO_FREE char *path = json_bytes(json_object_iter_key(json_object_iter(listed)));
    const json_t *entry = json_object_iter_value(json_object_iter(listed));
    assert_string_equal(path, odd);
    assert_true(json_get_long(entry, "size", 0) == 1L << 40);
    assert_string_equal(json_get_text(entry, "sha256"), digest.hex);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_table_is_an_empty_object),
        cmocka_unit_test(each_path_comes_back_once_with_its_size_and_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
