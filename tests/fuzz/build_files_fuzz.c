#include "base/text.h"
#include "cmake_tree/cache.h"
#include "cmake_tree/make_rules.h"
#include "cmake_tree/product.h"
#include "fuzz.h"

#include <string.h>

static void check_shell_words(const char *text)
{
    AUTO_STRVEC words = {0};
    AUTO_STRVEC again = {0};
    strvec_split_shell(&words, text);
    AUTO_FREE char *line = strvec_shell_line(&words);
    FUZZ_REQUIRE(strvec_split_shell(&again, line) && again.count == words.count);
    for (size_t i = 0; i < words.count; i++)
        FUZZ_REQUIRE(text_equal(again.items[i], words.items[i]));
}

/* The input is read as a command line, as a target's Makefiles, as a tree's description and as its cache. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    check_shell_words(text);

    AUTO_STRVEC rules = {0};
    fuzz_file("flags.make", data, size);
    fuzz_file("build.make", data, size);
    make_rules_list_commands(fuzz_folder(), &rules);

    fuzz_file("tree", data, size);
    fuzz_file("CMakeCache.txt", data, size);
    struct error err;
    AUTO(build_tree_release) struct build_tree tree = {0};
    bool opened = build_tree_open(fuzz_folder(), &tree, &err);
    tree.build_root = fuzz_folder();
    tree.source_root = "/source";
    if (opened && tree.target_sections.count) {
        AUTO_PRODUCT product = {0};
        product_init(&product, &tree, tree.target_sections.items[0].name, &(struct strvec){0});
        FUZZ_REQUIRE(product.closure.count >= 1 && product.closure.count <= tree.target_sections.count);
    }
    AUTO_STRBUF copy = {0};
    FUZZ_REQUIRE(cache_copy(&tree, "/nested", &copy, &err));
    return 0;
}
