#include "history/search.h"

/* Marks the ancestors of each marked commit before `end`. Parents come first, so one pass backwards does it. */
static void mark_ancestors(const struct commit_list *list, size_t end, bool *marks)
{
    for (size_t i = end; i-- > 0;) {
        for (size_t p = 0; marks[i] && p < list->commits.items[i].parents.count; p++) {
            size_t parent = intern_find_text(&list->hashes, list->commits.items[i].parents.items[p]);
            if (parent != INTERN_ABSENT)
                marks[parent] = true;
        }
    }
}

size_t search_narrow(const struct commit_list *list, struct suspect *suspects)
{
    size_t count = list->commits.count;
    AUTO_FREE bool *suspected = xcalloc(count, sizeof(*suspected));
    AUTO_FREE bool *cleared = xcalloc(count, sizeof(*cleared));
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        suspected[i] = !found && suspects[i].finding == FINDING_PAST;
        found |= suspected[i];
        cleared[i] = suspects[i].finding == FINDING_WITHIN;
    }
    mark_ancestors(list, count, suspected);
    mark_ancestors(list, count, cleared);
    size_t candidate_count = 0;
    for (size_t i = 0; i < count; i++) {
        suspects[i].is_candidate = suspected[i] && !cleared[i];
        candidate_count += suspects[i].is_candidate;
    }
    return candidate_count;
}

/* How many candidates the commit contains, itself included. `weights` has those of the commits before it. */
static size_t weigh(const struct commit_list *list, const struct suspect *suspects, const size_t *weights, size_t index)
{
    const struct commit *commit = &list->commits.items[index];
    if (commit->parents.count < 2) {
        size_t parent =
            commit->parents.count ? intern_find_text(&list->hashes, commit->parents.items[0]) : INTERN_ABSENT;
        return 1 + (parent == INTERN_ABSENT ? 0 : weights[parent]);
    }
    AUTO_FREE bool *contained = xcalloc(index + 1, sizeof(*contained));
    contained[index] = true;
    mark_ancestors(list, index + 1, contained);
    size_t weight = 0;
    for (size_t i = 0; i <= index; i++)
        weight += contained[i] && suspects[i].is_candidate;
    return weight;
}

size_t search_choose(const struct commit_list *list, const struct suspect *suspects)
{
    size_t count = list->commits.count;
    AUTO_FREE size_t *weights = xcalloc(count, sizeof(*weights));
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = suspects[i].is_candidate ? weigh(list, suspects, weights, i) : 0;
        total += suspects[i].is_candidate;
    }
    size_t best = SIZE_MAX;
    size_t best_score = 0;
    for (size_t i = 0; i < count; i++) {
        size_t ruled_out = weights[i] < total - weights[i] ? weights[i] : total - weights[i];
        size_t score = 1 + ruled_out + (suspects[i].is_free ? total : 0);
        if (suspects[i].is_candidate && suspects[i].finding == FINDING_NONE && score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}
