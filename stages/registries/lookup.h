/* Asks the right registries about each new name. */
#pragma once

#include "checks/dependencies/packages/package.h"
#include "stages/registries/caller.h"
#include "stages/registries/protocols.h"

typedef struct {
    const json_t *json; /* one of the `lookups` of check_dependencies */
    Package package, via;
    Inquiry inquiry;

    GPtrArray *registries;          /* Registry, borrowed, in the order of asking */
    const CallerRegistries *caller; /* NULL if the policy names the registry, or it is private */
    bool from_policy;
    bool needs_control; /* Not Found counts only if they admit to a package of the base */
    bool is_private;    /* the caller's settings keep it from registries */

    /* The one that has it or, with an `error` other than GATE_ERROR_NOT_FOUND, that failed. */
    const Registry *last;
    const Registry *lacking; /* the first that said Not Found, or NULL */
    GError *error;
} Lookup;

typedef struct RegistryClient RegistryClient;

RegistryClient *registry_client_new(const DependencySettings *settings, const char *checkout);
void registry_client_free(RegistryClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegistryClient, registry_client_free)

/* Chooses the registries. It borrows from both arguments, and is NULL if `json` is malformed. */
Lookup *lookup_new(RegistryClient *client, const json_t *json);
void lookup_free(Lookup *lookup);
/* GATE_ERROR_NOT_FOUND is left only if every registry says so. Thread-safe. */
void lookup_ask(Lookup *lookup);

/* A registry that only the head names for it, on a host that was not asked; or NULL. */
const char *lookup_elsewhere(const Lookup *lookup);
