/* How each kind of registry is asked about one package. */
#pragma once

#include "checks/dependencies/packages/ecosystem.h"
#include "stages/registries/registry.h"

typedef struct {
    const char *name;
    const char *version; /* NULL for the latest */
    bool wants_license;

    gint64 published; /* its first release, in microseconds since 1970; 0 if it is not told */
    char *license;    /* NULL if it is not told; the caller frees it */
} Inquiry;

/* Whether the registry has the package: GATE_ERROR_NOT_FOUND if not. */
bool protocol_ask(const Ecosystem *ecosystem, Registry *registry, Inquiry *inquiry, GError **error);

/* The name in its publisher's case, or NULL if the registry does not say. The caller frees it. */
char *protocol_spell_nuget(Registry *registry, const char *name);
