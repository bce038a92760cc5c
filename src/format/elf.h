/* ELF files and the device images embedded in them, through libelf. */
#pragma once

#include "base/error.h"
#include "base/hash.h"

#include <stdint.h>

struct elf_facts {
    bool is_elf;       /* or an archive of them; if not, the rest is zero */
    unsigned machine;  /* its EM_ number */
    char *interpreter; /* PT_INTERP, or NULL */
    /* These describe the kernel code: the images in the sections asked for; or the file itself, if none are asked for
     * or it is built for a device. Host code never stands in for device code that was not found. */
    size_t image_count;
    size_t images_with_lines;   /* a non-empty .debug_line, compressed or not */
    size_t images_with_info;    /* .debug_info */
    size_t images_with_symbols; /* .symtab */
    struct digest code;         /* of the executable sections of every image, in order; "" with no image */
    struct digest content;      /* likewise of code, data and relocations: of all that is loaded but notes and names */
};

#define AUTO_ELF_FACTS AUTO(elf_facts_release) struct elf_facts

/* `device_sections` holds globs and ends with NULL; pass NULL for host code. An ELF file that is cut short is an error,
 * never "no debug information". Without `hash_code`, only headers are read. */
bool elf_inspect(const char *path, const char *const *device_sections, bool hash_code, struct elf_facts *out,
                 struct error *err);
void elf_facts_release(struct elf_facts *facts);
/* Renames .debug_info in place, so that no tool reads the file's DWARF. Not a byte that is loaded changes. */
bool elf_hide_debug_info(const char *path, struct error *err);
/* Whether the file defines or needs a dynamic symbol that matches one of `globs`. False if it cannot be read. */
bool elf_has_dynamic_symbol(const char *path, const char *const *globs);
/* Shows each section whose name matches one of `globs`. A file that is no readable ELF file has none. */
void elf_visit_sections(const char *path, const char *const *globs,
                        void (*visit)(const char *bytes, size_t length, void *context), void *context);
/* Shows each function that its symbol tables define, with its address as linked. A symbol may come twice. */
void elf_visit_functions(const char *path, void (*visit)(const char *symbol, uint64_t address, void *context),
                         void *context);
