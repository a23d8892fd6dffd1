/* One registry, as several threads ask it. */
#pragma once

#include "gate/net/fetch.h"

typedef struct {
    char *url;
    char *credential; /* a header, or NULL */

    GMutex lock;
    unsigned answers, failures;
    char *failure; /* the last one's cause */

    GMutex documents_lock;
    GTree *documents; /* see registry_describe */
} Registry;

/* Takes `credential`. */
Registry *registry_new(const char *url, char *credential);
void registry_free(Registry *registry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)

/* A successful answer for a path below the registry, or for a URL that it has named. Not Found
 * gives GATE_ERROR_NOT_FOUND. `accept` may be NULL. A registry that has failed more often than it
 * has answered is not waited for again. */
HttpResponse *registry_get(Registry *registry, const char *target, const char *accept,
                           GError **error);
json_t *registry_get_json(Registry *registry, const char *target, GError **error);
/* The same for a document about the registry itself, which is fetched once. Borrowed. */
const json_t *registry_describe(Registry *registry, const char *target, GError **error);
