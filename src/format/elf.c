#include "format/elf.h"

#include "base/file.h"
#include "base/text.h"

#include <ar.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct inspection {
    const char *const *device_sections;
    bool hash_code;
    struct hasher hasher;
    struct hasher content_hasher;
    struct elf_facts *facts;
};

/* An ELF file in memory, whose tables and sections all lie inside it. */
struct image {
    Elf *elf;
    char *bytes;
    size_t size_bytes; /* up to the last byte that it uses */
    GElf_Ehdr header;
    size_t names_index;
};

struct section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
};

static void image_release(struct image *image)
{
    elf_end(image->elf);
}

/* Start with a zeroed section. Sections with no bytes in the file are passed over. */
static bool next_section(const struct image *image, struct section *section)
{
    while ((section->handle = elf_nextscn(image->elf, section->handle))) {
        if (!gelf_getshdr(section->handle, &section->header) || section->header.sh_type == SHT_NOBITS ||
            section->header.sh_type == SHT_NULL || section->header.sh_size == 0)
            continue;
        const char *name = elf_strptr(image->elf, image->names_index, section->header.sh_name);
        section->name = name ? name : "";
        return true;
    }
    return false;
}

static bool claim(struct image *image, uint64_t offset, uint64_t length, size_t available)
{
    if (length == 0)
        return true;
    if (offset > available || length > available - offset)
        return false;
    if (offset + length > image->size_bytes)
        image->size_bytes = (size_t)(offset + length);
    return true;
}

static bool claim_contents(struct image *image, size_t available)
{
    const GElf_Ehdr *header = &image->header;
    size_t count = 0;
    /* libelf reports a section table beyond the end as no sections at all. */
    if (elf_getshdrnum(image->elf, &count) != 0 || (header->e_shoff != 0 && count == 0) ||
        elf_getshdrstrndx(image->elf, &image->names_index) != 0)
        return false;
    if (!claim(image, header->e_shoff, (uint64_t)count * header->e_shentsize, available) ||
        !claim(image, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize, available))
        return false;
    GElf_Phdr segment;
    for (int i = 0; i < header->e_phnum && gelf_getphdr(image->elf, i, &segment); i++)
        if ((count == 0 || segment.p_type == PT_INTERP) && !claim(image, segment.p_offset, segment.p_filesz, available))
            return false;
    for (struct section section = {0}; next_section(image, &section);)
        if (!claim(image, section.header.sh_offset, section.header.sh_size, available))
            return false;
    return true;
}

static bool image_open(struct image *image, char *bytes, size_t available, struct error *err)
{
    *image = (struct image){.elf = elf_memory(bytes, available), .bytes = bytes, .size_bytes = EI_NIDENT};
    if (!image->elf || !gelf_getehdr(image->elf, &image->header) || !claim_contents(image, available))
        return fail(err, ERROR_INPUT, "the ELF file is cut short or damaged; build or copy it again");
    return true;
}

