#include "lib/unit.h"

#include "base/file.h"
#include "base/process.h"
#include "format/elf.h"

#include <elf.h>

static const char *const device_sections[] = {".device.*", NULL};

static void shell(const char *script)
{
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, "sh", "-ec", script, NULL);
    struct process_spec spec = {.argv = &argv, .working_folder = unit_path("."), .stderr_path = PROCESS_INHERIT};
    struct process_result result;
    struct error err;
    assert_true(process_run(&spec, &result, &err) && result.return_code == 0);
}

/* A 32-bit image for a machine that libelf does not know, with four bytes of code. */
static void write_device_image(const char *name, const char *code, bool has_lines)
{
    struct {
        Elf32_Ehdr header;
        Elf32_Shdr sections[4];
        char names[24];
        char code[4];
    } image = {
        .header = {.e_ident = {0x7F, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                   .e_type = ET_REL,
                   .e_machine = 0x1029,
                   .e_version = EV_CURRENT,
                   .e_shoff = sizeof(Elf32_Ehdr),
                   .e_ehsize = sizeof(Elf32_Ehdr),
                   .e_shentsize = sizeof(Elf32_Shdr),
                   .e_shnum = 4,
                   .e_shstrndx = 1},
        .names = "\0.text\0.debug_line",
    };
    memcpy(image.code, code, sizeof(image.code));
    Elf32_Off names = offsetof(__typeof__(image), names);
    image.sections[1] = (Elf32_Shdr){.sh_type = SHT_STRTAB, .sh_offset = names, .sh_size = 24};
    image.sections[2] = (Elf32_Shdr){
        .sh_name = 1, .sh_type = SHT_PROGBITS, .sh_flags = SHF_EXECINSTR, .sh_offset = names + 24, .sh_size = 4};
    image.sections[3] = (Elf32_Shdr){.sh_name = 7, .sh_type = SHT_PROGBITS, .sh_offset = names, .sh_size = has_lines};
    unit_file(name, &image, sizeof(image));
}

static struct elf_facts inspect(const char *name, const char *const *sections)
{
    struct error err;
    struct elf_facts facts;
    assert_true(elf_inspect(unit_path(name), sections, true, &facts, &err));
    return facts;
}

TEST(host_code_hashes_the_same_with_and_without_debug_information)
{
    unit_text_file("a.c", "int puts(const char *); int main(int n) { return puts(\"\") * n * FACTOR; }");
    shell("cc -O2 -DFACTOR=3 -c a.c -o plain.o; cc -O2 -DFACTOR=3 -g -gz -c a.c -o debug.o;"
          "cc -O2 -DFACTOR=7 -c a.c -o other.o; cc debug.o -o program");
    AUTO_ELF_FACTS plain = inspect("plain.o", NULL);
    AUTO_ELF_FACTS debug = inspect("debug.o", NULL);
    AUTO_ELF_FACTS other = inspect("other.o", NULL);
    assert_true(plain.images_with_lines == 0 && debug.images_with_lines == 1 && debug.images_with_info == 1);
    assert_string_equal(plain.code.hex, debug.code.hex);
    assert_string_not_equal(plain.code.hex, other.code.hex);

    AUTO_ELF_FACTS as_host_of_nothing = inspect("program", device_sections);
    assert_true(as_host_of_nothing.is_elf && as_host_of_nothing.image_count == 0 && !as_host_of_nothing.code.hex[0]);
    assert_contains(as_host_of_nothing.interpreter, "/ld-");
    assert_true(elf_has_dynamic_symbol(unit_path("program"), (const char *const[]){"put?", NULL}));
    assert_false(elf_has_dynamic_symbol(unit_path("program"), (const char *const[]){"__gmon_start__", "absent", NULL}));
}

TEST(device_images_are_found_behind_a_header_and_inside_archives)
{
    write_device_image("lines.bin", "abcd", true);
    write_device_image("bare.bin", "efgh", false);
    unit_text_file("host.s",
                   ".section .device.a,\"a\"\n.ascii \"odd\\177ELF header...\"\n.incbin \"lines.bin\"\n.byte 0\n"
                   ".incbin \"bare.bin\"\n.section .other,\"a\"\n.incbin \"lines.bin\"\n");
    shell("cc -c host.s -o host.o; printf odd >notes; ar rc library.a notes host.o");
    const char *const files[] = {"host.o", "library.a"};
    for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
        AUTO_ELF_FACTS facts = inspect(files[i], device_sections);
        assert_true(facts.is_elf && facts.image_count == 2 && facts.images_with_lines == 1 && !facts.images_with_info);
        assert_string_equal(facts.code.hex, hash_bytes("abcdefgh", 8).hex);
    }
    AUTO_ELF_FACTS alone = inspect("lines.bin", device_sections);
    assert_true(alone.image_count == 1 && alone.images_with_lines == 1);
    AUTO_ELF_FACTS text = inspect("notes", device_sections);
    assert_false(text.is_elf);
}

TEST(a_file_cut_anywhere_is_an_error)
{
    write_device_image("whole.bin", "abcd", true);
    shell("ar rcS whole.a whole.bin");
    const char *const files[] = {"whole.bin", "whole.a"};
    for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
        struct error err;
        AUTO_STRBUF whole = {0};
        assert_true(file_read(unit_path(files[i]), 4096, &whole, &err));
        for (size_t length = 9; length < whole.length; length++) {
            AUTO_ELF_FACTS facts = {0};
            assert_false(elf_inspect(unit_file("cut", whole.data, length), NULL, false, &facts, &err));
            assert_contains(err.message, "cut short");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_code_hashes_the_same_with_and_without_debug_information),
        cmocka_unit_test(device_images_are_found_behind_a_header_and_inside_archives),
        cmocka_unit_test(a_file_cut_anywhere_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
