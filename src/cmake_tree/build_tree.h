/* A configured CMake build tree, as cmake/TreeFile.cmake describes it. */
#pragma once

#include "base/intern.h"
#include "cmake_tree/records.h"

/* The package's private folder, in the root of a build tree. */
#define BUILD_TREE_FOLDER "_msopprof"

struct language {
    const char *name;
    const char *compiler;
    const char *compiler_id; /* "" where CMake does not know it */
    struct strvec extensions;
};

struct build_target {
    const char *name;
    const char *type;      /* CMake's: EXECUTABLE, SHARED_LIBRARY... */
    const char *directory; /* these two are NULL for a target that compiles or links nothing */
    const char *file;
    struct strvec uses; /* targets and libraries */
    struct strvec objects;
    /* Set if the target compiles kernels in a build of its own, which compile_commands.json does not cover. */
    const char *sub_build_language;
    struct strvec sub_build_flags;
};

typedef VECTOR(const struct build_target *) target_list;

struct compile_entry {
    const char *file;
    const char *directory;
    const char *command;
};

/* compile.c reads it on first use. */
struct compile_database {
    enum { DATABASE_UNREAD, DATABASE_READ_IN_PART, DATABASE_READ } state;
    struct arena arena;
    struct intern objects;
    VECTOR(struct compile_entry) entries; /* by the index of the object */
    struct intern rules_read;             /* targets */
};

struct build_tree {
    struct records records;
    char *folder; /* private; there is one for each configuration */
    const char *source_root;
    const char *build_root;
    const char *results_folder;
    const char *scripts_folder;
    const char *cmake;
    const char *generator;
    const char *configuration; /* NULL with no build type */
    VECTOR(struct language) languages;
    /* One case needs few of a project's targets, so `build_tree_find` reads each when it is first asked for. */
    record_section_list target_sections;
    struct build_target **targets; /* numbered as the sections; NULL until read */
    struct intern target_names;    /* likewise */
    struct compile_database database;
};

/* Release *out even after a failure. */
bool build_tree_open(const char *folder, struct build_tree *out, struct error *err);
void build_tree_release(struct build_tree *tree);

/* Appends the names of its cases. */
void build_tree_list_cases(const struct build_tree *tree, struct strvec *out);
/* Likewise of its sweeps, which have case files too. */
void build_tree_list_sweeps(const struct build_tree *tree, struct strvec *out);
/* NULL for a target that no case uses, or that the project does not build. */
const struct build_target *build_tree_find(const struct build_tree *tree, const char *name);
/* Appends `program`, which may be NULL, and the targets that it and `needs` use. Beside a program, other executables
 * are tools and are left out, with what only they use. Free `out->items`. */
void build_tree_closure(const struct build_tree *tree, const char *program, const struct strvec *needs,
                        target_list *out);
/* Whether the target is an executable, a shared library or a module. */
bool build_target_is_binary(const struct build_target *target);
/* Whether a file has the name of one that CMake reads. */
bool build_tree_is_cmake_code(const char *path);