static bool has_magic(const char *bytes, size_t length, const char *magic)
{
    return length >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* Four bytes of magic also turn up by chance in compressed data. */
static bool starts_image(const char *bytes, size_t length)
{
    return length >= EI_NIDENT && (bytes[EI_CLASS] == ELFCLASS32 || bytes[EI_CLASS] == ELFCLASS64) &&
           (bytes[EI_DATA] == ELFDATA2LSB || bytes[EI_DATA] == ELFDATA2MSB) && bytes[EI_VERSION] == EV_CURRENT;
}

static bool is_content(const GElf_Shdr *header)
{
    return (header->sh_flags & SHF_ALLOC) && header->sh_type != SHT_NOTE && header->sh_type != SHT_STRTAB &&
           header->sh_type != SHT_DYNAMIC && header->sh_type != SHT_DYNSYM;
}

static void count_image(struct inspection *inspection, const struct image *image)
{
    bool has_lines = false;
    bool has_info = false;
    bool has_symbols = false;
    for (struct section section = {0}; next_section(image, &section);) {
        has_lines |= text_equal(section.name, ".debug_line") || text_equal(section.name, ".zdebug_line");
        has_info |= text_equal(section.name, ".debug_info") || text_equal(section.name, ".zdebug_info");
        if (inspection->hash_code && (section.header.sh_flags & SHF_EXECINSTR))
            hasher_add(&inspection->hasher, image->bytes + section.header.sh_offset, section.header.sh_size);
        if (inspection->hash_code && is_content(&section.header))
            hasher_add(&inspection->content_hasher, image->bytes + section.header.sh_offset, section.header.sh_size);
        has_symbols |= section.header.sh_type == SHT_SYMTAB;
    }
    inspection->facts->image_count++;
    inspection->facts->images_with_symbols += has_symbols;
    inspection->facts->images_with_lines += has_lines;
    inspection->facts->images_with_info += has_info;
}

static bool count_embedded_images(struct inspection *inspection, char *at, size_t length, struct error *err)
{
    const char *end = at + length;
    while ((at = memmem(at, (size_t)(end - at), ELFMAG, SELFMAG))) {
        if (!starts_image(at, (size_t)(end - at))) {
            at += SELFMAG;
            continue;
        }
        AUTO(image_release) struct image image = {0};
        if (!image_open(&image, at, (size_t)(end - at), err))
            return false;
        count_image(inspection, &image);
        at += image.size_bytes;
    }
    return true;
}

static void read_interpreter(const struct image *image, struct elf_facts *facts)
{
    GElf_Phdr segment;
    for (int i = 0; !facts->interpreter && i < image->header.e_phnum && gelf_getphdr(image->elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP && segment.p_filesz > 0)
            facts->interpreter = xstrndup(image->bytes + segment.p_offset, segment.p_filesz);
}

static bool is_host_machine(unsigned machine)
{
    return machine == EM_X86_64 || machine == EM_AARCH64 || machine == EM_386 || machine == EM_ARM;
}

static bool inspect_file(struct inspection *inspection, char *bytes, size_t length, struct error *err)
{
    AUTO(image_release) struct image image = {0};
    if (!image_open(&image, bytes, length, err))
        return false;
    inspection->facts->is_elf = true;
    inspection->facts->machine = image.header.e_machine;
    read_interpreter(&image, inspection->facts);
    if (!inspection->device_sections || !is_host_machine(image.header.e_machine)) {
        count_image(inspection, &image);
        return true;
    }
    for (struct section section = {0}; next_section(&image, &section);)
        if (text_matches_any(section.name, inspection->device_sections) &&
            !count_embedded_images(inspection, bytes + section.header.sh_offset, section.header.sh_size, err))
            return fail_within(err, "device image in section %s", section.name);
    return true;
}

/* libelf ends its walk of a cut archive without an error, so the member headers are followed here. */
static bool inspect_archive(struct inspection *inspection, char *bytes, size_t length, struct error *err)
{
    for (size_t offset = SARMAG; offset < length;) {
        struct ar_hdr header = {0};
        size_t start = offset + sizeof(header);
        if (start <= length)
            memcpy(&header, bytes + offset, sizeof(header));
        AUTO_FREE char *size_text = xstrndup(header.ar_size, sizeof(header.ar_size));
        long size = 0;
        if (memcmp(header.ar_fmag, ARFMAG, 2) != 0 || !text_to_long(size_text, &size) || (size_t)size > length - start)
            return fail(err, ERROR_INPUT, "byte %zu: the archive is cut short or damaged; build or copy it again",
                        offset);
        if (has_magic(bytes + start, (size_t)size, ELFMAG) &&
            !inspect_file(inspection, bytes + start, (size_t)size, err))
            return fail_within(err, "member at byte %zu", offset);
        offset = start + (size_t)size + (size_t)size % 2;
    }
    return true;
}

static bool inspect_bytes(struct inspection *inspection, char *bytes, size_t length, struct error *err)
{
    if (has_magic(bytes, length, ARMAG))
        return inspect_archive(inspection, bytes, length, err);
    return !has_magic(bytes, length, ELFMAG) || inspect_file(inspection, bytes, length, err);
}

bool elf_inspect(const char *path, const char *const *device_sections, bool hash_code, struct elf_facts *out,
                 struct error *err)
{
    *out = (struct elf_facts){0};
    uint64_t size_bytes = 0;
    AUTO_CLOSE int descriptor = file_open_sized(path, &size_bytes, err);
    if (descriptor < 0)
        return false;
    size_t length = size_bytes;
    if (length == 0)
        return true;
    /* Writable, because libelf may convert or decompress in place; private, so that the file never changes. */
    char *bytes = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_errno(err, "cannot read %s", path);

    elf_version(EV_CURRENT);
    struct inspection inspection = {.device_sections = device_sections, .hash_code = hash_code, .facts = out};
    bool inspected = inspect_bytes(&inspection, bytes, length, err);
    munmap(bytes, length);
    if (inspected && hash_code && out->image_count > 0) {
        out->code = hasher_finish(&inspection.hasher);
        out->content = hasher_finish(&inspection.content_hasher);
    }
    hasher_release(&inspection.content_hasher);
    hasher_release(&inspection.hasher);
    if (!inspected) {
        elf_facts_release(out);
        return fail_within(err, "%s", path);
    }
    return true;
}

static bool table_has_symbol(Elf *elf, Elf_Scn *table, size_t names_index, const char *const *globs)
{
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names_index, symbol.st_name);
        bool is_optional = GELF_ST_BIND(symbol.st_info) == STB_WEAK && symbol.st_shndx == SHN_UNDEF;
        if (name && !is_optional && text_matches_any(name, globs))
            return true;
    }
    return false;
}

