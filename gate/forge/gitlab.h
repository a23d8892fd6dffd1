/* What the parts of forge_gitlab share. */
#pragma once

#include "gate/forge/forge.h"

CommentList *gitlab_read_notes(Forge *forge, const json_t *items);

ReviewList *gitlab_list_reviews(Forge *forge, const Pull *pull, GError **error);
bool gitlab_request_review(Forge *forge, unsigned number, const char *owner, GError **error);
