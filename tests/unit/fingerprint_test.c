#include "lib/unit.h"

#include "base/file.h"
#include "base/text.h"
#include "collect/fingerprint.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static struct digest digest_as_installed(const struct strbuf *content, time_t modified)
{
    struct error err;
    struct hasher hasher = {0};
    struct hash_cache hashes = {0};
    const struct timespec times[] = {{modified, 0}, {modified, 0}};
    assert_true(file_write(unit_path("library"), content->data, content->length, &err));
    assert_int_equal(utimensat(AT_FDCWD, unit_path("library"), times, 0), 0);
    assert_true(fingerprint_add_installed(&hasher, &hashes, unit_path("library"), &err));
    hash_cache_release(&hashes);
    return hasher_finish(&hasher);
}

TEST(an_installed_library_counts_by_its_build_id_size_and_time)
{
    static const char note_end[] = "\3\0\0\0GNU";
    struct error err;
    AUTO_STRBUF program = {0};
    assert_true(file_read("/proc/self/exe", 1 << 30, &program, &err));
    struct digest first = digest_as_installed(&program, 1000);
    assert_true(text_equal(first.hex, digest_as_installed(&program, 1000).hex));
    assert_false(text_equal(first.hex, digest_as_installed(&program, 1001).hex));

    char *note = memmem(program.data, program.length, note_end, sizeof(note_end));
    assert_non_null(note);
    note[sizeof(note_end)] ^= 1;
    struct digest relinked = digest_as_installed(&program, 1000);
    assert_false(text_equal(first.hex, relinked.hex));
    strbuf_add_char(&program, 'x');
    assert_false(text_equal(relinked.hex, digest_as_installed(&program, 1000).hex));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_installed_library_counts_by_its_build_id_size_and_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
