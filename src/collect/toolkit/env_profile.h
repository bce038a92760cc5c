/* Environment profiles: a toolkit's variables and the profiler's help, saved so that neither is fetched again. */
#pragma once

#include "collect/toolkit/toolkit.h"

#define ENV_PROFILE_SCHEMA "msopprof-environment/v1"

/* The variables that every profile keeps. Ends with NULL. */
extern const char *const env_profile_search_paths[];

/* The document, or NULL. Appends each reason why it cannot serve this request; `path` may be NULL. */
json_t *env_profile_read(const char *path, const struct request *request, struct strvec *reasons);
/* Mode 0600. Refuses to replace a file that is not a profile. */
bool env_profile_write(const char *path, const struct request *request, const char *folder,
                       const struct strvec *commands, const struct toolkit *toolkit, struct error *err);
/* What `env show` prints. */
json_t *env_profile_summary(const char *path, const json_t *profile, const struct backend *backend,
                            const struct strvec *reasons);

/* The sorted names that a profile of this toolkit holds. */
void env_profile_list_saved(const struct backend *backend, const struct toolkit *toolkit, struct strvec *names);
/* Fails if they were saved without a credential that they held. */
bool env_profile_saved_commands(const json_t *profile, const char *path, struct strvec *out, struct error *err);
/* Whether its source commands set credentials, which it left out. */
bool env_profile_lacks_secrets(const json_t *profile);
/* The caller frees it. */
char *env_profile_profiler(const json_t *profile, const struct backend *backend);
/* Whether a flag named after the back end gives the profiler, as --profiler does. */
bool env_profile_names_profiler(const struct request *request);
/* False if the saved help may not hold for this request. */
bool env_profile_offer(const json_t *profile, const struct request *request, struct offer *out);
