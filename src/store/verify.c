#include "store/verify.h"

#include "base/path.h"
#include "base/tree.h"
#include "store/ledger.h"

static bool check_file(const char *root, const struct ledger_entry *entry, struct verification *out,
                       struct error *problem)
{
    AUTO_FREE char *path = tree_contained_path(root, entry->path, problem);
    if (!path)
        return false;
    if (!path_exists(path)) {
        out->left_out_count += entry->left_out != NULL;
        return entry->left_out || fail(problem, ERROR_INPUT, "%s is missing", entry->path);
    }
    if (!*entry->by_manifest.hex && !*entry->by_sums.hex)
        return true;
    struct digest actual;
    if (!hash_file(path, &actual, problem))
        return false;
    out->hashed_count++;
    const char *record = ledger_contradiction(entry, &actual);
    return !record || fail(problem, ERROR_INPUT, "%s differs from its hash in %s", entry->path, record);
}

bool verify_collection(const char *root, struct verification *out, struct error *err)
{
    AUTO_LEDGER ledger = {0};
    if (!ledger_open(&ledger, root, err))
        return false;
    VECTOR_EACH (entry, &ledger.entries) {
        struct error problem;
        if (!check_file(root, entry, out, &problem))
            strvec_push(&out->problems, problem.message);
    }
    strvec_sort(&out->problems);
    return true;
}

void verification_release(struct verification *verification)
{
    strvec_release(&verification->problems);
}
