/* The registries that the caller's own package managers would use. Settings that lie in the
 * `checkout` are the change's, and are never read. */
#pragma once

#include "checks/dependencies/packages/source.h"

/* What the caller's variables or package manager give as the registry, or NULL. It may be a list.
 * The caller frees it. */
char *caller_ask_registry(const PackageSource *source, const char *checkout);

#define CALLER_NPMRC "$npm_config_userconfig/|$NPM_CONFIG_USERCONFIG/|~/.npmrc"

/* The text of a variable, as in "$NAME", or of a file, as in "~/.npmrc" or "$CARGO_HOME/config". Of
 * several with `|` between them, it is the first whose variable is set. NULL if there is none. */
char *caller_read(const char *places, const char *checkout);

typedef struct {
    const Ecosystem *ecosystem;
    GPtrArray *named;      /* NamedRegistry, whose URLs may hold a login */
    char *public_registry; /* NULL if the program that knows it is not installed */
    char *unproxied;       /* Go's patterns of modules that no proxy is told about, or NULL */
    bool has_none;         /* the usual registry is turned off */
} CallerRegistries;

CallerRegistries *caller_registries_find(const Ecosystem *ecosystem, const char *checkout);
void caller_registries_free(CallerRegistries *caller);

bool caller_keeps_private(const CallerRegistries *caller, const char *name);
/* Appends the borrowed URLs in which the package would be looked for. */
void caller_choose(const CallerRegistries *caller, const char *name, GPtrArray *urls);
/* Whether the URL is the public registry's, for which the caller's stands in. */
bool registry_is_public(const CallerRegistries *caller, const char *url);
