#include "cmake_tree/product.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void product_locate(struct product *product, struct build_tree *tree, const char *target, const struct strvec *needs)
{
    product->tree = tree;
    product->target = target ? build_tree_find(tree, target) : NULL;
    if (product->target)
        string_replace(&product->program, product->target->file);
    build_tree_closure(tree, target, needs, &product->closure);
    VECTOR_EACH (member, &product->closure) {
        if (!build_target_is_binary(*member) || !path_is_file((*member)->file))
            continue;
        strvec_push(&product->binaries, (*member)->file);
        AUTO_FREE char *folder = path_parent((*member)->file);
        if (!text_equal((*member)->type, "EXECUTABLE"))
            strvec_push_unique(&product->library_folders, folder);
    }
}

void product_init(struct product *product, struct build_tree *tree, const char *target, const struct strvec *needs)
{
    product_locate(product, tree, target, needs);
    compile_list_units(tree, &product->closure, &product->units);
}

char *product_translate(const struct product *from, const struct product *to, const char *text)
{
    VECTOR_EACH (member, &from->closure) {
        const struct build_target *twin = build_tree_find(to->tree, (*member)->name);
        if ((*member)->file && twin && twin->file && text_ends_with(text, (*member)->file))
            return xasprintf("%.*s%s", (int)(strlen(text) - strlen((*member)->file)), text, twin->file);
    }
    return xstrdup(text);
}

void product_release(struct product *product)
{
    free(product->closure.items);
    free(product->program);
    unit_list_release(&product->units);
    strvec_release(&product->binaries);
    strvec_release(&product->library_folders);
    strvec_release(&product->installed_sources);
    *product = (struct product){0};
}