bool elf_has_dynamic_symbol(const char *path, const char *const *globs)
{
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    elf_version(EV_CURRENT);
    AUTO(image_release) struct image image = {.elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL)};
    for (struct section section = {0}; image.elf && next_section(&image, &section);)
        if (section.header.sh_type == SHT_DYNSYM)
            return table_has_symbol(image.elf, section.handle, section.header.sh_link, globs);
    return false;
}

void elf_visit_sections(const char *path, const char *const *globs,
                        void (*visit)(const char *bytes, size_t length, void *context), void *context)
{
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    elf_version(EV_CURRENT);
    AUTO(image_release) struct image image = {.elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL)};
    if (elf_kind(image.elf) != ELF_K_ELF || elf_getshdrstrndx(image.elf, &image.names_index) != 0)
        return;
    for (struct section section = {0}; next_section(&image, &section);) {
        const Elf_Data *data = text_matches_any(section.name, globs) ? elf_rawdata(section.handle, NULL) : NULL;
        if (data && data->d_buf)
            visit(data->d_buf, data->d_size, context);
    }
}

void elf_visit_functions(const char *path, void (*visit)(const char *symbol, uint64_t address, void *context),
                         void *context)
{
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    elf_version(EV_CURRENT);
    AUTO(image_release) struct image image = {.elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL)};
    for (struct section section = {0}; image.elf && next_section(&image, &section);) {
        bool is_table = section.header.sh_type == SHT_SYMTAB || section.header.sh_type == SHT_DYNSYM;
        Elf_Data *data = is_table ? elf_getdata(section.handle, NULL) : NULL;
        GElf_Sym symbol;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(image.elf, section.header.sh_link, symbol.st_name);
            if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
                visit(name, symbol.st_value, context);
        }
    }
}

bool elf_hide_debug_info(const char *path, struct error *err)
{
    AUTO_CLOSE int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(err, "cannot open %s", path);
    elf_version(EV_CURRENT);
    AUTO(image_release) struct image image = {.elf = elf_begin(descriptor, ELF_C_READ, NULL)};
    GElf_Shdr names;
    if (!image.elf || elf_getshdrstrndx(image.elf, &image.names_index) != 0 ||
        !gelf_getshdr(elf_getscn(image.elf, image.names_index), &names))
        return fail(err, ERROR_INPUT, "%s is no whole ELF file; build it again", path);
    for (struct section section = {0}; next_section(&image, &section);)
        if (text_equal(section.name, ".debug_info") &&
            pwrite(descriptor, "_", 1, (off_t)(names.sh_offset + section.header.sh_name)) != 1)
            return fail_errno(err, "cannot write %s", path);
    return true;
}

void elf_facts_release(struct elf_facts *facts)
{
    free(facts->interpreter);
    *facts = (struct elf_facts){0};
}
