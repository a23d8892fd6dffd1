/* The other names that links on the base give to a file. A tool that opens one of those reads the
 * file, whatever it is called. */
#pragma once

#include "checks/check.h"

typedef struct LinkNames LinkNames;

LinkNames *link_names_find(const CheckInput *input, GError **error);
void link_names_free(LinkNames *links);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkNames, link_names_free)

/* The paths, other than itself, that lead to `path`. The caller frees the list. */
GPtrArray *link_names_of(const LinkNames *links, const char *path);
