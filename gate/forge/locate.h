/* Works out which forge and project are meant, from however little is given. */
#pragma once

#include "gate/forge/forge.h"

/* All of it is borrowed, and any of it may be NULL. */
typedef struct {
    const char *kind;
    const char *api_url, *server_url;
    const char *project;
    const char *repository_url; /* https or ssh; it supplies what the others leave open */
} ForgeLocation;

/* Asks an unknown server, without the token, which forge it is. */
Forge *forge_open(const ForgeLocation *location, const char *token, GError **error);

/* The page of the repository that a clone URL names: "git@host:o/r.git" gives "https://host/o/r".
 * NULL for a path. The caller frees it. */
char *repository_page_url(const char *repository_url);
