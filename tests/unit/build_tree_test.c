#include "lib/unit.h"

#include "base/path.h"
#include "cmake_tree/compile.h"

#define END "\x1e\n"
#define AUTO_TREE AUTO(build_tree_release) struct build_tree

static bool open_tree(const char *targets, struct build_tree *out, struct error *err)
{
    AUTO_FREE char *folder = path_parent(unit_path("tree"));
    AUTO_FREE char *text = xasprintf("source_root=/s" END "build_root=%s" END "results=/r" END "scripts=/x" END
                                     "cmake=cmake" END "generator=Ninja" END "language=C" END "COMPILER=cc" END "%s",
                                     folder, targets);
    unit_text_file("tree", text);
    return build_tree_open(folder, out, err);
}

TEST(a_target_gets_the_records_of_its_own_section)
{
    struct error err;
    AUTO_TREE tree = {0};
    assert_true(open_tree("target=bare" END "target=app" END "uses=lib;m" END "file=/b/target=app" END "target=lib" END
                          "type=STATIC_LIBRARY" END,
                          &tree, &err));
    assert_string_equal(tree.languages.items[0].compiler, "cc");
    assert_null(build_tree_find(&tree, "m"));
    assert_null(build_tree_find(&tree, "bare")->file);
    assert_string_equal(build_tree_find(&tree, "lib")->type, "STATIC_LIBRARY");
    const struct build_target *app = build_tree_find(&tree, "app");
    assert_ptr_equal(app, build_tree_find(&tree, "app"));
    assert_string_equal(app->file, "/b/target=app");
    assert_int_equal(app->uses.count, 2);
    assert_null(app->type);
}

TEST(a_tree_that_is_cut_or_damaged_inside_a_target_is_refused)
{
    struct error err;
    AUTO_TREE tree = {0};
    assert_false(open_tree("target=app" END "file=/b/a", &tree, &err));
    assert_contains(err.message, "configure the project again");
    AUTO_TREE damaged = {0};
    assert_false(open_tree("target=app" END "objects a.o" END "file=/b/a" END, &damaged, &err));
}

static void assert_compiles(struct build_tree *tree, const char *name, const char *source)
{
    const struct build_target *target = build_tree_find(tree, name);
    AUTO(unit_list_release) unit_list units = {0};
    compile_list_units(tree, &(target_list){&target, 1, 1}, &units);
    assert_int_equal(units.count, 1);
    assert_string_equal(units.items[0].file, source);
}

TEST(every_target_finds_its_command_whichever_is_asked_first)
{
    static const char *const names[] = {"a", "b", "elsewhere"};
    unit_text_file("compile_commands.json",
                   "[{\"directory\":\"/b\",\"file\":\"a\",\"command\":\"cc -o CMakeFiles/a.dir/x.o -c x.c\"},"
                   "{\"directory\":\"/b\",\"file\":\"b\",\"command\":\"cc -I/a.dir/ -o CMakeFiles/b.dir/x.o -c x.c\"},"
                   "{\"directory\":\"/b\",\"file\":\"elsewhere\",\"command\":\"cc -o .o/1f/2e.o -c x.c\"}]");
    for (size_t first = 0; first < ARRAY_SIZE(names); first++) {
        struct error err;
        AUTO_TREE tree = {0};
        assert_true(open_tree("target=a" END "objects=/b/CMakeFiles/a.dir/./x.o" END "target=b" END
                              "objects=/b/CMakeFiles/b.dir/x.o" END "target=elsewhere" END "objects=/b/.o/1f/2e.o" END,
                              &tree, &err));
        for (size_t i = 0; i < ARRAY_SIZE(names); i++)
            assert_compiles(&tree, names[(first + i) % ARRAY_SIZE(names)], names[(first + i) % ARRAY_SIZE(names)]);
        assert_int_equal(tree.database.entries.count, ARRAY_SIZE(names));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_gets_the_records_of_its_own_section),
        cmocka_unit_test(a_tree_that_is_cut_or_damaged_inside_a_target_is_refused),
        cmocka_unit_test(every_target_finds_its_command_whichever_is_asked_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
