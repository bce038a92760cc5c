#include "collect/identity.h"

#include "collect/fingerprint.h"

bool identity_find(struct identity *identity, const struct request *request, struct error *err)
{
    identity->dependencies =
        (struct dependencies){.request = request, .resolved = &identity->resolved, .hashes = identity->hashes};
    return resolve(request, request->run.output, &identity->resolved, err) &&
           plan_whole(request, &identity->resolved.job, &identity->whole, err) &&
           dependencies_find(&identity->dependencies, err);
}

void identity_begin(struct identity *identity)
{
    identity->before = identity->dependencies.watch.named;
    identity->dependencies.watch.named = (struct named){0};
}

void identity_update(struct identity *identity, struct strvec *created, struct strvec *changed)
{
    struct watch *watch = &identity->dependencies.watch;
    const struct named *before = &identity->before;
    watch_look(watch);
    VECTOR_EACH (file, &watch->named.files) {
        size_t index = intern_find_text(&before->keys, file->key);
        struct file_stamp old = index == INTERN_ABSENT ? (struct file_stamp){0} : before->files.items[index].stamp;
        if (old.modified_ns != file->stamp.modified_ns || old.size_bytes != file->stamp.size_bytes)
            strvec_push(old.size_bytes ? changed : created, file->key);
    }
}

struct digest identity_digest(const struct identity *identity,
                              bool (*is_output)(const struct named_file *file, void *context), void *context)
{
    const struct watch *watch = &identity->dependencies.watch;
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, identity->dependencies.fingerprint.hex);
    fingerprint_add_texts(&hasher, &watch->named.variables);
    VECTOR_EACH (file, &watch->named.files) {
        if (file->naming == NAMED_AS_INPUT || is_output(file, context))
            continue;
        hasher_add_text(&hasher, file->key);
        hasher_add_text(&hasher, watch_state_of(watch, file, false).hex);
    }
    return hasher_finish(&hasher);
}

void identity_release(struct identity *identity)
{
    dependencies_release(&identity->dependencies);
    named_release(&identity->before);
    plan_release(&identity->whole);
    resolution_release(&identity->resolved);
    strvec_release(&identity->step_words);
    strvec_release(&identity->step_files);
}
